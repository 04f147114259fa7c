#include "core/load/depth_levels.h"

#include <bit>
#include <cmath>

#include "kernels/image/parallel.h"

namespace limn {
namespace {

using kernels::Box;
using kernels::Plane;
using Pixel = std::array<int, 2>;

constexpr std::array<Pixel, 4> directions{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
/// A half float has 13 bits fewer than a float.
constexpr std::uint32_t last_bit_of_half = 1 << 13;

/// Values from a grid over the frame, the background's aside.
std::vector<float> sample_values(const Plane& stored) {
  constexpr int points_across = 40;
  const Box& box = stored.box();
  std::vector<float> values;
  for (int y = box.y0; y < box.y1; y += 1 + box.height() / points_across) {
    for (int x = box.x0; x < box.x1; x += 1 + box.width() / points_across) {
      if (const float value = *stored.at(x, y); value > 0 && value < 65504) values.push_back(value);
    }
  }
  return values;
}

/// A few round numbers lie on any grid by chance.
bool are_varied(std::vector<float> values) {
  constexpr int fewest_values = 16;
  std::sort(values.begin(), values.end());
  return std::unique(values.begin(), values.end()) - values.begin() >= fewest_values;
}

/// `rounding` is how far the file's own type may have moved a value.
bool are_levels(const std::vector<float>& values, int bits, double rounding) {
  const double levels = (1 << bits) - 1;
  const auto is_level = [=](float value) {
    return value <= 1 && std::abs(value - std::round(value * levels) / levels) <= rounding;
  };
  return std::all_of(values.begin(), values.end(), is_level) && are_varied(values);
}

bool are_halves(const std::vector<float>& values) {
  int odd = 0;
  for (const float value : values) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    if (bits % last_bit_of_half != 0) return false;
    odd += (bits & last_bit_of_half) != 0 ? 1 : 0;
  }
  return 4 * odd > std::ssize(values) && are_varied(values);  // Rounding sets the last bit half of the time.
}

/// Tells how surfaces meet the zeros of a plane.
struct Shore {
  const Plane& stored;
  float shallow;

  /// +1 if a surface slopes gently up from the zero at `from` in that direction, -1 if one starts abruptly, else 0.
  /// It takes two pixels to tell, since the first of an anti-aliased edge may be faint.
  int gentleness(const Pixel& from, const Pixel& toward) const {
    const auto value = [&](int steps) {
      return stored.view().value(from[0] + steps * toward[0], from[1] + steps * toward[1]);
    };
    if (value(1) == 0) return 0;
    return std::max(value(1), value(2)) <= shallow ? 1 : -1;
  }
};

}  // namespace

float Precision::level_at(float stored) const {
  if (bits > 0) return 1 / static_cast<float>((std::int64_t{1} << bits) - 1);
  const auto power_of_two = std::bit_cast<float>(std::bit_cast<std::uint32_t>(stored) & 0x7f800000);
  return half ? std::max(power_of_two * 0x1p-10f, 0x1p-24f) : power_of_two * 0x1p-23f;
}

Precision find_precision(const Plane& stored, io::SampleType type) {
  using enum io::SampleType;
  if (type == uint8) return {8};
  if (type == uint32) return {32};
  const std::vector<float> values = sample_values(stored);
  constexpr double float_rounding = 0x1p-23, half_rounding = 0x1p-12;
  if (are_levels(values, 8, type == half ? half_rounding : float_rounding)) return {8};
  if (type == uint16 || (type == float32 && are_levels(values, 16, float_rounding))) return {16};
  return {0, type == half || are_halves(values)};
}

float span_of_levels(const Plane& stored, float level) {
  const Box& box = stored.box();
  const std::vector<float> ends = kernels::collect_rows<float>(box, [&](int y, auto& found) {
    float low = 1, high = 0;
    for (const float value : std::span(stored.row(y), box.width())) {
      low = std::min(low, value > 0 ? value : 1);
      high = std::max(high, value < 1 ? value : 0);
    }
    if (low <= high) found.insert(found.end(), {low, high});
  });
  const auto [low, high] = std::minmax_element(ends.begin(), ends.end());
  return ends.empty() || *high - *low < level ? 1 : *high - *low;
}

void lift_reached_zeros(Plane& stored, float level, float span, float lifted) {
  constexpr float shallow_share = 0.04f, shallow_levels = 2.5f;  // In two pixels; an edge climbs far more.
  const Box box = stored.box();
  const Shore shore{stored, std::max(shallow_share * span, shallow_levels * level)};
  const std::vector<Pixel> seeds = kernels::collect_rows<Pixel>(box, [&](int y, auto& found) {
    for (int x = box.x0; x < box.x1; ++x) {
      if (const float value = *stored.at(x, y); value == 0 || value > shore.shallow) continue;
      for (const auto& [dx, dy] : directions) {
        if (stored.view().value(x + dx, y + dy) == 0) found.push_back({x + dx, y + dy});
      }
    }
  });
  std::vector<bool> visited(seeds.empty() ? 0 : box.area());
  std::vector<Pixel> patch;
  const auto visit = [&](int x, int y) {
    const std::int64_t place = std::int64_t{y - box.y0} * box.width() + (x - box.x0);
    if (!box.contains(x, y) || visited[place] || *stored.at(x, y) != 0) return;
    visited[place] = true;
    patch.push_back({x, y});
  };
  for (const Pixel& seed : seeds) {
    patch.clear();
    visit(seed[0], seed[1]);
    std::int64_t votes = 0;
    for (std::size_t next = 0; next != patch.size();) {
      const Pixel pixel = patch[next++];
      for (const Pixel& toward : directions) {
        votes += shore.gentleness(pixel, toward);
        visit(pixel[0] + toward[0], pixel[1] + toward[1]);
      }
    }
    if (votes < 0) continue;
    for (const auto& [x, y] : patch) *stored.at(x, y) = lifted;
  }
}

}  // namespace limn
