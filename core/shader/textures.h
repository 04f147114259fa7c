#pragma once

#include "core/scene/selection.h"
#include "core/shader/built_ins.h"
#include "core/shader/material.h"

namespace limn::shader {

inline constexpr std::string_view picture_name = "picture", selection_name = "selection";

/// Whether limn makes a texture of that name: the picture, the selection, one of Unity's camera textures, or a plain
/// colour such as "white".
bool is_known_texture(std::string_view name);
bool is_plain_color(std::string_view name);
/// Asks for the passes of a known texture, or for a source.
void want_texture(const TextureChoice& choice, Needs& needs);

struct Texture {
  std::shared_ptr<Image> image;
  Sampling sampling{};
};

/// The textures of one frame, each made when it is first asked for.
class Textures {
 public:
  /// `exact` rounds what Unity holds in 8 bits.
  Textures(const Frame& frame, const Selection& selection, bool exact)
      : frame_(frame), selection_(selection), exact_(exact) {}

  /// Only a plain colour can have every shape; a file can also be a volume, as a strip of square slices.
  const Texture& get(const TextureChoice& choice, bool raw, Shape shape);
  /// Without making it.
  std::array<int, 2> size_of(const TextureChoice& choice) const;
  /// That of the picture, and of targets.
  Sampling screen_sampling() const;

 private:
  Texture from_source(const Source& source, bool raw, Shape shape) const;

  const Frame& frame_;
  const Selection& selection_;
  bool exact_;
  std::map<std::tuple<std::string, std::optional<Source>, bool, Shape>, Texture> made_;
};

/// As an 8-bit target would hold it.
void round_to_8_bits(Image& image);

}  // namespace limn::shader
