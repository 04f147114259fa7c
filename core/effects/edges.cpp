#include "core/effects/effect.h"

#include <cmath>

#include "core/effects/shared/line_colors.h"
#include "core/scene/reading.h"
#include "kernels/image/parallel.h"
#include "kernels/image/rows.h"
#include "kernels/image/sample.h"
#include "kernels/image/search.h"
#include "kernels/lines/edges.h"
#include "kernels/surface/surface.h"

namespace limn {
namespace {

using NormalForm = kernels::SurfaceTest::Normals;

/// View-space normals as the shader holds them: u, v, and 1 where there is none.
kernels::Vectors packed_normals(const kernels::Vectors& normals, const Rotation& to_view) {
  const Box& box = normals[0].box();
  kernels::Vectors packed{Plane(box), Plane(box), Plane(box)};
  kernels::for_each_strip(box, [&](int y0, int y1) {
    Plane view = Plane::scratch(box.width(), 3);
    for (int y = y0; y < y1; ++y) {
      std::fill_n(packed[2].row(y), box.width(), 1.0f);
      for (int axis = 0; axis < 3; ++axis) {
        turn_normals(normals, to_view, axis, 1, box.x0, y, view.row(axis), box.width());
        kernels::add_product(view.row(axis), view.row(axis), -1, packed[2].row(y), box.width());
      }
      kernels::pack_normals({view.row(0), view.row(1), view.row(2)}, packed[0].row(y), packed[1].row(y), box.width());
    }
  });
  return packed;
}

/// The passes in the form that the test takes.
struct Surface {
  kernels::SurfaceTest test;
  std::array<const Plane*, 4> planes{};  ///< Depth, then the three of a SurfaceRow's normal. Any may be null.
  std::shared_ptr<const kernels::Vectors> repacked{};
  /// What the shader knows nothing of: the reading's visibility, and the coverage of what is excluded. Null if none.
  Matte visibility{}, excluded{};
};

/// The Roberts cross, a row at a time. Each task needs its own.
class Cross {
 public:
  /// `matte` may be null.
  Cross(const Stage& stage, const Surface& surface, const Plane* matte, int across, int down, int width)
      : stage_(stage),
        surface_(surface),
        matte_(matte),
        across_(across),
        down_(down),
        scratch_(Plane::scratch(width + 2 * across, 9)) {}

  /// Sets `edge` to 1 on lines and 0 elsewhere, for pixels x0..x1-1.
  void find(int x0, int x1, int y, float* edge) {
    if (x0 == x1) return;
    // Two corners lie in the row above, and two in the row below.
    const auto read = [&](const Plane& plane, int dy, int slot) {
      return read_row(stage_.view(plane), x0 - across_, x1 + across_, y + dy, scratch_.row(slot));
    };
    const int count = x1 - x0, span = 2 * across_;
    kernels::CrossRows corners;
    for (int i = 0; i < 4; ++i) {
      if (surface_.planes[i] == nullptr) continue;
      const float *above = read(*surface_.planes[i], -down_, i), *below = read(*surface_.planes[i], down_, 4 + i);
      const std::array rows{above + span, below, above, below + span};
      for (int k = 0; k < 4; ++k) (i == 0 ? corners[k].depth : corners[k].normal[i - 1]) = rows[k];
    }
    roberts_row(corners, surface_.test, edge, count);
    float* by_normals = scratch_.row(8);
    for (kernels::SurfaceRow& row : corners) row.depth = nullptr;
    if (surface_.visibility) roberts_row(corners, surface_.test, by_normals, count);
    if (surface_.visibility || surface_.excluded)
      kernels::for_each_nonzero(edge, count, [&](int i) { edge[i] = strength(x0 + i, y, by_normals + i); });
    if (matte_ == nullptr) return;

    // A selection picks whole lines, on both sides of its border.
    constexpr float touching = 0.25f;  // Well under a half, so that a thin object's lines count too.
    float* touched = scratch_.row(1);
    std::fill_n(touched, count, 0.0f);
    for (const int dy : {down_, -down_}) {
      const float* row = read(*matte_, dy, 0);
      for (const int dx : {0, span}) kernels::maximum(touched, row + dx, touched, count);
    }
    kernels::step(touched, touching, touched, count);
    kernels::multiply(edge, touched, 1, edge, count);
  }

