// Bands are summed from the nearest down, a strip of rows at a time, so that what is already covered costs nothing. On
// a part's edge pixels a band takes only the background's share, and leaves the part's own to no band behind it. Mixing
// paint into such a pixel would still keep some background and lose some object, so it gets a Mend, and no fringe
// shows.
#include "core/effects/outline/band.h"
#include "kernels/color/unmix.h"
#include "kernels/image/counting_sort.h"
#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/search.h"

namespace limn::outline {
namespace {

using kernels::BandPixel;
using kernels::ContourBand;

constexpr int strip_height = 32;

/// Pixels of one row with the same colour and amount.
struct PaintRun {
  int y, x0, x1;
  std::array<float, 4> paint;
};

/// The items are in order of their rows.
template <class Item>
std::span<const Item> in_row(const std::vector<Item>& items, int y) {
  return {std::ranges::lower_bound(items, y, {}, &Item::y), std::ranges::upper_bound(items, y, {}, &Item::y)};
}

/// The sum of the bands. It is made before it is laid, as its mends read the picture around them.
struct Painting {
  /// Of `strip_height` rows, in their order.
  struct Rows {
    std::vector<PaintRun> runs;
    std::vector<Mend> mends;
  };
  Box box;
  bool is_one_color;
  std::vector<Rows> strips = std::vector<Rows>((box.height() + strip_height - 1) / strip_height);

  void lay(int y0, int y1, Brush& brush) const {
    Plane scratch({box.x0, 0, box.x1, 4}, 0.0f);
    for (int y = y0; y < y1; ++y) {
      const Rows& rows = strips[(y - box.y0) / strip_height];
      const auto runs = in_row(rows.runs, y);
      if (runs.empty()) continue;
      for (const PaintRun& run : runs) {
        for (int c = is_one_color ? 3 : 0; c < 4; ++c)
          kernels::fill_floats(scratch.at(run.x0, c), run.x1 - run.x0, run.paint[c]);
      }
      brush.lay(y, scratch.row(3),
                is_one_color ? Brush::Rows() : Brush::Rows{scratch.row(0), scratch.row(1), scratch.row(2)});
      for (const Mend& mend : in_row(rows.mends, y)) brush.mend(mend);
      for (const PaintRun& run : runs) kernels::fill_floats(scratch.at(run.x0, 3), run.x1 - run.x0, 0);
    }
  }
};

class Strip {
 public:
  Strip(const Stage& stage, Occluders occluders, const Box& box, bool is_one_color)
      : stage_(stage), occluders_(occluders), box_(box), open_(box, 1.0f), edge_places_(box), sum_{} {
    for (int c = is_one_color ? 3 : 0; c < 4; ++c) sum_[c] = Plane(box, 0.0f);
  }

  /// Puts the band under those so far.
  void add(const Band& band, const ContourBand& pixels, const ContourBand::Piece& piece) {
    const Box region = open_rows(piece.box);
    if (region.empty()) return;
    pixels.for_each_row(piece, region, [&](int y, std::span<const BandPixel> row) {
      for (const BandPixel& pixel : row) add_pixel(band, pixel, y);
    });
  }

  void finish(Painting::Rows& rows) const {
    for (int y = box_.y0; y < box_.y1; ++y) add_runs(y, rows.runs);
    for (const EdgePixel& edge : edges_) rows.mends.push_back(mend_of(edge));
  }

 private:
  struct EdgePixel {
    const Band* band;
    BandPixel pixel;
    int y;
    float kept;   ///< The part's own share, which only a nearer band may take.
    float above;  ///< The paint of nearer bands.
  };

