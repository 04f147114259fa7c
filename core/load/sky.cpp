// A rasteriser such as EEVEE has no mark for a miss. It turns its cleared depth buffer into a distance like any other,
// which rounding leaves just short of the far clip plane. So its sky is a plateau at the greatest depth in the frame.
// A wall that faces the camera is one too, and so it takes a witness: --far, or a pass that is empty just there.
#include "core/load/sky.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "core/load/cryptomatte.h"
#include "kernels/image/parallel.h"
#include "kernels/surface/surface.h"

namespace limn {
namespace {

/// The frame's greatest depth, if a patch lies at just that. The far edge of a level floor is at one depth too, but in
/// one row. There is none if the pass marks its own background, unless `past_background`.
std::optional<float> farthest_plateau(const Plane& z, const Box& box, bool past_background) {
  std::atomic<bool> has_background = false;
  std::vector<float> by_row(box.height());
  kernels::for_each_row(box, [&](int y) {
    if (has_background) return;
    float farthest = 0;
    for (const float depth : std::span(z.at(box.x0, y), box.width())) {
      if (depth > farthest && (!past_background || depth < kernels::background_depth)) farthest = depth;
    }
    by_row[y - box.y0] = farthest;
    if (farthest >= kernels::background_depth) has_background = true;
  });
  if (has_background) return std::nullopt;
  const float depth = std::ranges::max(by_row);
  for (int y = box.y0 + 1; y < box.y1; ++y) {
    const float *row = z.at(box.x0, y), *above = z.at(box.x0, y - 1);
    for (int i = 1; by_row[y - box.y0] == depth && i < box.width(); ++i) {
      if (row[i] == depth && row[i - 1] == depth && above[i] == depth) return depth;
    }
  }
  return std::nullopt;
}

struct Witness {
  Located pass;
  bool is_index = false;  ///< Then 0 may also be an object that was given no index.
};

std::optional<Witness> witness_in(PassFile& file) {
  if (const std::optional<Found> normals = file.catalog.find(PassKind::normal)) return Witness{{*normals, &file}};
  if (const std::list<Cryptomatte> types = Cryptomatte::find_all(file); !types.empty()) {
    Located first_ids = types.front().layers().front();
    first_ids.channels.resize(1);
    return Witness{first_ids};
  }
  if (const std::optional<Found> ids = file.catalog.find(PassKind::id)) return Witness{{*ids, &file}, true};
  return std::nullopt;
}

std::optional<Witness> find_witness(const Located& depth, FrameFiles& files) {
  const PassOptions& options = files.options();
  if (options.normal) return Witness{files.locate(*options.normal, PassKind::normal)};
  for (PassFile* file : {depth.file, &files.input(), options.id ? &files.file_of(*options.id) : nullptr}) {
    if (std::optional<Witness> found = file != nullptr ? witness_in(*file) : std::nullopt) return found;
  }
  return options.id ? std::optional(Witness{files.locate(*options.id, PassKind::id), true}) : std::nullopt;
}

/// Whether the witness is empty on the plateau, and only there. Filtering blurs the border between the two.
bool shows_a_miss(const Witness& witness, const Plane& z, float depth, const FrameFiles& files) {
  std::array<std::atomic<std::int64_t>, 2> pixels{}, empty{};  // Off the plateau, and on it.
  files.read_now(witness.pass, [&](const PassRow& row) {
    std::array<std::int64_t, 2> seen{}, seen_empty{};
    for (int i = 0; i < row.count; ++i) {
      const int side = *z.at(row.x + i, row.y) == depth ? 1 : 0;
      ++seen[side];
      seen_empty[side] += std::ranges::all_of(row.channels, [=](const float* values) {
        return (std::bit_cast<std::uint32_t>(values[i]) << 1) == 0;  // Small whole numbers are denormal as floats.
      });
    }
    for (const int side : {0, 1}) {
      pixels[side] += seen[side];
      empty[side] += seen_empty[side];
    }
  });
  return 2 * empty[1] > pixels[1] && (witness.is_index ? 20 : 2) * empty[0] <= pixels[0];
}

bool is_witnessed(const Plane& z, float depth, const Located& pass, FrameFiles& files) {
  try {
    std::optional<Witness> witness = find_witness(pass, files);
    if (!witness) return false;
    witness->pass.own_size = true;
    return files.canvas_of(witness->pass) == z.box() && shows_a_miss(*witness, z, depth, files);
  } catch (const Error&) {
    return false;  // A pass that no effect may need must not fail the frame.
  }
}

}  // namespace

void mark_sky(Plane& z, const Located& pass, FrameFiles& files) {
  // 24 bits leave it short by about far / near parts in 16 million.
  constexpr double most_short = 0.005;
  const Box box = files.window(pass);
  if (box.empty()) return;
  const std::optional<double> far = files.options().far;
  const std::optional<float> plateau = farthest_plateau(z, box, far.has_value());
  if (!plateau) return;
  const bool is_at_far = far && *plateau >= *far * (1 - most_short);
  if (!is_at_far && !is_witnessed(z, *plateau, pass, files)) return;
  kernels::for_each_row(box, [&](int y) {
    std::replace(z.at(box.x0, y), z.at(box.x0, y) + box.width(), *plateau, kernels::background_depth);
  });
}

}  // namespace limn
