#pragma once

#include "core/base/source.h"
#include "core/base/warnings.h"
#include "core/run/file_pattern.h"
#include "core/run/frame_list.h"

namespace limn {

enum class MissingFrames { skip, hold };

struct ShotOptions {
  std::vector<int> frames;
  Chunk chunk;
  std::optional<MissingFrames> missing;
  std::int64_t memory = 0;  ///< Bytes for the whole process; 0 for the default.
  bool skip_existing = false, fail_fast = false, dry_run = false;

  Params params();
};

/// The files that a run reads, frame by frame. A still is a shot of one frame.
class ShotInputs {
 public:
  /// Without `frames`, every frame on disk. Throws an Error if there is none. If `holds_still`, a still
  /// stands for each of `frames`.
  ShotInputs(const std::filesystem::path& input, const std::vector<Source>& sources, const std::vector<int>& frames,
             Warnings& warnings, bool holds_still = false, MissingFrames missing = MissingFrames::skip);

  ShotInputs(const ShotInputs&) = delete;
  ShotInputs& operator=(const ShotInputs&) = delete;

  const std::filesystem::path& name() const { return input_; }
  bool is_sequence() const { return leader_ != nullptr || held_; }
  /// The frame number in a still's name, if it has one.
  std::optional<int> number_in_name() const;
  const std::vector<int>& frames() const { return frames_; }
  /// The frame itself or, if it is missing and held, the last whole one before it.
  int shown_at(int frame) const { return stand_ins_.contains(frame) ? stand_ins_.at(frame) : frame; }
  std::filesystem::path input(int frame) const { return resolver(frame)(input_); }
  /// Turns the input's or a source's name into that frame's file.
  std::function<std::filesystem::path(const std::filesystem::path&)> resolver(int frame) const {
    return [this, frame](const std::filesystem::path& name) { return sequences_.at(name).file(frame); };
  }
  /// The frame's number as the input spells it.
  std::string spelling(int frame) const { return leader_ != nullptr ? leader_->spelling(frame) : ""; }
  /// Every file on disk that belongs to the input or a source.
  std::vector<std::filesystem::path> all_files() const;

 private:
  void hold_missing(Warnings& warnings);

  std::filesystem::path input_;
  std::map<std::filesystem::path, FileSequence> sequences_;
  const FileSequence* leader_ = nullptr;  ///< The input, or else the first source that is a sequence.
  std::vector<int> frames_;
  std::map<int, int> stand_ins_;
  bool held_ = false;
};

/// The frame at which keys are read for a single file. Throws if its name has no number, and warns if that may be
/// something else.
int frame_for_keys(const ShotInputs& still, const std::string& input, Warnings& warnings);

}  // namespace limn