  void add_pixel(const Band& band, const BandPixel& pixel, int y) {
    float &open = *open_.at(pixel.x, y), &alpha = *sum_[3].at(pixel.x, y);
    if (alpha >= 1) return;
    const ContourPoint& point = band.points[pixel.point];
    const float amount = pixel.amount * band.style->color.opacity * point.opacity * shown(band, point, pixel, y);
    // The two halves of a seam add up. Blurred bands do not build up, as their ends spread over each other at every
    // junction, and they keep no share for the part, whose coverage is grainy.
    const bool is_soft = point.softness > 0, is_kept = open + alpha < 1 - kernels::negligible_coverage;
    float taken = point.is_on_seam ? std::min(open, amount)
                  : is_soft        ? std::clamp(amount - alpha, 0.0f, open)
                                   : open * amount;
    const bool is_first = !is_kept && !(is_soft && alpha > 0);
    if (const float kept = open * pixel.coverage;
        is_first && !point.is_on_seam && taken > 0 && kept > 2 * kernels::negligible_coverage) {
      *edge_places_.at(pixel.x, y) = static_cast<float>(edges_.size());
      edges_.push_back({&band, pixel, y, kept, alpha});
      if (!is_soft) open -= kept;
    }
    open = std::max(open - taken, 0.0f);
    if (is_kept) taken += take_if_nearer(edges_[static_cast<std::size_t>(*edge_places_.at(pixel.x, y))], point, amount);
    alpha += taken;
    for (int c = 0; c < 3 && !sum_[0].empty(); ++c) *sum_[c].at(pixel.x, y) += taken * band.style->color.rgb[c];
  }

  /// Bands are in order of their usual depth, so at one pixel a later one may still be the nearer.
  static float take_if_nearer(EdgePixel& edge, const ContourPoint& point, float amount) {
    if (point.anchor.z >= edge.band->points[edge.pixel.point].anchor.z) return 0;
    const float taken = edge.kept * amount;
    edge.kept -= taken;
    edge.above += taken / edge.pixel.coverage;
    return taken;
  }

  /// The region, less the rows at its top and bottom that are wholly covered.
  Box open_rows(Box region) const {
    region = intersect(region, box_);
    const auto is_covered = [&](int y) { return kernels::all_equal(open_.at(region.x0, y), 0, region.width()); };
    while (!region.empty() && is_covered(region.y0)) ++region.y0;
    while (!region.empty() && is_covered(region.y1 - 1)) --region.y1;
    return region;
  }

  /// Under blur one pixel's depth says nothing, and the contour's points were hidden by a vote instead.
  float shown(const Band& band, const ContourPoint& point, const BandPixel& pixel, int y) const {
    if (occluders_ == Occluders::none) return 1;
    const Depth& depth = *band.depth;
    if (*depth.z.at(pixel.x, y) >= point.anchor.z || point.softness > 0 || pixel.coverage >= kernels::solid_coverage ||
        !hides(depth, point.anchor, pixel.x, y))
      return 1;
    if (occluders_ == Occluders::anything || !band.shapes) return 0;
    // Only other parts hide it, so it keeps the share that no part covers.
    return band.shapes->box().contains(pixel.x, y) ? band.shapes->of(0, {pixel.x, y}) : 1;
  }

  void add_runs(int y, std::vector<PaintRun>& found) const {
    std::array<const float*, 4> rows{};
    const int first = sum_[0].empty() ? 3 : 0;
    for (int c = first; c < 4; ++c) rows[c] = sum_[c].row(y);
    kernels::for_each_run(std::span(rows).subspan(first), box_.width(), [&](int start, int end) {
      const float alpha = rows[3][start];
      if (alpha == 0) return;
      PaintRun& run = found.emplace_back(PaintRun{y, box_.x0 + start, box_.x0 + end, {0, 0, 0, alpha}});
      for (int c = first; c < 3; ++c) run.paint[c] = rows[c][start] / alpha;
    });
  }

