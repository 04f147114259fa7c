// Each object's colours are reduced to a few flat paints. What is seen through a window is not its paint, so a window
// is left alone: it is known as a flat object, a good part of which has the colour of the sky beside it.
#include "core/effects/shade/guess.h"

#include "core/effects/shared/screen.h"
#include "kernels/color/tones.h"
#include "kernels/filter/convolve.h"
#include "kernels/filter/cross_bilateral.h"

namespace limn::shade {
namespace {

using kernels::Region;
using kernels::Vectors;

Vectors denoised_color(const Stage& stage) {
  constexpr float brightest = 1e4f;  // Far more would overflow the filter.
  const Box& box = stage.canvas();
  const kernels::Taps taps = kernels::gaussian_taps(0.7);
  Vectors color;
  for (int c = 0; c < 3; ++c) {
    Plane straight = by_rows(box, [&](int y, float* out) {
      kernels::divide(stage.below.color[c].row(y), stage.below.color[3].row(y), out, box.width());
      for (float& value : std::span(out, box.width())) value = std::clamp(value, 0.0f, brightest);
    });
    Plane guide = convolve(straight.view(), taps, taps);
    kernels::for_each_row(box, [&](int y) { kernels::square_root(guide.row(y), guide.row(y), box.width()); });
    color[c] = cross_bilateral(std::move(straight), guide, stage.below.color[3], 1.7, 1.7);
  }
  return color;
}

/// Specks share the first region with what has no ID, which bounds the work.
std::vector<Region> regions_of(const IdPass* pass, const Box& box) {
  constexpr double most_objects = 1000;
  std::map<Id, int> numbers;
  if (pass != nullptr) {
    for (const auto& [id, object] : pass->objects()) {
      if (object.pixels * most_objects >= static_cast<double>(box.area())) numbers.emplace(id, numbers.size() + 1);
    }
  }
  std::vector<Region> regions(numbers.size() + 1);
  for (int y = box.y0; y < box.y1; ++y) {
    int x = box.x0;
    const auto fill_to = [&](int end, Region& region) {
      if (x < end) region.push_back({std::exchange(x, end), y, end, y + 1});
    };
    for (const IdPass::Run& run : main_objects(pass, y)) {
      const auto found = numbers.find(run.id);
      if (found == numbers.end()) continue;
      fill_to(run.x0, regions.front());
      fill_to(run.x1, regions[found->second]);
    }
    fill_to(box.x1, regions.front());
  }
  return regions;
}

/// For each row, the mean colour of its sky. It is black in a row that has none.
std::vector<Rgb> sky_by_row(const Vectors& color, const Plane& depth) {
  const Box& box = depth.box();
  std::vector<Rgb> sky(box.height());
  kernels::for_each_row(box, [&](int y) {
    Rgb& mean = sky[y - box.y0];
    float count = 0;
    for (int x = box.x0; x < box.x1; ++x) {
      if (*depth.at(x, y) < kernels::background_depth) continue;
      ++count;
      for (int c = 0; c < 3; ++c) mean[c] += *color[c].at(x, y);
    }
    for (float& channel : mean) channel /= std::max(count, 1.0f);
  });
  return sky;
}

/// From 0 to 1.
float is_window(const Region& object, const Vectors& color, const Vectors& normals, const std::vector<Rgb>& sky) {
  constexpr kernels::Smoothstep flat{0.95, 0.99};       // The length of the mean normal.
  constexpr kernels::Smoothstep shows_sky{0.03, 0.12};  // A share of the object.
  constexpr float reflected = 0.15f;                    // Glass keeps this much of the sky from the eye, at most.
  std::array<double, 3> normal{};
  double count = 0, like_sky = 0;
  for (const Box& run : object) {
    const Rgb& beside = sky[run.y0 - color[0].box().y0];
    for (int x = run.x0; x < run.x1; ++x, ++count) {
      bool is_like = true;
      for (int c = 0; c < 3; ++c) {
        normal[c] += *normals[c].at(x, run.y0);
        is_like = is_like && std::abs(*color[c].at(x, run.y0) - beside[c]) < reflected * beside[c];
      }
      like_sky += is_like ? 1 : 0;
    }
  }
  const double length = std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  return like_sky > 0 ? flat(length / count) * shows_sky(like_sky / count) : 0;
}

void leave_out_windows(const Scene& scene, const Vectors& color, std::span<const Region> objects, Plane& is_matte) {
  const std::vector<Rgb> sky = sky_by_row(color, scene.depth->z);
  kernels::for_each_index(static_cast<int>(objects.size()), 1, [&](int i) {
    const float kept = 1 - is_window(objects[i], color, scene.normals->xyz, sky);
    for (const Box& run : objects[i]) {
      for (float& value : std::span(is_matte.at(run.x0, run.y0), run.width())) value *= kept;
    }
  });
}

}  // namespace

Guess guess_surfaces(const Stage& stage) {
  const Scene& scene = stage.scene;
  const Box& box = stage.canvas();
  const Vectors color = denoised_color(stage);
  const std::vector<Region> objects = regions_of(scene.objects(stage.cryptomatte), box);
  Plane is_matte = by_rows(box, [&](int y, float* out) {
    kernels::find_matte_surface(stage.below.color[3].row(y), scene.depth ? scene.depth->z.row(y) : nullptr,
                                kernels::background_depth, out, box.width());
  });
  if (scene.depth && scene.normals) leave_out_windows(scene, color, std::span(objects).subspan(1), is_matte);
  return {guess_albedo(color, objects), luminance_of(color), std::move(is_matte)};
}

}  // namespace limn::shade
