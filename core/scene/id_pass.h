#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "kernels/image/plane.h"

namespace limn {
namespace kernels {
class Coverage;
}

using kernels::Box;
using kernels::Plane;
using Id = std::uint32_t;
/// Coverage over its own bounds; zero elsewhere.
using Matte = std::shared_ptr<const Plane>;

/// Objects' coverage as runs of equal pixels. An index pass and a dozen Cryptomatte channels both fit in a small
/// fraction of a plane. Once it is filled, threads may share it.
class IdPass {
 public:
  struct Run {
    int x0, x1;
    Id id;
    float coverage;
  };
  struct Object {
    Box bounds;
    double pixels = 0;
  };

  /// A pixel holds up to `ranks` objects.
  IdPass(const Box& canvas, int ranks);

  /// To be filled from left to right. Different rows may be filled at once.
  std::vector<Run>& runs(int rank, int y) { return rows_[(y - canvas_.y0) * ranks_ + rank]; }
  /// Row y, rank by rank.
  std::span<const std::vector<Run>> ranks_at(int y) const {
    return std::span(rows_).subspan((y - canvas_.y0) * ranks_, ranks_);
  }
  /// Call once the runs are in.
  void count_objects();

  const Box& canvas() const { return canvas_; }
  int ranks() const { return static_cast<int>(ranks_); }
  const std::map<Id, Object>& objects() const { return objects_; }
  /// Kept for the next call, as far as a few frames' worth of memory allows.
  Matte matte(const std::set<Id>& ids) const;
  /// The sum of each of those objects' coverage times its weight, over their bounds, in one pass however many they are.
  Plane weighted(const std::map<Id, float>& weights) const;
  /// Of a part of the canvas. What no object covers has ID 0. `label_of` replaces IDs, index 0 too, and
  /// those that get the same one add up.
  kernels::Coverage coverage(const Box& region, const std::function<Id(Id)>& label_of = {}) const;
  /// Whether any object covers only part of a pixel, as none does in an index pass.
  bool is_anti_aliased() const { return is_anti_aliased_; }
  Box bounds(const std::set<Id>& ids) const;

 private:
  Box canvas_;
  std::size_t ranks_;
  std::vector<std::vector<Run>> rows_;
  std::map<Id, Object> objects_;
  bool is_anti_aliased_ = false;
  mutable std::mutex cache_lock_;  ///< Guards the two below.
  mutable std::map<std::set<Id>, Matte> mattes_;
  mutable std::int64_t cached_pixels_ = 0;
};

}  // namespace limn
