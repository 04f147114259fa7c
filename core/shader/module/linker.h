#pragma once

#include "core/shader/module/reflection.h"

namespace limn::shader {

/// Two functions that Vulkan will take as a pair.
struct Linked {
  struct Binding {
    Function function;
    Resource resource;
  };

  std::array<Spirv, 2> spirv;  ///< By Function.
  std::array<std::string, 2> entries;
  std::vector<Binding> bindings;  ///< Of set 0, by number.
  Interface interface;            ///< Its attributes are in the order of their locations.
};

/// Throws as Backend::compile does.
Linked compile_and_link(const Code& vertex, const Code& fragment, const std::string& origin);

}  // namespace limn::shader
