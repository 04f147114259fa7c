// Mean shift (Comaniciu and Meer, 2002), on each object's colours. They are gathered in a grid over hue and brightness,
// and every colour climbs to the peak of its cluster, which is taken for one paint. Light changes brightness far more
// than hue, so the cells are narrow in hue and a stop deep in brightness, and bright pixels pull harder: shade then
// climbs to its lit colour, and a black eye stays black. All is interpolated, so no colour jumps between frames.
#include "kernels/color/albedo_guess.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "kernels/image/float4.h"
#include "kernels/image/parallel.h"

namespace limn::kernels {
namespace {

/// Three values times a weight, and that weight.
using Weighted = Float4;

/// Above 0.
float brightness_of(Weighted rgb) {
  return rgb[0] * luminance_weights[0] + rgb[1] * luminance_weights[1] + rgb[2] * luminance_weights[2] + 1e-4f;
}

/// No brighter than white, so that a lamp or a firefly does not light up a whole paint.
Weighted color_at(const Vectors& color, int x, int y) {
  const auto channel = [&](int c) { return std::min(1e4f, std::max(0.0f, *color[c].at(x, y))); };  // NaN is 0.
  Weighted rgb{channel(0), channel(1), channel(2), 0};
  rgb /= std::max(brightness_of(rgb), 1.0f);
  rgb[3] = 1;
  return rgb;
}

/// In cells: the shares of red and of blue, and the stops of brightness.
Weighted place_of(Weighted rgb) {
  constexpr float hue_cells = 46;
  constexpr float grey = 0.02f;  // The hue of what is nearly black is noise.
  const float red = std::sqrt(rgb[0]) + grey, blue = std::sqrt(rgb[2]) + grey;
  const float scale = hue_cells / (red + blue + std::sqrt(rgb[1]) + grey);
  // A float's bits are its logarithm, near enough.
  const auto stops = static_cast<float>(std::bit_cast<std::int32_t>(brightness_of(rgb))) * 0x1p-23f;
  return Weighted{red * scale, blue * scale, stops, 1};
}

/// A 3D grid with nodes at whole coordinates, which covers `low` to `high` with a margin. Places beyond it are clamped.
class ColorGrid {
 public:
  ColorGrid(Weighted low, Weighted high) {
    for (int axis = 0; axis < 3; ++axis) {
      origin_[axis] = std::floor(low[axis]) - 1;
      size_[axis] = static_cast<int>(high[axis] - origin_[axis]) + 3;
    }
    strides_ = {1, size_[0], size_[0] * size_[1]};
    nodes_.resize(static_cast<std::size_t>(strides_[2]) * size_[2]);
  }

  void add(Weighted place, Weighted value) {
    for_each_corner(place, [&](int node, float share) { nodes_[node] += value * share; });
  }

  Weighted at(Weighted place) const {
    Weighted sum{};
    for_each_corner(place, [&](int node, float share) { sum += nodes_[node] * share; });
    return sum;
  }

  /// Makes each node the weighted mean of what was added around it, with a weight of 1, or of 0 if nothing was.
  void average() {
    for (const int stride : strides_) {  // The outermost nodes are empty, so rows do not spill into each other.
      const std::vector<Weighted> sums = nodes_;
      for (int i = 0; i < std::ssize(sums); ++i) {
        if (i >= stride) nodes_[i] += sums[i - stride] * 0.5f;
        if (i + stride < std::ssize(sums)) nodes_[i] += sums[i + stride] * 0.5f;
      }
    }
    for (Weighted& node : nodes_) node = node[3] > 0 ? node / node[3] : Weighted{};
  }

  /// For a grid of places: the values that `other` has at them.
  ColorGrid then(const ColorGrid& other) const {
    ColorGrid result = *this;
    for (Weighted& node : result.nodes_) {
      if (node[3] > 0) node = other.at(node / node[3]);
    }
    return result;
  }

 private:
  void for_each_corner(Weighted place, auto visit) const {
    std::array<std::array<float, 2>, 3> shares{};
    int first = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const float along = std::clamp(place[axis] - origin_[axis], 0.0f, static_cast<float>(size_[axis]) - 1.001f);
      const auto whole = static_cast<int>(along);
      first += whole * strides_[axis];
      shares[axis] = {static_cast<float>(whole + 1) - along, along - static_cast<float>(whole)};
    }
    for (int z = 0; z < 2; ++z) {
      for (int y = 0; y < 2; ++y) {
        const int node = first + z * strides_[2] + y * strides_[1];
        visit(node, shares[2][z] * shares[1][y] * shares[0][0]);
        visit(node + 1, shares[2][z] * shares[1][y] * shares[0][1]);
      }
    }
  }

  std::array<float, 3> origin_{};
  std::array<int, 3> size_{}, strides_{};
  std::vector<Weighted> nodes_;
};

std::vector<Weighted> samples_of(const Vectors& color, const Region& object) {
  constexpr int most_samples = 20'000;
  std::int64_t area = 0;
  for (const Box& run : object) area += run.width();
  const auto stride = static_cast<int>(1 + area / most_samples);
  std::vector<Weighted> samples;
  int ahead = 0;
  for (const Box& run : object) {
    for (; ahead < run.width(); ahead += stride) samples.push_back(color_at(color, run.x0 + ahead, run.y0));
    ahead -= run.width();
  }
  return samples;
}

/// The paints of one object.
class Palette {
 public:
  explicit Palette(const std::vector<Weighted>& samples) : peaks_(grid_around(samples)), paints_(peaks_) {
    for (const Weighted rgb : samples) {
      const Weighted place = place_of(rgb);
      const float brightness = brightness_of(rgb);
      peaks_.add(place, place * std::sqrt(brightness));
      paints_.add(place, rgb * (brightness * brightness));
    }
    peaks_.average();
    paints_.average();
    for (int steps = 1; steps < 4; steps *= 2) peaks_ = peaks_.then(peaks_);
    paints_ = peaks_.then(paints_);
  }

  /// It climbs four steps through each grid. A colour that is like none of the samples is its own paint.
  Weighted paint_of(Weighted rgb) const {
    constexpr float own_weight = 1e-3f;
    const Weighted place = place_of(rgb), peak = peaks_.at(place) + place * own_weight;
    const Weighted paint = paints_.at(peak / peak[3]) + rgb * own_weight;
    return paint / paint[3];
  }

 private:
  static ColorGrid grid_around(const std::vector<Weighted>& samples) {
    Weighted low = place_of(samples.front()), high = low;
    for (const Weighted rgb : samples) {
      const Weighted place = place_of(rgb);
      low = lesser(low, place);
      high = greater(high, place);
    }
    return {low, high};
  }

  ColorGrid peaks_, paints_;
};

}  // namespace

Vectors guess_albedo(const Vectors& color, std::span<const Region> objects) {
  const Box& box = color[0].box();
  Vectors albedo{Plane(box), Plane(box), Plane(box)};
  for_each_index(static_cast<int>(objects.size()), 1, [&](int number) {
    const Region& object = objects[number];
    if (object.empty()) return;
    const Palette palette(samples_of(color, object));
    for_each_index(static_cast<int>(object.size()), 256, [&](int i) {
      const Box& run = object[i];
      for (int x = run.x0; x < run.x1; ++x) {
        const Weighted paint = palette.paint_of(color_at(color, x, run.y0));
        for (int c = 0; c < 3; ++c) *albedo[c].at(x, run.y0) = paint[c];
      }
    });
  });
  return albedo;
}

}  // namespace limn::kernels
