// A frame is read in three steps. Objects that are seen through each other are sorted into strata (strata.cpp). Each
// stratum's coverage is split into shapes and visibility (visibility.cpp). Blur is then measured on the shapes, where
// nothing see-through can pass for it (softness.cpp).
#include "kernels/reading/reading.h"

#include "kernels/filter/convolve.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/reading/depth_behind.h"
#include "kernels/reading/detail.h"
#include "kernels/reading/softness.h"
#include "kernels/reading/strata.h"
#include "kernels/reading/visibility.h"

namespace limn::kernels {
namespace {

constexpr auto every_object = [](std::uint32_t) { return true; };

/// Scales the shares of each pixel, so that they add up to the shape where they added up to the total.
Coverage normalised(const Coverage& objects, const Plane& total, const Plane& shape) {
  const Box& box = objects.box();
  Coverage result(box);
  for_each_row(box, [&](int y) {
    std::vector<Coverage::Share> scaled;
    objects.for_each_run(box.x0, box.x1, y, [&](int x0, int x1, Coverage::Shares shares) {
      if (shares.empty() || *total.at(x0, y) == 1) return result.set(x0, x1, y, shares);
      for (int x = x0; x < x1; ++x) {
        scaled.assign(shares.begin(), shares.end());
        for (Coverage::Share& share : scaled) share.amount *= *shape.at(x, y) / *total.at(x, y);
        result.set(x, x + 1, y, scaled);
      }
    });
  });
  return result;
}

/// Builds a reading's strata, and the most that any of them shows of each pixel.
struct Stratifier {
  const Depth* depth;
  std::vector<Stratum> strata{};
  Plane seen{};
  bool fades_out = false;

  /// `is_part` says that the frame has other objects too.
  void add(Coverage objects, bool is_part) {
    const bool may_split = has_partial_patch(objects);
    const Plane total = may_split || is_part ? objects.matte(objects.box(), every_object) : Plane();
    std::optional<SplitCoverage> split = may_split ? split_coverage(total, depth) : std::nullopt;
    if (!split) {
      if (is_part) show(dilate(total.view(), 1));
      return strata.push_back({std::make_shared<Coverage>(std::move(objects))});
    }
    show(split->visibility);
    fades_out |= split->fades_out;
    strata.push_back({std::make_shared<Coverage>(normalised(objects, total, split->shape)),
                      std::make_shared<Plane>(std::move(split->visibility))});
  }

  void show(const Plane& visibility) {
    const Box& box = visibility.box();
    const bool is_first = seen.empty();
    if (is_first) seen = Plane(box);
    for_each_row(box, [&](int y) {
      maximum((is_first ? visibility : seen).row(y), visibility.row(y), seen.row(y), box.width());
    });
  }

  /// Where there is no object, depth may still show a surface that has no ID, and nothing says that it is hidden.
  Plane surface_visibility(const Coverage& objects) && {
    const Box box = seen.box();
    for_each_row(fades_out ? Box() : box, [&](int y) {
      objects.for_each_run(box.x0, box.x1, y, [&](int x0, int x1, Coverage::Shares shares) {
        for (int x = x0; x < x1 && shares.empty(); ++x) {
          if (*seen.at(x, y) == 0 && (depth == nullptr || *depth->z.at(x, y) < background_depth)) *seen.at(x, y) = 1;
        }
      });
    });
    return std::move(seen);
  }
};

/// Under blur each pixel of an index pass is one random sample. Their local mean is the coverage that it lacks.
Coverage without_speckle(const Coverage& indices, const CellMap& softness) {
  Plane weight(indices.box());
  for_each_row(weight.box(), [&](int y) {
    for (int x = weight.box().x0; x < weight.box().x1; ++x)
      *weight.at(x, y) = spoiled_by_blur(softness.at(centre_of({x, y})));
  });
  return filtered(indices, sigma_of_a_vote, false, weight.view());
}

}  // namespace

Reading read_frame(Coverage objects, const Depth* depth, const Plane* alpha) {
  Reading reading;
  const bool is_anti_aliased = objects.is_anti_aliased();
  if (!is_anti_aliased && depth != nullptr) reading.softness = std::make_shared<CellMap>(softness_of_speckle(*depth));
  if (objects.box().empty()) return reading;
  if (!reading.softness->empty()) objects = without_speckle(objects, *reading.softness);

  reading.stratum_of = assign_strata(objects, alpha);
  int count = 1;
  for (const auto& [id, stratum] : reading.stratum_of) count = std::max(count, stratum + 1);
  const bool is_whole = reading.stratum_of.empty();
  Stratifier stratifier{depth};
  for (int i = 0; i < count; ++i) {
    const auto if_member = [&](std::uint32_t id) { return reading.stratum_for(id) == i ? id : 0; };
    stratifier.add(is_whole ? std::exchange(objects, Coverage()) : objects.relabelled(objects.box(), if_member),
                   !is_whole);
  }
  reading.strata = stratifier.strata;
  if (count > 1 && depth != nullptr) {
    const Plane sheer = objects.matte(objects.box(), [&](std::uint32_t id) { return reading.stratum_for(id) > 0; });
    reading.strata[0].depth = std::make_shared<Depth>(depth_behind(sheer, *reading.strata[0].shapes, *depth));
  }
  reading.visibility =
      std::make_shared<Plane>(std::move(stratifier).surface_visibility(is_whole ? *reading.strata[0].shapes : objects));

  std::vector<const Coverage*> shapes;
  for (const Stratum& stratum : reading.strata) shapes.push_back(stratum.shapes.get());
  if (is_anti_aliased) reading.softness = std::make_shared<CellMap>(softness_of_borders(shapes));
  for (Stratum& stratum : reading.strata) stratum.softness = reading.softness;
  return reading;
}

Stratum merged(Stratum stratum, std::span<const Detail> details) {
  for (const Detail& detail : details)
    stratum.shapes = std::make_shared<Coverage>(merge_detail(*stratum.shapes, detail));
  return stratum;
}

}  // namespace limn::kernels
