#include "core/io/image_io.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/codecs.h"
#include "core/io/color_tags.h"
#include "core/io/exif.h"
#include "core/io/formats.h"
#include "core/io/general_route.h"
#include "core/io/metadata.h"
#include "core/io/upright.h"
#include "kernels/image/sample.h"

namespace limn::io {
namespace {

/// Adds the file's name to whatever the libraries throw.
auto naming_file(const std::string& file, auto action) {
  try {
    return action();
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw file_error("{}: cannot be read: {}", file, trim(error.what()));
  }
}

/// Picks the route, and does what is the same on each: the limits, the alpha rule and the orientation.
class RoutingReader final : public ImageReader {
 public:
  RoutingReader(std::shared_ptr<const InputFile> file, Route route, int picture)
      : name_(display_name(file->path())), file_(std::move(file)), picture_(picture), format_(format_of(*file_)) {
    if (route == Route::fastest && format_.open != nullptr) decoder_ = format_.open(*file_, picture);
    const bool is_general = !decoder_;
    if (is_general) decoder_ = open_general();
    header_ = decoder_->header();
    check_limits();
    if (format_.alpha != Alpha::as_marked) header_.straight_alpha = format_.alpha == Alpha::straight;
    if (is_general && format_.name == "tiff") amend_general_tiff(*file_, picture, header_);
    if (format_.name == "webp") add_webp_chunks();
    if (std::exchange(header_.more_metadata, false)) add_general_metadata();
    if (format_.name != "exr") header_.parts[0] = upright_.emplace(header_.parts[0]).part();
  }

  const Header& header() const override { return header_; }

  void read(int part, std::span<const int> channels, const RowSink& sink) override {
    const Part& layout = header_.parts.at(part);
    if (layout.deep)
      throw file_error("{}: deep images are not supported; flatten it first, as with oiiotool --flatten", name_);
    if (layout.subsampled) {
      throw file_error("{}: subsampled (luminance-chroma) channels are not supported; save it as plain RGB", name_);
    }
    if (channels.empty()) return;
    decode(channels.size(), sink, [&](const RowSink& stored) { decoder_->read(part, channels, stored); });
  }

  void read_palette_indices(int part, const RowSink& sink) override {
    if (!header_.paletted) return ImageReader::read_palette_indices(part, sink);
    decode(1, sink, [&](const RowSink& stored) { decoder_->read_palette_indices(part, stored); });
  }

  std::vector<int> other_pictures() override {
    return naming_file(name_, [&] { return decoder_->other_pictures(); });
  }

 private:
  std::unique_ptr<ImageReader> open_general() const {
    return general_route().open(file_->path(), format_.extensions.front(), picture_,
                                [this] { return file_->contents(); });
  }

  void check_limits() const {
    std::size_t channels = 0;
    for (const Part& part : header_.parts) {
      check_size(part.data, name_);
      check_size(part.display, name_);
      channels += part.channels.size();
    }
    if (channels > limits::channels)
      throw file_error("{}: {} channels are past the limit of {}", name_, channels, limits::channels);
  }

  /// OpenImageIO 2.4 and 2.5 do not look for these.
  void add_webp_chunks() {
    const auto bytes = file_->contents();
    read_exif(chunk_in_webp(*bytes, "EXIF"), header_);
    if (const std::string_view profile = chunk_in_webp(*bytes, "ICCP"); !profile.empty())
      set_attribute(header_.parts[0], {profile_name, "icc", std::string(profile)});
  }

  /// What is known of the pixels' shape and colour outranks copies of it in XMP, which editors leave stale.
  void add_general_metadata() {
    Part merged = open_general()->header().parts.at(0);
    for (const Attribute& known : header_.parts[0].attributes) {
      if (known.name == orientation_name || known.name == pixel_aspect_name || is_color_tag(known))
        set_attribute(merged, known);
    }
    header_.parts[0].attributes = std::move(merged.attributes);
  }

  void decode(std::size_t count, const RowSink& sink, const std::function<void(const RowSink&)>& from_decoder) const {
    naming_file(name_, [&] {
      if (upright_) return upright_->read(count, from_decoder, sink);
      from_decoder(sink);
    });
  }

