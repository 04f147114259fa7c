#include "core/load/id_runs.h"

#include "kernels/image/parallel.h"

namespace limn {
namespace {

using Run = IdPass::Run;

/// As many objects as may meet at a corner.
constexpr int fewest_ranks_when_shrunk = 4;

/// The objects beneath one pixel.
class Shares {
 public:
  void add(Id id, float coverage) {
    const auto known = std::find_if(all_.begin(), all_.end(), [=](const Run& share) { return share.id == id; });
    (known != all_.end() ? *known : all_.emplace_back(Run{0, 0, id, 0})).coverage += coverage;
  }

  /// Moves the largest into the pass. If `whole`, the largest takes all of the pixel, unless more of it is empty.
  void put(int x, int y, bool whole, IdPass& ids) {
    constexpr float nearly_one = 0.9999f;  // The weights' sum is rounded.
    float empty = 1;
    for (const Run& share : all_) empty -= share.coverage;
    std::sort(all_.begin(), all_.end(),
              [](const Run& a, const Run& b) { return std::pair(a.coverage, a.id) > std::pair(b.coverage, b.id); });
    for (int rank = 0; rank < std::min(ids.ranks(), static_cast<int>(all_.size())); ++rank) {
      const float coverage = all_[rank].coverage;
      if (coverage > (whole ? empty : 0))
        append_run(ids.runs(rank, y), {x, x + 1, all_[rank].id, whole || coverage > nearly_one ? 1 : coverage});
    }
    all_.clear();
  }

 private:
  std::vector<Run> all_;
};

/// One rank of one source row, as it is passed over from left to right.
struct Strip {
  std::span<const Run> runs;
  float weight;

  void add_to(Shares& shares, int x, float across) {
    while (!runs.empty() && runs.front().x1 <= x) runs = runs.subspan(1);
    if (!runs.empty() && runs.front().x0 <= x) shares.add(runs.front().id, runs.front().coverage * weight * across);
  }
};

}  // namespace

void append_run(std::vector<Run>& runs, const Run& run) {
  if (!runs.empty() && runs.back().x1 == run.x0 && runs.back().id == run.id && runs.back().coverage == run.coverage) {
    runs.back().x1 = run.x1;
  } else {
    runs.push_back(run);
  }
}

std::optional<Id> id_at(const IdPass& ids, int x, int y) {
  if (!ids.canvas().has_row(y)) return std::nullopt;
  const std::vector<Run>& runs = ids.ranks_at(y).front();
  const auto run = std::partition_point(runs.begin(), runs.end(), [=](const Run& other) { return other.x1 <= x; });
  return run != runs.end() && run->x0 <= x ? std::optional(run->id) : std::nullopt;
}

void resize_ids(std::shared_ptr<IdPass>& ids, const FrameFiles& files, const Located& pass) {
  if (!files.is_other_size(pass)) return;
  const kernels::Mapping mapping = files.mapping(pass);
  const Box &from = ids->canvas(), &to = files.canvas();
  const bool shrinks = mapping.x.scale > 1, whole = !shrinks && ids->ranks() == 1;
  const kernels::Filter filter = shrinks ? kernels::Filter::area : kernels::Filter::bilinear;
  const kernels::AxisWeights across(filter, mapping.x, to.x0, to.x1), down(filter, mapping.y, to.y0, to.y1);
  const auto resized = std::make_shared<IdPass>(to, std::max(ids->ranks(), shrinks ? fewest_ranks_when_shrunk : 1));
  kernels::for_each_row(to, [&](int y) {
    std::vector<Strip> row;
    for (int tap = 0; tap < down.taps; ++tap) {
      for (const std::vector<Run>& rank : ids->ranks_at(from.clamp_y(down.first[y - to.y0] + tap))) {
        if (!rank.empty()) row.push_back({rank, down.weights.row(tap)[y - to.y0]});
      }
    }
    std::vector<std::vector<Strip>> by_tap(across.taps, row);
    Shares shares;
    for (int i = 0; i < to.width(); ++i) {
      for (int tap = 0; tap < across.taps; ++tap) {
        for (Strip& strip : by_tap[tap])
          strip.add_to(shares, from.clamp_x(across.first[i] + tap), across.weights.row(tap)[i]);
      }
      shares.put(to.x0 + i, y, whole, *resized);
    }
  });
  resized->count_objects();
  ids = resized;
}

}  // namespace limn
