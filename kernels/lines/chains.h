#pragma once

#include <span>

#include "kernels/lines/stroke.h"

/// Lines before they are strokes: as orders of numbered items, which cost far less to link than points do.
namespace limn::kernels {

/// Items have two ends, numbered 2 i and 2 i + 1. This has, for each end, the one that it is tied to, or `untied`.
using Ties = std::vector<int>;
inline constexpr int untied = -1;

/// The runs of tied items that have at least `shortest`. The open ones come first.
class Chains {
 public:
  explicit Chains(const Ties& ties, int shortest = 1);

  int size() const { return static_cast<int>(starts_.size()) - 1; }
  int open_count() const { return open_count_; }
  bool is_closed(int chain) const { return chain >= open_count_; }
  /// The end by which the chain enters each of its items.
  std::span<const int> operator[](int chain) const {
    return {ends_.data() + starts_[chain], ends_.data() + starts_[chain + 1]};
  }

 private:
  std::vector<int> ends_, starts_{0};
  int open_count_ = 0;
};

/// Pieces of line, whose points are made when they are asked for.
class Pieces {
 public:
  explicit Pieces(Chains linked) : chains(std::move(linked)) {}
  virtual ~Pieces() = default;

  /// How many points a piece has.
  virtual int count(int piece) const = 0;
  virtual StrokePoint point(int piece, int k) const = 0;

  const Chains chains;  ///< One for each piece.
};

/// Joins the ends that continue each other best, through junctions and over gaps of up to `widest` pixels.
Strokes join_ends(const Pieces& pieces, double widest, const Box& box);

}  // namespace limn::kernels
