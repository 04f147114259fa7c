// Bands are gathered from the top down, so that what an opaque one covers costs nothing, and then laid from the bottom
// up, so that each mends its edge pixels against those beneath it. Both go a strip of rows at a time.
#include <bit>

#include "core/effects/outline/band.h"
#include "core/effects/outline/fringe.h"
#include "kernels/image/parallel.h"
#include "kernels/image/search.h"

namespace limn::outline {
namespace {

using kernels::BandPixel;
using kernels::ContourBand;

constexpr int strip_height = 32;
/// What lies under this much paint does not show in 8 bits.
constexpr float opaque_enough = 0.999f;

/// Pixels of one row with the same paint.
struct Stretch {
  int x0, x1;
  Tint paint;
};

/// The coat in the making.
struct Painting {
  Box box;
  std::vector<std::vector<Stretch>> rows;
  std::vector<std::vector<Mend>> mends;  ///< By row too.

  void lay(int y0, int y1, Brush& brush) const {
    Plane scratch({box.x0, 0, box.x1, 4}, 0.0f);
    for (int y = y0; y < y1; ++y) {
      const std::vector<Stretch>& row = rows[y - box.y0];
      if (row.empty()) continue;
      for (const auto& [x0, x1, paint] : row) {
        for (int c = 0; c < 4; ++c) std::fill_n(scratch.at(x0, c), x1 - x0, c < 3 ? paint[c] / paint[3] : paint[3]);
      }
      brush.lay(y, scratch.row(3), {scratch.row(0), scratch.row(1), scratch.row(2), nullptr});
      std::fill_n(scratch.row(3), box.width(), 0.0f);
    }
    for (int y = y0; y < y1; ++y) {
      for (const Mend& mend : mends[y - box.y0]) brush.mend(mend);
    }
  }
};

/// A pixel that is not simply one band's colour. The picture there becomes paint + (1 - paint's alpha) below + shift.
struct Wet {
  int x, y;
  Tint paint{}, shift{};
  float backdrop_alpha = 1;
  float unpainted = 0;  ///< The coverage of the last object whose band has an edge here, and so went around it.
};

/// One band on one pixel.
struct Dab {
  int x, y;
  float amount, coverage;
};

/// What a dab on an edge pixel adds, for each unit of its amount, to the picture and to the paint alone.
struct Repair {
  const Dab* dab;
  Tint picture{}, paint{};
  float backdrop_alpha = 1;
};

Tint with_hue_of(const Tint& color, float brightness, float alpha) {
  const float sum = color[0] + color[1] + color[2], gain = sum > 0 ? brightness / sum : 1;
  return {gain * color[0], gain * color[1], gain * color[2], alpha};
}

/// Some rows of the painting, and those around them that their edge pixels look at.
class Strip {
 public:
  Strip(const Setting& setting, const Box& rows, Painting& painting)
      : setting_(setting),
        painting_(painting),
        rows_(rows),
        box_(intersect(rows.grown(kernels::Patch::radius), setting.stage.canvas())),
        cover_(box_),
        places_(box_) {
    for (int y = box_.y0; y < box_.y1; ++y) std::fill_n(cover_.row(y), box_.width(), 0.0f);
  }

  /// Puts the band under those gathered so far.
  void gather(const Band& band, const ContourBand& crisp) {
    const Box bounds = intersect(unite(crisp.bounds(), band.blurred.box()), box_);
    if (open_rows(bounds).empty()) return;
    layers_.push_back({&band, dabs_.size()});
    if (!band.blurred.empty()) return gather_blurred(band);
    crisp.for_each_row(open_rows(crisp.bounds(box_.y0, box_.y1)),
                       [&](int y, std::span<const BandPixel> pixels) { gather_row(band, y, pixels); });
  }

  void finish() {
    std::span<const Dab> left = dabs_;
    for (unlaid_ = layers_.size(); unlaid_ > 0; --unlaid_) {
      const Gathered& layer = layers_[unlaid_ - 1];
      lay(*layer.band, left.subspan(layer.first_dab));
      left = left.first(layer.first_dab);
    }
    for (const Wet& wet : wets_) {
      if (wet.paint[3] > 0) keep(wet.y, {wet.x, wet.x + 1, wet.paint});
      if (wet.shift != Tint{} && rows_.has_row(wet.y))
        painting_.mends[wet.y - painting_.box.y0].push_back({wet.x, wet.y, wet.shift, wet.backdrop_alpha});
    }
  }

 private:
  struct Gathered {
    const Band* band;
    std::size_t first_dab;
  };

  /// Marks a place as that of a band in layers_, which is all that the pixel shows.
  static constexpr std::uint32_t solid = 1U << 30;

  static Tint tint_of(const Band& band) { return {band.color[0], band.color[1], band.color[2], 1}; }

  void keep(int y, const Stretch& stretch) {
    if (!rows_.has_row(y)) return;
    std::vector<Stretch>& row = painting_.rows[y - painting_.box.y0];
    if (!row.empty() && row.back().x1 == stretch.x0 && row.back().paint == stretch.paint) {
      row.back().x1 = stretch.x1;
    } else {
      row.push_back(stretch);
    }
  }

