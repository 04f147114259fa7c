#include "core/io/oiio/reader.h"

#include <Imath/half.h>
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/strutil.h>

#include <algorithm>
#include <stdexcept>

#include "core/io/oiio/translate.h"

namespace limn::io::oiio {
namespace {

constexpr const char* unfinished = "its end is missing; the file is cut short or still being written";

std::size_t trailing_zeros(std::string_view bytes) { return bytes.size() - (bytes.find_last_not_of('\0') + 1); }

/// The libraries fill in a missing end silently, or print their own complaint, so look for the end first.
bool has_end_marker(std::string_view format, std::string_view bytes) {
  if (format == "png") return bytes.rfind("IEND\xae\x42\x60\x82") != std::string_view::npos;
  if (format != "jpeg") return true;
  // An embedded thumbnail has markers too, so the end must follow the last scan.
  const std::size_t end = bytes.rfind("\xff\xd9"), scan = bytes.rfind("\xff\xda");
  return end != std::string_view::npos && (trailing_zeros(bytes) == 0 || scan == std::string_view::npos || scan < end);
}

/// OpenEXR stores a chunk as it is, after its size, if compression would not shrink it.
bool ends_in_raw_piz_chunk(const Part& part, std::string_view bytes) {
  constexpr int chunk_rows = 32;
  std::size_t row_bytes = 0;
  for (const Channel& channel : part.channels) row_bytes += byte_size(channel.type) * part.data.width();
  for (const int rows : {(part.data.height() - 1) % chunk_rows + 1, chunk_rows}) {  // Rows may be stored upward.
    std::uint32_t stated = 0;
    if (rows * row_bytes + sizeof stated > bytes.size()) continue;
    std::memcpy(&stated, &bytes[bytes.size() - rows * row_bytes - sizeof stated], sizeof stated);
    if (stated == rows * row_bytes) return true;
  }
  return false;
}

/// Codecs without a checksum decode a zero-filled tail as pixels, though no compressor writes so many zeros.
bool ends_in_filler(const Header& header, const OIIO::ImageSpec& spec, std::string_view bytes) {
  const Part& last = header.parts.back();
  if (trailing_zeros(bytes) < 128) return false;
  if (header.format == "exr") return last.compression == "piz" && !last.tiled && !ends_in_raw_piz_chunk(last, bytes);
  constexpr int palette = 3;  // Its unused entries may end the file.
  return header.format == "tiff" && last.compression != "none" &&
         spec.get_int_attribute("tiff:PhotometricInterpretation") != palette;
}

template <class Sample>
void convert(const char* pixel, std::size_t pixel_bytes, std::span<float> out, auto to_float) {
  for (float& value : out) {
    Sample sample;
    std::memcpy(&sample, pixel, sizeof sample);
    value = to_float(sample);
    pixel += pixel_bytes;
  }
}

void to_floats(const OIIO::TypeDesc& type, const char* first, std::size_t pixel_bytes, std::span<float> out) {
  const auto same = [](auto sample) { return static_cast<float>(sample); };
  switch (type.basetype) {
    case OIIO::TypeDesc::UINT8: return convert<std::uint8_t>(first, pixel_bytes, out, [](float v) { return v / 255; });
    case OIIO::TypeDesc::UINT16:
      return convert<std::uint16_t>(first, pixel_bytes, out, [](float v) { return v / 65535; });
    case OIIO::TypeDesc::HALF: return convert<Imath::half>(first, pixel_bytes, out, same);
    case OIIO::TypeDesc::UINT32:
    case OIIO::TypeDesc::FLOAT: return convert<float>(first, pixel_bytes, out, same);
    default:
      OIIO::convert_image(1, static_cast<int>(out.size()), 1, 1, first, type, static_cast<OIIO::stride_t>(pixel_bytes),
                          OIIO::AutoStride, OIIO::AutoStride, out.data(), OIIO::TypeFloat, sizeof(float),
                          OIIO::AutoStride, OIIO::AutoStride);
  }
}

class Reader final : public ImageReader {
 public:
  Reader(const std::string& path, const std::string& format, const GeneralRoute::Contents& contents)
      : input_(OIIO::ImageInput::create(format)) {
    if (!input_) {
      OIIO::geterror();
      throw std::runtime_error("no image format has the extension ." + format);
    }
    header_.format = format == "exr" ? format : input_->format_name();
    if (input_->supports("ioproxy") != 0) {
      bytes_ = contents();
      if (!has_end_marker(header_.format, *bytes_)) throw std::runtime_error(unfinished);
      proxy_ = std::make_unique<OIIO::Filesystem::IOMemReader>(const_cast<char*>(bytes_->data()), bytes_->size());
      input_->set_ioproxy(proxy_.get());
    }
    OIIO::ImageSpec config, first;
    config["oiio:UnassociatedAlpha"] = 1;
    check(input_->open(path, first, config));
    header_.straight_alpha =
        header_.format == "png" || header_.format == "targa" || first.get_int_attribute("oiio:UnassociatedAlpha") != 0;
    header_.tagged_linear = OIIO::Strutil::iequals(first.get_string_attribute("oiio:ColorSpace"), "linear");
    if (format != "exr" && first.nchannels == 2) first.channelnames = {"Y", "A"};  // Some readers say R and G.
    header_.parts.push_back(to_part(first));
    // Only EXR parts are passes; other formats' extra images are thumbnails, pages or animation frames.
    for (int part = 1; format == "exr" && input_->seek_subimage(part, 0); ++part) {
      header_.parts.push_back(to_part(input_->spec()));
    }
    if (bytes_ && ends_in_filler(header_, first, *bytes_)) throw std::runtime_error(unfinished);
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() override {
    input_->close();
    input_->geterror();
  }

  const Header& header() const override { return header_; }

  void read(int part, std::span<const int> channels, const RowSink& sink) override {
    const OIIO::ImageSpec spec = input_->spec(part, 0);
    // A call decodes every channel whatever it returns, so one call spans all that are wanted. Other formats'
    // readers are sound only for whole pixels.
    const bool subset = header_.format == "exr";
    const int first = subset ? *std::min_element(channels.begin(), channels.end()) : 0;
    const int last = subset ? *std::max_element(channels.begin(), channels.end()) + 1 : spec.nchannels;
    const std::size_t pixel_bytes = spec.pixel_bytes(first, last, true), width = spec.width;
    // Given whole strips, OpenImageIO inflates a TIFF itself and ignores damage; row by row, libtiff reports it.
    const int band = spec.tile_height > 0       ? spec.tile_height * std::max(1, 128 / spec.tile_height)
                     : header_.format == "tiff" ? 1
                                                : 256;
    std::vector<char> stored(pixel_bytes * width * std::min(band, spec.height));
    std::vector<float> floats(width * channels.size());
    std::vector<const float*> rows(channels.size());
    for (int top = spec.y; top < spec.y + spec.height; top += band) {
      const int bottom = std::min(top + band, spec.y + spec.height);
      check(spec.tile_width > 0
                ? input_->read_tiles(part, 0, spec.x, spec.x + spec.width, top, bottom, 0, 1, first, last,
                                     OIIO::TypeUnknown, stored.data())
                : input_->read_scanlines(part, 0, top, bottom, 0, first, last, OIIO::TypeUnknown, stored.data()));
      for (int y = top; y < bottom; ++y) {
        for (std::size_t i = 0; i < channels.size(); ++i) {
          const char* sample = &stored[(y - top) * width * pixel_bytes + spec.pixel_bytes(first, channels[i], true)];
          to_floats(spec.channelformat(channels[i]), sample, pixel_bytes, {&floats[i * width], width});
          rows[i] = &floats[i * width];
        }
        sink(y, rows);
      }
    }
  }

 private:
  /// A cut-short TIFF or JPEG reads "successfully"; only the error state tells.
  void check(bool succeeded) const {
    if (succeeded && !input_->has_error()) return;
    const std::string message = input_->geterror();
    throw std::runtime_error(message.empty() ? "the file is damaged" : message.substr(0, message.find('\n')));
  }

  std::shared_ptr<const std::string> bytes_;
  std::unique_ptr<OIIO::Filesystem::IOMemReader> proxy_;
  std::unique_ptr<OIIO::ImageInput> input_;
  Header header_;
};

}  // namespace

std::unique_ptr<ImageReader> open(const std::string& path, const std::string& format,
                                  const GeneralRoute::Contents& contents) {
  return std::make_unique<Reader>(path, format, contents);
}

}  // namespace limn::io::oiio
