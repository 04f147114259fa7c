#include <fmt/core.h>

#include "core/io/codecs.h"
#include "core/io/exif.h"
#include "core/io/file_ends.h"
#include "core/io/interleaved.h"
#include "core/io/png/library.h"

namespace limn::io::png {
namespace {

constexpr const char* animation_chunk = "acTL";

enum class Samples { colors, indices };

/// One pass through a file.
class Decoder {
 public:
  Decoder(const InputFile& file, Samples samples) : Decoder(file) {
    if (info_ == nullptr) throw std::bad_alloc();
    jump_.run([&] {
      png_set_read_fn(png_, this, supply);
      for (const char* name : color_chunks) keep_chunk(name);
      keep_chunk(animation_chunk);
      png_read_info(png_, info_);
      paletted_ = png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE;
      (samples == Samples::colors ? png_set_expand : png_set_packing)(png_);
      png_set_swap(png_);
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Part layout() const {
    return interleaved_part(png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                            png_get_channels(png_, info_),
                            png_get_bit_depth(png_, info_) == 16 ? SampleType::uint16 : SampleType::uint8);
  }

  Header header() const {
    Header header{"png", {layout()}};
    header.paletted = paletted_;
    read_text(header);
    read_color(header);
    const float aspect = png_get_pixel_aspect_ratio(png_, info_);
    if (aspect != 0 && aspect != 1) set_attribute(header.parts[0], number_attribute(pixel_aspect_name, aspect));
    png_bytep exif = nullptr;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(png_, info_, &size, &exif) != 0) read_exif({reinterpret_cast<const char*>(exif), size}, header);
    return header;
  }

  bool is_animated() const {
    return std::ranges::any_of(kept_chunks(), [](const Attribute& chunk) { return chunk.name == animation_chunk; });
  }

  void read(std::span<const int> channels, const RowSink& sink) {
    const Part part = layout();
    const auto next_row = [&](std::uint8_t* row) { jump_.run([&] { png_read_row(png_, row, nullptr); }); };
    if (passes_ == 1) return read_in_order(part, next_row, channels, sink);
    const std::size_t row_bytes = interleaved_row_bytes(part);
    const kernels::Block block = kernels::allocate(row_bytes * part.data.height());
    auto* whole = reinterpret_cast<std::uint8_t*>(block.get());
    for (int pass = 0; pass < passes_; ++pass) {
      for (int y = 0; y < part.data.height(); ++y) next_row(whole + y * row_bytes);
    }
    RowUnpacker unpacker(part, channels);
    for (int y = 0; y < part.data.height(); ++y) unpacker.send(whole + y * row_bytes, y, sink);
  }

 private:
  explicit Decoder(const InputFile& file)
      : file_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &jump_, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}

  static void supply(png_structp png, png_bytep out, std::size_t count) {
    auto& self = *static_cast<Decoder*>(png_get_io_ptr(png));
    if (self.file_.try_read_at(out, count, self.offset_) != static_cast<std::int64_t>(count))
      png_error(png, unfinished);
    self.offset_ += count;
  }

  void keep_chunk(const char* name) {
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>(name), 1);
  }

  std::vector<Attribute> kept_chunks() const {
    png_unknown_chunkp chunks = nullptr;
    const int count = png_get_unknown_chunks(png_, info_, &chunks);
    std::vector<Attribute> kept;
    for (const png_unknown_chunk& chunk : std::span(chunks, count))
      kept.push_back(
          {reinterpret_cast<const char*>(chunk.name), png_chunk_type, {chunk.data, chunk.data + chunk.size}});
    return kept;
  }

  void read_color(Header& header) const {
    for (const Attribute& chunk : kept_chunks()) {
      if (chunk.name != animation_chunk) set_attribute(header.parts[0], chunk);
    }
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 size = 0;
    int compression = 0;
    if (png_get_iCCP(png_, info_, &name, &compression, &profile, &size) != 0)
      set_attribute(header.parts[0], {profile_name, "icc", {reinterpret_cast<const char*>(profile), size}});
  }

  void read_text(Header& header) const {
    if (png_timep time = nullptr; png_get_tIME(png_, info_, &time) != 0) {
      set_attribute(header.parts[0], {"capDate", "string",
                                      fmt::format("{:4}:{:02}:{:02} {:02}:{:02}:{:02}", time->year, time->month,
                                                  time->day, time->hour, time->minute, time->second)});
    }
    png_textp texts = nullptr;
    const int count = png_get_text(png_, info_, &texts, nullptr);
    for (const png_text& text : std::span(texts, count)) {
      const std::string_view key = text.key;
      if (key == "oiio:ColorSpace") header.tagged_linear = names_linear_space(text.text);
      if (key == "XML:com.adobe.xmp" || key == "Raw profile type exif") {
        header.more_metadata = true;
      } else if (!is_about_storage(key)) {
        set_attribute(header.parts[0], {our_name(our_name(key, keywords), general_names), "string", text.text});
      }
    }
  }

  const InputFile& file_;
  std::uint64_t offset_ = 0;
  LongJump jump_;
  png_structp png_;
  png_infop info_;
  bool paletted_ = false;
  int passes_ = 1;
};

class Reader final : public ImageReader {
 public:
  explicit Reader(const InputFile& file) : file_(file), header_(Decoder(file, Samples::colors).header()) {}

  const Header& header() const override { return header_; }

  void read(int /*part*/, std::span<const int> channels, const RowSink& sink) override {
    start(Samples::colors, header_.parts[0].channels.size())->read(channels, sink);
  }

  void read_palette_indices(int /*part*/, const RowSink& sink) override {
    start(Samples::indices, 1)->read(std::array{0}, [&](int y, std::span<const float* const> levels) {
      std::vector<float> indices(header_.parts[0].data.width());
      std::transform(levels[0], levels[0] + indices.size(), indices.begin(), [](float v) { return v * 255; });
      sink(y, std::array<const float*, 1>{indices.data()});
    });
  }

  std::vector<int> other_pictures() override {
    if (Decoder(file_, Samples::colors).is_animated()) throw std::runtime_error(several_pictures);
    return {};
  }

 private:
  std::unique_ptr<Decoder> start(Samples samples, std::size_t channels) const {
    auto decoder = std::make_unique<Decoder>(file_, samples);
    const Part now = decoder->layout();
    if (now.data != header_.parts[0].data || now.channels.size() != channels) throw std::runtime_error(file_changed);
    return decoder;
  }

  const InputFile& file_;
  Header header_;
};

}  // namespace
}  // namespace limn::io::png

namespace limn::io {

std::unique_ptr<ImageReader> open_png(const InputFile& file, int /*picture*/) {
  if (!has_end_marker(file, "IEND\xae\x42\x60\x82")) throw std::runtime_error(unfinished);
  return std::make_unique<png::Reader>(file);
}

}  // namespace limn::io
