#pragma once

#include <cstdint>

#include "core/shader/backend.h"

namespace limn::shader {

using Spirv = std::vector<std::uint32_t>;

/// Source to SPIR-V for Vulkan 1.0. This is all that limn asks of a compiler, so another can take glslang's place.
///
/// The result need not be legalised. It keeps names, and uniforms that nothing uses. Every resource has a set and a
/// binding, and every input and output a location, whose numbers do not matter. HLSL's semantics are UserSemantic
/// decorations. Throws std::runtime_error, as "file:line: cause" or else "origin: cause".
Spirv to_spirv(const Code& code, Function function, const std::string& origin);

}  // namespace limn::shader
