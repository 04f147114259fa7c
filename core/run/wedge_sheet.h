#pragma once

#include "core/run/display.h"

namespace limn {

/// Tiles of one size at their own pixels, each with some lines of text under it. With no lines there is no margin.
class WedgeSheet {
 public:
  /// Throws an Error if it would be past the limits of an image.
  WedgeSheet(const Box& tile, int count, int columns, int lines, io::SampleType type);

  /// The picture holds the values that the file is to store.
  void add(const Picture& picture, const Box& region, const std::vector<std::string>& lines);
  std::string encode(const OutputPlan& plan, const OutputColor& color) const;

 private:
  void write_line(const std::string& line, int left, int top);

  int tile_width_, tile_height_, columns_, gap_, line_height_, cell_width_, cell_height_;
  io::SampleType type_;
  kernels::Rgba color_;
  int added_ = 0;
  bool has_alpha_ = false;
};

}  // namespace limn
