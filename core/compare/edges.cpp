#include "core/compare/edges.h"

#include <algorithm>
#include <cmath>

#include "core/compare/row_pairs.h"
#include "kernels/image/parallel.h"
#include "kernels/metrics/difference.h"

namespace limn::compare {
namespace {

/// One channel of both images with a border, and NaN wherever a sample has no say.
struct Bordered {
  Plane actual, reference;

  explicit Bordered(const Box& window) : actual(window.grown(1), NAN), reference(window.grown(1), NAN) {}

  void set_row(int x0, int y, int width, const float* of_actual, const float* of_reference, const Plane& kept) {
    for (int i = 0; i < width; ++i) {
      if (!kept.empty() && *kept.at(x0 + i, y) == 0) continue;
      if (!std::isfinite(of_actual[i]) || !std::isfinite(of_reference[i])) continue;
      *actual.at(x0 + i, y) = of_actual[i];
      *reference.at(x0 + i, y) = of_reference[i];
    }
  }
};

struct Excess {
  float amount = 0;
  int x = 0, y = 0;
};

/// Raises `map` to how far each sample lies outside the other side's range. Returns the first that lies farthest.
Excess raise_to_excess(const Bordered& planes, float levels, Plane& map) {
  const Box box = planes.actual.box().grown(-1);
  std::vector<Excess> of_rows(box.height());
  kernels::for_each_strip(box, [&](int y0, int y1) {
    std::vector<float> excess(box.width());
    for (int y = y0; y < y1; ++y) {
      Excess& largest = of_rows[y - box.y0];
      for (const auto& [own, other] :
           {std::pair(&planes.actual, &planes.reference), {&planes.reference, &planes.actual}}) {
        const float* row = own->at(box.x0, y);
        kernels::clamp_to_neighbours(row, other->at(box.x0, y), other->stride(), excess.data(), box.width());
        kernels::absolute_difference(row, excess.data(), levels, excess.data(), box.width());
        for (int x = box.x0; x < box.x1; ++x) {
          const float amount = excess[x - box.x0];
          if (amount > *map.at(x, y)) *map.at(x, y) = amount;
          if (amount > largest.amount) largest = {amount, x, y};
        }
      }
    }
  });
  return *std::max_element(of_rows.begin(), of_rows.end(), [](auto a, auto b) { return a.amount < b.amount; });
}

class Forgiver {
 public:
  explicit Forgiver(const Subject& subject) : subject_(subject), map_(subject.box, 0.0f) {}

  void measure(std::span<const ChannelPair> channels) {
    const auto window = [&](int c) { return subject_.reference.part_of(channels[c].reference).data; };
    std::vector<Bordered> planes;
    planes.reserve(channels.size());
    for (int c = 0; c < std::ssize(channels); ++c) planes.emplace_back(window(c));
    read_row_pairs(subject_.actual, subject_.reference, channels, [&](int c, int y, const float* a, const float* b) {
      planes[c].set_row(window(c).x0, y, window(c).width(), a, b, subject_.kept);
    });
    for (std::size_t c = 0; c < channels.size(); ++c) {
      const auto [amount, x, y] = raise_to_excess(planes[c], channels[c].levels(), map_);
      if (amount <= largest_) continue;
      largest_ = amount;
      worst_ = {x, y, channels[c].name(), *planes[c].actual.at(x, y), *planes[c].reference.at(x, y)};
    }
  }

  void revise(float tolerance, PixelErrors& errors) const {
    const Box& box = subject_.box;
    Figures& figures = errors.figures;
    figures.failed_pixels = 0;
    for (int y = box.y0; y < box.y1; ++y) {
      float* row = errors.map.row(y);
      const float* excess = map_.row(y);
      for (int x = 0; x < box.width(); ++x) {
        if (row[x] > 0 && std::isfinite(row[x])) row[x] = excess[x] > 0 ? excess[x] : PixelErrors::forgiven;
      }
      figures.failed_pixels += kernels::count_above(row, tolerance, box.width());
    }
    const float of_ids = errors.first_changed_id ? 1 : 0;
    figures.max_unforgiven = std::isinf(figures.max_error) ? INFINITY : std::max(largest_, of_ids);
    if (*figures.max_unforgiven > 0 && std::isfinite(figures.max_error))
      figures.worst = largest_ >= of_ids ? worst_ : errors.first_changed_id;
  }

 private:
  const Subject& subject_;
  Plane map_;
  float largest_ = 0;
  std::optional<Sample> worst_;
};

}  // namespace

void forgive_edges(const Subject& subject, double tolerance, PixelErrors& errors) {
  std::vector<ChannelPair> changed;
  std::copy_if(subject.channels.begin(), subject.channels.end(), std::back_inserter(changed),
               [&](const ChannelPair& pair) { return !pair.is_id() && errors.figures.has_changed(pair.name()); });
  const std::size_t at_once = std::max<std::int64_t>(1, most_samples_held / 2 / subject.box.area());
  Forgiver forgiver(subject);
  for (std::size_t first = 0; first < changed.size(); first += at_once)
    forgiver.measure(std::span(changed).subspan(first, std::min(at_once, changed.size() - first)));
  forgiver.revise(static_cast<float>(tolerance), errors);
}

}  // namespace limn::compare
