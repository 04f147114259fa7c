#include "core/compare/outputs.h"

#include <map>

#include "core/base/path_param.h"
#include "core/compare/update.h"
#include "core/io/formats.h"
#include "core/run/output_check.h"
#include "core/run/shot.h"

namespace limn::compare {
namespace {

namespace fs = std::filesystem;

/// The same for every way of naming a file, whether or not it exists yet.
fs::path place_of(const fs::path& path) {
  std::error_code unreadable;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), unreadable);
  return unreadable ? fs::absolute(path).lexically_normal() : resolved;
}

std::string heat_map_format(const fs::path& file) {
  const io::Format* format = file.has_extension() ? io::find_format(file.extension().string().substr(1)) : nullptr;
  if (format == nullptr || !format->holds(io::SampleType::uint8))
    throw usage_error("--diff: {} is not a picture for a display; end it in .png, .jpg, .tif or .tga", file.string());
  return format->name;
}

fs::path heat_map_path(const FilePattern& diff, const Pairing& pairing, const Pair& pair) {
  const fs::path& given = diff.text();
  if (pairing.kind == Pairing::Kind::files) {
    if (diff.is_sequence()) throw usage_error("--diff: {} is a sequence, but the images are not", given.string());
    const bool is_folder = !given.has_filename() || fs::is_directory(given);
    return is_folder ? given / (fs::path(pair.actual).filename() += ".png") : given;
  }
  if (!has_image_extension(given) && !diff.is_sequence())
    return given / (fs::path(pair.name).relative_path() += ".png");
  if (pairing.kind == Pairing::Kind::folders)
    throw usage_error("--diff: {} cannot hold the heat maps of a folder; name a folder", given.string());
  if (!diff.is_sequence() && pairing.pairs.size() > 1) {
    throw usage_error(
        "--diff: {} cannot hold the heat maps of {} frames; name a folder, or a sequence such as "
        "'diff.####.png'",
        given.string(), pairing.pairs.size());
  }
  return diff.file(diff.spell(pair.frame.value_or(0), pair.frame_text));
}

void check_outside_folders(const fs::path& diff, const Inputs& inputs) {
  for (const fs::path& folder : {inputs.actual, inputs.reference}) {
    if (!(place_of(diff) / "").string().starts_with((place_of(folder) / "").string())) continue;
    throw usage_error("--diff: heat maps in {} would be compared next time; name a folder outside {}", diff.string(),
                      folder.string());
  }
}

void check_report_name(const char* flag, const fs::path& file) {
  if (has_image_extension(file) || fs::is_directory(file))
    throw usage_error("{}: {} is the name of an image or a folder; give the report a file of its own", flag,
                      file.string());
}

/// Refuses to write over an input, in the place of one that is missing, or twice to one file.
class Claims {
 public:
  explicit Claims(const std::vector<fs::path>& inputs) : guard_(inputs, "name another file") {
    for (const fs::path& input : inputs) {
      if (!is_present(input)) places_.emplace(place_of(input), "an input");
    }
  }

  void write(const char* flag, const fs::path& file) {
    if (file.empty()) return;
    if (file == "-") throw usage_error("{}: standard output carries the results; name a file", flag);
    try {
      guard_.check(file);
    } catch (const Error& error) {
      throw usage_error("{}: {}", flag, error.what());
    }
    if (const auto [other, is_new] = places_.emplace(place_of(file), fmt::format("written by {}", flag)); !is_new)
      throw usage_error("{}: {} is also {}; name another file", flag, file.string(), other->second);
  }

 private:
  OverwriteGuard guard_;
  std::map<std::string, std::string> places_;
};

std::vector<fs::path> files_of(const Pairing& pairing) {
  std::vector<fs::path> files;
  for (const Pair& pair : pairing.pairs) {
    files.insert(files.end(), {pair.actual, pair.reference});
    if (!pair.mask.empty()) files.emplace_back(pair.mask);
  }
  return files;
}

}  // namespace

Params Outputs::params() {
  return {file_path("diff", "OUT.png", diff,
                    "Write a heat map of the errors, or of FLIP with --max-flip. For many pairs, name a folder or a "
                    "sequence."),
          file_path("html", "OUT.html", html,
                    "Write a self-contained report with a wipe, heat maps, zoom and a plot of error by frame."),
          file_path("junit", "OUT.xml", junit, "Write a JUnit report, with a test case for each pair."),
          flag("update", update, "Copy failing or new images over their references. No reference is ever deleted.")};
}

std::vector<HeatMapFile> plan_outputs(const Outputs& outputs, const Inputs& inputs, const Pairing& pairing) {
  std::vector<HeatMapFile> heat_maps(pairing.pairs.size());
  if (outputs.update) {
    for (const Pair& pair : pairing.pairs) check_can_update(pair);
  }
  if (outputs.diff.empty() && outputs.html.empty() && outputs.junit.empty()) return heat_maps;

  Claims claims(files_of(pairing));
  claims.write("--html", outputs.html);
  claims.write("--junit", outputs.junit);
  check_report_name("--html", outputs.html);
  check_report_name("--junit", outputs.junit);
  if (outputs.diff.empty()) return heat_maps;

  const FilePattern diff(outputs.diff);
  for (std::size_t i = 0; i < heat_maps.size(); ++i) {
    const fs::path path = outputs.diff == "-" ? outputs.diff : heat_map_path(diff, pairing, pairing.pairs[i]);
    claims.write("--diff", path);
    heat_maps[i] = {path, heat_map_format(path)};
  }
  if (pairing.kind == Pairing::Kind::folders) check_outside_folders(outputs.diff, inputs);
  return heat_maps;
}

}  // namespace limn::compare
