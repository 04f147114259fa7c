#include "core/shader/source_files.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/input_file.h"

namespace limn::shader {
namespace {

namespace fs = std::filesystem;

constexpr EmbeddedText stand_ins[] = {
#include "embedded/shader_stand_ins.inc"
};
constexpr std::string_view stand_in_mark = "limn's ";

/// Unity's packages, by their folders among the stand-ins.
constexpr std::pair<std::string_view, std::string_view> unity_packages[] = {
    {"packages/com.unity.render-pipelines.core/", "core/"},
    {"packages/com.unity.render-pipelines.universal/", "universal/"},
    {"packages/com.unity.postprocessing/", "postprocessing/"}};

/// Within a package, a file's name is enough to tell it.
std::optional<Text> find_stand_in(std::string_view path) {
  std::string wanted = lower_case(path);
  for (const auto& [package, folder] : unity_packages) {
    if (wanted.starts_with(package)) wanted = std::string(folder) + fs::path(wanted).filename().string();
  }
  for (const auto& [name, text] : stand_ins) {
    if (lower_case(name) == wanted) return Text{fmt::format("{}{}", stand_in_mark, name), std::string(text)};
  }
  return std::nullopt;
}

std::optional<std::string> try_reading(const fs::path& path) {
  try {
    return io::read_file(path, limits::recipe_bytes);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Without what editors and web pages add unseen: a byte order mark, carriage returns and no-break spaces.
std::string plain_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  while (!bytes.empty()) {
    const bool no_break_space = bytes.starts_with("\xC2\xA0");
    text += no_break_space ? ' ' : bytes[0] == '\r' ? '\n' : bytes[0];
    bytes.remove_prefix(no_break_space || bytes.starts_with("\r\n") ? 2 : 1);
  }
  return text;
}

}  // namespace

Text stand_in(std::string_view name) { return find_stand_in(name).value(); }

bool is_stand_in(const Text& text) { return text.file.starts_with(stand_in_mark); }

Text SourceFiles::read(const fs::path& path) {
  std::optional<std::string>& bytes = bytes_[path];
  try {
    if (!bytes) bytes = io::read_file(path, limits::recipe_bytes);
  } catch (const Error& error) {
    throw usage_error("{}", error.what());
  }
  if (bytes->find('\0') != std::string::npos)
    throw usage_error("{}: it is not UTF-8 text; if it is UTF-16, save it as UTF-8", path.string());
  return {path.string(), plain_text(*bytes)};
}

bool SourceFiles::exists(const fs::path& path) {
  std::error_code ignored;
  return (bytes_.contains(path) && bytes_[path]) || fs::is_regular_file(path, ignored);
}

std::optional<fs::path> SourceFiles::in_project(const std::string& name) {
  const std::vector<std::string_view> parts = split(name, '/');
  if (parts.size() < 2 || (parts[0] != "Assets" && parts[0] != "Packages")) return std::nullopt;
  for (fs::path folder = fs::absolute(shader_).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (exists(folder / name)) return folder / name;
    if (parts[0] != "Packages" || parts.size() < 3 || !exists(folder / "package.json")) continue;
    const auto manifest = nlohmann::json::parse(read(folder / "package.json").text, nullptr, false);
    if (manifest.contains("name") && manifest["name"] == parts[1])
      return folder / name.substr(parts[2].data() - name.data());
  }
  return std::nullopt;
}

Text SourceFiles::include(std::string name, const std::string& from) {
  if (from.starts_with(stand_in_mark)) return stand_in(name);
  std::ranges::replace(name, '\\', '/');
  const fs::path beside = (fs::path(from).parent_path() / name).lexically_normal();
  for (const fs::path& path : {beside, (shader_.parent_path() / name).lexically_normal()}) {
    if (exists(path)) return read(path);
  }
  if (std::optional<Text> text = find_stand_in(name)) return *text;
  if (const std::optional<fs::path> path = in_project(name)) return read(*path);
  bytes_[beside];  // Its coming is a change.
  throw usage_error("cannot include \"{}\": there is no such file beside this one, and limn has no stand-in for it",
                    name);
}

std::vector<fs::path> SourceFiles::neighbours() const {
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("." / shader_.parent_path(), ignored)) {
    if (entry.path().extension() == ".shader" && entry.path().filename() != shader_.filename())
      found.push_back(entry.path().lexically_normal());
  }
  std::ranges::sort(found);
  return found;
}

bool SourceFiles::have_changed() const {
  return std::ranges::any_of(bytes_, [](const auto& known) { return try_reading(known.first) != known.second; });
}

}  // namespace limn::shader
