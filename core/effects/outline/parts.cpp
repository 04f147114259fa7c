#include <unordered_map>

#include "core/effects/outline/band.h"
#include "kernels/image/parallel.h"

namespace limn::outline {
namespace {

using Runs = std::vector<kernels::CoverageRun>;

/// Which item each object of one pass belongs to.
struct Owners {
  std::unordered_map<Id, std::size_t> of;
  Box bounds;
};

void deal_runs(const IdPass& pass, const Owners& owners, std::vector<Runs>& runs) {
  for (int y = owners.bounds.y0; y < owners.bounds.y1; ++y) {
    for (const std::vector<IdPass::Run>& rank : pass.ranks_at(y)) {
      for (const IdPass::Run& run : rank) {
        const auto owner = owners.of.find(run.id);
        if (owner != owners.of.end() && run.coverage > 0)
          runs[owner->second].push_back({y, run.x0, run.x1, run.coverage});
      }
    }
  }
}

std::vector<Runs> runs_of_items(const std::vector<Selected>& items, const Box& canvas) {
  std::vector<Runs> runs(items.size());
  std::map<const IdPass*, Owners> passes;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Selected& item = items[i];
    if (item.pass == nullptr) {
      runs[i] = runs_of(item.coverage()->view(canvas));
      continue;
    }
    Owners& owners = passes[item.pass];
    for (const Id id : item.ids) {
      const auto object = item.pass->objects().find(id);
      if (object == item.pass->objects().end()) continue;
      owners.of[id] = i;
      owners.bounds = unite(owners.bounds, object->second.bounds);
    }
  }
  for (const auto& [pass, owners] : passes) deal_runs(*pass, owners, runs);
  return runs;
}

SharedRuns union_of(const std::vector<Part>& parts, const std::vector<Runs>& runs, const Box& canvas,
                    bool banded_only) {
  Runs all;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].has_band() || !banded_only) all.insert(all.end(), runs[i].begin(), runs[i].end());
  }
  return shared(RunMatte(all, canvas));
}

float middle_depth(const RunMatte& matte, const Depth& depth) {
  const Box& box = matte.box();
  const int y = (box.y0 + box.y1) / 2;
  std::vector<float> row(box.width());
  matte.copy_row(box.x0, box.x1, y, row.data());
  const int x = box.x0 + static_cast<int>(std::max_element(row.begin(), row.end()) - row.begin());
  return anchor_near(matte.patch(x, y), depth, x, y, false).z;
}

}  // namespace

Parts find_parts(const std::vector<Selected>& items, const Box& canvas) {
  std::vector<Runs> runs = runs_of_items(items, canvas);
  Parts parts;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!runs[i].empty()) parts.each.push_back({nullptr, std::any_cast<Style>(items[i].style)});
  }
  std::erase_if(runs, [](const Runs& item) { return item.empty(); });

  const auto count = static_cast<int>(parts.each.size());
  kernels::parallel_ranges(0, count, 1, [&](int first, int last) {
    for (int i = first; i < last; ++i) parts.each[i].matte = shared(RunMatte(runs[i], canvas));
  });
  if (count < 2) return parts;
  parts.selected = union_of(parts.each, runs, canvas, false);
  const bool all_banded = std::all_of(parts.each.begin(), parts.each.end(), std::mem_fn(&Part::has_band));
  parts.banded = all_banded ? parts.selected : union_of(parts.each, runs, canvas, true);
  return parts;
}

void sort_far_to_near(std::vector<Part>& parts, const Depth& depth) {
  std::multimap<float, Part, std::greater<>> by_depth;
  for (const Part& part : parts) by_depth.emplace(middle_depth(*part.matte, depth), part);
  parts.clear();
  for (const auto& [distance, part] : by_depth) parts.push_back(part);
}

}  // namespace limn::outline
