#include "core/tune/session.h"

#include "core/shader/shader.h"
#include "core/tune/controls.h"
#include "core/tune/patch.h"
#include "core/tune/rivals.h"
#include "core/tune/run_line.h"
#include "core/tune/toml_edit.h"
#include "system/machine.h"

namespace limn::tune {
namespace {

namespace fs = std::filesystem;

/// A quarter leaves room for the browser, and for the renderer whose frames are awaited.
std::int64_t default_memory() { return std::min(system::usable_memory() / 4, std::int64_t{4} << 30); }

Json parse_request(const std::string& text) {
  constexpr int deepest = 16;
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) throw usage_error("the request is nested too deeply");
    return true;
  });
}

std::string recipe_text(const Json& request, const char* key = "text") {
  std::string text = request.at(key);
  if (std::ssize(text) > limits::recipe_bytes)
    throw usage_error("the recipe is past the limit of {} bytes", limits::recipe_bytes);
  return text;
}

int whole_number_at(const Json& request, const char* key) {
  return static_cast<int>(parse_number(request.at(key).dump(), {-limits::frame_number, limits::frame_number}));
}

TomlPath parse_path(const Json& steps) {
  TomlPath path;
  for (const Json& step : steps) {
    if (step.is_number_unsigned()) {
      path.emplace_back(step.get<std::size_t>());
    } else {
      path.emplace_back(step.get<std::string>());
    }
  }
  return path;
}

TomlEdit parse_edit(const Json& request) {
  using enum TomlEdit::Kind;
  const std::map<std::string, TomlEdit::Kind> kinds{{"set", set}, {"erase", erase}, {"append", append}, {"lift", lift}};
  return {kinds.at(request.at("op")), parse_path(request.at("path")), request.value("value", Json())};
}

Whose parse_whose(const Json& whose) {
  return {whose.at("step"), whose.contains("entry") ? std::optional<std::size_t>(whose.at("entry")) : std::nullopt,
          whose.value("select", "")};
}

void check_can_be_saved(const Draft& draft) {
  if (draft.steps.empty()) throw usage_error("a recipe needs an effect");
  for (const DraftStep& step : draft.steps) {
    if (step.awaits_selection) throw usage_error("{} has nothing selected", step.request.name);
    if (!step.problem.empty()) throw usage_error("{}: {}", step.request.name, step.problem);
  }
}

Json keys_of(const View& view, const ColorSpace& space) {
  Json steps = Json::array();
  for (const DraftStep& step : view.draft.steps) steps.push_back(keyed_values(step.request, view.frame, space));
  return steps;
}

}  // namespace

Session::Session(SessionOptions options)
    : options_(std::move(options)),
      workbench_(options_.recipe),
      preview_(options_.input, options_.memory > 0 ? options_.memory : default_memory()) {
  for (const fs::path& path : {options_.recipe, options_.input}) {
    if (is_stream(path)) throw usage_error("{}: tune watches its files, so this must be a plain file", path.string());
  }
  workbench_.recipe_on_disk();
  sources_ = Draft("", options_.recipe, options_.flags).sources();
  find_frames();
}

Json Session::start() const {
  Job job;
  Json flags = Json::array();
  for (const Setting& flag : options_.flags) flags.push_back(flag.key);
  return {{"recipe", options_.recipe.string()},
          {"effects", describe_effects()},
          {"passes", describe_params(job.pass_params())},
          {"flags", flags}};
}

Json Session::edit(const Json& request) const {
  const std::string before = recipe_text(request);
  std::string text = before;
  for (const Json& one : request.at("edits")) text = edit_toml(std::move(text), parse_edit(one));
  Json answer = Json::object();
  if (request.contains("keeps")) {
    TomlPath path = parse_path(request.at("keeps"));
    for (const std::string& rival : rivals_of(path, before, text, options_.recipe)) {
      path.back() = rival;
      text = edit_toml(std::move(text), {TomlEdit::Kind::erase, path});
      answer["gaveWay"].push_back(rival);
    }
  }
  answer["text"] = text;
  answer["tree"] = toml_tree(text);
  return answer;
}

Json Session::sync(const Json& request, bool saves) {
  const Workbench::Change change{recipe_text(request, "from"), recipe_text(request), recipe_text(request, "base"),
                                 request.value("choices", Choices()), request.value("reopens", false)};
  const auto check = [&](const std::string& text) { check_can_be_saved(Draft(text, options_.recipe, options_.flags)); };
  const Workbench::State state = saves ? workbench_.save(change, check) : workbench_.sync(change);
  Json conflicts = Json::array();
  for (const Conflict& one : state.conflicts)
    conflicts.push_back({{"id", one.id()}, {"about", one.about}, {"mine", one.mine}, {"theirs", one.theirs}});
  return {{"text", state.text},       {"from", state.from},
          {"base", state.base},       {"conflicts", conflicts},
          {"problem", state.problem}, {"onDisk", state.on_disk ? Json(*state.on_disk) : Json()}};
}

