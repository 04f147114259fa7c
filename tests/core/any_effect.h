#pragma once

#include <doctest/doctest.h>

#include <random>

#include "core/effects/all.h"
#include "core/load/loader.h"
#include "core/recipe/recipe.h"
#include "core/run/draw_frame.h"
#include "tests/support/program.h"
#include "tests/support/scene.h"

/// For properties of every effect, those that are added later included: seeded settings, and frames to draw them on.
namespace limn::test {

/// Recipe keys and their values, in TOML.
using Keys = std::map<std::string, std::string>;

inline Keys with(Keys keys, const Keys& more) {
  for (const auto& [key, value] : more) keys[key] = value;
  return keys;
}

/// As an inline table.
inline std::string spelled(const Keys& keys) {
  std::string text;
  for (const auto& [key, value] : keys) text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", key, value);
  return "{" + text + "}";
}

inline Look look_of(const std::vector<Keys>& effects) {
  std::string text;
  for (const Keys& keys : effects) text += spelled(keys) + ",";
  return Look(parse_recipe("effect = [" + text + "]", "look.toml").steps);
}

inline bool is_refused(const Keys& keys) {
  try {
    return look_of({keys}).steps().empty();
  } catch (const Error&) {
    return true;
  }
}

/// In 0..1, and the same with any standard library.
inline double uniform(std::mt19937& random) { return static_cast<double>(random() % 1001) / 1000; }

/// With what an effect cannot do without, or would change nothing on a flat test picture without.
inline Keys defaults_of(const EffectType& type) {
  Keys keys{{"type", "'" + type.name + "'"}};
  if (type.name == "over") keys["behind"] = "[0.1, 0.2, 0.9]";
  if (type.name == "shade") keys["lit-color"] = "[1, 1, 0.5]";
  return keys;
}

/// Those of the effect's own params that are numbers.
inline Params numbers_of(Step& step) {
  Params params = step.params();
  std::erase_if(params,
                [](const Param& param) { return param.group != "Options" || param.holds != Param::Holds::number; });
  return params;
}

/// Sets about a third of the effect's own numbers, colours and switches, within what their sliders span.
inline Keys random_keys(const EffectType& type, std::mt19937& random) {
  Keys keys = defaults_of(type);
  Step step(type);
  for (const Param& param : step.params()) {
    if (param.group != "Options" || random() % 3 != 0) continue;
    const Range range = param.useful.value_or(Range{0, 1});
    const double number = std::lerp(range.min, range.max, uniform(random) / 2);  // The frames are small.
    const double red = uniform(random), opacity = random() % 2 == 0 ? 1 : 0.6;
    if (param.holds == Param::Holds::number) keys[param.name] = fmt::format("{}", number);
    if (param.holds == Param::Holds::whole_number) keys[param.name] = fmt::format("{}", std::lround(number));
    if (param.holds == Param::Holds::color) keys[param.name] = fmt::format("[{}, 0.2, 0.7, {}]", red, opacity);
    if (param.kind == Param::Kind::flag || param.kind == Param::Kind::toggle)
      keys[param.name] = param.default_text == "on" ? "false" : "true";
  }
  return keys;
}

/// Calls check(type, keys) for every effect that needs no file: at its defaults, and with that many random settings.
/// Each has the `selection`, which half of those that can do without one leave out.
inline void for_every_effect(int rounds, const Keys& selection, const auto& check) {
  for (const EffectType& type : effect_types()) {
    if (depends_on_file(type)) continue;
    std::seed_seq seed(type.name.begin(), type.name.end());
    std::mt19937 random(seed);
    REQUIRE_MESSAGE(!is_refused(with(defaults_of(type), selection)), type.name);
    for (int round = 0; round <= rounds;) {
      Keys keys = round == 0 ? defaults_of(type) : random_keys(type, random);
      if (round % 2 == 1 || is_refused(keys)) keys = with(keys, selection);
      if (is_refused(keys)) continue;
      INFO(spelled(keys));
      check(type, keys);
      ++round;
    }
  }
}

/// A file that stays open, to draw looks on.
class Still final : public Footage {
 public:
  /// `passes` is the inside of a recipe's [passes].
  explicit Still(const std::filesystem::path& file, const Keys& passes = {})
      : passes_(options_of(passes, file)), loader_({file, std::identity(), passes_, color_}, warnings_) {
    loader_.want_beauty(AlphaKind::premultiplied);
    loader_.load({});
  }

  std::optional<Scene> scene(int frame, const Needs& needs) override {
    return frame == 0 ? std::optional(loader_.load(needs)) : std::nullopt;
  }
  const Picture& plate() { return loader_.beauty(); }
  Picture draw(const Look& look) {
    Picture picture = plate().copy();
    draw_frame(look, 0, *this, picture);
    return picture;
  }
  Picture draw(const Keys& keys) { return draw(look_of({keys})); }

 private:
  static PassOptions options_of(const Keys& passes, const std::filesystem::path& file) {
    PassOptions options;
    apply_settings(options.params(),
                   parse_recipe("effect = [{type = 'blur'}]\npasses = " + spelled(passes), file).passes);
    return options;
  }

  PassOptions passes_;
  ColorOptions color_;
  Warnings warnings_{[](const std::string&) {}};
  Loader loader_;
};

/// Two balls and a box that overlap on a floor, under a sky: objects 1 to 4.
inline Diorama toys(int width = 96, int height = 72) {
  Diorama scene{{{Solid::Shape::ball, {-1.1, 0, 1}, {1}, {0.9f, 0.4f, 0.1f}},
                 {Solid::Shape::box, {0.4, 1, 0.8}, {0.8, 0.8, 0.8}, {0.1f, 0.6f, 0.8f}},
                 {Solid::Shape::ball, {1.3, -1.2, 0.6}, {0.6}, {2, 1.8f, 1}}}};
  scene.width = width;
  scene.height = height;
  scene.pitch = 12;
  scene.yaw = 17;
  return scene;
}

inline TestPart with_vectors(TestPart part) {
  for (const char* name : {"Vector.X", "Vector.Y", "Vector.Z", "Vector.W"})
    part.channels.push_back({name, constant(0)});
  return part;
}

using Expected = std::function<float(int c, int x, int y)>;

inline Expected values_of(const Picture& picture) {
  return [&picture](int c, int x, int y) { return *picture.color[c].at(x, y); };
}

/// The share of the box's pixels in which some channel is off by more than `tolerance`, or by that share of a value
/// above 1.
inline double share_off(const Picture& picture, const Expected& expected, float tolerance, Box box = {}) {
  if (box.empty()) box = picture.canvas;
  int off = 0;
  for (int i = 0; i < box.area(); ++i) {
    const int x = box.x0 + i % box.width(), y = box.y0 + i / box.width();
    const auto is_off = [&](int c) {
      const float right = expected(c, x, y);
      return !(std::abs(*picture.color[c].at(x, y) - right) <= tolerance * std::max(1.0f, std::abs(right)));
    };
    off += is_off(0) || is_off(1) || is_off(2) || is_off(3) ? 1 : 0;
  }
  return 1.0 * off / static_cast<double>(box.area());
}

}  // namespace limn::test