  std::string name_;
  std::shared_ptr<const InputFile> file_;
  int picture_;
  Format format_;
  std::unique_ptr<ImageReader> decoder_;
  Header header_;
  std::optional<Upright> upright_;
};

/// Shows pictures of one part each as the parts of one.
class Pages final : public ImageReader {
 public:
  void add(std::unique_ptr<ImageReader> page) {
    if (pages_.empty()) {
      header_ = page->header();
      header_.parts.clear();
    }
    header_.parts.push_back(page->header().parts[0]);
    header_.parts.back().name = fmt::format("page{}", header_.parts.size());
    pages_.push_back(std::move(page));
  }

  const Header& header() const override { return header_; }
  void read(int part, std::span<const int> channels, const RowSink& sink) override {
    pages_.at(part)->read(0, channels, sink);
  }

 private:
  Header header_;
  std::vector<std::unique_ptr<ImageReader>> pages_;
};

}  // namespace

std::string display_name(const std::filesystem::path& path) { return path == "-" ? "standard input" : path.string(); }

std::unique_ptr<ImageReader> open_image(const std::filesystem::path& path, Route route) {
  return naming_file(display_name(path),
                     [&] { return std::make_unique<RoutingReader>(std::make_shared<InputFile>(path), route, 0); });
}

std::unique_ptr<ImageReader> open_every_picture(const std::filesystem::path& path, Route route) {
  return naming_file(display_name(path), [&]() -> std::unique_ptr<ImageReader> {
    const auto file = std::make_shared<InputFile>(path);
    auto first = std::make_unique<RoutingReader>(file, route, 0);
    const std::vector<int> others = first->other_pictures();
    if (others.empty()) return first;
    if ((others.size() + 1) * first->header().parts[0].channels.size() > limits::channels) {
      throw file_error("{}: its pictures together are past the limit of {} channels", display_name(path),
                       limits::channels);
    }
    auto pages = std::make_unique<Pages>();
    pages->add(std::move(first));
    for (const int picture : others) pages->add(std::make_unique<RoutingReader>(file, route, picture));
    return pages;
  });
}

void check_size(const Box& box, const std::string& file) {
  const std::int64_t width = std::int64_t{box.x1} - box.x0, height = std::int64_t{box.y1} - box.y0;
  if (width < 1 || height < 1) throw file_error("{}: the image has no pixels", file);
  if (width > limits::side || height > limits::side || width * height > limits::pixels) {
    throw file_error("{}: {}x{} is past the limit of {} pixels a side and {} in all", file, width, height, limits::side,
                     limits::pixels);
  }
  if (std::min(box.x0, box.y0) < -limits::window_offset || std::max(box.x0, box.y0) > limits::window_offset) {
    throw file_error("{}: a window at {},{} is past the limit of {} from the origin", file, box.x0, box.y0,
                     limits::window_offset);
  }
}

std::vector<kernels::Plane> read_planes(ImageReader& reader, int part, std::span<const int> channels) {
  const Box& window = reader.header().parts.at(part).data;
  std::vector<kernels::Plane> planes(channels.size());
  for (kernels::Plane& plane : planes) plane = kernels::Plane(window);
  reader.read(part, channels, [&](int y, std::span<const float* const> rows) {
    for (std::size_t c = 0; c < rows.size(); ++c) std::copy_n(rows[c], window.width(), planes[c].row(y));
  });
  return planes;
}

OutputPart part_from_views(Part layout, std::vector<kernels::View> channels) {
  const Box window = layout.data;
  for (kernels::View& channel : channels) channel.limits = window;
  return {std::move(layout), [window, channels = std::move(channels)](int channel, int y, float* scratch) {
            return kernels::read_row(channels[channel], window.x0, window.x1, y, scratch);
          }};
}

std::string encode_image(const Encoding& encoding, std::span<const OutputPart> parts, Route route) {
  const Format* format = find_format(encoding.format);
  if (route == Route::fastest && format != nullptr && format->encode != nullptr) {
    if (std::optional<std::string> bytes = format->encode(encoding, parts)) return std::move(*bytes);
  }
  return general_route().encode(encoding, parts.front());
}

}  // namespace limn::io
