#include <utility>

#include "core/io/codecs.h"
#include "core/io/exif.h"
#include "core/io/icc.h"
#include "core/io/interleaved.h"
#include "core/io/jpeg/library.h"
#include "core/io/metadata.h"
#include "kernels/image/rows.h"

namespace limn::io::jpeg {
namespace {

/// One pass through a file.
class Decoder {
 public:
  /// The bytes must outlive it.
  explicit Decoder(const std::string& bytes) : Decoder() {
    errors_.jump.run([&] {
      jpeg_create_decompress(&codec_);
      jpeg_mem_src(&codec_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      for (const int marker : {JPEG_COM, exif_marker, profile_marker, iptc_marker})
        jpeg_save_markers(&codec_, marker, longest_marker);
      // No warning about the header concerns the pixels.
      const auto on_message = std::exchange(errors_.emit_message, [](j_common_ptr, int) {});
      jpeg_read_header(&codec_, TRUE);
      jpeg_read_icc_profile(&codec_, &profile_, &profile_size_);
      errors_.emit_message = on_message;
    });
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() {
    jpeg_destroy_decompress(&codec_);
    std::free(profile_);
  }

  bool has_inks() const { return codec_.out_color_space == JCS_CMYK; }
  bool is_understood() const {
    return codec_.out_color_space == JCS_GRAYSCALE || codec_.out_color_space == JCS_RGB || has_inks();
  }

  bool has_other_pictures() const {
    for (jpeg_saved_marker_ptr marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
      if (marker->marker == profile_marker && count_listed_pictures(bytes_of(*marker)) > 1) return true;
    }
    return false;
  }

  Header header() const {
    Header header{"jpeg", {layout(std::min(codec_.num_components, 3))}};
    Part& part = header.parts[0];
    read_comment(part);
    for (jpeg_saved_marker_ptr marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
      if (marker->marker == exif_marker && bytes_of(*marker).starts_with(exif_prefix)) {
        read_exif(bytes_of(*marker), header);
      } else if (marker->marker == exif_marker || marker->marker == iptc_marker) {  // The first holds XMP too.
        header.more_metadata = true;
      }
    }
    if (profile_ != nullptr) set_attribute(part, {profile_name, "icc", std::string(profile())});
    // Across over down, as Nuke, Photoshop and FFmpeg have it, though a density suggests the inverse.
    if (codec_.X_density != codec_.Y_density && codec_.X_density > 0 && codec_.Y_density > 0)
      set_attribute(part, number_attribute(pixel_aspect_name, static_cast<float>(codec_.X_density) / codec_.Y_density));
    return header;
  }

  void read(std::span<const int> channels, const RowSink& sink) {
    errors_.jump.run([&] { jpeg_start_decompress(&codec_); });
    const auto next_row = [&](std::uint8_t* row) { errors_.jump.run([&] { jpeg_read_scanlines(&codec_, &row, 1); }); };
    if (has_inks()) {
      read_inks(next_row, channels, sink);
    } else {
      read_in_order(layout(codec_.num_components), next_row, channels, sink);
    }
    // Zeros decode as pixels, so only the end marker shows that those were real. Stray bytes before it do no harm.
    errors_.emit_message = [](j_common_ptr codec, int) {
      if (codec->err->msg_code == JWRN_JPEG_EOF) codec->err->error_exit(codec);
    };
    errors_.jump.run([&] { jpeg_finish_decompress(&codec_); });
  }

 private:
  Decoder() { codec_.err = &errors_; }

  Part layout(int channels) const {
    return interleaved_part(codec_.image_width, codec_.image_height, channels, SampleType::uint8);
  }

  std::string_view profile() const { return {reinterpret_cast<const char*>(profile_), profile_size_}; }

  /// JPEG stores the absence of each ink.
  void read_inks(const std::function<void(std::uint8_t*)>& next_row, std::span<const int> channels,
                 const RowSink& sink) const {
    const Inks inks(profile(), 255);
    const auto width = static_cast<int>(codec_.image_width);
    read_in_order(layout(4), next_row, std::array{0, 1, 2, 3}, [&](int y, std::span<const float* const> stored) {
      kernels::Plane cmyk = kernels::Plane::scratch(width, 4);
      for (int c = 0; c < 4; ++c) kernels::scale_and_offset(stored[c], -1, 1, cmyk.row(c), width);
      inks.to_rgb({cmyk.row(0), cmyk.row(1), cmyk.row(2), cmyk.row(3)}, nullptr, width);
      std::vector<const float*> rows;
      for (const int c : channels) rows.push_back(cmyk.row(c));
      sink(y, rows);
    });
  }

  static std::string_view bytes_of(const jpeg_marker_struct& marker) {
    return {reinterpret_cast<const char*>(marker.data), marker.data_length};
  }

  /// The first, which goes on in the next marker if it fills one.
  void read_comment(Part& part) const {
    std::string comment;
    for (jpeg_saved_marker_ptr marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
      if (marker->marker == JPEG_COM && comment.size() % longest_marker == 0) comment += bytes_of(*marker);
    }
    if (!comment.empty()) set_attribute(part, {"comments", "string", comment.substr(0, comment.find('\0'))});
  }

  Errors errors_;
  jpeg_decompress_struct codec_{};
  JOCTET* profile_ = nullptr;
  unsigned profile_size_ = 0;
};

class Reader final : public ImageReader {
 public:
  Reader(std::shared_ptr<const std::string> bytes, Header header)
      : bytes_(std::move(bytes)), header_(std::move(header)) {}

  const Header& header() const override { return header_; }
  void read(int /*part*/, std::span<const int> channels, const RowSink& sink) override {
    Decoder(*bytes_).read(channels, sink);
  }
  std::vector<int> other_pictures() override {
    if (Decoder(*bytes_).has_other_pictures()) throw std::runtime_error(several_pictures);
    return {};
  }

 private:
  std::shared_ptr<const std::string> bytes_;
  Header header_;
};

}  // namespace
}  // namespace limn::io::jpeg

namespace limn::io {

std::unique_ptr<ImageReader> open_jpeg(const InputFile& file, int /*picture*/) {
  if (!has_end_marker(file, "\xff\xd9")) throw std::runtime_error(unfinished);
  const auto bytes = file.contents();
  const jpeg::Decoder decoder(*bytes);
  return decoder.is_understood() ? std::make_unique<jpeg::Reader>(bytes, decoder.header()) : nullptr;
}

}  // namespace limn::io
