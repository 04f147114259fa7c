#include <fmt/format.h>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/codecs.h"
#include "core/io/file_ends.h"
#include "core/io/interleaved.h"
#include "core/io/metadata.h"
#include "core/io/tiff/samples.h"
#include "kernels/image/parallel.h"

namespace limn::io::tiff {
namespace {

std::string name_of_codec(int code) {
  const auto* written = std::ranges::find(compressions, code, &Compression::code);
  return written != std::end(compressions) ? written->name : lower_case(TIFFFindCODEC(code)->name);
}

void read_metadata(const File& file, Header& header) {
  Part& part = header.parts[0];
  for (const TextTag& tag : text_tags) {
    const char* text = file.field<const char*>(tag.number).value_or("");
    if (*text != '\0') set_attribute(part, {tag.name, "string", text});
  }
  for (const MatrixTag& tag : matrix_tags) {
    if (const auto matrix = file.field<const char*>(tag.number))
      set_attribute(part, {tag.name, "m44f", {*matrix, 16 * sizeof(float)}});
  }
  if (const std::string_view profile = file.block(TIFFTAG_ICCPROFILE); !profile.empty())
    set_attribute(part, {profile_name, "icc", std::string(profile)});
  if (const auto way = file.field<std::uint16_t>(TIFFTAG_ORIENTATION))
    set_attribute(part, number_attribute<int>(orientation_name, *way));
  const float across = file.field<float>(TIFFTAG_XRESOLUTION).value_or(0),
              down = file.field<float>(TIFFTAG_YRESOLUTION).value_or(0);
  if (across > 0 && down > 0) set_attribute(part, number_attribute(pixel_aspect_name, down / across));
  const Attribute* comments = part.find("comments");
  header.more_metadata = file.field<std::uint64_t>(TIFFTAG_EXIFIFD) || !file.block(TIFFTAG_XMLPACKET).empty() ||
                         !file.block(TIFFTAG_RICHTIFFIPTC).empty() ||
                         (comments != nullptr && comments->bytes.find("oiio:") != std::string::npos);
}

/// Decodes a row of tiles at a time, into whole rows of interleaved samples.
class BandDecoder {
 public:
  BandDecoder(const InputFile& input, int directory, const Storage& storage)
      : input_(input),
        file_(input, directory),
        ends_in_zeros_(storage.compression != COMPRESSION_NONE && has_zeros_before(input, input.size())),
        storage_(storage),
        row_bytes_(storage.bytes_in(std::size_t{storage.width} * storage.samples)),
        tile_row_bytes_(storage.bytes_in(std::size_t{storage.tile_width} * (storage.planar ? 1 : storage.samples))),
        band_(kernels::allocate(row_bytes_ * std::min(storage.tile_height, storage.height))),
        tile_(kernels::allocate(storage.tiled || storage.planar ? tile_row_bytes_ * storage.tile_height : 1)) {
    if (Storage(file_) != storage) throw std::runtime_error(file_changed);
  }

  void decode(int top, int rows) {
    if (!storage_.tiled && !storage_.planar) return decode_tile(0, top, rows, 0, band_.get());
    for (int plane = 0; plane < (storage_.planar ? storage_.samples : 1); ++plane) {
      for (std::uint32_t x = 0; x < storage_.width; x += storage_.tile_width) {
        decode_tile(x, top, rows, plane, tile_.get());
        for (int row = 0; row < rows; ++row) place(tile_.get() + row * tile_row_bytes_, x, plane, row);
      }
    }
  }

  const std::uint8_t* row(int index) const { return reinterpret_cast<std::uint8_t*>(band_.get()) + index * row_bytes_; }