/// A shot whose first frame is still awaited is one of no frames.
void Session::find_frames() {
  Warnings none([](const std::string&) {});
  absence_.clear();
  try {
    shot_ = std::make_unique<ShotInputs>(options_.input, sources_, std::vector<int>(), none);
    frames_on_disk_ = shot_->is_sequence() ? shot_->frames() : std::vector{shot_->number_in_name().value_or(1)};
    if (!shot_->is_sequence() && !fs::exists(options_.input))
      absence_ = options_.input.string() + ": there is no such file";
  } catch (const Error& error) {
    shot_ = std::make_unique<ShotInputs>(options_.input, sources_, std::vector{1}, none, true);
    frames_on_disk_.clear();
    absence_ = error.what();
  }
}

Json Session::disk(int frame) {
  find_frames();
  Json found{{"frames", options_.frames.empty() ? frames_on_disk_ : options_.frames},
             {"isSequence", shot_->is_sequence() || !options_.frames.empty()}};
  if (const WatchedFiles* files = preview_.files(frame))
    found["stamp"] = files->stamp_now() + shader::Shader::generation();
  return found;
}

View Session::view_of(const Json& request) const {
  return {Draft(recipe_text(request), options_.recipe, options_.flags), whole_number_at(request, "frame"),
          request.value("muted", std::set<std::size_t>())};
}

Answer Session::picture(const Json& request) {
  const View view = view_of(request);
  Answer answer{Json::object()};
  if (const std::vector<Source> named = view.draft.sources(); std::exchange(sources_, named) != named) find_frames();
  answer.body["run"] = run_line(options_, view.draft, *shot_);
  const bool is_result = !request.contains("pass") && !request.contains("whose");
  try {
    answer.pixels = is_result                  ? preview_.result(view, answer.body)
                    : request.contains("pass") ? preview_.pass(view, request.at("pass"), answer.body)
                                               : preview_.overlay(view, parse_whose(request.at("whose")), answer.body);
  } catch (const Error& error) {
    find_frames();
    const bool is_awaited = shot_->is_sequence() && std::ranges::count(frames_on_disk_, view.frame) == 0;
    answer.body["isAwaited"] = is_awaited || !absence_.empty();
    answer.body["error"] = !absence_.empty() ? "Waiting for " + absence_
                           : is_awaited      ? fmt::format("Waiting for frame {}, which is not on disk.", view.frame)
                                             : error.what();
  }
  answer.body["keys"] = keys_of(view, preview_.space());
  if (const WatchedFiles* files = preview_.files(view.frame))
    answer.body["stamp"] = files->stamp_then() + shader::Shader::generation();
  if (answer.pixels && is_result) number_and_shorten(answer, request.value("held", Json()));
  return answer;
}

void Session::number_and_shorten(Answer& answer, const Json& held) {
  const Pixels before = std::exchange(last_result_, answer.pixels);
  const Pixels patch = before && held == serial_ ? patch_between(*before, *answer.pixels) : nullptr;
  answer.body["serial"] = ++serial_;
  answer.body["isPatch"] = patch != nullptr;
  if (patch) answer.pixels = patch;
}

Answer Session::dispatch(const std::string& verb, const Json& request) {
  if (verb == "start") return {start()};
  if (verb == "edit") return {edit(request)};
  if (verb == "sync" || verb == "save") return {sync(request, verb == "save")};
  if (verb == "disk") return {disk(whole_number_at(request, "frame"))};
  if (verb == "keys") return {{{"keys", keys_of(view_of(request), preview_.space())}}};
  if (verb == "picture") return picture(request);
  if (verb == "check") return {preview_.check(view_of(request))};
  if (verb == "values") {
    const View view = view_of(request);
    const int x = whole_number_at(request, "x"), y = whole_number_at(request, "y");
    if (!request.contains("whose")) return {preview_.values_at(view, x, y)};
    return {{{"isSelected", preview_.selects(view, parse_whose(request.at("whose")), x, y)}}};
  }
  if (verb == "survey") return {preview_.survey(view_of(request))};
  throw usage_error("there is no request '{}'", verb);
}

Answer Session::answer(const std::string& verb, const std::string& request) {
  try {
    shader::Shader::forget_changed();
    return dispatch(verb, parse_request(request));
  } catch (const std::exception& error) {
    return {{{"error", explain(error)}}};
  }
}

}  // namespace limn::tune
