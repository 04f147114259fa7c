#pragma once

#include "core/base/json.h"
#include "core/load/loader.h"

namespace limn {

/// Reads every pass of a frame that limn knows a use for.
class Inspection {
 public:
  /// The warnings must outlive it.
  Inspection(const std::filesystem::path& input, FrameFiles::Resolver resolve, PassOptions options, bool wants_sheet,
             Warnings& warnings);

  /// A labelled contact sheet of the passes and the largest objects and materials, as a PNG file. Only if it was
  /// wanted.
  std::string sheet();
  /// What `inspect --json` prints. Call it last: it tries the effects on the beauty.
  Json report();

 private:
  struct Thing {
    Json description;
    std::string label;
    const IdPass* pass;
    Id id;
  };

  void guess_packing();
  Json describe_passes();
  Json describe_cryptomattes();
  std::vector<Thing> things();
  /// Those of one pass that are in the frame, the largest first.
  static std::vector<Thing> largest(std::vector<Thing> things, const IdPass* pass, std::size_t most);
  std::vector<Thing> sheet_things();
  Json try_effects();

  PassOptions passes_;
  ColorOptions color_;
  std::optional<DepthPacking> guessed_packing_;  ///< Of the depth pass or, if there is none, of the beauty.
  bool trying_effects_ = false;
  Warnings warnings_;
  Loader loader_;
  Scene scene_;
  const IndexPass* index_ = nullptr;
  std::map<PassKind, std::pair<Located, std::vector<Plane>>> others_;  ///< Passes that effects do not read unasked.
};

}  // namespace limn