 private:
  /// Of a line at that pixel. Where something see-through speckles the depth, only what the normals find counts.
  float strength(int x, int y, const float* by_normals) const {
    if (surface_.excluded && is_excluded(x, y)) return 0;
    if (!surface_.visibility) return 1;
    const float seen = *surface_.visibility->at(x, y);
    return seen < 1 && stage_.scene.depth && stage_.scene.depth->is_speckled(x, y) ? seen * *by_normals : seen;
  }

  /// Whether the line belongs to what is excluded: some of that is here, and nothing else stands in front of it.
  bool is_excluded(int x, int y) const {
    const Depth* depth = stage_.scene.depth.get();
    float kept = INFINITY, excluded = INFINITY;  // The nearest of each.
    for (const int dx : {across_, -across_}) {
      for (const int dy : {down_, -down_}) {
        float& nearest = stage_.view(*surface_.excluded).value(x + dx, y + dy) > 0 ? excluded : kept;
        nearest = std::min(nearest, depth != nullptr ? depth->z.view().value(x + dx, y + dy) : 0);
      }
    }
    return excluded <
           kept - (depth != nullptr && !std::isinf(kept) ? kernels::occluding_step * depth->scale_at(kept) : 0);
  }

  const Stage& stage_;
  const Surface& surface_;
  const Plane* matte_;
  int across_, down_;
  Plane scratch_;
};

class Edges final : public StyledEffect<ColorStyle> {
 public:
  Edges() : StyledEffect(LineColors::default_style()) {}

  Params params() override {
    Params all{
        common(useful({0, 8}, number("distance", distance_, any_size,
                                     "Pixels from the centre to each of the four samples; rounded."))),
        common(useful({0, 5},
                      number("normal-sensitivity", normal_sensitivity_, any_gain, "Higher finds gentler creases."))),
        common(useful({0, 10}, number("depth-sensitivity", depth_sensitivity_, any_gain,
                                      "Higher finds smaller steps in depth."))),
    };
    add_group(all, "", colors_.params());
    return all;
  }

  bool needs_selection() const override { return false; }

  void want(Needs& needs, const SelectionRequest&, bool exact) const override {
    needs.require_any({Pass::depth, Pass::normals},
                      "edges needs a depth or normal pass, and there is neither; name one with --depth, --normal or "
                      "--depth-normal");
    needs.prefer(Pass::depth, "edges uses only normals, as there is no depth pass; name one with --depth");
    needs.prefer(Pass::normals, "edges uses only depth, as there is no normal pass; name one with --normal");
    needs.view_rotation = exact;
    if (!exact) needs.passes.insert({Pass::objects, Pass::alpha});
  }

  Layer draw(const Stage& stage) const override {
    const Surface surface = surface_of(stage);
    LineColors colors = colors_;
    Layer layer;
    layer.fade =
        stage.fade_within(static_cast<int>(std::max(stage.pixels(distance_), stage.pixels_across(distance_))) + 1);
    if (!stage.selection.given())
      layer.coats.push_back(lines(stage, surface, nullptr, colors.look(stage, own_style())));
    for (const Selected& group : stage.selection.groups()) {
      layer.coats.push_back(lines(stage, surface, shape_of(stage, group), colors.look(stage, style_of(group))));
      layer.coats.back().stacked = true;  // A line between two groups is in both.
      colors.edge_only = 0;               // The background is laid once.
    }
    return layer;
  }

