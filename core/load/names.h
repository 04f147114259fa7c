#pragma once

#include <span>
#include <string>
#include <string_view>

/// What renderers call their passes. To teach limn another name, add it to the table in names.cpp.
namespace limn {

enum class PassKind { beauty, depth, normal, id, albedo, position, material, motion, diffuse, decoy };

/// What a name says about the values under it, where that is not limn's default.
enum class Convention { usual, ray_depth, view_normals, view_normals_z_away, vray_normals, times_albedo };

struct PassNames {
  PassKind kind;
  /// As plain_name gives them, best first, with commas between. One between stars may be any part of a name.
  std::string_view names;
  Convention convention = Convention::usual;
  /// If not empty, the row counts only in files with a channel or attribute whose name starts with one of these.
  std::string_view only_with{};
};

/// Earlier rows win.
std::span<const PassNames> pass_names();

/// What follows the last dot, in lower case and without spaces, underscores or hyphens.
std::string plain_name(std::string_view layer);

/// Whether a layer of exactly that name is taken for the picture, or for depth, normals or IDs.
bool is_name_of_a_pass(std::string_view layer);

/// Whether a layer's name alone marks it as part of a Cryptomatte.
bool is_cryptomatte_name(std::string_view layer);

/// The kind's name, which for most is also its flag's.
std::string_view name_of(PassKind kind);

}  // namespace limn
