#include "core/base/text.h"
#include "core/io/codecs.h"
#include "core/io/interleaved.h"
#include "core/io/metadata.h"
#include "core/io/tiff/library.h"

namespace limn::io::tiff {
namespace {

constexpr int strip_rows = 32;
/// libtiff deflates with libdeflate, whose level 5 is within 6% of zlib's usual 6.
constexpr int usual_level = 5;

void describe_pixels(File& file, const Part& layout, int height, const Encoding& encoding) {
  const SampleType type = layout.channels[0].type;
  const auto samples = static_cast<int>(layout.channels.size());
  file.set(TIFFTAG_IMAGEWIDTH, layout.data.width());
  file.set(TIFFTAG_IMAGELENGTH, height);
  file.set(TIFFTAG_SAMPLESPERPIXEL, samples);
  file.set(TIFFTAG_BITSPERSAMPLE, 8 * byte_size(type));
  file.set(TIFFTAG_SAMPLEFORMAT, is_integer(type) ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
  file.set(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  file.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  file.set(TIFFTAG_ROWSPERSTRIP, strip_rows);
  const std::uint16_t alpha = encoding.straight_alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_ASSOCALPHA;
  if (samples % 2 == 0) file.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);

  const std::string name = compression_name(encoding, "zip");
  const auto* compression = std::ranges::find(compressions, name, &Compression::name);
  if (compression == std::end(compressions)) throw std::runtime_error("TIFF has no compression " + name);
  file.set(TIFFTAG_COMPRESSION, compression->code);
  if (name == "zip") file.set(TIFFTAG_ZIPQUALITY, compression_level(encoding, usual_level));
  if (name == "zip" || name == "lzw")
    file.set(TIFFTAG_PREDICTOR, is_integer(type) ? PREDICTOR_HORIZONTAL : PREDICTOR_FLOATINGPOINT);
}

void write_metadata(File& file, const Part& layout) {
  for (const TextTag& tag : text_tags) {
    const Attribute* text = find_attribute(layout, tag.name, "string");
    if (text != nullptr) file.set(tag.number, text->bytes.c_str());
  }
  for (const MatrixTag& tag : matrix_tags) {
    for (const Attribute& matrix : layout.attributes) {
      if (matrix.type == "m44f" && lower_case(matrix.name) == lower_case(tag.name))
        file.set(tag.number, matrix.as<float>().data());
    }
  }
  const Attribute* profile = find_attribute(layout, profile_name, "icc");
  if (profile != nullptr && !profile->bytes.empty())
    file.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile->bytes.size()), profile->bytes.data());
  file.set(TIFFTAG_ORIENTATION, orientation(layout));
  if (pixel_aspect(layout) == 1) return;
  file.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  file.set(TIFFTAG_XRESOLUTION, 1.0);
  file.set(TIFFTAG_YRESOLUTION, double{pixel_aspect(layout)});
}

/// A handle compresses one strip at a time, so each strip gets a little file of its own.
std::string compress_strip(const OutputPart& part, const Encoding& encoding, int top, int rows) {
  const std::size_t row_bytes = interleaved_row_bytes(part.layout);
  const kernels::Block pixels = kernels::allocate(row_bytes * rows);
  RowPacker packer(part);
  for (int row = 0; row < rows; ++row)
    packer.pack(top + row, reinterpret_cast<std::uint8_t*>(pixels.get()) + row * row_bytes);
  File file("w");
  describe_pixels(file, part.layout, rows, encoding);
  file.check(TIFFWriteEncodedStrip(file.get(), 0, pixels.get(), static_cast<tmsize_t>(row_bytes * rows)) > 0);
  return file.written().substr(TIFFGetStrileOffset(file.get(), 0), TIFFGetStrileByteCount(file.get(), 0));
}

std::string encode(const OutputPart& part, const Encoding& encoding) {
  std::vector<std::string> strips = compress_bands(
      part.layout, strip_rows, [&](int top, int rows) { return compress_strip(part, encoding, top, rows); });
  constexpr std::uint64_t room_for_tags = 1 << 20, most_without_bigtiff = 4'000'000'000;
  std::uint64_t size = room_for_tags;
  for (const std::string& strip : strips) size += strip.size();
  File file(size > most_without_bigtiff ? "w8" : "w");
  file.written().reserve(size);
  describe_pixels(file, part.layout, part.layout.data.height(), encoding);
  write_metadata(file, part.layout);
  for (std::uint32_t i = 0; i < strips.size(); ++i) {
    file.check(TIFFWriteRawStrip(file.get(), i, strips[i].data(), std::ssize(strips[i])) > 0);
    std::string().swap(strips[i]);
  }
  file.check(TIFFWriteDirectory(file.get()) != 0);
  return std::move(file.written());
}

}  // namespace
}  // namespace limn::io::tiff

namespace limn::io {

std::optional<std::string> encode_tiff(const Encoding& encoding, std::span<const OutputPart> parts) {
  if (!can_interleave(parts.front().layout) || has_rich_metadata(parts.front().layout)) return std::nullopt;
  return tiff::encode(parts.front(), encoding);
}

}  // namespace limn::io
