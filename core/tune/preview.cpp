#include "core/tune/preview.h"

#include "core/effects/all.h"
#include "core/recipe/keys.h"
#include "core/recipe/unselected.h"
#include "core/run/draw_frame.h"
#include "core/run/file_pattern.h"
#include "core/shader/shader.h"
#include "core/tune/controls.h"
#include "core/tune/overlay.h"
#include "core/tune/pass_views.h"

namespace limn::tune {
namespace {

void describe_frame(OpenFrame& frame, Json& report) {
  const Box& box = frame.plate().display;
  report["box"] = {{"x", box.x0}, {"y", box.y0}, {"width", box.width()}, {"height", box.height()}};
  report["box"]["aspect"] = frame.pixel_aspect();
  report["linear"] = frame.plate().encoding.space.is_linear();
  report["notes"] = frame.decoding_warnings();
}

/// `limn run` refuses a name that no frame has, unless the effect allows it.
void note_unknown_names(const Step& step, const Scene& scene, Json& report) {
  const SelectionRequest& selection = step.selection();
  for (const Selector& selector : selection.selectors()) {
    const Picked& picked = scene.picks.at({selection.cryptomatte, selector.text});
    const bool is_empty = std::all_of(picked.begin(), picked.end(), [](const auto& ids) { return ids.second.empty(); });
    if (is_empty && selector.kind == Selector::Kind::name && selector.name != "*" && !selection.allow_empty)
      report["unknown"].push_back(selector.text);
  }
}

/// Null if the step is on everything, or has a problem.
Matte matte_of(const View& view, const Whose& whose, OpenFrame& frame) {
  const std::optional<Look>& look = view.draft.steps.at(whose.step).look;
  if (!look) return nullptr;
  SelectionRequest request = look->steps().front().selection();
  if (whose.entry || !whose.select.empty()) {
    SelectionEntry entry;
    const Params params = entry.params();
    apply_settings(params, whose.entry
                               ? settings_for(params, view.draft.steps[whose.step].request.objects.at(*whose.entry))
                               : Settings{{"select", {whose.select}, "select", ""}});
    if (!entry.names_objects()) return std::make_shared<Plane>();
    request.entries = {entry};
    request.is_implied = false;
  }
  Needs needs;
  request.want(needs);
  try {
    frame.plan(needs);
  } catch (const Error&) {
    return nullptr;
  }
  const Scene scene = frame.scene(needs);
  const Selection selection(request, scene, false);
  return selection.is_chosen() ? selection.all() : nullptr;
}

/// Empty if it can.
std::string why_it_cannot_run(const EffectType& type, OpenFrame& frame) {
  if (depends_on_file(type)) return "";
  StepRequest request{&type};
  if (Step(type).needs_selection()) {
    const std::vector<std::string> ways = keys_instead_of_selection(type);
    if (frame.id_layers().empty() && !ways.empty()) return "";
    if (frame.id_layers().empty()) return "There is no ID pass to select from, so it needs a mask.";
    request.settings.push_back({"select", {"*"}, "select", ""});
  }
  try {
    frame.plan(Step(request).needs());
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

/// The frame that is being looked at, and its neighbours, from the cache.
class Preview::Frames final : public Footage {
 public:
  /// The last three are as FrameCache::open takes them.
  Frames(FrameCache& cache, const View& view, const Job& job, AlphaKind alpha, const std::string& options)
      : cache_(cache),
        view_(view),
        open_([&, alpha](int frame) { return cache.open(frame, job, alpha, options); }),
        current_(open_(view.frame)) {}

  int number() const { return view_.frame; }
  const std::shared_ptr<OpenFrame>& current() const { return current_; }

  std::optional<Scene> scene(int frame, const Needs& needs) override {
    if (frame == number()) return current_->scene(needs);
    if (!has(frame)) return std::nullopt;
    try {
      return open_(frame)->scene(needs);
    } catch (...) {
      cache_.drop(frame);
      throw;
    }
  }

  /// Changes when a file of that many neighbours on each side does.
  std::string stamp(int reach) {
    std::string all;
    for (int frame = number() - reach; frame <= number() + reach; ++frame) {
      if (frame != number() && has(frame) && open_(frame)) all += cache_.files(frame)->stamp_then();
    }
    return all;
  }

 private:
  bool has(int frame) const {
    const auto file_of = [](const std::filesystem::path& name, int number) { return FileSequence(name).file(number); };
    return is_neighbour(frame, number(), cache_.input(), view_.draft.sources(), file_of);
  }

  FrameCache& cache_;
  const View& view_;
  std::function<std::shared_ptr<OpenFrame>(int)> open_;
  std::shared_ptr<OpenFrame> current_;
};

void Preview::with_frame(const View& view, const std::function<void(Frames&)>& use) {
  std::vector<bool> exact;
  for (std::size_t i = 0; i < view.draft.steps.size(); ++i) {
    const std::optional<Look>& look = view.draft.steps[i].look;
    if (look && !view.muted.contains(i)) exact.push_back(look->steps().front().is_exact());
  }
  const Job& job = view.draft.job;
  const AlphaKind alpha = starting_alpha(exact);
  const std::string options = fmt::format("{} {}", static_cast<int>(alpha), view.draft.options);
  if (options != options_) {
    Warnings none([](const std::string&) {});
    plan_ = OutputPlan("page.png", {}, job.color, none);
    plan_->options.dither = job.output.dither;
    options_ = options;
  }
  try {
    Frames frames(frames_, view, job, alpha, options);
    space_ = frames.current()->plate().encoding.space;
    use(frames);
  } catch (...) {
    frames_.drop(view.frame);
    throw;
  }
  frames_.trim(memory_ - checkpoint_bytes(), view.frame);
}

std::optional<std::vector<Preview::Ready>> Preview::prepare(const View& view, Frames& frames, Json& steps) {
  OpenFrame& frame = *frames.current();
  const ColorSpace& space = frame.plate().encoding.space;
  std::vector<Ready> ready;
  bool is_sound = true;
  std::string look = shader::Shader::generation();
  steps = Json::array();
  for (std::size_t i = 0; i < view.draft.steps.size(); ++i) {
    const DraftStep& step = view.draft.steps[i];
    Json& report = steps.emplace_back(Json{{"problem", step.problem}, {"awaitsSelection", step.awaits_selection}});
    report["params"] = describe_declared(step.request);
    if (view.muted.contains(i) || step.awaits_selection) continue;
    try {
      if (!step.look) throw usage_error("{}", step.problem);
      look += fingerprint(at_frame(step.request, view.frame, space)) + frames.stamp(step.look->neighbours());
      ready.push_back({i, *step.look, look});
      frame.plan(step.look->at(view.frame, space)->front().needs());
    } catch (const Error& error) {
      report["problem"] = error.what();
      is_sound = false;
    }
  }
  frame.decode();
  if (!is_sound) return std::nullopt;
  for (const Ready& one : ready) {
    Json& report = steps[one.place];
    const std::shared_ptr<const Look::Steps> now = one.step.at(view.frame, space);
    note_unknown_names(now->front(), frame.scene(now->front().needs()), report);
    report["notes"] = frame.take_warnings();
    for (const std::string& doubt : now->front().doubts()) report["notes"].push_back(doubt);
  }
  return ready;
}

std::int64_t Preview::checkpoint_bytes() const {
  std::int64_t bytes = 0;
  for (const Checkpoint& checkpoint : checkpoints_) bytes += checkpoint.picture ? bytes_of(*checkpoint.picture) : 0;
  return bytes;
}

const Picture* Preview::draw(const std::vector<Ready>& ready, Frames& frames, Json& report) {
  OpenFrame& frame = *frames.current();
  if (drawn_frame_.lock().get() != &frame) {
    checkpoints_.clear();
    last_changed_.reset();
  }
  drawn_frame_ = frames.current();
  std::size_t changed = 0, done = 0;
  while (changed < std::min(ready.size(), checkpoints_.size()) && checkpoints_[changed].look == ready[changed].look) {
    if (checkpoints_[changed++].picture) done = changed;
  }
  checkpoints_.resize(done);
  const auto latest = [&] { return checkpoints_.empty() ? &frame.plate() : &*checkpoints_.back().picture; };
  if (done == ready.size()) return latest();

  // While one step keeps changing, as under a slider, copies of what follows it would never be used.
  const bool is_dragged = std::exchange(last_changed_, changed) == changed;
  for (const Ready& one : std::span(ready).subspan(done)) {
    const bool reuses = is_dragged && checkpoints_.size() > changed;
    Picture picture = reuses ? *std::exchange(checkpoints_.back().picture, std::nullopt) : latest()->copy();
    picture.track_substances();
    try {
      const OutputColor output = page_color(picture, *plan_);
      draw_frame(one.step, frames.number(), frames, picture, &output);
    } catch (const Error& error) {
      report["steps"][one.place]["problem"] = error.what();
      return nullptr;
    }
    report["drawn"].push_back(one.place);
    for (Checkpoint& earlier : checkpoints_) {
      if (checkpoint_bytes() + bytes_of(picture) > memory_ / 2) earlier.picture.reset();
    }
    checkpoints_.push_back({one.look, std::move(picture)});
  }
  return latest();
}

Pixels Preview::result(const View& view, Json& report) {
  Pixels pixels;
  report["drawn"] = Json::array();
  with_frame(view, [&](Frames& frames) {
    OpenFrame& frame = *frames.current();
    const std::optional<std::vector<Ready>> ready = prepare(view, frames, report["steps"]);
    describe_frame(frame, report);
    if (!ready) return;
    const std::string look = ready->empty() ? "" : ready->back().look;
    if (!frame.shown || frame.shown_look != look) {
      const Picture* picture = draw(*ready, frames, report);
      if (picture == nullptr) return;
      frame.shown = display_pixels(*picture, *plan_);
      frame.shown_look = look;
    }
    pixels = frame.shown;
  });
  report["options"] = options_;
  report["framesHeld"] = frames_.size();
  return pixels;
}

Pixels Preview::pass(const View& view, const std::string& name, Json& report) {
  Pixels pixels;
  with_frame(view, [&](Frames& frames) {
    OpenFrame& frame = *frames.current();
    frame.decode();
    describe_frame(frame, report);
    pixels = pass_pixels(frame, name, *plan_);
  });
  return pixels;
}

Pixels Preview::overlay(const View& view, const Whose& whose, Json& report) {
  Pixels pixels;
  with_frame(view, [&](Frames& frames) {
    OpenFrame& frame = *frames.current();
    frame.decode();
    describe_frame(frame, report);
    if (const Matte matte = matte_of(view, whose, frame)) pixels = overlay_pixels(frame.plate().display, *matte);
  });
  return pixels;
}

bool Preview::selects(const View& view, const Whose& whose, int x, int y) {
  bool is_selected = false;
  with_frame(view, [&](Frames& frames) {
    const Matte matte = matte_of(view, whose, *frames.current());
    is_selected =
        matte ? matte->box().contains(x, y) && *matte->at(x, y) >= 0.5f : view.draft.steps[whose.step].look.has_value();
  });
  return is_selected;
}

Json Preview::check(const View& view) {
  Json report;
  with_frame(view, [&](Frames& frames) { prepare(view, frames, report["steps"]); });
  return report;
}

Json Preview::values_at(const View& view, int x, int y) {
  Json values, unused;
  with_frame(view, [&](Frames& frames) {
    OpenFrame& frame = *frames.current();
    const std::optional<std::vector<Ready>> ready = prepare(view, frames, unused["steps"]);
    values = probe(frame, ready ? draw(*ready, frames, unused) : nullptr, x, y);
  });
  return values;
}

Json Preview::survey(const View& view) {
  Json found;
  with_frame(view, [&](Frames& frames) {
    OpenFrame& frame = *frames.current();
    found = {{"passes", pass_names(frame)}, {"things", list_things(frame)}, {"unfit", Json::object()}};
    for (const EffectType& type : effect_types()) found["unfit"][type.name] = why_it_cannot_run(type, frame);
  });
  return found;
}

}  // namespace limn::tune
