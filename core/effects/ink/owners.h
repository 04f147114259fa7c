#pragma once

#include <unordered_map>

#include "core/effects/ink/pen.h"
#include "core/effects/ink/sheet.h"

namespace limn::ink {

/// Which entry of the selection each point of a line belongs to, at a cost that does not grow with their number.
class Owners {
 public:
  static constexpr int nobody = -1;

  /// Without a selection, everything has the one style `otherwise`.
  Owners(const Sheet& sheet, const Style& otherwise, const std::vector<LineEntry>& entries);

  /// The entry that has the line's front side, or else its other side, unless the front is excluded. Of two at one
  /// depth, the later.
  int of(const kernels::StrokePoint& point) const;
  const Style& style(int owner) const { return styles_[owner]; }
  /// What an entry of `lines` makes of that style. What the owner was restyled with still wins.
  const Style& style(int owner, int entry) const { return line_styles_[owner][entry]; }
  /// The object to name the point after: the one on its owner's side. 0 if there is none.
  Id object(const kernels::StrokePoint& point, int owner) const;

 private:
  /// Stands for the owner of what is excluded by name, which has no lines and hides those behind it.
  static constexpr int excluded = -2;

  struct Table {
    const IdPass* pass;
    std::unordered_map<Id, int> owners;
  };

  void add_style(const Style& style, const std::vector<LineEntry>& entries, const std::vector<Restyle>& restyles);
  void add_objects(const IdPass& pass, const std::set<Id>& ids, int owner);
  void add_matte(const Plane& matte, int owner);
  /// The owner of the object, if the line names one, and else of the pixel.
  int on_side(kernels::Pixel pixel, Id object, float least) const;
  /// The entry that covers most of the pixel, if that is `least` or more.
  int at(kernels::Pixel pixel, float least) const;

  const Scene& passes_;
  const IdPass* objects_;
  bool has_selection_;
  std::vector<Style> styles_;
  std::vector<std::vector<Style>> line_styles_;
  std::vector<Table> tables_;
  Plane matte_owners_, matte_coverage_;  ///< For the entries that are not just some objects.
};

}  // namespace limn::ink
