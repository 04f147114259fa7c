#pragma once

#include <any>

#include "core/base/color.h"
#include "core/scene/fade.h"

namespace limn {

/// Changes some of a style's values.
using Restyle = std::function<void(std::any& style)>;

/// The effect's own selection, or one of a recipe's `objects`.
struct SelectionEntry {
  std::vector<Selector> select, exclude;
  std::optional<Source> mask;
  bool invert = false;
  std::any style;  ///< The values that its objects are drawn with, of a type that is the effect's own.
  Fade fade;
  bool only_restyles = false;  ///< It selects nothing, and changes what it gives on whatever the others select.
  Restyle restyle{};           ///< For such an entry. So is `has_own_fade`.
  bool has_own_fade = false;

  Params params();
  bool names_objects() const { return !select.empty() || mask.has_value(); }
};

struct SelectionRequest {
  std::vector<SelectionEntry> entries;  ///< Where they overlap, the last wins.
  std::string cryptomatte;
  bool allow_empty = false;
  bool is_implied = false;  ///< The first entry is everything only so that there is something to restyle.

  Params params();
  void want(Needs& needs) const;
  std::vector<Selector> selectors() const;
};

struct Selected {
  /// Made on demand, so that a thousand objects need not be held at once. It refers to the Selection.
  std::function<Matte()> coverage;
  std::any style;
  /// If the coverage is exactly that of some objects of one pass, those; else null. No two items share an object, so a
  /// table by ID serves for any number of them.
  const IdPass* pass = nullptr;
  std::set<Id> ids{};
  const Fade* fade = nullptr;
  std::vector<Restyle> restyles{};  ///< Those that `style` has had, for an effect whose other values they are to beat.
};

/// Groups in a row that are some objects of one pass, in one style, become one, so that no seam lies between them.
template <class Style>
std::vector<Selected> alike_as_one(std::vector<Selected> groups) {
  std::vector<Selected> joined;
  for (Selected& group : groups) {
    const auto is_like = [&](const Selected& other) {
      return group.pass != nullptr && group.pass == other.pass && group.restyles.empty() && other.restyles.empty() &&
             std::any_cast<const Style&>(group.style) == std::any_cast<const Style&>(other.style);
    };
    if (!joined.empty() && is_like(joined.back())) {
      joined.back().ids.merge(group.ids);
    } else {
      joined.push_back(std::move(group));
    }
  }
  for (Selected& group : joined) {
    if (group.pass != nullptr) group.coverage = [pass = group.pass, ids = group.ids] { return pass->matte(ids); };
  }
  return joined;
}

/// A request, applied to one scene. Both must outlive it.
class Selection {
 public:
  /// `hard` rounds coverage to 0 or 1.
  Selection(const SelectionRequest& request, const Scene& scene, bool hard);

  bool given() const { return !shapes_.empty(); }
  /// Whether the user has chosen what the effect is for.
  bool is_chosen() const { return given() && !is_implied_; }
  /// One item for each entry, or for each part of it that is restyled in its own way.
  std::vector<Selected> groups() const;
  /// One item for each object in the frame. A mask, and an inverted selection, are one object. So is the background,
  /// which is among them if it is asked for and a selection of everything holds it.
  std::vector<Selected> objects(bool with_background = false) const;
  /// Everything that is selected.
  Matte all() const;
  /// Stage::fade. `elsewhere` is the effect's own.
  Matte fade(const Fade& elsewhere) const;
  /// Any of the scene's masks, rounded as the selection is.
  Matte mask(const Source& source) const;
  /// The objects that entries leave out by name. Another entry may still select them.
  const Picked& excluded() const { return excluded_; }
  /// The masks among the entries.
  std::vector<Matte> masks() const;

 private:
  /// An entry, less what later entries take from it. Within one pass objects are taken away exactly, by ID; across
  /// passes only their coverage can be compared.
  struct Shape {
    Picked ids, holes;
    Matte mask;
    bool everything = false, invert = false;
    std::vector<Matte> overridden_by;
    std::any style;
    const Fade* fade = nullptr;

    /// Whether it is just some objects of one pass.
    bool is_plain() const;
    void take_away(const Picked& objects);
  };

  Shape shape_of(const SelectionEntry& entry, const std::string& cryptomatte) const;
  std::vector<Matte> mattes_of(const Picked& objects) const;
  Matte coverage(const Shape& shape) const;
  Matte coverage_of_all(const std::function<bool(const Shape&)>& counts) const;
  Selected item(Shape shape) const;
  std::vector<Selected> restyled(std::vector<Selected> items) const;
  void split_into_objects(const Shape& shape, bool with_background, std::vector<Selected>& items) const;

  const Scene& scene_;
  bool hard_, is_implied_;
  std::vector<Shape> shapes_;
  std::vector<std::pair<Shape, const SelectionEntry*>> restyles_;
  Picked excluded_;
  mutable Matte all_;
};

}  // namespace limn
