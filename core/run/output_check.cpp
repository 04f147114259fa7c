#include "core/run/output_check.h"

#include <algorithm>
#include <optional>

#include "core/base/error.h"
#include "core/effects/all.h"
#include "core/io/formats.h"
#include "core/io/input_file.h"
#include "core/load/catalog.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

/// Why nothing can be made in the folder or, if it is missing, in the nearest one above it; else no error.
std::error_code obstacle(fs::path folder) {
  std::error_code unreadable;
  while (!fs::exists(folder, unreadable) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, unreadable)) return std::make_error_code(std::errc::not_a_directory);
  return system::write_obstacle(folder);
}

/// Nothing unless it is an EXR or a TIFF with a sound header. No other format that limn writes can hold passes.
std::optional<io::Header> layered_header(const fs::path& path) {
  try {
    const io::InputFile file(path);
    const io::Format format = io::format_of(file);
    const auto reader = format.name == "exr" || format.name == "tiff" ? format.open(file, 0) : nullptr;
    return reader ? std::optional(reader->header()) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // A renderer's placeholder, say.
  }
}

bool is_element(const FileLayer& layer, const std::vector<std::string>& steps) {
  const auto is_its_type = [&](const EffectType& type) { return type.name == layer.name; };
  return !layer.pick("rgba").empty() &&
         (std::ranges::count(steps, layer.name) > 0 || std::ranges::any_of(effect_types(), is_its_type));
}

/// The labels of the file's layers, but for the picture itself and its elements.
std::vector<std::string> passes_in(const fs::path& path, const std::vector<std::string>& steps) {
  const std::optional<io::Header> header = layered_header(path);
  if (!header) return {};
  const Catalog catalog(*header);
  const std::optional<Found> beauty = catalog.find(PassKind::beauty);
  std::vector<std::string> labels;
  for (const FileLayer& layer : catalog.layers()) {
    const bool is_beauty =
        beauty && beauty->part == layer.part && std::ranges::count(layer.channels, beauty->channels.front()) > 0;
    if (!is_beauty && !is_element(layer, steps)) labels.push_back(layer.label());
  }
  return labels;
}

}  // namespace

void check_writable(std::span<const fs::path> outputs) {
  std::set<fs::path> folders;
  for (const fs::path& output : outputs) {
    if (output == "-") continue;
    std::error_code absent, problem;
    if (fs::is_regular_file(output, absent)) problem = system::write_obstacle(output);
    // Links, pipes and devices are written through, whatever their own folder allows.
    const fs::file_status status = fs::symlink_status(output, absent);
    const bool needs_folder = !fs::exists(status) || fs::is_regular_file(status);
    if (!problem && needs_folder && folders.insert(output.parent_path()).second)
      problem = obstacle(fs::absolute(output).parent_path());
    if (problem) throw file_error("{}: cannot be written: {}", output.string(), problem.message());
  }
}

OverwriteGuard::OverwriteGuard(const std::vector<fs::path>& images, std::string advice) : advice_(std::move(advice)) {
  for (const fs::path& image : images) {
    if (const auto known = system::identity_of(image)) images_.insert(*known);
  }
}

bool OverwriteGuard::is_input(const fs::path& output) const {
  const auto known = output == "-" ? std::nullopt : system::identity_of(output);
  return known && (images_.contains(*known) || io::is_noted_input(output));
}

void OverwriteGuard::check_not_input(const fs::path& output) const {
  if (is_input(output)) throw usage_error("{} is an input; {}", output.string(), advice_);
}

void OverwriteGuard::check_no_pass_lost(const fs::path& output, const fs::path& passes_from,
                                        const std::vector<std::string>& steps) const {
  if (output == "-" || !system::identity_of(output)) return;
  std::vector<std::string> lost = passes_in(output, steps);
  if (!lost.empty() && !passes_from.empty()) {
    const std::optional<io::Header> source = layered_header(passes_from);
    if (!source) return;  // That frame will fail, and write nothing.
    for (const FileLayer& kept : find_layers(*source)) std::erase(lost, kept.label());
  }
  if (!lost.empty())
    throw usage_error("{} holds passes that would be lost, such as {}; {}", output.string(), lost.front(), advice_);
}

void OverwriteGuard::check(const fs::path& output) const {
  check_not_input(output);
  check_no_pass_lost(output);
}

}  // namespace limn
