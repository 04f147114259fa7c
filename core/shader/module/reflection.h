#pragma once

#include <optional>

#include "core/shader/module/front_end.h"

namespace limn::shader {

/// One number of a uniform.
struct Scalar {
  enum class Type { real, signed_whole, unsigned_whole };
  std::uint32_t offset;  ///< In its block, in bytes.
  Type type;
};

struct Member {
  std::string name;
  std::vector<Scalar> scalars;
  bool used = false;
};

/// What takes a descriptor. Its `..._word` members are places in the SPIR-V, for renumbering.
struct Resource {
  enum class Kind { block, texture, sampler, texture_with_sampler, other };

  std::string name;
  Kind kind = Kind::other;
  Shape shape = Shape::flat;
  std::vector<Member> members{};  ///< Of a block.
  bool used = false;
  std::size_t set_word = 0, binding_word = 0;
};

/// An input or an output that is not built in.
struct Varying {
  std::string semantic;  ///< With its number, as in COLOR0. Each element of an array has the next one.
  int locations = 1;
  bool used = false;
  std::size_t location_word = 0;
};

struct Reflection {
  std::vector<Resource> resources;
  std::vector<Varying> inputs, outputs;
  bool reads_vertex_id = false, writes_depth = false;
};

Reflection reflect(const Spirv& spirv);

/// TEXCOORD2 and 3 give TEXCOORD5; COLOR and 0 give COLOR0.
std::string later_semantic(const std::string& semantic, int places);

}  // namespace limn::shader