 private:
  static Matte shape_of(const Stage& stage, const Selected& group) {
    return stage.exact ? group.coverage() : plane_shape(stage.scene, group).matte;
  }

  /// The excluded objects' share of each pixel, less what other entries select.
  static Matte excluded_by(const Stage& stage) {
    if (stage.selection.excluded().empty()) return nullptr;
    Plane all(stage.canvas(), 0.0f);
    for (auto [pass, ids] : stage.selection.excluded()) {
      for (const Selected& group : stage.selection.groups()) {
        if (group.pass == stage.scene.ids[pass].get())
          std::erase_if(ids, [&](Id id) { return group.ids.contains(id); });
      }
      const Matte matte = stage.scene.ids[pass]->matte(ids);
      const Box& box = matte->box();
      kernels::for_each_row(
          box, [&](int y) { kernels::maximum(all.at(box.x0, y), matte->row(y), all.at(box.x0, y), box.width()); });
    }
    return shared(std::move(all));
  }

  Surface surface_of(const Stage& stage) const {
    const Scene& scene = stage.scene;
    Surface surface{{stage.exact ? NormalForm::packed_as_published : NormalForm::packed,
                     static_cast<float>(normal_sensitivity_), static_cast<float>(depth_sensitivity_)},
                    {scene.depth ? &scene.depth->z : nullptr}};
    if (scene.packed) {
      surface.planes = {&scene.packed->depth, &scene.packed->u, &scene.packed->v};
    } else if (!scene.normals) {
      surface.test.normals = NormalForm::none;
    } else {
      if (stage.exact || scene.normals->in_view_space) {
        surface.repacked = shared(packed_normals(scene.normals->xyz, scene.normals_to_view("edges --shader-exact")));
      } else {
        surface.test.normals = NormalForm::world;
      }
      for (int c = 0; c < 3; ++c)
        surface.planes[c + 1] = &(surface.repacked ? *surface.repacked : scene.normals->xyz)[c];
    }
    if (stage.exact) return surface;
    const Reading reading = read_visibility_and_softness(scene, scene.objects(stage.cryptomatte));
    if (!reading.is_opaque()) surface.visibility = reading.visibility;
    surface.excluded = excluded_by(stage);
    return surface;
  }

  Coat lines(const Stage& stage, const Surface& surface, const Matte& matte, const LineLook& look) const {
    // Scaling down must not make the lines vanish.
    const auto whole = [&](double pixels) {
      return static_cast<int>(std::max(std::round(pixels), distance_ >= 0.5 ? 1.0 : 0.0));
    };
    const int across = whole(stage.pixels_across(distance_)), down = whole(stage.pixels(distance_));
    const bool everywhere = !matte || look.has_paper();
    const Box box = everywhere ? stage.canvas() : intersect(matte->box().grown(across, down), stage.canvas());
    // Only the ends of a row read past the border, so the middle needs no copies.
    const int margin = std::min((across / Plane::slack + 1) * Plane::slack, box.width() / 2);
    const std::array cuts{box.x0, box.x0 + margin, box.x1 - margin, box.x1};
    return look.coat(box, [=, &stage](int y0, int y1, Brush& brush) {
      Cross cross(stage, surface, matte.get(), across, down, box.width());
      Plane edge = Plane::scratch(box.width());
      for (int y = y0; y < y1; ++y) {
        for (int i = 0; i < 3; ++i) cross.find(cuts[i], cuts[i + 1], y, edge.row(0) + (cuts[i] - box.x0));
        look.lay(brush, y, edge.row(0), nullptr, box.width());
      }
    });
  }

  double distance_ = 1, normal_sensitivity_ = 1, depth_sensitivity_ = 1;
  LineColors colors_;
};

}  // namespace

EffectType edges_effect() {
  return {"edges", "Draw real-time style lines where depth or normals change.", "--normal-sensitivity 2",
          make_effect<Edges>};
}

}  // namespace limn
