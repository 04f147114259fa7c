#pragma once

#include "core/effects/effect.h"

namespace limn {

/// What the user wrote for one effect.
struct StepRequest {
  const EffectType* type = nullptr;
  std::string name{}, origin{};  ///< The origin is "look.toml:4: ", or empty on the command line.
  Settings settings{};
  Settings overrides{};                        ///< From --set and from flags.
  std::vector<Settings> objects{}, entries{};  ///< The latter are of the list that EffectType::entries names.
};

enum class Ease { linear, smooth, step };

Param ease_param(std::optional<Ease>& ease);

/// The scenes of the frames around one, by how much later they are.
using Neighbours = std::map<int, Scene>;

/// One effect, with its selection, ready to apply to any number of frames at once.
class Step {
 public:
  /// At its defaults, with no selection.
  explicit Step(const EffectType& type);
  /// The request has no keys. Throws a usage Error.
  explicit Step(const StepRequest& request);

  /// At its defaults, but with every param that the request's files declare. Throws a usage Error.
  static Step declared_by(const StepRequest& request);

  /// Bound to this step: the effect's own, then those that every effect takes.
  Params params();
  /// Those that `limn run` takes as flags, for all of its effects at once.
  Params recipe_wide_params();

  /// What one of `objects` takes, bound to `entry`, which is given this step's values to start from.
  Params object_params(SelectionEntry& entry) const;
  /// What one of StepRequest::entries takes, bound to a new one. Empty for most effects.
  Params add_entry() { return effect_->add_entry(); }

  const std::string& name() const { return name_; }
  const SelectionRequest& selection() const { return selection_; }
  bool is_isolated() const { return isolate_; }
  bool is_after_view() const { return after_view_; }
  bool is_exact() const { return shader_exact_; }
  bool needs_selection() const { return effect_->needs_selection(); }
  /// Warnings about its values.
  const std::vector<std::string>& doubts() const { return doubts_; }

  Needs needs() const;
  /// Draws the effect on the picture. The scene was loaded with needs().
  /// Sets `coverage`, if it is given, to the effect's own alpha, and lays the effect on `alone` too.
  void apply(const Scene& scene, Picture& picture, const Neighbours& neighbours = {}, Plane* coverage = nullptr,
             Picture* alone = nullptr) const;
  /// Throws a usage Error, with the reason, unless it can be drawn without the picture beneath it.
  void check_isolated() const;
  /// Throws a usage Error, with the reason, unless it can be drawn as vectors.
  void check_svg() const;
  /// As SVG elements.
  std::string svg(const Scene& scene, const Picture& picture, const Neighbours& neighbours) const;

 private:
  /// Sets the params whose Param::declares is `declaring`.
  void apply_request(const StepRequest& request, bool declaring);
  void add_entries(const StepRequest& request);
  void add_objects(const StepRequest& request);
  /// The effect's own selection goes before its `objects`, if it has one.
  void add_own_entry();
  void check() const;
  void note_doubts(const Params& params, const Settings& settings);
  /// Calls use(stage), on the frame as the effect is to see it.
  void with_stage(const Scene& scene, const Picture& picture, const Neighbours& neighbours,
                  const std::function<void(const Stage&)>& use) const;

  const EffectType* type_;
  std::string name_;
  std::unique_ptr<Effect> effect_;
  SelectionEntry own_;
  SelectionRequest selection_;
  double mix_ = 1;
  std::optional<double> reference_height_;
  std::optional<kernels::Blend> blend_;
  std::optional<Ease> ease_;
  bool isolate_ = false, after_view_ = false, shader_exact_ = false, wrap_ = false;
  std::vector<std::string> doubts_;
};

}  // namespace limn
