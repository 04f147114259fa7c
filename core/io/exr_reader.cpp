#include "core/io/exr_reader.h"

#include <algorithm>

#include "core/io/exr_library.h"
#include "core/io/file_ends.h"
#include "kernels/image/parallel.h"

namespace limn::io {
namespace {

std::span<const std::uint8_t> as_bytes(const std::string& stored) {
  return {reinterpret_cast<const std::uint8_t*>(stored.data()), stored.size()};
}

std::string why_undecodable(const std::string& compression) {
  const std::string what = compression.starts_with("htj2k")
                               ? "its compression, HTJ2K, needs a limn built with OpenEXR 3.4"
                               : "its compression is newer than limn";
  return what + "; render it as ZIP, or convert it with a newer OpenImageIO: oiiotool -a IN --compression zip -o OUT";
}

std::runtime_error cut_short(int y) {
  return std::runtime_error("the pixels from row " + std::to_string(y) +
                            " are missing; the file is cut short or still being written");
}

/// `found` is the library's answer on looking for the chunk at row y.
void check_found(exr_result_t found, int y) {
  try {
    check_exr(found);
  } catch (const std::runtime_error&) {
    throw cut_short(y);
  }
}

}  // namespace

ExrReader::ExrReader(const InputFile& file) : file_(file) {
  exr_context_initializer_t settings = exr_settings(const_cast<InputFile*>(&file));
  settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;  // An unfinished file is to fail, not be salvaged.
  settings.size_fn = [](exr_const_context_t, void* input) {
    return static_cast<std::int64_t>(static_cast<InputFile*>(input)->size());
  };
  settings.read_fn = [](exr_const_context_t, void* input, void* out, std::uint64_t size, std::uint64_t offset,
                        exr_stream_error_func_ptr_t) {
    return static_cast<InputFile*>(input)->try_read_at(out, size, offset);
  };
  exr_context_t context = nullptr;
  const exr_result_t started = exr_start_read(&context, "input", &settings);
  context_.reset(context);
  check_exr(started);
  header_ = {"exr", read_exr_parts(context, file)};
}

void ExrReader::fetch(exr_result_t found, const exr_chunk_info_t& chunk, int y, std::string& bytes) const {
  check_found(found, y);
  if (chunk.packed_size > file_.size()) throw cut_short(y);
  bytes.resize(chunk.packed_size);
  if (file_.read_at(bytes.data(), bytes.size(), chunk.data_offset) != bytes.size()) throw cut_short(y);
}

int ExrReader::read_stored_chunk(int part, int y, std::string& bytes) const {
  exr_chunk_info_t chunk{};
  fetch(exr_read_scanline_chunk_info(context_.get(), part, y, &chunk), chunk, y, bytes);
  return y + chunk.height;
}

/// PIZ has no checksum. A chunk that is stored raw, because it would not shrink, may well end in zeros.
bool ExrReader::has_unfinished_chunk(int part) const {
  const Part& layout = header_.parts[part];
  if (layout.stray_tiles || !has_zeros_before(file_, file_.size())) return false;
  std::uint32_t width = layout.data.width(), height = exr_chunk_rows(layout.compression);
  if (layout.tiled) check_exr(exr_get_tile_descriptor(context_.get(), part, &width, &height, nullptr, nullptr));
  for (int down = 0; std::int64_t{down} * std::max(height, 1U) < layout.data.height(); ++down) {
    for (int across = 0; std::int64_t{across} * std::max(width, 1U) < layout.data.width(); ++across) {
      exr_chunk_info_t chunk{};
      const int y = layout.data.y0 + down * static_cast<int>(height);
      check_found(layout.tiled ? exr_read_tile_chunk_info(context_.get(), part, across, down, 0, 0, &chunk)
                               : exr_read_scanline_chunk_info(context_.get(), part, y, &chunk),
                  y);
      const bool is_raw = chunk.packed_size == chunk.unpacked_size;
      if (!is_raw && has_zeros_before(file_, chunk.data_offset + chunk.packed_size)) return true;
    }
  }
  return false;
}

void ExrReader::read(int part, std::span<const int> channels, const RowSink& sink) {
  const Part& layout = header_.parts.at(part);
  for (const Part& any : header_.parts) {  // Even the other parts' chunks cannot be found.
    if (!can_decode_exr(any.compression)) throw std::runtime_error(why_undecodable(any.compression));
  }
  if (layout.compression == "piz" && has_unfinished_chunk(part)) throw std::runtime_error(unfinished);
  if (!has_plain_chunks(layout)) return read_with_library(file_, part, layout, channels, sink);
  if (layout.tiled) return read_tiles(part, channels, sink);
  read_scanlines(part, channels, sink);
}

void ExrReader::read_scanlines(int part, std::span<const int> channels, const RowSink& sink) const {
  const Part& layout = header_.parts[part];
  const int lines = lines_per_chunk(layout), chunks = (layout.data.height() + lines - 1) / lines;
  kernels::parallel_ranges(0, chunks, 32 / lines, [&](int first, int last) {
    ChunkDecoder decoder(layout, channels);
    std::string stored;
    for (int y = layout.data.y0 + first * lines; first < last; ++first, y += lines) {
      read_stored_chunk(part, y, stored);
      decoder.decode(as_bytes(stored), y, sink);
    }
  });
}

/// Only the largest level is read. Each task gathers a row of tiles into whole rows.
void ExrReader::read_tiles(int part, std::span<const int> channels, const RowSink& sink) const {
  const Part& layout = header_.parts[part];
  const Box& data = layout.data;
  std::uint32_t stated_width = 0, stated_height = 0;
  check_exr(exr_get_tile_descriptor(context_.get(), part, &stated_width, &stated_height, nullptr, nullptr));
  const auto width = static_cast<int>(std::clamp<std::uint32_t>(stated_width, 1, data.width())),
             height = static_cast<int>(std::clamp<std::uint32_t>(stated_height, 1, data.height()));
  const auto count = static_cast<int>(channels.size());
  kernels::parallel_ranges(
      0, (data.height() + height - 1) / height, std::max(1, 32 / height), [&](int first, int last) {
        ChunkDecoder decoder(layout, channels, width, height);
        kernels::Plane band = kernels::Plane::scratch(data.width(), height * count);
        std::string stored;
        std::vector<const float*> rows(count);
        for (int down = first; down < last; ++down) {
          const int top = data.y0 + down * height, bottom = std::min(top + height, data.y1);
          for (int left = 0; left < data.width(); left += width) {
            const Box tile{left, top, std::min(left + width, data.width()), bottom};
            exr_chunk_info_t chunk{};
            fetch(exr_read_tile_chunk_info(context_.get(), part, left / width, down, 0, 0, &chunk), chunk, top, stored);
            decoder.decode(as_bytes(stored), tile, [&](int y, std::span<const float* const> pieces) {
              for (int c = 0; c < count; ++c)
                std::copy_n(pieces[c], tile.width(), band.at(left, (y - top) * count + c));
            });
          }
          for (int y = top; y < bottom; ++y) {
            for (int c = 0; c < count; ++c) rows[c] = band.row((y - top) * count + c);
            sink(y, rows);
          }
        }
      });
}

}  // namespace limn::io
