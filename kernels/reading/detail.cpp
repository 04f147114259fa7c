// A mode filter: each object's coverage is blurred, and each pixel goes to the object that then has most of it. Strands
// close up into a mass, and stray ones vanish. The frame is done in tiles, so that the cost follows the objects that
// are near each pixel, and not all that there are.
#include "kernels/reading/detail.h"

#include <map>

#include "kernels/filter/convolve.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"

namespace limn::kernels {
namespace {

using Share = Coverage::Share;

/// Stripes whose period is the size then keep a tenth of their contrast.
constexpr double sigmas_in_size = 3;

struct Matte {
  std::uint32_t id;
  Plane coverage;
};

/// Over the tile, each object's blurred coverage. None if the region has nothing to blur.
std::vector<Matte> blurred_mattes(const Coverage& objects, const Box& tile, const Taps& taps) {
  const Box region = intersect(tile.grown(reach(taps)), objects.box());
  std::map<std::uint32_t, std::vector<std::pair<int, Coverage::Run>>> runs;
  for (int y = region.y0; y < region.y1; ++y) {
    objects.for_each_run(region.x0, region.x1, y, [&](int x0, int x1, Coverage::Shares shares) {
      for (const Share& share : shares) runs[share.id].push_back({y, {x0, x1, share}});
    });
  }
  std::vector<Matte> mattes;
  for (const auto& [id, rows] : runs) {
    Plane matte(region, 0.0f);
    for (const auto& [y, run] : rows) std::fill_n(matte.at(run.x0, y), run.x1 - run.x0, run.share.amount);
    if (runs.size() > 1 || !is_uniform(matte))
      mattes.push_back({id, Plane(tile, convolve(matte.view(), taps, taps).view())});
  }
  return mattes;
}

/// Leaves the two largest shares, ID 0 among them, as an edge that passes where they are equal.
void resharpen_pixel(std::vector<Share>& shares, double sigma) {
  constexpr double slope_at_sigma_1 = 0.8;  // Of the difference between two coverages, across a blurred edge.
  Share rest{0, 1};
  for (const Share& share : shares) rest.amount -= share.amount;
  shares.push_back(rest);
  if (shares.size() == 1) return shares.clear();
  std::ranges::partial_sort(shares, shares.begin() + 2, std::greater(), &Share::amount);
  shares.resize(2);
  const double pixels_inside = (shares[0].amount - shares[1].amount) * std::max(sigma / slope_at_sigma_1, 0.5);
  shares[0].amount = static_cast<float>(std::min(0.5 + pixels_inside, 1.0));
  shares[1].amount = 1 - shares[0].amount;
  std::erase_if(shares, [](const Share& share) { return share.id == 0; });
}

/// Moves the shares of a pixel back toward those that it had, which come first, as the first of two equals is the
/// label.
void keep_some(std::vector<Share>& shares, const Coverage& objects, Pixel pixel, float kept) {
  const std::vector<Share> moved = std::exchange(shares, {});
  const Share whole{objects.label(pixel), 1};
  for (const Share& share : objects.mixture(pixel).empty() ? Coverage::Shares(&whole, 1) : objects.mixture(pixel)) {
    if (share.id != 0) shares.push_back({share.id, kept * share.amount});
  }
  for (const Share& share : moved) add_share(shares, {share.id, (1 - kept) * share.amount});
}

}  // namespace

Coverage filtered(const Coverage& objects, double sigma, bool resharpen, const View& weight) {
  const Box& box = objects.box();
  const Taps taps = gaussian_taps(sigma);
  const int side = std::max(48, 2 * reach(taps));
  Coverage result(box);
  const auto filter_tile = [&](const Box& tile) {
    const bool applies = !nonzero_bounds(Plane(tile, weight)).empty();
    const std::vector<Matte> mattes = applies ? blurred_mattes(objects, tile, taps) : std::vector<Matte>();
    if (mattes.empty()) {
      for (int y = tile.y0; y < tile.y1; ++y)
        objects.for_each_run(tile.x0, tile.x1, y, [&](int x0, int x1, auto same) { result.set(x0, x1, y, same); });
      return;
    }
    std::vector<Share> shares;
    for (int y = tile.y0; y < tile.y1; ++y) {
      for (int x = tile.x0; x < tile.x1; ++x) {
        shares.clear();
        for (const Matte& matte : mattes) {
          if (const float amount = *matte.coverage.at(x, y); amount > 0) shares.push_back({matte.id, amount});
        }
        if (resharpen) resharpen_pixel(shares, sigma);
        if (const float taken = weight.value(x, y); taken < 1) keep_some(shares, objects, {x, y}, 1 - taken);
        result.set(x, x + 1, y, shares);
      }
    }
  };
  parallel_ranges(0, (box.height() + side - 1) / side, 1, [&](int first, int last) {
    for (int y = box.y0 + first * side; y < box.y0 + last * side; y += side) {
      for (int x = box.x0; x < box.x1; x += side) filter_tile(intersect({x, y, x + side, y + side}, box));
    }
  });
  return result;
}

Plane Detail::zone(const Box& box) const {
  constexpr float reached = 0.02f;                              // Of the blurred matte.
  const auto weight = static_cast<float>(std::min(size, 1.0));  // It sets in gradually, up to a size of one pixel.
  if (!matte) return {box, weight};
  const Taps taps = gaussian_taps(size / sigmas_in_size);
  Plane near(box, convolve(matte->view(unite(box, matte->box())), taps, taps).view(box));
  for_each_row(box, [&](int y) {
    scale_and_offset(near.row(y), 1 / reached, 0, near.row(y), box.width());
    saturate_row(near.row(y), near.row(y), box.width());
    scale_and_offset(near.row(y), weight, 0, near.row(y), box.width());
  });
  return near;
}

Coverage merge_detail(const Coverage& objects, const Detail& detail) {
  return filtered(objects, detail.size / sigmas_in_size, true, detail.zone(objects.box()).view());
}

}  // namespace limn::kernels
