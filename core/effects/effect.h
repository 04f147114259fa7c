#pragma once

#include <any>

#include "core/base/limits.h"
#include "core/scene/layer.h"
#include "core/scene/selection.h"

namespace limn {

/// What one effect has to work with on one frame.
struct Stage {
  const Scene& scene;
  const Picture& below;  ///< The beauty, with the earlier effects on it.
  const Selection& selection;
  std::string cryptomatte{};
  double scale = 1;  ///< Multiplies sizes in pixels, for --reference-height.
  bool exact = false;
  /// How much of the effect the surface at each pixel gets, by --fade and --mix-map. It covers the canvas, and is null
  /// where that is all of it. A pixel that the selection partly covers has the selected object's value, and not that of
  /// what lies behind. The layer is multiplied by it, unless Layer::is_faded.
  Matte fade{};
  std::map<int, const Stage*> neighbours{};

  const Box& canvas() const { return scene.canvas; }
  kernels::View view(const Plane& plane) const { return plane.view(scene.canvas); }
  /// These two throw a file Error if they must convert, and the picture's colour space is unknown.
  Rgb working(const Color& color) const { return color.working(below.encoding.space); }
  /// Working values as display sRGB, without clipping.
  Rgb to_srgb(const Rgb& working) const { return converted(below.encoding.space, ColorSpace::srgb(), working); }
  /// A size in pixel heights, scaled. This and pixels_across throw a file Error if the frame takes it past the limit.
  double pixels(double size) const { return within_limit(size * scale); }
  /// A pixel's width over its height. The shaders ignore it.
  double aspect() const { return exact ? 1 : scene.pixel_aspect; }
  /// The same length on screen as pixels(size), in pixel widths.
  double pixels_across(double size) const { return within_limit(pixels(size) / aspect()); }
  double within_limit(double pixels, std::string_view cause = "--reference-height or the pixel aspect") const;
  /// `fade` for what is drawn up to `reach` pixels beside its surface: the most that is so near, of the selection if
  /// there is one.
  Matte fade_within(int reach) const;
  /// Under --shader-exact, rounds the plane as a render target would.
  Plane stored(Plane plane) const;
  /// make(), or what it gave for an equal key on this frame: in an earlier drawing, or for a neighbour's.
  auto recall(const auto& key, const auto& make) const { return scene.memo->recall(key, make); }
  /// The frame that many later, up to Needs::neighbours either way, with its own scene and selection but this frame's
  /// picture. Null where the shot has no such frame on disk, whichever frames are being drawn.
  const Stage* neighbour(int offset) const {
    const auto found = neighbours.find(offset);
    return found != neighbours.end() ? found->second : nullptr;
  }
};

/// For a coat to keep what it draws from.
template <class Value>
std::shared_ptr<const Value> shared(Value value) {
  return std::make_shared<const Value>(std::move(value));
}

/// Its members are its parameters, at their defaults until params() is applied.
class Effect {
 public:
  /// The values that a recipe may vary by object, as they are for the effect itself: see StyledEffect.
  std::any style;

  virtual ~Effect() = default;
  /// Bound to this effect. The style's, the selection's, --mix and the like are added for every effect.
  virtual Params params() = 0;
  /// Bound to `style`, or to an object's copy of it.
  virtual Params style_params(std::any& /*values*/) const { return {}; }
  /// Called once the params that declare others are set, and before the rest: from then on, params() has those too.
  /// It may look at the entries to come. With keys, it is called again for every frame. Throws a usage Error.
  virtual void declare(const std::vector<Settings>& /*entries*/) {}
  /// For each entry of the list that EffectType::entries names, once params() is applied: adds one, and returns what is
  /// bound to it.
  virtual Params add_entry() { return {}; }
  /// Throws a usage Error if the parameters make no sense together.
  virtual void check() const {}
  /// Warnings about parameters that have passed check().
  virtual std::vector<std::string> doubts() const { return {}; }
  /// Whether the parameters give it something to work on without a selection.
  virtual bool needs_selection() const = 0;
  /// Asks for the passes that it will use.
  virtual void want(Needs& /*needs*/, const SelectionRequest& /*selection*/, bool /*exact*/) const {}
  /// The layer may refer to the effect and the stage. Threads may draw with one effect at once.
  virtual Layer draw(const Stage& stage) const = 0;
  /// Whether it can be drawn as vectors.
  virtual bool has_svg() const { return false; }
  /// If its parameters ask for something that vectors cannot hold, what that is.
  virtual std::string_view lost_in_svg() const { return ""; }
  /// The same drawing as SVG elements, in pixels from the display window's corner.
  virtual std::string svg(const Stage& /*stage*/) const { return {}; }
};

/// An effect with values that may differ by object. `Style` holds those, and binds them in its params().
template <class Style>
class StyledEffect : public Effect {
 public:
  explicit StyledEffect(Style defaults = {}) { style = std::move(defaults); }

  Params style_params(std::any& values) const final { return std::any_cast<Style&>(values).params(); }

 protected:
  const Style& own_style() const { return style_of(*this); }
  /// That of a Selected or a SelectionEntry.
  static const Style& style_of(const auto& styled) { return std::any_cast<const Style&>(styled.style); }
};

/// The style of an effect that varies only its colour by object.
struct ColorStyle {
  std::optional<Color> color;
  const char *help, *name = "color";

  Params params() { return {common(limn::color(name, color, help))}; }
};

struct EffectType {
  std::string name, summary;
  std::string example;  ///< Options that follow `limn NAME shot.exr`.
  std::unique_ptr<Effect> (*make)();
  /// The recipe's key for a list of tables that the effect takes, such as ink's "lines".
  std::string entries{};
  /// Keys under which a recipe groups params: with "uniforms", `uniforms = { a = 1 }` sets the param "uniforms.a".
  std::set<std::string> tables{};
  /// For a param that takes the place of others when it is given, those others. `tune` says so beside them.
  std::map<std::string, std::vector<std::string>> replaces{};
};

template <class Kind>
std::unique_ptr<Effect> make_effect() {
  return std::make_unique<Kind>();
}

/// Throws a usage Error, naming the flag, if a gain applied that many times would overflow.
void check_compounding(double gain, int times, std::string_view flag);

inline constexpr Range any_size{0, limits::effect_size}, any_gain{0, limits::gain}, any_count{0, limits::iterations};
inline constexpr Range any_downsample{1, 1024}, zero_to_one{0, 1};

}  // namespace limn
