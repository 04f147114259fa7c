#include "core/effects/effect.h"

#include <cmath>

#include "core/base/text.h"
#include "core/shader/blitter.h"
#include "core/shader/review.h"

namespace limn {
namespace {

/// A screen shows NaN as black, and no file should hold it.
float finite_value(float value) {
  constexpr auto most = static_cast<float>(limits::gain);
  return std::isfinite(value) ? value : std::isnan(value) ? 0 : std::copysign(most, value);
}

class UserShader final : public Effect {
 public:
  Params params() override {
    Params all = script_.choice.params();
    all.insert(all.begin() + 1, {common(assignment("uniform", "NAME=VALUE",
                                                   "Set a property or any other uniform: numbers with commas "
                                                   "between them, or '#rrggbb'.")),
                                 common(assignment("texture", "NAME=SRC",
                                                   "Bind a picture, a pass as :LAYER, or the selection's matte "
                                                   "as 'selection', which then does not limit the effect."))});
    add_group(all, "",
              {assignment("sampler", "NAME=WORDS",
                          "How a texture is read: point or linear; clamp, repeat or mirror; "
                          "and raw for a file that holds data."),
               common(flag("keep-alpha", keep_alpha_, "Keep the picture's alpha, whatever the shader returns.")),
               choice("mesh", script_.mesh, {"quad", "triangle"},
                      "What the vertex function is given: a quad from 0 to 1, or a triangle in clip space. Default: "
                      "quad, except for the Post Processing Stack.")});
    add_group(all, "", script_.setup.params());
    if (declarations_) add_group(all, "", declarations_->params(script_.material));
    return all;
  }

  void declare(const std::vector<Settings>& entries) override {
    std::vector<shader::Choice> choices(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const Params allowed = choices[i].params();
      apply_settings(allowed, settings_for(allowed, entries[i]));
    }
    declarations_ = script_.declarations(choices);
  }

  Params add_entry() override {
    return script_.blits.emplace_back().params(declarations_.value_or(shader::Declarations()));
  }

  void check() const override { script_.setup.check(); }
  std::vector<std::string> doubts() const override { return shader::review(script_.calls()).doubts; }
  bool needs_selection() const override { return declarations_ && shader::review(script_.calls()).binds_selection; }
  void want(Needs& needs, const SelectionRequest&, bool) const override {
    needs = shader::review(script_.calls(), needs).needs;
  }

  Layer draw(const Stage& stage) const override {
    const std::shared_ptr<const shader::Image> result = run_blits(
        script_.calls(), {stage.scene, stage.below, script_.setup}, stage.selection, stage.scale, stage.exact);
    const Matte only = stage.selection.given() && !needs_selection() ? stage.selection.all() : nullptr;
    const Box screen = stage.scene.display, box = intersect(only ? only->box() : stage.canvas(), screen);
    const int channels = keep_alpha_ || !stage.below.has_alpha ? 3 : 4;
    Coat coat{box, [=, &stage](int y0, int y1, Brush& brush) {
                for (int y = y0; y < y1; ++y) {
                  const float* pixels = result->row(screen.y1 - 1 - y) + 4 * (box.x0 - screen.x0);
                  Brush::Rows rows{nullptr, nullptr, nullptr, stage.below.color[3].at(box.x0, y)};
                  for (int c = 0; c < channels; ++c) {
                    float* out = brush.draft(c, y);
                    for (int i = 0, count = box.width(); i < count; ++i) out[i] = finite_value(pixels[4 * i + c]);
                    rows[c] = out;
                  }
                  brush.lay(y, only ? only->at(box.x0, y) : nullptr, rows);
                }
              }};
    coat.solid = !only;
    return {{std::move(coat)}, Layer::Substance::filter};
  }

 private:
  /// --uniform NAME=VALUE sets the param uniforms.NAME, and likewise for the other kinds.
  Param assignment(const std::string& kind, std::string placeholder, std::string help) {
    const auto set = [=, this](const std::string& given, const std::string& folder) {
      const std::size_t equals = given.find('=');
      if (equals == std::string::npos) throw usage_error("'{}' is not {}", given, placeholder);
      if (!declarations_) return;  // The command line is checked once before any file is read.
      const std::string prefix = kind + "s.", name(trim(given.substr(0, equals)));
      std::vector<std::string> names;
      for (const Param& param : declarations_->params(script_.material)) {
        if (param.name == prefix + name) return param.set(given.substr(equals + 1), folder);
        if (param.name.starts_with(prefix)) names.push_back(param.name.substr(prefix.size()));
      }
      throw usage_error("the shader has no {} '{}' in the passes that run; {}", kind == "uniform" ? kind : "texture",
                        name,
                        names.empty() ? "it has none" : "the nearest are " + list_some(nearest_names(name, names, 5)));
    };
    return {kind, std::move(help), Param::Kind::list, std::move(placeholder), set};
  }

  shader::Script script_;
  std::optional<shader::Declarations> declarations_;
  bool keep_alpha_ = false;
};

}  // namespace

EffectType shader_effect() {
  return {"shader",
          "Run your own Unity post effect, or GLSL with mainImage.",
          "--file Vignette.shader --uniform _Strength=0.5",
          make_effect<UserShader>,
          "blits",
          {"uniforms", "textures", "samplers"}};
}

}  // namespace limn
