#include "kernels/filter/convolve.h"

#include <cmath>
#include <map>

#include "kernels/image/parallel.h"
#include "kernels/image/portable_math.h"
#include "kernels/image/rows.h"

namespace limn::kernels {

Taps seven_taps(const SevenTapWeights& weights, double step, float gain) {
  std::map<int, double> merged;
  for (int k = -3; k <= 3; ++k) {
    for (const Tap& tap : bilinear_taps(k * step)) merged[tap.offset] += double{tap.weight} * weights[std::abs(k)];
  }
  Taps taps;
  for (const auto& [offset, weight] : merged) taps.push_back({offset, static_cast<float>(weight * gain)});
  return taps;
}

Taps gaussian_taps(double sigma) {
  if (sigma < 0.1) return {{0, 1}};
  const auto radius = static_cast<int>(std::ceil(4 * sigma));
  const auto height = [&](int offset) { return portable::exp(-0.5 * offset * offset / (sigma * sigma)); };
  double total = 0;
  for (int offset = -radius; offset <= radius; ++offset) total += height(offset);
  Taps taps;
  for (int offset = -radius; offset <= radius; ++offset) {
    taps.push_back({offset, static_cast<float>(height(offset) / total)});
  }
  return taps;
}

int reach(const Taps& taps) {
  int farthest = 0;
  for (const Tap& tap : taps) farthest = std::max(farthest, std::abs(tap.offset));
  return farthest;
}

Plane convolve(const View& source, const Taps& across, const Taps& down) {
  Taps near = across;  // Beyond the far border every tap reads the same pixel, so padding can stop there.
  for (Tap& tap : near) tap.offset = std::clamp(tap.offset, -source.limits.width(), source.limits.width());
  const int pad = (reach(near) + Plane::slack - 1) / Plane::slack * Plane::slack;  // Keeps the row aligned.
  Plane out(intersect(source.box.grown(reach(near), reach(down)), source.limits));
  const Box& box = out.box();
  for_each_strip(box, [&](int y0, int y1) {
    Plane padded = Plane::scratch(box.width() + 2 * pad);
    for (int y = y0; y < y1; ++y) {
      filter_down(source, down, box.x0 - pad, box.x1 + pad, y, padded.row(0));
      filter_across(padded.row(0) + pad, near, out.row(y), box.width());
    }
  });
  return out;
}

Plane dilate(const View& source, int radius) {
  Plane out(intersect(source.box.grown(radius), source.limits));
  const Box& box = out.box();
  const int x0 = box.x0 - radius, x1 = box.x1 + radius;
  for_each_strip(box, [&](int y0, int y1) {
    Plane rows = Plane::scratch(x1 - x0, 2);
    float* tall = rows.row(0);
    for (int y = y0; y < y1; ++y) {
      copy_row(source, x0, x1, y - radius, tall);
      for (int dy = 1 - radius; dy <= radius; ++dy) {
        maximum(tall, read_row(source, x0, x1, y + dy, rows.row(1)), tall, x1 - x0);
      }
      std::copy_n(tall, box.width(), out.row(y));
      for (int dx = 1; dx <= 2 * radius; ++dx) maximum(out.row(y), tall + dx, out.row(y), box.width());
    }
  });
  return out;
}

}  // namespace limn::kernels
