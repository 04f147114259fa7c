#pragma once

#include <optional>

#include "kernels/lines/point_grid.h"

namespace limn::kernels {

/// Pixels between two lines. Closer than this, they read as one.
inline constexpr Smoothstep apart{1.5, 3};
/// From this strength on, a line holds the end of another that meets it, and claims one that it finds again.
inline constexpr float firm_strength = 0.3f;

/// The lines of a frame so far, each once. What is added gives way to what is there: where it finds a line again it
/// only lends that its kind and strength, and the rest of it is kept.
class LineSet {
 public:
  struct Line {
    LineKind kind;
    Trace trace;
    bool is_border = false;
    double scale = 1;
    std::array<bool, 2> is_free{};  ///< Its first end and its last.
  };

  explicit LineSet(const Box& frame) : frame_(frame), grid_(frame) {}

  bool empty() const { return lines_.empty(); }
  /// Borders between shapes, which are exact: they are kept however short or close together they are.
  void add_borders(Traces traces, LineKind kind);
  /// Lines that a detector measured, on pixels `scale` wide. They fade where they run close beside another.
  void add_measured(Traces traces, LineKind kind, double scale);
  /// Carries loose ends on to the lines that they nearly meet, and drops specks.
  std::vector<Line> finish() &&;

 private:
  struct Place {
    int line, point;
  };
  /// The closest drawn line to a point.
  struct Neighbour {
    PointGrid::Nearest point;
    float distance = INFINITY;  ///< To the line.
    float beside = 0;           ///< 1 where that lies to the side, and 0 where it lies ahead.
    bool is_parallel = false;
    float settled_clearance = 1;  ///< Where there is no point, or no more need of it.
  };

  /// Where a loose end would meet something, and how strong that is.
  struct Meeting {
    Point at;
    float strength;
  };

  Neighbour neighbour_of(const Trace& trace, int i, PointGrid::Nearest point) const;
  std::vector<Neighbour> find_neighbours(const Trace& trace, LineKind kind, double same, double radius, double scale);
  void find_closer(const Trace& trace, double same, double radius, int first, std::span<Neighbour> neighbours) const;
  float clearance(const Neighbour& neighbour, double scale) const;
  void lend(float strength, const Neighbour& neighbour, LineKind kind);
  std::vector<bool> find_new_points(const Trace& trace, std::span<const Neighbour> neighbours, double same,
                                    LineKind kind);
  void insert(Line line);
  std::optional<Meeting> meeting_ahead(int line, bool last) const;
  std::optional<Meeting> meeting_at_edge(int line, bool last) const;
  float more_than_a_speck(int line) const;
  static void finish_end(Line& line, bool last, const std::optional<Meeting>& meeting);

  Box frame_;
  std::vector<Line> lines_;
  PointGrid grid_;
  std::vector<Place> places_;  ///< Of the grid's points.
};

}  // namespace limn::kernels
