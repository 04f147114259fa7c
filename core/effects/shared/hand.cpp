#include "core/effects/shared/hand.h"

#include "kernels/color/marks.h"
#include "kernels/image/parallel.h"

namespace limn {

Params Hand::params(std::string_view usual) {
  return {number("grain", grain, zero_to_one, "How much the marks break up and vary, as a pencil's do on rough paper."),
          choice("anchor", anchor, {"screen", "object", "surface"},
                 fmt::format("What the marks move with. The surface takes a position pass, or depth and a camera. "
                             "Default: {}.",
                             usual)),
          useful({0, 20}, whole_number("seed", seed, {0, 1e9}, "Picks the noise.")),
          useful({0, 6}, whole_number("redraw", redraw, {0, 1e6},
                                      "Draw with new noise every so many frames, from frame 1. 0 is never."))};
}

void Hand::want(Needs& needs) const {
  needs.time = needs.time || redraw > 0;
  if (anchor == MarkAnchor::screen) return;
  if (anchor != MarkAnchor::surface) needs.use(Pass::objects);
  if (!anchor) needs.passes.insert({Pass::position, Pass::depth});
  if (anchor == MarkAnchor::surface)
    needs.require_any(
        {Pass::position, Pass::depth},
        "--anchor surface needs a position pass, or depth and a camera; render one, or use --anchor object");
}

std::uint32_t Hand::seed_at(const Stage& stage) const {
  const double drawing = redraw > 0 ? std::floor((stage.scene.frame - 1.0) / redraw) : 0;
  return 16 * (static_cast<std::uint32_t>(seed) * 1'000'003 + static_cast<std::uint32_t>(static_cast<int>(drawing)));
}

void Hand::add_grain(const Stage& stage, int x, int y, std::span<float> ink) const {
  if (grain == 0) return;
  kernels::add_grain(ink.data(), x, y, static_cast<float>(std::max(stage.scale / 2, 0.8)), static_cast<float>(grain),
                     seed_at(stage) + 8, static_cast<int>(ink.size()));
}

MarkSpace::MarkSpace(const Stage& stage, std::optional<MarkAnchor> anchor) : stage_(stage) {
  const Scene& scene = stage.scene;
  const bool is_asked = anchor == MarkAnchor::surface, is_placed = scene.camera.position && scene.camera.rotation;
  const bool is_known = is_placed && scene.camera.focal && !scene.camera.axes_in_doubt && scene.depth;
  if (scene.position && (is_asked || !anchor)) {
    for (int c = 0; c < 3; ++c) position_.push_back(&(*scene.position)[c]);
  } else if (is_asked || (!anchor && is_known)) {
    place_by_depth();
  } else if (anchor != MarkAnchor::screen) {
    find_centroids();
  }
  if (!position_.empty()) measure_pixels();
}

void MarkSpace::place_by_depth() {
  const Scene& scene = stage_.scene;
  const Camera& camera = scene.camera;
  if (!camera.focal && !camera.ortho_width) {
    throw file_error("{}: --anchor surface needs a position pass or the camera; give --hfov, or use --anchor object",
                     scene.name);
  }
  const Box& box = scene.canvas;
  const Rotation to_view = camera.rotation.value_or(no_rotation);
  const std::array<double, 3> eye = camera.position.value_or(std::array<double, 3>());
  const double per_pixel = 1 / scene.pixels_per_unit(1, "--anchor surface"), width = scene.display.width();
  const double centre_x = (scene.display.x0 + scene.display.x1 - 1) / 2.0 + camera.axis[0] * width;
  const double centre_y = (scene.display.y0 + scene.display.y1 - 1) / 2.0 - camera.axis[1] * width * scene.pixel_aspect;
  from_depth_ = std::make_shared<kernels::Vectors>(kernels::Vectors{Plane(box), Plane(box), Plane(box)});
  kernels::for_each_row(box, [&](int y) {
    const float* depths = scene.depth->z.row(y);
    for (int c = 0; c < 3; ++c) {
      const double right = per_pixel * scene.pixel_aspect * to_view[c];
      const double start = (box.x0 - centre_x) * right + (centre_y - y) * per_pixel * to_view[3 + c];
      float* out = (*from_depth_)[c].row(y);
      for (int i = 0, count = box.width(); i < count; ++i) {
        const double z = depths[i], place = eye[c] + (start + i * right) * (camera.focal ? z : 1) - z * to_view[6 + c];
        out[i] = z < kernels::background_depth ? static_cast<float>(place) : 0;
      }
    }
  });
  for (const Plane& plane : *from_depth_) position_.push_back(&plane);
}

double MarkSpace::distance(kernels::Pixel pixel) const {
  const Scene& scene = stage_.scene;
  return scene.depth && !scene.camera.ortho_width ? *scene.depth->z.at(pixel.x, pixel.y) : 1;
}

/// Slant and edges only ever lengthen the step from one pixel to the next, so the short steps are the true ones.
void MarkSpace::measure_pixels() {
  const Box& box = stage_.canvas();
  const int stride = 1 + static_cast<int>(std::sqrt(static_cast<double>(box.area()) / 5000));
  std::vector<double> sizes;
  for (int y = box.y0; y + 1 < box.y1; y += stride) {
    for (int x = box.x0; x + 1 < box.x1; x += stride) {
      double across = 0, down = 0;
      for (const Plane* plane : position_) {
        const double right = *plane->at(x + 1, y) - *plane->at(x, y), below = *plane->at(x, y + 1) - *plane->at(x, y);
        across += right * right;
        down += below * below;
      }
      const double size = std::sqrt(std::min(across, down)) / distance({x, y});
      if (size > 1e-20 && size < 1e20) sizes.push_back(size);
    }
  }
  if (sizes.empty()) return position_.clear();
  const auto quartile = sizes.begin() + std::ssize(sizes) / 4;
  std::ranges::nth_element(sizes, quartile);
  pixel_size_ = *quartile;
}

void MarkSpace::find_centroids() {
  objects_ = stage_.scene.objects(stage_.cryptomatte);
  std::map<Id, std::pair<kernels::Point, double>> sums;
  for (int y = stage_.canvas().y0; y < stage_.canvas().y1; ++y) {
    for (const IdPass::Run& run : main_objects(objects_, y)) {
      const double area = 1.0 * run.coverage * (run.x1 - run.x0);
      auto& [moment, total] = sums[run.id];
      moment = moment + kernels::Point{(run.x0 + run.x1 - 1) / 2.0, 1.0 * y} * area;
      total += area;
    }
  }
  for (const auto& [id, sum] : sums) {
    if (id != 0 && sum.second > 0) centroids_[id] = sum.first * (1 / sum.second);
  }
}

kernels::Point MarkSpace::origin(Id object) const {
  const auto found = centroids_.find(object);
  return found != centroids_.end() ? found->second
                                   : kernels::centre_of({stage_.scene.display.x0, stage_.scene.display.y0});
}

kernels::Point MarkSpace::noise(kernels::Point at, kernels::Pixel on, double size, std::uint32_t seed) const {
  const auto pair_at = [&](const std::array<double, 3>& place) {
    return kernels::Point{kernels::value_noise(place, seed), kernels::value_noise(place, seed + 1)};
  };
  if (position_.empty() || !(distance(on) < kernels::background_depth)) {
    const std::span runs = main_objects(objects_, on.y);
    const auto run = std::ranges::upper_bound(runs, on.x, {}, &IdPass::Run::x1);
    const kernels::Point place = (at - origin(run != runs.end() && run->x0 <= on.x ? run->id : 0)) * (1 / size);
    return pair_at({place.x * stage_.aspect(), place.y, 0});
  }
  // The noise is fixed in space, so its size on screen would change with distance. Two octaves share it out instead.
  int octave = 0;
  const double coarser = 2 * std::frexp(size * pixel_size_ * distance(on), &octave) - 1;
  const auto pair_in = [&](int level) {
    std::array<double, 3> place{};
    for (int c = 0; c < 3; ++c) place[c] = std::ldexp(*position_[c]->at(on.x, on.y), -level) + 7.3 * level;
    return pair_at(place);
  };
  const double spread = std::sqrt(coarser * coarser + (1 - coarser) * (1 - coarser));
  const kernels::Point sum = (pair_in(octave - 1) * (1 - coarser) + pair_in(octave) * coarser) * (1.2 / spread);
  return {std::clamp(sum.x, -1.0, 1.0), std::clamp(sum.y, -1.0, 1.0)};
}

}  // namespace limn
