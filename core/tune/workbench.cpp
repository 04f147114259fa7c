#include "core/tune/workbench.h"

#include <fstream>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/io/input_file.h"
#include "core/io/output_file.h"

namespace limn::tune {
namespace {

namespace fs = std::filesystem;

/// As the XDG Base Directory Specification has it.
fs::path state_folder() {
  const char *state = std::getenv("XDG_STATE_HOME"), *home = std::getenv("HOME");
  if (state != nullptr && fs::path(state).is_absolute()) return state;
  if (home == nullptr || *home == '\0') throw file_error("neither XDG_STATE_HOME nor HOME is set");
  return fs::path(home) / ".local/state";
}

/// FNV-1a, as std::hash may differ from one build to the next.
std::uint64_t lasting_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace

std::optional<std::string> Workbench::recipe_on_disk() const {
  if (!fs::exists(recipe_)) return std::nullopt;
  try {
    std::string text = io::read_file(recipe_, limits::recipe_bytes);
    Json(text).dump();
    return text;
  } catch (const Json::type_error&) {
    throw usage_error("{}: it is not UTF-8 text; the recipe comes before the input", recipe_.string());
  } catch (const Error& error) {
    throw usage_error("{}", error.what());
  }
}

fs::path Workbench::file() const {
  const fs::path real = fs::weakly_canonical(fs::absolute(recipe_));
  return state_folder() / "limn/drafts" / fmt::format("{:016x}.json", lasting_hash(real.string()));
}

std::optional<Workbench::Work> Workbench::kept() const {
  if (unwritten_) return unwritten_;
  try {
    std::ifstream stream(file());
    if (!stream) return std::nullopt;
    const Json stored = Json::parse(stream);
    return Work{stored.at("base"), stored.at("text")};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string Workbench::keep(const Work& work) {
  const bool is_written = !unwritten_ && kept() == work;
  unwritten_.reset();
  try {
    if (work.text == work.base) {
      fs::remove(file());
    } else if (!is_written) {
      fs::create_directories(file().parent_path());
      fs::permissions(file().parent_path(), fs::perms::owner_all);
      io::write_file(file(),
                     json_line({{"recipe", fs::absolute(recipe_).string()}, {"base", work.base}, {"text", work.text}}));
    }
    return "";
  } catch (const std::exception& error) {
    if (work.text == work.base) return "";
    unwritten_ = work;
    return fmt::format("Save before you end limn tune, as it cannot keep your work on disk: {}", error.what());
  }
}

Workbench::State Workbench::sync(const Change& change) {
  const std::lock_guard lock(mutex_);
  State state{change.from, change.text, change.base};
  try {
    state.on_disk = recipe_on_disk();
  } catch (const Error& error) {
    state.problem = error.what();
  }
  Work work = kept().value_or(Work{change.base, change.base});
  if (change.reopens) work = {change.base, change.from};
  Merged merged = merge_toml(change.from, change.text, work.text, change.choices);
  if (merged.conflicts.empty()) {
    work.text = merged.text;
    // An editor may take the file away or empty it for a moment, which is no reason to merge.
    if (state.on_disk && !state.on_disk->empty()) {
      merged = merge_toml(work.base, work.text, *state.on_disk, change.choices);
      if (merged.conflicts.empty()) work = {*state.on_disk, merged.text};
    }
    state.from = state.text = work.text;
    state.base = work.base;
    state.problem += keep(work);
  }
  state.conflicts = std::move(merged.conflicts);
  return state;
}

Workbench::State Workbench::save(const Change& change, const std::function<void(const std::string&)>& check) {
  const std::lock_guard lock(mutex_);
  recipe_on_disk();  // What cannot be read is not replaced.
  State state = sync(change);
  if (!state.conflicts.empty()) return state;
  check(state.text);
  io::write_file(recipe_, state.text, io::Replacing::input);
  return {state.text, state.text, state.text, state.text, {}, keep({state.text, state.text})};
}

}  // namespace limn::tune
