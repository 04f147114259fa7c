#include "core/recipe/step.h"

#include <list>

#include "core/base/text.h"
#include "core/scene/reframe.h"

namespace limn {
namespace {

/// A frame without alpha is opaque wherever it has colour, as it would be if it were saved and read again.
void restore_opacity(Picture& frame) {
  Box covered = frame.data;
  for (int c = 0; c < 3 && covered != frame.canvas; ++c) covered = unite(covered, nonzero_bounds(frame.color[c]));
  frame.color[3] = Plane(frame.canvas, Plane(covered, 1.0f).view(frame.canvas));
}

Params by_object(Params params) {
  for (Param& param : params) param.per_object = true;
  return params;
}

}  // namespace

Param ease_param(std::optional<Ease>& ease) {
  return choice("ease", ease, {"linear", "smooth", "step"},
                "How values move from one key to the next. Default: linear.");
}

Step::Step(const EffectType& type) : type_(&type), name_(type.name), effect_(type.make()) {}

Step Step::declared_by(const StepRequest& request) {
  Step step(*request.type);
  step.apply_request(request, true);
  try {
    step.effect_->declare(request.entries);
  } catch (const Error& error) {
    throw usage_error("{}{}", request.origin, error.what());
  }
  return step;
}

Step::Step(const StepRequest& request) : Step(declared_by(request)) {
  if (!request.name.empty()) name_ = request.name;
  apply_request(request, false);
  add_entries(request);
  own_.style = effect_->style;
  add_objects(request);
  add_own_entry();
  try {
    check();
  } catch (const Error& error) {
    throw usage_error("{}{}", request.origin, error.what());
  }
  for (const std::string& doubt : effect_->doubts()) doubts_.push_back(request.origin + doubt);
}

void Step::add_own_entry() {
  std::vector<SelectionEntry>& entries = selection_.entries;
  const bool has_none = std::ranges::all_of(entries, &SelectionEntry::only_restyles);
  selection_.is_implied = has_none && !entries.empty() && !own_.names_objects() && own_.exclude.empty() &&
                          !type_->make()->needs_selection();
  if (own_.names_objects() || (!own_.exclude.empty() && has_none) || selection_.is_implied)
    entries.insert(entries.begin(), own_);
}

void Step::check() const {
  if (own_.invert && !own_.names_objects() && own_.exclude.empty())
    throw usage_error("--invert needs --select, --exclude or --mask");
  if (std::ranges::all_of(selection_.entries, &SelectionEntry::only_restyles) && needs_selection())
    throw usage_error("{} needs a selection; give --select or --mask (limn inspect lists the objects)", type_->name);
  if (isolate_) check_isolated();
  own_.fade.check();
  for (const SelectionEntry& entry : selection_.entries) entry.fade.check();
  effect_->check();
}

void Step::check_isolated() const {
  if (blend_ == kernels::Blend::multiply)
    throw usage_error("--blend multiply has nothing to darken under --isolate; --elements gives it as a layer");
  if (blend_ == kernels::Blend::screen)
    throw usage_error("--blend screen needs the picture beneath it; isolate with --blend add, or give --elements");
}

void Step::note_doubts(const Params& params, const Settings& settings) {
  const std::vector<std::string> more = doubts_about(params, settings);
  doubts_.insert(doubts_.end(), more.begin(), more.end());
}

void Step::apply_request(const StepRequest& request, bool declaring) {
  const Params all = params();
  for (const Settings* given : {&request.settings, &request.overrides}) {
    Settings kept = *given;
    std::erase_if(kept, [&](const Setting& setting) {
      const Param* param = find_param(all, setting.key);
      if (param == nullptr) return declaring;
      if (param->declares && !setting.keys.empty())
        throw usage_error("{}: this cannot change with the frame", setting.origin);
      const bool is_replaced = given == &request.settings && param->kind == Param::Kind::list &&
                               std::ranges::count(request.overrides, setting.key, &Setting::key) > 0;
      return is_replaced || param->declares != declaring;
    });
    apply_settings(all, kept);
    note_doubts(all, kept);
  }
}

void Step::add_entries(const StepRequest& request) {
  for (const Settings& settings : request.entries) {
    const Params allowed = add_entry();
    apply_settings(allowed, settings);
    note_doubts(allowed, settings);
  }
}

Params Step::object_params(SelectionEntry& entry) const {
  entry.exclude = own_.exclude;
  entry.style = effect_->style;
  entry.fade = own_.fade;
  Params all = entry.params();
  all.push_back(flag("restyle", entry.only_restyles,
                     "Select nothing, and change only the keys given here. They win over earlier styles and lines."));
  add_group(all, "Options", effect_->style_params(entry.style));
  add_group(all, "Every effect", entry.fade.params());
  return all;
}

void Step::add_objects(const StepRequest& request) {
  if (request.objects.empty()) return;
  const Params inherited = params();
  for (const Settings& settings : request.objects) {
    SelectionEntry& entry = selection_.entries.emplace_back();
    const Params allowed = object_params(entry);
    for (const Setting& setting : settings) {
      if (find_param(allowed, setting.key) != nullptr || find_param(inherited, setting.key) == nullptr) continue;
      std::vector<std::string> names;
      for (const Param& param : allowed) names.push_back(param.name);
      throw usage_error("{}: this cannot differ between objects; an object takes {}", setting.origin,
                        list_some(names, names.size()));
    }
    apply_settings(allowed, settings);
    note_doubts(allowed, settings);
    if (entry.only_restyles) {
      entry.has_own_fade = !settings_for(entry.fade.params(), settings).empty();
      const Settings own = settings_for(effect_->style_params(entry.style), settings);
      entry.restyle = [effect = effect_.get(), own](std::any& style) {
        apply_settings(effect->style_params(style), own);
      };
      if (!entry.names_objects() && !own.empty())
        doubts_.push_back(own.front().origin + ": this style is for no object");
      if (!entry.names_objects() || (own.empty() && !entry.has_own_fade)) selection_.entries.pop_back();
    } else if (!entry.names_objects()) {
      throw usage_error("{}each of the objects needs a select or a mask",
                        settings.empty() ? request.origin : settings.front().origin + ": ");
    }
  }
}

Params Step::recipe_wide_params() {
  Params all;
  add_group(all, "Selection", selection_.params());
  add_group(all, "Every effect",
            {number("reference-height", reference_height_, {1, limits::side},
                    "Sizes are for a frame this high, and scale with the real one."),
             flag("wrap", wrap_, "The frame is a panorama, whose left and right edges meet."), ease_param(ease_),
             flag("shader-exact", shader_exact_,
                  "Reproduce the published shaders to the letter, slips and 8-bit rounding included.")});
  return all;
}

Params Step::params() {
  Params all;
  add_group(all, "Options", by_object(effect_->style_params(effect_->style)));
  add_group(all, "Options", effect_->params());
  add_group(all, "Selection", own_.params());
  add_group(all, "Every effect",
            {number("mix", mix_, zero_to_one, "How much of the effect to apply."),
             choice("blend", blend_, {"add", "screen", "multiply", "over"},
                    "How the effect meets the picture. Default: by its own formula."),
             flag("isolate", isolate_, "Write the effect alone, on transparency."),
             flag("after-view", after_view_,
                  "Draw this effect, and those after it, on the picture that the OpenColorIO view and --exposure give, "
                  "so that their colours come out as they are written.")});
  add_group(all, "Every effect", by_object(own_.fade.params()));
  add_group(all, "", recipe_wide_params());
  return all;
}

Needs Step::needs() const {
  Needs needs;
  needs.exact = shader_exact_;
  selection_.want(needs);
  own_.fade.want(needs);
  effect_->want(needs, selection_, shader_exact_);
  return needs;
}

void Step::with_stage(const Scene& scene, const Picture& picture, const Neighbours& neighbours,
                      const std::function<void(const Stage&)>& use) const {
  const std::optional<Picture> shown = reframed(picture, scene.region, wrap_);
  const double scale = reference_height_ ? scene.display.height() / *reference_height_ : 1;
  std::list<Scene> scenes;
  std::list<Selection> selections;
  std::list<Stage> stages;
  const auto stage_for = [&](const Scene& frame) -> Stage& {
    const Scene& seen = scenes.emplace_back(reframed(frame, wrap_));
    return stages.emplace_back(Stage{seen, shown ? *shown : picture,
                                     selections.emplace_back(selection_, seen, shader_exact_), selection_.cryptomatte,
                                     scale, shader_exact_});
  };
  Stage& stage = stage_for(scene);
  stage.fade = stage.selection.fade(own_.fade);
  for (const auto& [offset, frame] : neighbours) stage.neighbours[offset] = &stage_for(frame);
  use(stage);
}

void Step::apply(const Scene& scene, Picture& picture, const Neighbours& neighbours, Plane* coverage,
                 Picture* alone) const {
  picture.hold_alpha(shader_exact_ ? AlphaKind::straight : AlphaKind::premultiplied);
  if (isolate_ && !picture.has_alpha) restore_opacity(picture);
  with_stage(scene, picture, neighbours, [&](const Stage& stage) {
    const Layer layer = effect_->draw(stage);
    const Compositing how{static_cast<float>(mix_), blend_, stage.fade.get()};
    if (coverage != nullptr) *coverage = std::move(isolate(picture, layer, how).color[3]);
    if (alone != nullptr) add_isolated(*alone, layer, how);
    if (isolate_) {
      picture = isolate(picture, layer, how);
    } else {
      composite(picture, layer, how);
    }
    for (Plane& channel : picture.color) channel = stage.stored(std::move(channel));
  });
}

void Step::check_svg() const {
  if (!effect_->has_svg())
    throw usage_error("SVG holds only ink's lines, and {} is made of pixels; write PNG or EXR, or leave it out", name_);
  if (!effect_->lost_in_svg().empty())
    throw usage_error("SVG cannot hold {}; write PNG or EXR, or leave that out of {}", effect_->lost_in_svg(), name_);
  if (blend_.value_or(kernels::Blend::over) != kernels::Blend::over)
    throw usage_error("SVG has no picture beneath its lines for {}'s --blend to work on; leave that out", name_);
}

std::string Step::svg(const Scene& scene, const Picture& picture, const Neighbours& neighbours) const {
  std::string elements;
  with_stage(scene, picture, neighbours, [&](const Stage& stage) { elements = effect_->svg(stage); });
  return mix_ == 1 ? elements : fmt::format("<g opacity=\"{:.4g}\">\n{}</g>\n", mix_, elements);
}

}  // namespace limn
