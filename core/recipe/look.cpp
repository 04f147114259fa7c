#include "core/recipe/look.h"

#include "core/recipe/keys.h"

namespace limn {

Look::Look(std::vector<StepRequest> requests, bool isolated) : requests_(std::move(requests)), isolated_(isolated) {
  Steps steps;
  for (const StepRequest& request : requests_) {
    std::set<int> frames = check_keys(request);
    keyed_ = keyed_ || !frames.empty();
    if (frames.empty()) frames = {0};
    for (const int frame : frames) {
      Step step(at_frame(request, frame, ColorSpace()));
      if (isolated) step.check_isolated();
      warnings_.insert(warnings_.end(), step.doubts().begin(), step.doubts().end());
      takes_time_ |= step.needs().time;
      neighbours_ = std::max(neighbours_, step.needs().neighbours);
      has_lines_ = has_lines_ || step.needs().lines;
      if (frame == *frames.begin()) steps.push_back(std::move(step));
    }
  }
  steps_ = std::make_shared<Steps>(std::move(steps));
}

std::shared_ptr<const Look::Steps> Look::at(int frame, const ColorSpace& space) const {
  if (!keyed_) return steps_;
  auto steps = std::make_shared<Steps>();
  for (const StepRequest& request : requests_) steps->emplace_back(at_frame(request, frame, space));
  return steps;
}

AlphaKind Look::starting_alpha() const {
  std::vector<bool> exact;
  for (const Step& step : steps()) exact.push_back(step.is_exact());
  return limn::starting_alpha(exact);
}

AlphaKind starting_alpha(const std::vector<bool>& exact) {
  if (exact.empty() || !exact.front()) return AlphaKind::premultiplied;
  return std::ranges::count(exact, false) == 0 ? AlphaKind::as_stored : AlphaKind::straight;
}

void Look::check_at(const std::vector<int>& frames) const {
  for (const StepRequest& request : requests_) {
    const std::set<int> keys = check_keys(request);
    for (const int frame : frames) {
      if (keys.empty() || frame <= *keys.begin() || frame >= *keys.rbegin()) continue;
      try {
        const Step step(at_frame(request, frame, ColorSpace()));
      } catch (const Error& error) {
        throw usage_error("{} (at frame {}, between keys)", error.what(), frame);
      }
    }
  }
}

std::vector<Needs> needs_of(const Look::Steps& steps) {
  std::vector<Needs> needs;
  for (const Step& step : steps) needs.push_back(step.needs());
  return needs;
}

}  // namespace limn
