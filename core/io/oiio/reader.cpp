#include "core/io/oiio/reader.h"

#include <Imath/half.h>
#include <OpenImageIO/filesystem.h>

#include <algorithm>
#include <stdexcept>

#include "core/base/limits.h"
#include "core/io/metadata.h"
#include "core/io/oiio/translate.h"

namespace limn::io::oiio {
namespace {

/// A page offset, such as cropping leaves behind, is no window: the pixels are the whole picture.
void drop_page_offset(Part& part) {
  const Box whole{0, 0, part.data.width(), part.data.height()};
  if (part.display.width() == whole.x1 && part.display.height() == whole.y1) part.data = part.display = whole;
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
  Reader(const std::string& path, const std::string& format, int picture, const GeneralRoute::Contents& contents)
      : input_(OIIO::ImageInput::create(format)), picture_(picture) {
    if (!input_) {
      OIIO::geterror();
      throw std::runtime_error("no image format has the extension ." + format);
    }
    header_.format = format == "exr" ? format : input_->format_name();
    if (input_->supports("ioproxy") != 0) {
      bytes_ = contents();
      proxy_ = std::make_unique<OIIO::Filesystem::IOMemReader>(const_cast<char*>(bytes_->data()), bytes_->size());
      input_->set_ioproxy(proxy_.get());
    }
    OIIO::ImageSpec config, first;
    config["oiio:UnassociatedAlpha"] = 1;
    check(input_->open(path, first, config));
    if (picture != 0) {
      check(input_->seek_subimage(picture, 0));
      first = input_->spec();
    }
    header_.straight_alpha = first.get_int_attribute("oiio:UnassociatedAlpha") != 0;
    header_.tagged_linear = names_linear_space(first.get_string_attribute("oiio:ColorSpace"));
    if (format != "exr" && first.nchannels == 2) first.channelnames = {"Y", "A"};  // Some readers say R and G.
    header_.parts.push_back(to_part(first));
    // Only EXR parts are passes; other formats' extra images are thumbnails, pages or animation frames.
    for (int part = 1; format == "exr" && input_->seek_subimage(part, 0); ++part) {
      header_.parts.push_back(to_part(input_->spec()));
    }
    // One channel of signed 32 bits is an array of IDs or distances, as NumPy's images are, and no picture.
    holds_numbers_ = first.nchannels == 1 && first.format == OIIO::TypeInt32;
    if (holds_numbers_) header_.parts[0].channels[0].type = SampleType::uint32;
    if (first.format == OIIO::TypeInt8) header_.signed_top = INT8_MAX;
    if (first.format == OIIO::TypeInt16) header_.signed_top = INT16_MAX;
    if (format != "exr") drop_page_offset(header_.parts[0]);
    if (header_.format == "bmp" && first.nchannels == 4 && is_padding(3)) header_.parts[0].channels.pop_back();
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() override {
    input_->close();
    input_->geterror();
  }

  const Header& header() const override { return header_; }

  void read(int part, std::span<const int> channels, const RowSink& sink) override {
    const OIIO::ImageSpec spec = input_->spec(picture_ + part, 0);
    // A call decodes every channel whatever it returns, so one call spans all that are wanted. Other formats'
    // readers are sound only for whole pixels.
    const bool subset = header_.format == "exr";
    const int first = subset ? *std::min_element(channels.begin(), channels.end()) : 0;
    const int last = subset ? *std::max_element(channels.begin(), channels.end()) + 1 : spec.nchannels;
    const std::size_t pixel_bytes = spec.pixel_bytes(first, last, true), width = spec.width;
    const int band = band_rows(spec), shift = header_.parts[part].data.y0 - spec.y;
    std::vector<char> stored(pixel_bytes * width * std::min(band, spec.height));
    std::vector<float> floats(width * channels.size());
    std::vector<const float*> rows(channels.size());
    for (int top = spec.y; top < spec.y + spec.height; top += band) {
      const int bottom = std::min(top + band, spec.y + spec.height);
      check(spec.tile_width > 0 ? input_->read_tiles(picture_ + part, 0, spec.x, spec.x + spec.width, top, bottom, 0, 1,
                                                     first, last, OIIO::TypeUnknown, stored.data())
                                : input_->read_scanlines(picture_ + part, 0, top, bottom, 0, first, last,
                                                         OIIO::TypeUnknown, stored.data()));
      for (int y = top; y < bottom; ++y) {
        for (std::size_t i = 0; i < channels.size(); ++i) {
          const char* sample = &stored[(y - top) * width * pixel_bytes + spec.pixel_bytes(first, channels[i], true)];
          to_floats(holds_numbers_ ? OIIO::TypeUInt32 : spec.channelformat(channels[i]), sample, pixel_bytes,
                    {&floats[i * width], width});
          rows[i] = &floats[i * width];
        }
        sink(y + shift, rows);
      }
    }
  }

  std::vector<int> other_pictures() override {
    std::vector<int> others;
    if (header_.format == "exr" || header_.format == "psd") return others;  // Those are passes and layers.
    for (int next = 1; next <= limits::channels && input_->seek_subimage(next, 0); ++next) {
      const bool is_thumbnail = (input_->spec().get_int_attribute("tiff:subfiletype") & 1) != 0;
      if (!is_thumbnail) others.push_back(next);
    }
    input_->geterror();  // Some readers complain of the seek past the last.
    return others;
  }

 private:
  int band_rows(const OIIO::ImageSpec& spec) const {
    if (spec.tile_height > 0) return spec.tile_height * std::max(1, 128 / spec.tile_height);
    if (header_.format != "tiff") return 256;
    // Given whole strips, OpenImageIO inflates a TIFF itself and ignores damage; row by row, libtiff reports it. But
    // libtiff cannot go from plane to plane within a compressed strip.
    return spec.get_string_attribute("planarconfig") == "separate" ? spec.height : 1;
  }

  /// Many programs leave the fourth byte of a 32-bit BMP at zero, and mean no alpha by it.
  bool is_padding(int channel) {
    const Box& data = header_.parts[0].data;
    if (data.width() > limits::side || data.area() > limits::pixels) return false;  // It is about to be refused.
    bool all_zero = true;
    read(0, std::array{channel}, [&](int, std::span<const float* const> rows) {
      all_zero = all_zero && std::count(rows[0], rows[0] + data.width(), 0.0f) == data.width();
    });
    return all_zero;
  }

  /// A cut-short TIFF or JPEG reads "successfully"; only the error state tells.
  void check(bool succeeded) const {
    if (succeeded && !input_->has_error()) return;
    const std::string message = input_->geterror();
    throw std::runtime_error(message.empty() ? "the file is damaged" : message.substr(0, message.find('\n')));
  }

  std::shared_ptr<const std::string> bytes_;
  std::unique_ptr<OIIO::Filesystem::IOMemReader> proxy_;
  std::unique_ptr<OIIO::ImageInput> input_;
  int picture_;
  Header header_;
  bool holds_numbers_ = false;
};

}  // namespace

std::unique_ptr<ImageReader> open(const std::string& path, const std::string& format, int picture,
                                  const GeneralRoute::Contents& contents) {
  return std::make_unique<Reader>(path, format, picture, contents);
}

}  // namespace limn::io::oiio
