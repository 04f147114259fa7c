#include "core/tune/session.h"

#include "core/io/input_file.h"
#include "core/io/output_file.h"
#include "core/shader/shader.h"
#include "core/tune/controls.h"
#include "core/tune/patch.h"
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

std::string recipe_text(const Json& request) {
  std::string text = request.at("text");
  if (std::ssize(text) > limits::recipe_bytes)
    throw usage_error("the recipe is past the limit of {} bytes", limits::recipe_bytes);
  return text;
}

int whole_number_at(const Json& request, const char* key) {
  return static_cast<int>(parse_number(request.at(key).dump(), {-limits::frame_number, limits::frame_number}));
}

TomlEdit parse_edit(const Json& request) {
  using enum TomlEdit::Kind;
  const std::map<std::string, TomlEdit::Kind> kinds{{"set", set}, {"erase", erase}, {"append", append}, {"lift", lift}};
  TomlEdit edit{kinds.at(request.at("op")), {}, request.value("value", Json())};
  for (const Json& step : request.at("path")) {
    if (step.is_number_unsigned()) {
      edit.path.emplace_back(step.get<std::size_t>());
    } else {
      edit.path.emplace_back(step.get<std::string>());
    }
  }
  return edit;
}

Json edit(const Json& request) {
  std::string text = recipe_text(request);
  for (const Json& one : request.at("edits")) text = edit_toml(std::move(text), parse_edit(one));
  return {{"text", text}, {"tree", toml_tree(text)}};
}

}  // namespace

Session::Session(SessionOptions options)
    : options_(std::move(options)), preview_(options_.input, options_.memory > 0 ? options_.memory : default_memory()) {
  for (const fs::path& path : {options_.recipe, options_.input}) {
    if (is_stream(path)) throw usage_error("{}: tune watches its files, so this must be a plain file", path.string());
  }
  recipe_on_disk();
  sources_ = Draft("", options_.recipe, options_.flags).sources();
  find_frames();
  if (!FilePattern(options_.input).is_sequence() && !fs::exists(options_.input))
    throw file_error("{}: there is no such file", options_.input.string());
}

Json Session::recipe_on_disk() const {
  if (!fs::exists(options_.recipe)) return nullptr;
  try {
    Json text = io::read_file(options_.recipe, limits::recipe_bytes);
    text.dump();
    return text;
  } catch (const Json::type_error&) {
    throw usage_error("{}: it is not UTF-8 text; the recipe comes before the input", options_.recipe.string());
  } catch (const Error& error) {
    throw usage_error("{}", error.what());
  }
}

void Session::find_frames() {
  Warnings none([](const std::string&) {});
  shot_ = std::make_unique<ShotInputs>(options_.input, sources_, std::vector<int>(), none);
}

Json Session::disk(int frame) {
  Json found = Json::object();
  try {
    found["text"] = recipe_on_disk();
    find_frames();
  } catch (const Error& error) {
    found["problem"] = error.what();
  }
  found["frames"] = !options_.frames.empty() ? options_.frames
                    : shot_->is_sequence()   ? shot_->frames()
                                             : std::vector{shot_->number_in_name().value_or(1)};
  found["isSequence"] = shot_->is_sequence() || !options_.frames.empty();
  if (const WatchedFiles* files = preview_.files(frame)) found["stamp"] = files->stamp_now() + shader::Shader::generation();
  return found;
}

View Session::view_of(const Json& request) const {
  return {Draft(recipe_text(request), options_.recipe, options_.flags), whole_number_at(request, "frame"),
          request.value("muted", std::set<std::size_t>())};
}

Answer Session::picture(const Json& request) {
  const View view = view_of(request);
  Answer answer{Json::object()};
  try {
    if (const std::vector<Source> named = view.draft.sources(); std::exchange(sources_, named) != named) find_frames();
  } catch (const Error& error) {
    answer.body["error"] = error.what();
  }
  answer.body["run"] = run_line(options_, view.draft, *shot_);
  try {
    answer.pixels = request.contains("pass") ? preview_.pass(view, request.at("pass"), answer.body)
                                             : preview_.result(view, answer.body);
  } catch (const Error& error) {
    answer.body["error"] = error.what();
  }
  if (const WatchedFiles* files = preview_.files(view.frame)) answer.body["stamp"] = files->stamp_then() + shader::Shader::generation();
  if (answer.pixels && !request.contains("pass")) number_and_shorten(answer, request.value("held", Json()));
  return answer;
}

void Session::number_and_shorten(Answer& answer, const Json& held) {
  const Pixels before = std::exchange(last_result_, answer.pixels);
  const Pixels patch = before && held == serial_ ? patch_between(*before, *answer.pixels) : nullptr;
  answer.body["serial"] = ++serial_;
  answer.body["isPatch"] = patch != nullptr;
  if (patch) answer.pixels = patch;
}

Json Session::save(const Json& request) const {
  const std::string text = recipe_text(request);
  const Draft draft(text, options_.recipe, options_.flags);
  if (draft.steps.empty()) throw usage_error("a recipe needs an effect");
  for (const DraftStep& step : draft.steps) {
    if (!step.problem.empty()) throw usage_error("{}: {}", step.request.name, step.problem);
  }
  const Json on_disk = recipe_on_disk();
  if (!on_disk.is_null() && on_disk != request.at("base") && on_disk != text) return {{"conflict", on_disk}};
  io::write_file(options_.recipe, text, io::Replacing::input);
  return Json::object();
}

Answer Session::dispatch(const std::string& verb, const Json& request) {
  if (verb == "start") {
    return {{{"recipe", options_.recipe.string()},
             {"absolute", fs::absolute(options_.recipe).string()},
             {"input", options_.input.string()},
             {"effects", describe_effects()}}};
  }
  if (verb == "edit") return {edit(request)};
  if (verb == "disk") return {disk(whole_number_at(request, "frame"))};
  if (verb == "picture") return picture(request);
  if (verb == "values")
    return {preview_.values_at(view_of(request), whole_number_at(request, "x"), whole_number_at(request, "y"))};
  if (verb == "survey") return {preview_.survey(view_of(request))};
  if (verb == "save") return {save(request)};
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
