#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/base/color.h"
#include "core/scene/id_pass.h"
#include "core/scene/picture.h"
#include "kernels/color/blend.h"

namespace limn {

/// A correction to one pixel, beside the paint that is on it.
struct Mend {
  int x, y;
  std::array<float, 4> shift;
  float share_alone;  ///< How much of the shift in colour a layer on its own can carry. It carries none in alpha.
};

/// Takes a coat's rows, each as wide as its box. Every task has its own.
class Brush {
 public:
  using Rows = std::array<const float*, 4>;

  virtual ~Brush() = default;
  /// Where to make channel c of row y before laying it. Where nothing else is to be done with it, this is the picture.
  virtual float* draft(int c, int y) = 0;
  /// A null row is 1 everywhere. A row that is not laid has nothing on it.
  virtual void lay(int y, const float* amount, const Rows& color = {}) = 0;
  /// For a pixel in the coat's box, once its row is laid. It is scaled as the amount is, and hidden as the paint is.
  virtual void mend(const Mend& mend) = 0;
};

/// A box of colour, and how much of it goes on each pixel. Its rows are made as they are laid, so that they never
/// leave the cache.
struct Coat {
  Box box;
  /// Lays rows y0..y1-1. It is called from several threads, and may read only the row of the picture that it lays.
  std::function<void(int y0, int y1, Brush& brush)> draw;
  std::array<float, 4> gains{1, 1, 1, 1};  ///< Multiply the colour's rows.
  float opacity = 1;                       ///< Multiplies the amount.
  /// It goes over the coats before it, as lines do on paper. Otherwise it adds to them, as the groups of a selection
  /// must, since each has its own share of a pixel.
  bool stacked = false;
  bool solid = false;  ///< The amount is always null, and the colour always has its rows.
};

/// Paint of one colour, by the coverage.
Coat flat_coat(Matte coverage, const Rgb& color, float opacity);

/// What an effect draws: coats that sum to one colour and one amount for each pixel, which then meet the picture once.
/// It may refer to the effect, the scene and the picture that it was drawn from.
struct Layer {
  /// Over transparency, a straight-alpha file holds paint by its colour and light by its brightness.
  enum class Substance { paint, light, filter };
  enum class Rule {
    paint,  ///< mix(below, color, amount).
    light,  ///< below + color amount, with alpha left alone.
    glow,   ///< kernels::add_glow of the colour's four rows. There is one coat, and no amount.
  };

  std::vector<Coat> coats;  ///< From the bottom.
  Substance substance = Substance::paint;
  Rule rule = Rule::paint;
  /// The effect has applied Stage::fade itself, as one must that draws beside the surface that it comes from.
  bool is_faded = false;
  /// What the published shaders do to a picture's alpha: leave it, or set it to 1 on a matte.
  bool keeps_alpha = false;
  Matte made_opaque{};
  Matte fade{};  ///< In place of Stage::fade, if it is not null.
};

struct Compositing {
  float mix = 1;
  std::optional<kernels::Blend> blend{};  ///< In place of the layer's own rule.
  const Plane* fade = nullptr;            ///< Multiplies the mix, pixel by pixel. It covers the coats.
};

/// Whatever of the layer lies outside the picture's canvas is left out.
void composite(Picture& picture, const Layer& layer, const Compositing& how);
/// The layer alone, on a transparent picture like `below`.
Picture isolate(const Picture& below, const Layer& layer, const Compositing& how);
/// The same, over layers that have been isolated before it.
void add_isolated(Picture& alone, const Layer& layer, const Compositing& how);

}  // namespace limn