  /// The region, less the rows at its top and bottom that are wholly covered.
  Box open_rows(Box region) const {
    region = intersect(region, box_);
    const auto is_covered = [&](int y) { return kernels::all_equal(cover_.at(region.x0, y), 1, region.width()); };
    while (!region.empty() && is_covered(region.y0)) ++region.y0;
    while (!region.empty() && is_covered(region.y1 - 1)) --region.y1;
    return region;
  }

  void gather_row(const Band& band, int y, std::span<const BandPixel> pixels) {
    const int x0 = box_.x0;
    const float opacity = band.opacity;
    const float* depths = setting_.hiding != Setting::Hiding::none ? setting_.depth->z.at(x0, y) : nullptr;
    const float* cover = cover_.row(y);
    const auto shown = [&](const BandPixel& pixel) {
      const kernels::Anchor& anchor = band.points[pixel.point].anchor;
      const bool hidden = depths[pixel.x - x0] < anchor.z && pixel.coverage < kernels::solid_coverage &&
                          setting_.hides(band.shape.get(), anchor, pixel.x, y);
      return hidden ? 1 - setting_.loss_at(pixel.x, y) : 1;
    };
    int solid0 = 0, solid1 = 0;
    for (const BandPixel& pixel : pixels) {
      if (cover[pixel.x - x0] == 1) continue;
      const float amount = depths == nullptr ? pixel.amount * opacity : pixel.amount * opacity * shown(pixel);
      if (amount < 1 || cover[pixel.x - x0] > 0) {
        add({pixel.x, y, amount, pixel.coverage});
        continue;
      }
      if (pixel.x != solid1) add_solid(band, std::exchange(solid0, pixel.x), solid1, y);
      solid1 = pixel.x + 1;
    }
    add_solid(band, solid0, solid1, y);
  }

  /// Most of a wide band: nothing lies over it, and nothing shows through.
  void add_solid(const Band& band, int x0, int x1, int y) {
    if (x0 == x1) return;
    std::fill_n(cover_.at(x0, y), x1 - x0, 1.0f);
    std::fill_n(places_.at(x0, y), x1 - x0,
                std::bit_cast<float>(solid | static_cast<std::uint32_t>(layers_.size() - 1)));
    keep(y, {x0, x1, tint_of(band)});
  }

  void gather_blurred(const Band& band) {
    const Box region = open_rows(band.blurred.box());
    std::vector<float> coverage(region.width());
    for (int y = region.y0; y < region.y1; ++y) {
      const float* amounts = band.blurred.at(region.x0, y);
      band.shape->copy_row(region.x0, region.x1, y, coverage.data());
      kernels::for_each_nonzero(amounts, region.width(), [&](int i) {
        if (coverage[i] < 1) add({region.x0 + i, y, amounts[i] * band.opacity, coverage[i]});
      });
    }
  }

  void add(const Dab& dab) {
    float& cover = *cover_.at(dab.x, dab.y);
    if (cover == 1 || !(dab.amount > 0)) return;
    if (cover == 0) {
      *places_.at(dab.x, dab.y) = std::bit_cast<float>(static_cast<std::uint32_t>(wets_.size()));
      wets_.push_back({dab.x, dab.y});
    }
    cover += (1 - cover) * dab.amount;
    if (cover >= opaque_enough) cover = 1;
    dabs_.push_back(dab);
  }

  std::uint32_t place_at(int x, int y) const { return std::bit_cast<std::uint32_t>(*places_.at(x, y)); }
  Wet& wet_at(int x, int y) { return wets_[place_at(x, y)]; }

  /// Of the bands that are laid so far.
  Tint paint_at(int x, int y) {
    if (*cover_.at(x, y) == 0) return {};
    if (place_at(x, y) < solid) return wet_at(x, y).paint;
    const std::size_t layer = place_at(x, y) - solid;
    return layer >= unlaid_ ? tint_of(*layers_[layer].band) : Tint{};
  }

  static Tint tint_at(const kernels::Rgba& color, int x, int y) {
    return {*color[0].at(x, y), *color[1].at(x, y), *color[2].at(x, y), *color[3].at(x, y)};
  }

  /// With the bands that are laid so far.
  Tint picture_at(int x, int y) {
    Tint color = tint_at(setting_.stage.below.color, x, y);
    if (*cover_.at(x, y) == 0) return color;
    const Tint paint = paint_at(x, y), shift = place_at(x, y) < solid ? wet_at(x, y).shift : Tint{};
    for (int c = 0; c < 4; ++c) color[c] = paint[c] + (1 - paint[3]) * color[c] + shift[c];
    return color;
  }

