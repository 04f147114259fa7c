#pragma once

#include "core/shader/module/front_end.h"

namespace limn::shader {

/// The module, with what SPIR-V leaves open or lacks settled as on the platforms that shaders are written for. A
/// variable that was never set is 0. In HLSL, a remainder has the sign of the dividend; min, max and saturate prefer a
/// number to NaN; a small whole power of a negative number is defined; and functions of numbers also take matrices.
Spirv with_usual_arithmetic(const Spirv& spirv, Language language);

}  // namespace limn::shader
