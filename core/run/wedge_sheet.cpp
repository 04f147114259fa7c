#include "core/run/wedge_sheet.h"

#include "core/io/general_route.h"
#include "core/io/image_io.h"
#include "core/io/metadata.h"

namespace limn {
namespace {

constexpr int margin = 8;
/// Under a small crop, a label such as ink.color=#1a1026 still has room.
constexpr int least_cell_width = 200, least_line_height = 22;
/// Labels grow with the tiles, so that they can be read when the whole sheet is fitted to a screen.
constexpr int line_heights_across = 24;
constexpr float display_paper = 0.12f, linear_paper = 0.0134f;

}  // namespace

WedgeSheet::WedgeSheet(const Box& tile, int count, int columns, int lines, io::SampleType type)
    : tile_width_(tile.width()),
      tile_height_(tile.height()),
      columns_(columns),
      gap_(lines > 0 ? margin : 0),
      line_height_(std::max(least_line_height, tile_width_ / line_heights_across)),
      cell_width_(lines > 0 ? std::max(least_cell_width, tile_width_) : tile_width_),
      cell_height_(tile_height_ + lines * line_height_),
      type_(type) {
  const int rows = (count + columns - 1) / columns;
  const Box whole{0, 0, columns * (cell_width_ + gap_) + gap_, rows * (cell_height_ + gap_) + gap_};
  io::check_size(whole, "the sheet (--crop makes it smaller)");
  for (int c = 0; c < 3; ++c) color_[c] = Plane(whole, is_integer(type) ? display_paper : linear_paper);
  color_[3] = Plane(whole, 1.0f);
}

void WedgeSheet::add(const Picture& picture, const Box& region, const std::vector<std::string>& lines) {
  if (region.width() != tile_width_ || region.height() != tile_height_)
    throw usage_error("--wedge: the variants differ in size; give --crop");
  const int left = gap_ + added_ % columns_ * (cell_width_ + gap_),
            top = gap_ + added_ / columns_ * (cell_height_ + gap_);
  ++added_;
  has_alpha_ = has_alpha_ || picture.has_alpha;
  for (int c = 0; c < (picture.has_alpha ? 4 : 3); ++c) {
    for (int y = 0; y < tile_height_; ++y)
      std::copy_n(picture.color[c].at(region.x0, region.y0 + y), tile_width_, color_[c].at(left, top + y));
  }
  for (int i = 0; i < std::ssize(lines); ++i) write_line(lines[i], left, top + tile_height_ + i * line_height_);
}

void WedgeSheet::write_line(const std::string& line, int left, int top) {
  const std::vector<float> coverage = io::general_route().draw_text(line, cell_width_, line_height_);
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < std::ssize(coverage); ++i) {
      float& pixel = *color_[c].at(left + i % cell_width_, top + i / cell_width_);
      pixel += coverage[i] * (1 - pixel);
    }
  }
}

std::string WedgeSheet::encode(const OutputPlan& plan, const OutputColor& color) const {
  io::Part layout{"", color_[0].box(), color_[0].box(), {}, color.tags()};
  io::remove_attribute(layout, io::aces_flag_name);
  std::vector<kernels::View> views;
  for (int c = 0; c < (has_alpha_ ? 4 : 3); ++c) {
    layout.channels.push_back({std::string(1, "RGBA"[c]), type_});
    views.push_back(color_[c].view());
  }
  const io::Encoding encoding{plan.format->name, plan.options.compression, is_integer(type_) && has_alpha_,
                              color.is_srgb()};
  return io::encode_image(encoding, std::array{io::part_from_views(layout, views)});
}

}  // namespace limn
