// Two objects share a pixel at an edge, in hair and grass, and where one is seen through the other. Only in the last
// case are their shares even from pixel to pixel. So the frame is probed on a grid. An object whose coverage is mostly
// partial and even is sheer, and it overlaps those that share such probes with it. Greedy graph colouring then puts
// objects that overlap in different strata.
#include "kernels/reading/strata.h"

#include <set>

#include "kernels/image/parallel.h"

namespace limn::kernels {
namespace {

using Id = std::uint32_t;

/// What some probes side by side find of one object.
struct Probe {
  Id id;
  Id other;  ///< An object that shares the pixel evenly with it, or 0.
  int count, even, transparent;
};

struct Census {
  int probes = 0, even = 0, transparent = 0;
  std::map<Id, int> shared;

  bool is_sheer() const { return 2 * even > probes; }
};

bool is_even(const Coverage& objects, const Coverage::Share& share, Pixel at) {
  constexpr float most_noise = 0.15f;  // As a share of the square root of the coverage, which sampling noise follows.
  if (share.amount >= solid_coverage) return false;
  const float limit = std::min(most_noise * std::sqrt(share.amount), share.amount / 2);
  float difference = 0;
  for (int i = 0; i < 9 && difference < limit; ++i)
    difference += std::abs(objects.of(share.id, {at.x + 2 * (i % 3 - 1), at.y + 2 * (i / 3 - 1)}) - share.amount) / 8;
  return difference < limit;
}

std::map<Id, Census> census_of(const Coverage& objects, const Plane* alpha) {
  constexpr int spacing = 4;
  constexpr float faintest = 0.1f;  // Of alpha or coverage.
  const Box& box = objects.box();
  const auto probes = collect_rows<Probe>(box, [&](int y, auto& found) {
    if ((y - box.y0) % spacing != 0) return;
    int x = box.x0;
    objects.for_each_run(box.x0, box.x1, y, [&](int, int end, Coverage::Shares shares) {
      if (x >= end) return;
      const bool is_mixed = !objects.mixture({x, y}).empty();
      if (!is_mixed && !shares.empty()) found.push_back({shares[0].id, 0, (end - x + spacing - 1) / spacing, 0, 0});
      for (; x < end; x += spacing) {
        if (!is_mixed && !shares.empty() && alpha && *alpha->at(x, y) < faintest) ++found.back().transparent;
        Id previous = 0;
        for (const Coverage::Share& share : is_mixed ? shares : Coverage::Shares()) {
          if (share.amount < faintest / 2) continue;
          const bool even = is_even(objects, share, {x, y});
          found.push_back({share.id, even ? std::exchange(previous, share.id) : 0, 1, even ? 1 : 0, 0});
        }
      }
    });
  });
  std::map<Id, Census> all;
  auto latest = all.end();
  for (const Probe& probe : probes) {
    if (latest == all.end() || latest->first != probe.id) latest = all.try_emplace(probe.id).first;
    Census& census = latest->second;
    census.probes += probe.count;
    census.even += probe.even;
    census.transparent += probe.transparent;
    if (probe.other == 0) continue;
    ++census.shared[probe.other];
    ++all[probe.other].shared[probe.id];
  }
  return all;
}

}  // namespace

std::map<Id, int> assign_strata(const Coverage& objects, const Plane* alpha) {
  constexpr int fewest_shared = 4;  // Probes.
  constexpr int most_strata = 4;    // Each costs a frame's memory.
  std::map<Id, int> strata;
  if (alpha == nullptr && !objects.is_anti_aliased()) return strata;
  const std::map<Id, Census> all = census_of(objects, alpha);
  std::vector<Id> sheer;
  for (const auto& [id, census] : all) {
    if (2 * census.transparent > census.probes) strata[id] = no_stratum;
    if (census.is_sheer()) sheer.push_back(id);
  }
  // A pane is larger than most of what is seen through it, and those things then stay with the floor they stand on.
  std::ranges::stable_sort(sheer, std::greater(), [&](Id id) { return all.at(id).even; });
  for (const Id id : sheer) {
    std::set<int> taken;
    for (const auto& [other, count] : all.at(id).shared) {
      if (count >= fewest_shared) taken.insert(strata.contains(other) ? strata.at(other) : 0);
    }
    int stratum = 0;
    while (taken.contains(stratum) && stratum + 1 < most_strata) ++stratum;
    if (stratum > 0) strata[id] = stratum;
  }
  return strata;
}

}  // namespace limn::kernels
