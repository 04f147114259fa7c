#pragma once

#include <span>
#include <string_view>

/// What renderers call their passes. To teach limn another name, add it to the table in names.cpp.
namespace limn {

enum class PassKind { beauty, depth, normal, id, albedo, position, decoy };

/// What a name says about the values under it, where that is not limn's default.
enum class Convention { usual, ray_depth, view_normals, pbrt_normals, vray_normals };

struct PassNames {
  PassKind kind;
  /// In lower case, best first, with commas between. One between stars may be any part of a name.
  std::string_view names;
  Convention convention = Convention::usual;
  /// If not empty, the row counts only in files with a channel or attribute whose name starts so.
  std::string_view only_with{};
};

/// Earlier rows win.
std::span<const PassNames> pass_names();

/// The kind's name, which for most is also its flag's.
std::string_view name_of(PassKind kind);

}  // namespace limn
