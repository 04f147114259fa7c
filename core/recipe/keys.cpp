#include "core/recipe/keys.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace limn {
namespace {

using Holds = Param::Holds;

/// Calls visit(settings, the params that take them) for the effect's own and for each entry's.
void for_each_table(const StepRequest& request, auto visit) {
  Step scratch = Step::declared_by(request);
  const Params own = scratch.params(), of_entries = scratch.add_entry();
  visit(request.settings, own);
  visit(request.overrides, own);
  for (const Settings& object : request.objects) visit(object, own);
  for (const Settings& entry : request.entries) visit(entry, of_entries);
}

Ease ease_in(const Settings& settings, Ease otherwise) {
  std::optional<Ease> ease;
  const Params params{ease_param(ease)};
  apply_settings(params, settings_for(params, settings));
  return ease.value_or(otherwise);
}

Ease ease_of(const Setting& keyed, Ease otherwise) {
  return keyed.values.empty() ? otherwise : ease_in({{"ease", keyed.values, keyed.origin + ": ease", {}}}, otherwise);
}

double eased(double share, Ease ease) {
  if (ease == Ease::step) return 0;
  return ease == Ease::smooth ? share * share * (3 - 2 * share) : share;
}

std::vector<double> numbers_of(const Param& param, const std::vector<std::string>& values, const ColorSpace& space) {
  const std::string text = fmt::format("{}", fmt::join(values, ","));
  if (param.holds != Holds::color) return parse_numbers(text, *param.valid);
  const Color color = parse_color(text);
  const Rgb rgb = color.working(space);
  return {rgb[0], rgb[1], rgb[2], color.opacity};
}

std::vector<std::string> value_at(const Param& param, const Setting& setting, int frame, Ease ease,
                                  const ColorSpace& space) {
  const auto next = setting.keys.upper_bound(frame);
  if (next == setting.keys.begin()) return next->second;
  const auto last = std::prev(next);
  if (next == setting.keys.end()) return last->second;
  const double share = eased((1.0 * frame - last->first) / (1.0 * next->first - last->first), ease);
  if (share == 0) return last->second;

  const std::vector<double> from = numbers_of(param, last->second, space), to = numbers_of(param, next->second, space);
  std::vector<std::string> mixed;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const double value = std::lerp(from[i], to[i], share);
    mixed.push_back(fmt::format("{}", param.holds == Holds::whole_number ? std::round(value) : value));
  }
  return mixed;
}

/// A look is made at every key, so making one must not copy them all.
Settings unkeyed(const Settings& settings) {
  Settings rest;
  std::ranges::copy_if(settings, std::back_inserter(rest), [](const Setting& setting) { return setting.keys.empty(); });
  return rest;
}

}  // namespace

int parse_key_frame(std::string_view text, const std::string& origin) {
  const std::optional<long long> frame = to_integer(text);
  if (!frame || *frame < -limits::frame_number || *frame > limits::frame_number)
    throw usage_error("{}: '{}' is not a frame number; keys look like {{ 1001 = 0, 1024 = 2 }}", origin, text);
  return static_cast<int>(*frame);
}

std::set<int> check_keys(const StepRequest& request) {
  std::set<int> frames;
  for_each_table(request, [&](const Settings& settings, const Params& params) {
    for (const Setting& setting : settings) {
      if (setting.keys.empty()) continue;
      const auto same_key = [&](const Setting& other) { return other.key == setting.key; };
      const bool replaced =
          std::any_of(&setting + 1, settings.data() + settings.size(), same_key) ||
          (&settings == &request.settings && std::any_of(request.overrides.begin(), request.overrides.end(), same_key));
      const Param* param = find_param(params, setting.key);
      if (param != nullptr && (param->holds == Holds::other || param->holds == Holds::source))
        throw usage_error("{}: only numbers and colours can change with the frame", setting.origin);
      for (const auto& [frame, values] : setting.keys) {
        apply_settings(params, {{setting.key, values, fmt::format("{} at frame {}", setting.origin, frame), {}}});
        if (!replaced) frames.insert(frame);
      }
    }
  });
  return frames;
}

StepRequest at_frame(const StepRequest& request, int frame, const ColorSpace& space) {
  const Ease effect_ease = ease_in(request.overrides, ease_in(request.settings, Ease::linear));
  const auto fixed = [&](const Settings& settings, const Params& params, Ease ease) {
    Settings now;
    for (const Setting& setting : settings) {
      if (setting.key == "ease") continue;
      now.push_back({setting.key, setting.values, setting.origin, setting.folder});
      if (!setting.keys.empty())
        now.back().values = value_at(*find_param(params, setting.key), setting, frame, ease_of(setting, ease), space);
    }
    return now;
  };
  Step scratch = Step::declared_by(
      {request.type, request.name, request.origin, unkeyed(request.settings), unkeyed(request.overrides)});
  const Params own = scratch.params(), of_entries = scratch.add_entry();
  StepRequest now{request.type, request.name, request.origin, fixed(request.settings, own, effect_ease),
                  fixed(request.overrides, own, effect_ease)};
  for (const Settings& object : request.objects)
    now.objects.push_back(fixed(object, own, ease_in(object, effect_ease)));
  for (const Settings& entry : request.entries)
    now.entries.push_back(fixed(entry, of_entries, ease_in(entry, effect_ease)));
  return now;
}

}  // namespace limn
