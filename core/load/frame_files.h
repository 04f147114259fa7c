#pragma once

#include <list>
#include <map>

#include "core/base/warnings.h"
#include "core/io/image_io.h"
#include "core/load/catalog.h"
#include "core/load/pass_options.h"
#include "kernels/filter/resample.h"

namespace limn {

using kernels::Box;
using kernels::Plane;

/// One open file of a frame.
struct PassFile {
  std::filesystem::path path;
  std::string name;  ///< For messages.
  std::unique_ptr<io::ImageReader> reader;
  Catalog catalog;

  explicit PassFile(const std::filesystem::path& file) : PassFile(file, io::open_image(file)) {}
  PassFile(const std::filesystem::path& file, std::unique_ptr<io::ImageReader> opened);
  const io::Header& header() const { return reader->header(); }
  /// From that part or, since many writers keep metadata there alone, from the first. Any letter case.
  const io::Attribute* attribute(int part, std::string_view wanted) const;
  /// Whether its metadata shows that Unreal Engine wrote it.
  bool is_from_unreal() const;
};

struct Located : Found {
  PassFile* file = nullptr;
  /// If it is not of the frame's size, it is read over its own display window, for the reader to resize once it has
  /// decoded it. Otherwise its stored values are interpolated.
  bool own_size = false;

  Located at_own_size() const { return {*this, file, true}; }
  const io::Part& layout() const { return file->header().parts[part]; }
  io::SampleType type(int channel = 0) const { return layout().channels[channels[channel]].type; }
};

/// Row y of a pass, cut to the canvas.
struct PassRow {
  int x, y, count;
  std::span<const float* const> channels;
};

/// The files that make up one frame. Passes are asked for first and read together, so that each part of each file
/// is decoded once.
class FrameFiles {
 public:
  /// Turns a source's file name, which may be a pattern, into this frame's file.
  using Resolver = std::function<std::filesystem::path(const std::filesystem::path&)>;

  /// The options and warnings must outlive the object.
  FrameFiles(const std::filesystem::path& input, Resolver resolve, const PassOptions& options, Warnings& warnings);
  /// The same files, as a frame of that pass's size.
  FrameFiles(const FrameFiles& frame, const Located& pass);

  const PassOptions& options() const { return options_; }
  Warnings& warnings() const { return warnings_; }
  PassFile& input() const { return *input_; }
  PassFile& file_of(const Source& source);
  const std::optional<Located>& beauty() const { return beauty_; }
  /// The part that gives the frame its windows and metadata: the beauty's, if there is one.
  const Located& reference() const { return reference_; }
  const Box& display() const { return display_; }
  /// The display window and the beauty's data window.
  const Box& canvas() const { return canvas_; }
  /// A pixel's width over its height.
  double pixel_aspect() const;

  /// From the source if one is given, else by its name in the input.
  std::optional<Located> find(PassKind kind, const std::optional<Source>& source);
  /// Throws a file Error if the source does not have it. Without a kind, a file's main layer or beauty is taken.
  Located locate(const Source& source, std::optional<PassKind> kind);

  /// Throws a file Error unless the pass is of the frame's size or, with --resize-passes, of its shape. Those from find
  /// and locate have been checked.
  void check_size(const Located& pass, std::string_view flag) const;
  bool is_other_size(const Located& pass) const;
  /// The frame's windows or, for a pass that is read at another size, its own, with as much of its overscan as
  /// the frame has.
  const Box& display_of(const Located& pass) const;
  Box canvas_of(const Located& pass) const;
  /// Where the frame's pixels lie in a pass of another size.
  kernels::Mapping mapping(const Located& pass) const;
  /// A plane of that pass, averaged or interpolated over the canvas.
  Plane resized(const Plane& plane, const Located& pass) const;

  /// The part of the canvas that the pass has pixels for.
  Box window(const Located& pass) const;
  /// A plane over the canvas, holding `background` if the pass will not fill it.
  Plane plane_for(const Located& pass, float background) const;
  /// `take` will be called from several threads; `finish` after every pass has been read.
  void queue(const Located& pass, std::function<void(const PassRow&)> take, std::function<void()> finish = {});
  /// The same, with rows as they are in the file.
  void queue_uncut(const Located& pass, io::RowSink take);
  void read_queued();
  /// Decodes one pass at once, at its own size, apart from the queue.
  void read_now(const Located& pass, std::function<void(const PassRow&)> take) const;
  /// Reads them at once, at the pass's own size. Its file must have a palette.
  void read_palette_indices(const Located& pass, std::function<void(const PassRow&)> take) const;

 private:
  struct Request {
    Located pass;
    io::RowSink take;
  };

  PassFile& open(const std::filesystem::path& path);
  void choose_view_layer();
  Located placed(PassFile& file, const Found& found, PassKind kind);
  io::RowSink cut(const Located& pass, std::function<void(const PassRow&)> take) const;
  void queue_resized(const Located& pass, std::function<void(const PassRow&)> take);
  std::pair<int, int> offset(const Located& pass) const;

  Resolver resolve_;
  const PassOptions& options_;
  Warnings& warnings_;
  std::shared_ptr<std::list<PassFile>> files_ = std::make_shared<std::list<PassFile>>();
  PassFile* input_;
  std::optional<Located> beauty_;
  Located reference_;
  Box display_, canvas_;
  std::map<std::pair<int, std::string>, std::vector<Request>> requests_;  ///< By part and file.
  std::vector<std::function<void()>> finishers_;
};

}  // namespace limn
