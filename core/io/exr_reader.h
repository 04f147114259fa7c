#pragma once

#include "core/io/exr_chunk.h"
#include "core/io/exr_context.h"
#include "core/io/input_file.h"

namespace limn::io {

/// Reads the header of any EXR, and the pixels of parts that are neither deep nor subsampled.
/// Throws std::runtime_error.
class ExrReader final : public ImageReader {
 public:
  /// `file` must outlive the reader.
  explicit ExrReader(const InputFile& file);

  const Header& header() const override { return header_; }
  void read(int part, std::span<const int> channels, const RowSink& sink) override;
  /// The scanline chunk that starts at `y`, in any compression, as it is stored. Returns the row after it.
  int read_stored_chunk(int part, int y, std::string& bytes) const;

 private:
  bool has_unfinished_chunk(int part) const;
  void read_scanlines(int part, std::span<const int> channels, const RowSink& sink) const;
  void read_tiles(int part, std::span<const int> channels, const RowSink& sink) const;
  /// `found` is the library's answer on looking for the chunk.
  void fetch(exr_result_t found, const exr_chunk_info_t& chunk, int y, std::string& bytes) const;

  const InputFile& file_;
  ExrContext context_;
  Header header_;
};

}  // namespace limn::io
