#include "core/scene/id_pass.h"

#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/reading/coverage.h"

namespace limn {
namespace {

/// Mattes are kept until they have as many pixels as this many frames.
constexpr int cached_frames = 3;

}  // namespace

IdPass::IdPass(const Box& canvas, int ranks) : canvas_(canvas), ranks_(ranks), rows_(ranks_ * canvas.height()) {}

void IdPass::count_objects() {
  const auto add = [](Object& sum, const Object& more) {
    sum = {unite(sum.bounds, more.bounds), sum.pixels + more.pixels};
  };
  constexpr int strip_height = 64;
  std::vector<std::map<Id, Object>> strips((canvas_.height() + strip_height - 1) / strip_height);
  kernels::for_each_index(static_cast<int>(strips.size()), 1, [&](int strip) {
    const int top = canvas_.y0 + strip * strip_height;
    for (int y = top; y < std::min(top + strip_height, canvas_.y1); ++y) {
      for (const std::vector<Run>& rank : ranks_at(y)) {
        for (const Run& run : rank)
          add(strips[strip][run.id], {{run.x0, y, run.x1, y + 1}, double{run.coverage} * (run.x1 - run.x0)});
      }
    }
  });
  for (const std::map<Id, Object>& strip : strips) {
    for (const auto& [id, object] : strip) add(objects_[id], object);
  }
  const auto is_partial = [](const Run& run) { return run.coverage != 1; };
  is_anti_aliased_ =
      ranks_ > 1 || std::ranges::any_of(rows_, [&](const auto& row) { return std::ranges::any_of(row, is_partial); });
}

Plane IdPass::weighted(const std::map<Id, float>& weights) const {
  Box bounds;
  for (const auto& [id, weight] : weights) {
    if (const auto object = objects_.find(id); object != objects_.end()) bounds = unite(bounds, object->second.bounds);
  }
  Plane sum(bounds);
  kernels::for_each_row(bounds, [&](int y) {
    std::fill_n(sum.row(y), bounds.width(), 0.0f);
    for (const std::vector<Run>& rank : ranks_at(y)) {
      auto run = std::partition_point(rank.begin(), rank.end(), [&](const Run& other) { return other.x0 < bounds.x0; });
      for (; run != rank.end() && run->x0 < bounds.x1; ++run) {
        const auto weight = weights.find(run->id);
        if (weight == weights.end()) continue;
        float* pixels = sum.at(run->x0, y);
        kernels::scale_and_offset(pixels, 1, run->coverage * weight->second, pixels, run->x1 - run->x0);
      }
    }
  });
  return sum;
}

Matte IdPass::matte(const std::set<Id>& ids) const {
  {
    const std::lock_guard lock(cache_lock_);
    if (const auto known = mattes_.find(ids); known != mattes_.end()) return known->second;
  }
  // Not under the lock: a thread that waits for parallel work may take up a task that wants a matte too.
  std::map<Id, float> weights;
  for (const Id id : ids) weights.emplace_hint(weights.end(), id, 1.0f);
  const auto plane = std::make_shared<Plane>(weighted(weights));
  const Box& box = plane->box();
  kernels::for_each_row(box, [&](int y) { kernels::saturate_row(plane->row(y), plane->row(y), box.width()); });

  const std::lock_guard lock(cache_lock_);
  if (cached_pixels_ + box.area() <= cached_frames * canvas_.area() && mattes_.emplace(ids, plane).second)
    cached_pixels_ += box.area();
  return plane;
}

kernels::Coverage IdPass::coverage(const Box& region, const std::function<Id(Id)>& label_of) const {
  kernels::Coverage coverage(region);
  kernels::for_each_strip(region, [&](int y0, int y1) {
    std::vector<std::span<const Run>> ranks;
    std::vector<kernels::Coverage::Share> shares;
    for (int y = y0; y < y1; ++y) {
      ranks.clear();
      for (const std::vector<Run>& rank : ranks_at(y)) {
        if (!rank.empty()) ranks.emplace_back(std::ranges::upper_bound(rank, region.x0, {}, &Run::x1), rank.end());
      }
      for (int x = region.x0, end = 0; x < region.x1; x = end) {  // Each span in which no rank changes.
        end = region.x1;
        shares.clear();
        for (std::span<const Run>& rank : ranks) {
          if (!rank.empty() && rank.front().x1 <= x) rank = rank.subspan(1);
          if (rank.empty()) continue;
          const Run& run = rank.front();
          end = std::min(end, run.x0 > x ? run.x0 : run.x1);
          const Id id = run.x0 > x ? 0 : label_of ? label_of(run.id) : run.id;
          if (id != 0) add_share(shares, {id, run.coverage});
        }
        coverage.set(x, end, y, shares);
      }
    }
  });
  return coverage;
}

Box IdPass::bounds(const std::set<Id>& ids) const {
  Box all;
  for (const Id id : ids) {
    if (const auto object = objects_.find(id); object != objects_.end()) all = unite(all, object->second.bounds);
  }
  return all;
}

}  // namespace limn
