#include "core/run/shot.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/image_io.h"
#include "core/run/memory_budget.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

void warn_of_gaps(const FileSequence& sequence, const std::vector<int>& frames, Warnings& warnings) {
  constexpr int most_listed = 8;
  std::string listed;
  int gaps = 0;
  for (std::size_t i = 1; i < frames.size(); ++i) {
    const int first = frames[i - 1] + 1, last = frames[i] - 1;
    if (first > last || ++gaps > most_listed) continue;
    listed += (gaps > 1 ? "," : "") + (first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  if (gaps > 0) {
    warnings.warn(fmt::format("{} has gaps: frames {}{} are missing", sequence.pattern().text().string(), listed,
                              gaps > most_listed ? " and more" : ""));
  }
}

}  // namespace

Params ShotOptions::params() {
  return {
      {"frames", "Such as 1001-1100x2,1200. Default: every frame on disk.", Param::Kind::value, "LIST",
       [this](const std::string& given, const fs::path&) { frames = parse_frames(given); }},
      {"chunk", "Do only the I-th of N shares of the frames, from 1.", Param::Kind::value, "I/N",
       [this](const std::string& given, const fs::path&) { chunk = parse_chunk(given); }},
      choice("missing", missing, {"skip", "hold"},
             "What to do at a gap in the shot: leave it, or repeat the frame before. Default: skip."),
      flag("skip-existing", skip_existing, "Leave frames whose output is already there."),
      flag("fail-fast", fail_fast, "Stop at the first bad frame, instead of going on with the rest."),
      {"memory",
       "The most to use, such as 300M or 8G; fewer frames are then held at once. Default: half of what the machine or "
       "the cgroup allows.",
       Param::Kind::value, "SIZE",
       [this](const std::string& given, const std::string&) { memory = parse_memory(given); }},
      flag("dry-run", dry_run, "List what would be written, and write nothing."),
  };
}

ShotInputs::ShotInputs(const fs::path& input, const std::vector<Source>& sources, const std::vector<int>& frames,
                       Warnings& warnings, bool holds_still, MissingFrames missing)
    : input_(input), frames_(frames), held_(holds_still && !frames.empty()) {
  const auto add = [&](const fs::path& name) {
    const FileSequence& sequence = sequences_.try_emplace(name, name).first->second;
    if (leader_ == nullptr && sequence.pattern().is_sequence()) leader_ = &sequence;
  };
  add(input);
  for (const Source& source : sources) {
    if (!source.file.empty()) add(source.file);
  }
  if (held_ && leader_ == nullptr && input == "-" && frames.size() > 1)
    throw usage_error("standard input can be read only once; give --frames one frame, or name a file");
  if (!is_sequence()) {
    if (!frames.empty())
      throw usage_error("--frames needs a sequence; write the frame number in {} as ####", input.string());
    frames_ = {0};
  } else if (frames.empty()) {
    for (const auto& [frame, spelling] : leader_->found()) frames_.push_back(frame);
    if (frames_.empty())
      throw file_error("{}: no frames match; #### is one digit a mark, and a lone # is any padding",
                       leader_->pattern().text().string());
    if (missing == MissingFrames::skip) {
      warn_of_gaps(*leader_, frames_, warnings);
    } else {
      frames_ = parse_frames(fmt::format("{}-{}", frames_.front(), frames_.back()));
    }
  }
  if (missing == MissingFrames::hold && leader_ != nullptr) hold_missing(warnings);
}

/// A frame is held with all of its files, so that its passes still fit its colour. A renderer's empty placeholder is
/// not a frame.
void ShotInputs::hold_missing(Warnings& warnings) {
  std::set<int> whole;
  for (const auto& found : leader_->found()) {
    const auto has_it = [&](const auto& entry) {
      std::error_code absent;
      return !entry.second.pattern().is_sequence() ||
             (fs::file_size(entry.second.file(found.first), absent) > 0 && !absent);
    };
    if (std::ranges::all_of(sequences_, has_it)) whole.insert(found.first);
  }
  std::vector<int> held;
  for (const int frame : frames_) {
    const auto later = whole.upper_bound(frame);
    if (later == whole.begin() || whole.contains(frame)) continue;
    stand_ins_[frame] = *std::prev(later);
    held.push_back(frame);
  }
  if (!held.empty()) {
    warnings.warn(fmt::format("{}: frames {} are missing, and repeat the frame before",
                              leader_->pattern().text().string(), format_frames(held)));
  }
}

namespace {

/// Cuts off a closing date, such as 20260101 or 2026-01-01, with the time that may follow it.
std::string without_date(const std::string& stem) {
  const auto ends_like = [&](std::string_view shape) {
    const auto fits = [](char letter, char form) {
      return form == '_'   ? std::string_view("_-T.").find(letter) != std::string_view::npos
             : form == '-' ? letter == '-'
                           : letter >= '0' && letter <= form;
    };
    if (stem.size() < shape.size()) return false;
    const std::size_t start = stem.size() - shape.size();
    return (stem.compare(start, 2, "19") == 0 || stem.compare(start, 2, "20") == 0) &&
           (start == 0 || !fits(stem[start - 1], '9')) && std::ranges::equal(stem.substr(start), shape, fits);
  };
  // Each digit is the largest that may stand there. A time that starts with 00 is more likely a padded frame number.
  for (const std::string date : {"29991939", "2999-19-39"}) {
    for (const std::string time : {"", "_295959", "_29-59-59"}) {
      if (ends_like(date + time) && (time.size() != 7 || stem.compare(stem.size() - 6, 2, "00") != 0))
        return stem.substr(0, stem.size() - date.size() - time.size());
    }
  }
  return stem;
}

}  // namespace

std::optional<int> ShotInputs::number_in_name() const {
  constexpr const char* digits = "0123456789";
  const std::string stem = without_date(input_.stem().string());
  const std::size_t last = stem.find_last_of(digits);
  if (last == std::string::npos) return std::nullopt;
  std::size_t first = stem.find_last_not_of(digits, last) + 1;
  const std::string before = "." + lower_case(stem.substr(0, first));
  const auto follows = [&](const std::string& mark) {
    return before.ends_with("." + mark) || before.ends_with("_" + mark);
  };
  // v002 is a version, and 1080p, 4k and 1920x1080 are sizes.
  const bool has_unit = last + 1 < stem.size() && std::isalpha(static_cast<unsigned char>(stem[last + 1])) != 0;
  const bool is_height = before.ends_with('x') && before.find_last_of(digits) == before.size() - 2;
  if (follows("v") || before.ends_with("-v") || has_unit || is_height) return std::nullopt;
  if (follows("-")) --first;
  const std::optional<long long> number = to_integer(stem.substr(first, last + 1 - first));
  if (!number || *number < -limits::frame_number || *number > limits::frame_number) return std::nullopt;
  return static_cast<int>(*number);
}

std::vector<fs::path> ShotInputs::all_files() const {
  std::vector<fs::path> files;
  for (const auto& [name, sequence] : sequences_) {
    if (!sequence.pattern().is_sequence()) files.push_back(name);
    for (const auto& [frame, spelling] : sequence.found()) files.push_back(sequence.pattern().file(spelling));
  }
  return files;
}

int frame_for_keys(const ShotInputs& still, const std::string& input, Warnings& warnings) {
  if (const std::optional<int> number = still.number_in_name()) {
    const std::string stem = fs::path(input).stem().string();
    const std::size_t before = stem.find_last_not_of("0123456789");
    if (before != std::string::npos && stem[before] != '.' && stem[before] != '_' &&
        stem[before] != '-')  // As in sh010.
      warnings.warn(fmt::format("{}: keys are read at frame {}, from its name; --frames gives another",
                                io::display_name(input), *number));
    return *number;
  }
  throw usage_error("{}: keys need a frame number, and its name does not end in one; give one with --frames",
                    io::display_name(input));
}

}  // namespace limn
