#include "core/io/codecs.h"
#include "core/io/exif.h"
#include "core/io/icc.h"
#include "core/io/interleaved.h"
#include "core/io/png/library.h"
#include "core/io/png/zlib_stream.h"
#include "kernels/image/packing.h"
#include "kernels/image/parallel.h"

namespace limn::io::png {
namespace {

/// Rows under the Sub filter, which is as small as an adaptive choice, in half the time.
DeflatedPiece deflate_rows(const OutputPart& part, int top, int bottom, int level) {
  const Part& layout = part.layout;
  const auto row_bytes = static_cast<int>(interleaved_row_bytes(layout));
  const int pixel_bytes = row_bytes / layout.data.width();
  const std::size_t size = (row_bytes + std::size_t{1}) * (bottom - top);
  const kernels::Block block = kernels::allocate(size);
  auto *filtered = reinterpret_cast<std::uint8_t*>(block.get()), *out = filtered;
  std::vector<std::uint8_t> padded(pixel_bytes + row_bytes);  // The pixel left of the first counts as zero.
  std::uint8_t* row = padded.data() + pixel_bytes;
  RowPacker packer(part);
  for (int y = top; y < bottom; ++y, out += row_bytes) {
    packer.pack(y, row);
    if (layout.channels[0].type == SampleType::uint16) kernels::swap_byte_pairs(row, row_bytes / 2);
    *out++ = PNG_FILTER_VALUE_SUB;
    kernels::subtract_bytes(row, row - pixel_bytes, out, row_bytes);
  }
  return deflate_piece({filtered, size}, level, bottom == layout.data.height());
}

std::vector<DeflatedPiece> deflate_pixels(const OutputPart& part, int level) {
  constexpr std::size_t piece_bytes = 256 << 10;  // Eight windows: starting afresh so often costs about 1%.
  const int rows = static_cast<int>(piece_bytes / interleaved_row_bytes(part.layout)) + 1;
  const int height = part.layout.data.height(), count = (height + rows - 1) / rows;
  std::vector<DeflatedPiece> pieces(count);
  kernels::parallel_ranges(0, count, 1, [&](int first, int last) {
    for (int i = first; i < last; ++i)
      pieces[i] = deflate_rows(part, i * rows, std::min(height, (i + 1) * rows), level);
  });
  frame_pieces(pieces);
  return pieces;
}

bool is_keyword(std::string_view name) {
  return std::ranges::any_of(name,
                             [](char letter) { return letter > ' ' && letter <= '~'; });  // libpng mends the rest.
}

std::optional<png_time> to_time(const Attribute& attribute) {
  png_time time{};
  const bool parsed = attribute.name == "capDate" &&
                      std::sscanf(attribute.bytes.c_str(), "%4hu:%2hhu:%2hhu %2hhu:%2hhu:%2hhu", &time.year,
                                  &time.month, &time.day, &time.hour, &time.minute, &time.second) == 6;
  return parsed ? std::optional(time) : std::nullopt;
}

class Writer {
 public:
  Writer()
      : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, &jump_, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { png_destroy_write_struct(&png_, &info_); }

  std::string write(const Part& layout, bool srgb, const std::vector<DeflatedPiece>& pieces) {
    if (info_ == nullptr) throw std::bad_alloc();
    constexpr int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    jump_.run([&] {
      png_set_write_fn(png_, &file_, append, [](png_structp) {});
      png_set_benign_errors(png_, 1);  // Metadata that PNG cannot hold is left out.
      png_set_IHDR(png_, info_, layout.data.width(), layout.data.height(), 8 * byte_size(layout.channels[0].type),
                   color_types[layout.channels.size() - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                   PNG_FILTER_TYPE_DEFAULT);
      set_color(layout, srgb);
      set_aspect(pixel_aspect(layout));
    });
    for (const Attribute& attribute : layout.attributes) {
      if (attribute.type == "string" && !is_about_storage(attribute.name)) set_text(attribute);
    }
    jump_.run([&] { png_write_info(png_, info_); });
    for (const char* name : color_chunks) {
      if (const Attribute* chunk = find_attribute(layout, name, png_chunk_type)) write_chunk(name, chunk->bytes);
    }
    if (orientation(layout) != 1) write_chunk("eXIf", write_exif(layout, false).substr(exif_prefix.size()));
    std::size_t size = file_.size();
    for (const DeflatedPiece& piece : pieces) size += piece.bytes.size() + chunk_overhead;
    file_.reserve(size + chunk_overhead);
    for (const DeflatedPiece& piece : pieces) write_chunk("IDAT", piece.bytes);
    write_chunk("IEND", "");
    return std::move(file_);
  }

 private:
  static constexpr std::size_t chunk_overhead = 12;

  static void append(png_structp png, png_bytep bytes, std::size_t count) {
    try {
      static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
      return;
    } catch (const std::bad_alloc&) {  // The jump must not leave from inside a handler.
    }
    png_error(png, "out of memory");
  }

  void set_color(const Part& layout, bool srgb) {
    if (const Attribute* profile = find_attribute(layout, profile_name, "icc"); profile && fits_png(profile->bytes)) {
      png_set_iCCP(png_, info_, "Embedded Profile", PNG_COMPRESSION_TYPE_BASE,
                   reinterpret_cast<png_const_bytep>(profile->bytes.data()), profile->bytes.size());
    } else if (srgb && std::ranges::count(layout.attributes, png_chunk_type, &Attribute::type) == 0) {
      png_set_sRGB_gAMA_and_cHRM(png_, info_, PNG_sRGB_INTENT_ABSOLUTE);
    }
  }

  void set_aspect(float aspect) {
    constexpr float pixels_across = 100000, most_down = 0x1p30f;  // In no unit, so only the ratio counts.
    if (aspect == 1) return;
    const long down = std::lround(std::clamp(aspect * pixels_across, 1.0f, most_down));
    png_set_pHYs(png_, info_, static_cast<png_uint_32>(pixels_across), down, PNG_RESOLUTION_UNKNOWN);
  }

  void set_text(const Attribute& attribute) {
    if (const std::optional<png_time> time = to_time(attribute))
      return jump_.run([&] { png_set_tIME(png_, info_, &*time); });
    std::string key = their_name(attribute.name, keywords), value = attribute.bytes;
    if (!is_keyword(key)) return;
    png_text text{};
    text.compression = PNG_TEXT_COMPRESSION_NONE;
    text.key = key.data();
    text.text = value.data();
    jump_.run([&] { png_set_text(png_, info_, &text, 1); });
  }

  void write_chunk(const char* name, std::string_view bytes) {
    jump_.run([&] {
      png_write_chunk(png_, reinterpret_cast<png_const_bytep>(name), reinterpret_cast<png_const_bytep>(bytes.data()),
                      bytes.size());
    });
  }

  LongJump jump_;
  png_structp png_;
  png_infop info_;
  std::string file_;
};

}  // namespace
}  // namespace limn::io::png

namespace limn::io {

std::optional<std::string> encode_png(const Encoding& encoding, std::span<const OutputPart> parts) {
  const Part& layout = parts.front().layout;
  if (!can_interleave(layout) || byte_size(layout.channels[0].type) > 2) return std::nullopt;
  return png::Writer().write(layout, encoding.srgb, png::deflate_pixels(parts.front(), compression_level(encoding, 1)));
}

}  // namespace limn::io
