#pragma once

#include "core/load/loader.h"
#include "core/run/job.h"
#include "core/tune/watched_files.h"

namespace limn::tune {

using Notes = std::vector<std::string>;
/// 8-bit RGBA with straight alpha, by rows of the display window.
using Pixels = std::shared_ptr<const std::string>;

/// An ID pass, with what each of its IDs is called.
struct IdLayer {
  struct Thing {
    std::string name, select;  ///< To show, and to give to `select`.
    bool shadowed = false;     ///< An earlier Cryptomatte has the name too, so selecting it needs `cryptomatte`.
  };

  std::string label, cryptomatte;
  std::shared_ptr<const IdPass> pass;
  std::map<Id, Thing> things{};
};

/// A frame that is kept open, so that each of its passes is decoded once, when it is first wanted.
class OpenFrame {
 public:
  /// Reads the header. `alpha` is from starting_alpha. Throws a file Error.
  OpenFrame(const std::filesystem::path& input, const std::shared_ptr<WatchedFiles>& files, const Job& job,
            AlphaKind alpha);

  /// Asks for what one effect needs. Throws a file Error if the frame lacks it, and is still of use afterwards.
  void plan(const Needs& needs);
  /// Reads all that was asked for. After a file Error from this, or from survey(), the frame is of no more use.
  void decode();
  /// Decodes what is still missing.
  Scene scene(const Needs& needs);
  /// The warnings since the last call, but for those of decoding.
  Notes take_warnings();
  const Notes& decoding_warnings() const { return decoding_warnings_; }

  /// Its pixels are there after decode().
  const Picture& plate() { return loader_.beauty(); }
  double pixel_aspect() { return loader_.files().pixel_aspect(); }
  /// Decodes every pass that can be shown, and fills id_layers().
  const Scene& survey();
  const std::vector<IdLayer>& id_layers() const { return id_layers_; }
  /// About how much it holds.
  std::int64_t bytes();

  /// The last result, which lets a shot play without drawing; and what it was drawn from.
  Pixels shown;
  std::string shown_look;

 private:
  void listen();
  void note_size(const Scene& scene);
  void add_cryptomatte(Cryptomatte& cryptomatte);
  void add_index(const IndexPass& index);

  PassOptions passes_;
  ColorOptions color_;
  Notes heard_, decoding_warnings_;
  std::optional<Warnings> warnings_;  ///< Made anew in its place, so that it repeats what still holds.
  Loader loader_;
  std::optional<Scene> surveyed_;
  std::vector<IdLayer> id_layers_;
  std::int64_t scene_bytes_ = 0;
  std::shared_ptr<const Memo> memo_;
};

std::int64_t bytes_of(const Picture& picture);

}  // namespace limn::tune