  /// The paint on the background's share, times the pixel's colour less the background's. Over transparency, and where
  /// no solid pixel is near to tell, the part is taken to have the pixel's own straight colour.
  Mend mend_of(const EdgePixel& edge) const {
    const kernels::Rgba& color = stage_.below.color;
    const int x = edge.pixel.x, y = edge.y;
    const float coverage = edge.pixel.coverage, alpha = *color[3].at(x, y);
    const float paint = std::clamp(*sum_[3].at(x, y) - edge.above, 0.0f, 1 - coverage),
                own_alpha = std::min(coverage, alpha);
    const bool is_opaque = alpha >= 1 && edge.band->points[edge.pixel.point].softness == 0;
    const auto own =
        is_opaque ? kernels::own_color(color, edge.band->shapes->patch_of(edge.band->id, {x, y}), x, y) : std::nullopt;
    Mend mend{x, y, {}, std::clamp((alpha - own_alpha) / (1 - coverage), 0.0f, 1.0f)};
    for (int c = 0; c < 4 && alpha > 0; ++c) {
      const float mixed = *color[c].at(x, y),
                  its_share = own && c < 3 ? coverage * (*own)[c] : mixed * own_alpha / alpha;
      mend.shift[c] = paint * (its_share - coverage * mixed) / (1 - coverage);
    }
    return mend;
  }

  const Stage& stage_;
  Occluders occluders_;
  Box box_;
  Plane open_;         ///< The share of each pixel that a band farther off may still take.
  Plane edge_places_;  ///< Where a share is kept, its index in edges_.
  kernels::Rgba sum_;  ///< Premultiplied. With one colour, it has alpha alone.
  std::vector<EdgePixel> edges_;
};

float median_depth(const Band& band) {
  std::vector<float> depths;
  for (std::size_t i = 0; i < band.points.size(); i += 1 + band.points.size() / 64)
    depths.push_back(band.points[i].anchor.z);
  std::ranges::sort(depths);
  return depths[depths.size() / 2];
}

}  // namespace

Coat paint_bands(const Stage& stage, std::vector<Band> bands, Occluders occluders) {
  std::multimap<float, std::pair<const Band*, ContourBand>> by_depth;  // At one depth, the later is on top.
  Box box;
  for (std::size_t i = bands.size(); i-- > 0;) {
    const Band& band = bands[i];
    const ContourBand pixels(band.points, band.shapes.get(), band.id, stage.canvas(), stage.aspect());
    by_depth.emplace(median_depth(band), std::pair(&band, pixels));
    box = unite(box, pixels.bounds());
  }
  // Start on a cache line, so that no vector straddles two.
  if (!box.empty()) box.x0 -= (box.x0 - stage.canvas().x0) % Plane::slack;
  const Rgb first_color = bands.front().style->color.rgb;
  Painting painting{box,
                    std::ranges::all_of(bands, [&](const Band& band) { return band.style->color.rgb == first_color; })};
  kernels::for_each_index(static_cast<int>(painting.strips.size()), 1, [&](int i) {
    std::vector<std::tuple<const Band*, const ContourBand*, ContourBand::Piece>> pieces;
    std::vector<Box> boxes;
    for (const auto& [depth, band] : by_depth) {
      for (ContourBand::Piece& piece : band.second.pieces(box.y0 + i * strip_height, box.y0 + (i + 1) * strip_height)) {
        boxes.push_back(piece.box);
        pieces.emplace_back(band.first, &band.second, std::move(piece));
      }
    }
    for (const Box& area : kernels::side_by_side(std::move(boxes))) {
      Strip strip(stage, occluders, area, painting.is_one_color);
      for (const auto& [band, pixels, piece] : pieces) strip.add(*band, *pixels, piece);
      strip.finish(painting.strips[i]);
    }
    kernels::sort_by_number(painting.strips[i].runs, &PaintRun::y);
    kernels::sort_by_number(painting.strips[i].mends, &Mend::y);
  });
  const Rgb gains = painting.is_one_color ? first_color : Rgb{1, 1, 1};
  return {box,
          [done = shared(std::move(painting))](int y0, int y1, Brush& brush) { done->lay(y0, y1, brush); },
          {gains[0], gains[1], gains[2], 1}};
}

}  // namespace limn::outline