 private:
  void decode_tile(std::uint32_t x, int y, int rows, int plane, std::byte* out) {
    TIFF* tiff = file_.get();
    const auto size = static_cast<tmsize_t>(tile_row_bytes_ * (storage_.tiled ? storage_.tile_height : rows));
    const std::uint32_t tile =
        storage_.tiled ? TIFFComputeTile(tiff, x, y, 0, plane) : TIFFComputeStrip(tiff, y, plane);
    if (ends_in_zeros_) return decode_without_zeros(tile, out, size);
    file_.check((storage_.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, tile, out, size) == size);
  }

  /// Whole data decodes without the zeros that pad it. Data whose end is still zeros then falls short.
  void decode_without_zeros(std::uint32_t tile, std::byte* out, tmsize_t size) {
    std::string stored(std::min(TIFFGetStrileByteCount(file_.get(), tile), input_.size()), '\0');
    const std::uint64_t offset = std::min(TIFFGetStrileOffset(file_.get(), tile), input_.size());
    stored.resize(input_.read_at(stored.data(), stored.size(), offset));
    stored.resize(std::min(stored.size(), stored.find_last_not_of('\0') + too_many_zeros));
    if (TIFFReadFromUserBuffer(file_.get(), tile, stored.data(), std::ssize(stored), out, size) == 0)
      throw std::runtime_error(unfinished);
    file_.check(true);
  }

  void place(const std::byte* from, std::size_t x, int plane, int row) {
    const std::size_t pixels = std::min<std::size_t>(storage_.tile_width, storage_.width - x);
    std::byte* to = band_.get() + row * row_bytes_ + storage_.bytes_in(x * storage_.samples + plane);
    if (!storage_.planar) {
      std::memcpy(to, from, storage_.bytes_in(pixels * storage_.samples));
      return;
    }
    const std::size_t size = storage_.bytes_in(1);
    for (std::size_t i = 0; i < pixels; ++i) std::copy_n(from + i * size, size, to + i * size * storage_.samples);
  }

  const InputFile& input_;
  File file_;
  bool ends_in_zeros_;
  const Storage& storage_;
  std::size_t row_bytes_, tile_row_bytes_;
  kernels::Block band_, tile_;
};

class Reader final : public ImageReader {
 public:
  Reader(const InputFile& input, int directory, const File& file, const Storage& storage)
      : input_(input), directory_(directory), storage_(storage) {
    if (!storage.is_plain()) samples_.emplace(file, storage);
    const int channels = samples_ ? samples_->channel_count() : storage.samples;
    header_ = {"tiff", {interleaved_part(storage.width, storage.height, channels, storage.type().value())}};
    header_.straight_alpha = storage.alpha == EXTRASAMPLE_UNASSALPHA;
    header_.paletted = storage.paletted();
    header_.parts[0].tiled = storage.tiled;
    header_.parts[0].compression = name_of_codec(storage.compression);
    read_metadata(file, header_);
  }

  const Header& header() const override { return header_; }

  void read(int part, std::span<const int> channels, const RowSink& sink) override {
    for_each_range([&](const auto& for_each_row) {
      if (samples_)
        return for_each_row(
            [&](int y, const std::uint8_t* pixels) { samples_->send_colors(pixels, y, channels, sink); });
      RowUnpacker unpacker(header_.parts.at(part), channels);
      for_each_row([&](int y, const std::uint8_t* pixels) { unpacker.send(pixels, y, sink); });
    });
  }

  void read_palette_indices(int /*part*/, const RowSink& sink) override {
    for_each_range([&](const auto& for_each_row) {
      for_each_row([&](int y, const std::uint8_t* pixels) { samples_.value().send_indices(pixels, y, sink); });
    });
  }

  std::vector<int> other_pictures() override {
    const File file(input_, 0);
    std::vector<int> others;
    if (file.field<const char*>(TIFFTAG_PIXAR_TEXTUREFORMAT)) return others;  // Its pages are mip levels.
    for (int next = 1; next <= limits::channels && TIFFLastDirectory(file.get()) == 0; ++next) {
      if (TIFFReadDirectory(file.get()) == 0) file.check(false);
      const std::uint32_t kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE).value_or(0);
      if ((kind & FILETYPE_REDUCEDIMAGE) == 0) others.push_back(next);
    }
    return others;
  }

