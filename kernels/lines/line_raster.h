#pragma once

#include <functional>
#include <optional>

#include "kernels/lines/pen_line.h"

namespace limn::kernels {

/// Anti-aliased lines, drawn a few rows at a time. A line thinner than a pixel is fainter in proportion, and a soft
/// one spreads its ink without gaining any. Ink does not build up: where lines overlap, the earlier is on top, and a
/// later one adds only what it covers beyond that.
class LineRaster {
 public:
  using Color = std::array<float, 3>;
  /// Rows as wide as box(). The colour is not premultiplied, and is null if there is a flat_color().
  using RowTaker = std::function<void(int y, const float* alpha, const std::array<const float*, 3>& color)>;

  /// Some neighbouring pieces of one line, each known by its first point.
  struct Pieces {
    int line, begin, end;
  };

  /// `aspect` is a pixel's width over its height.
  LineRaster(std::vector<PenLine> lines, const Box& limits, double aspect);

  /// The lines' bounds, within the limits.
  const Box& box() const { return box_; }
  /// If all lines have one colour.
  const std::optional<Color>& flat_color() const { return flat_color_; }
  /// Hands over those of the box's rows y0..y1-1 that may hold ink. Threads may call it at once.
  void draw(int y0, int y1, const RowTaker& take) const;

 private:
  std::vector<PenLine> lines_;
  Box limits_, box_;
  double aspect_;
  std::optional<Color> flat_color_;
  std::vector<std::vector<Pieces>> strips_;  ///< From the top of the limits.
  bool has_wide_lines_ = false;
};

}  // namespace limn::kernels