  Repair crisp_repair(const RunMatte& shape, const Dab& dab) {
    const auto picture = [&](int dx, int dy) {
      return box_.contains(dab.x + dx, dab.y + dy) ? std::optional(picture_at(dab.x + dx, dab.y + dy)) : std::nullopt;
    };
    const auto paint = [&](int dx, int dy) {
      return box_.contains(dab.x + dx, dab.y + dy) ? std::optional(paint_at(dab.x + dx, dab.y + dy)) : std::nullopt;
    };
    const kernels::Patch matte = shape.patch(dab.x, dab.y);
    const Tint mixed = picture_at(dab.x, dab.y), painted = paint_at(dab.x, dab.y);
    const std::optional<Tint> background = pure_color(matte, 0, picture);
    const bool over_nothing = background && (*background)[3] == 0;  // Then the background is known exactly.
    // On a seam, the neighbour's band is on the object's share, and may be too thin to reach its pure pixels.
    const bool on_seam = background && wet_at(dab.x, dab.y).unpainted + dab.coverage >= kernels::solid_coverage &&
                         wet_at(dab.x, dab.y).unpainted > 0;
    const auto on_object = [&](auto color) { return on_seam ? std::nullopt : pure_color(matte, 1, color); };
    Repair repair{&dab, shortfall(mixed, dab.coverage, over_nothing ? std::nullopt : on_object(picture), background)};
    if (painted[3] > 0)
      repair.paint =
          shortfall(painted, dab.coverage, on_object(paint), on_seam ? pure_color(matte, 0, paint) : std::nullopt);
    repair.backdrop_alpha = background.value_or(mixed)[3];
    return repair;
  }

  Repair blurred_repair(const Backdrop& backdrop, const Dab& dab) {
    const Tint painted = paint_at(dab.x, dab.y);
    Tint background = with_hue_of(tint_at(setting_.stage.below.color, dab.x, dab.y),
                                  *backdrop.brightness.at(dab.x, dab.y), *backdrop.alpha.at(dab.x, dab.y));
    for (int c = 0; c < 4; ++c) background[c] = painted[c] + (1 - painted[3]) * background[c];
    return {&dab, shortfall(picture_at(dab.x, dab.y), dab.coverage, std::nullopt, background), {}, background[3]};
  }

  void apply(const Repair& repair) {
    const auto& [x, y, amount, coverage] = *repair.dab;
    Wet& wet = wet_at(x, y);
    const Tint below = tint_at(setting_.stage.below.color, x, y), before = wet.paint;
    for (int c = 0; c < 4; ++c) wet.paint[c] += amount * repair.paint[c];
    if (wet.paint[3] <= 0) wet.paint = {};
    wet.paint[3] = std::min(wet.paint[3], 1.0f);
    for (int c = 0; c < 4; ++c) {
      const float by_paint = wet.paint[c] - before[c] - (wet.paint[3] - before[3]) * below[c];
      wet.shift[c] += amount * repair.picture[c] - by_paint;
    }
    wet.backdrop_alpha = std::min(wet.backdrop_alpha, repair.backdrop_alpha);
    wet.unpainted = coverage;
  }

  void lay(const Band& band, std::span<const Dab> dabs) {
    repairs_.clear();
    for (const Dab& dab : dabs) {
      if (dab.coverage == 0 || !rows_.contains(dab.x, dab.y)) continue;
      repairs_.push_back(band.blurred.empty() ? crisp_repair(*band.shape, dab) : blurred_repair(band.backdrop, dab));
    }
    const Tint color = tint_of(band);
    for (const Dab& dab : dabs) {
      Wet& wet = wet_at(dab.x, dab.y);
      for (int c = 0; c < 4; ++c) {
        wet.paint[c] = (1 - dab.amount) * wet.paint[c] + dab.amount * color[c];
        wet.shift[c] *= 1 - dab.amount;
      }
    }
    for (const Repair& repair : repairs_) apply(repair);
  }

  const Setting& setting_;
  Painting& painting_;
  Box rows_, box_;
  Plane cover_;   ///< Of the bands gathered so far.
  Plane places_;  ///< Where there is cover, the bits of an index in wets_, or of a solid one in layers_.
  std::vector<Wet> wets_;
  std::vector<Dab> dabs_;
  std::vector<Gathered> layers_;
  std::size_t unlaid_ = 0;  ///< How many of layers_ are yet to be laid.
  std::vector<Repair> repairs_;
};

}  // namespace

Coat paint_bands(const Setting& setting, const std::vector<Band>& bands) {
  const Stage& stage = setting.stage;
  std::vector<ContourBand> crisp;
  Painting painting;
  for (const Band& band : bands) {
    crisp.emplace_back(band.points, band.shape.get(), stage.canvas(), stage.aspect());
    painting.box = unite(painting.box, unite(crisp.back().bounds(), band.blurred.box()));
  }
  const Box box = painting.box;
  painting.rows.resize(box.height());
  painting.mends.resize(box.height());
  kernels::parallel_ranges(0, (box.height() + strip_height - 1) / strip_height, 1, [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      const int y0 = box.y0 + i * strip_height;
      Strip strip(setting, {box.x0, y0, box.x1, std::min(y0 + strip_height, box.y1)}, painting);
      for (std::size_t b = bands.size(); b-- > 0;) strip.gather(bands[b], crisp[b]);
      strip.finish();
    }
  });
  return {box, [done = shared(std::move(painting))](int y0, int y1, Brush& brush) { done->lay(y0, y1, brush); }};
}

}  // namespace limn::outline