 private:
  using StoredRowSink = std::function<void(int y, const std::uint8_t* pixels)>;
  using RowWalk = std::function<void(const StoredRowSink&)>;

  /// Calls `task` on all threads, each time with a function that decodes some of the rows.
  void for_each_range(const std::function<void(const RowWalk&)>& task) const {
    constexpr int rows_worth_opening_for = 64;
    const auto height = static_cast<int>(storage_.height);
    const auto rows = static_cast<int>(std::min(storage_.tile_height, storage_.height));
    const int grain = std::max(1, rows_worth_opening_for / rows);
    kernels::parallel_ranges(0, (height + rows - 1) / rows, grain, [&](int first, int last) {
      task([&](const StoredRowSink& sink) {
        BandDecoder decoder(input_, directory_, storage_);
        for (int top = first * rows; top < last * rows; top += rows) {
          const int count = std::min(rows, height - top);
          decoder.decode(top, count);
          for (int row = 0; row < count; ++row) sink(top + row, decoder.row(row));
        }
      });
    });
  }

  const InputFile& input_;
  int directory_;
  Storage storage_;
  Header header_;
  std::optional<SampleDecoder> samples_;
};

/// As measured on OpenImageIO 2.4 and 2.5.
bool general_route_misreads(const File& file, const Storage& storage) {
  if (storage.is_float() && (storage.bits == 24 || storage.bits == 64)) return true;
  if (storage.photometric == PHOTOMETRIC_MINISWHITE)
    return storage.samples > 1 || storage.bits > 8 || storage.sample_format != SAMPLEFORMAT_UINT;
  if (storage.paletted()) return storage.samples > 1 || storage.bits > 8 || has_narrow_palette(file, storage);
  return storage.photometric == PHOTOMETRIC_SEPARATED && storage.has_alpha();
}

/// Whether OpenImageIO reads it through libtiff's RGBA interface, which mirrors a picture but never transposes it.
bool general_route_mirrors(const File& file, const Storage& storage) {
  constexpr int not_rgb[] = {PHOTOMETRIC_YCBCR,  PHOTOMETRIC_CIELAB, PHOTOMETRIC_ICCLAB,
                             PHOTOMETRIC_ITULAB, PHOTOMETRIC_LOGL,   PHOTOMETRIC_LOGLUV};
  const bool is_jpeg = storage.compression == COMPRESSION_JPEG || storage.compression == COMPRESSION_OJPEG;
  return (is_jpeg && storage.samples != 3) ||
         std::ranges::count(not_rgb, file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC).value_or(0)) > 0;
}

}  // namespace
}  // namespace limn::io::tiff

namespace limn::io {

std::unique_ptr<ImageReader> open_tiff(const InputFile& file, int picture) {
  const tiff::File opened(file, picture);
  const tiff::Storage storage(opened);
  return is_understood(opened, storage) ? std::make_unique<tiff::Reader>(file, picture, opened, storage) : nullptr;
}

void amend_general_tiff(const InputFile& file, int picture, Header& header) {
  const tiff::File opened(file, picture);
  const tiff::Storage storage(opened);
  if (tiff::general_route_misreads(opened, storage)) {
    throw std::runtime_error(fmt::format("a TIFF of this kind ({} samples of {} bits, photometric {}) is not supported",
                                         storage.samples, storage.bits, storage.photometric));
  }
  const int way = opened.field<std::uint16_t>(TIFFTAG_ORIENTATION).value_or(0);
  if (way < 1 || way > 8) return;
  constexpr int left_after_mirroring[] = {1, 1, 1, 1, 5, 7, 5, 7};
  const int left = tiff::general_route_mirrors(opened, storage) ? left_after_mirroring[way - 1] : way;
  set_attribute(header.parts[0], number_attribute(orientation_name, left));
}

}  // namespace limn::io
