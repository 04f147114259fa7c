limn_room(core/shader USES core/scene EXCEPT "/core/shader/module/" LIBRARIES limn_core_io Eigen3::Eigen)
limn_embed(limn_core_shader shader_stand_ins core/shader/stand_ins *)

# Without the module, limn is whole but for `limn shader`, which says what to install.
set(LIMN_SHADERS AUTO CACHE STRING "Build the shader module: ON, OFF, or AUTO for wherever its libraries are found")
if(NOT LIMN_SHADERS)
  return()
endif()
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(glslang CONFIG QUIET)
find_path(LIMN_SPIRV_HEADERS spirv/unified1/spirv.h)
find_path(LIMN_VULKAN_HEADERS vulkan/vulkan_core.h)
find_library(LIMN_LAVAPIPE vulkan_lvp)
if(NOT (SPIRV-Tools-opt_FOUND AND glslang_FOUND AND LIMN_SPIRV_HEADERS AND LIMN_VULKAN_HEADERS AND LIMN_LAVAPIPE))
  set(needs "glslang, SPIRV-Tools, the SPIR-V and Vulkan headers, and Mesa's lavapipe")
  if(NOT LIMN_SHADERS STREQUAL AUTO)
    message(FATAL_ERROR "The shader module needs ${needs}")
  endif()
  message(STATUS "Leaving out the shader module, which needs ${needs}")
  return()
endif()

limn_module(shader SEES core/shader SOURCES module/*.cpp
  LIBRARIES glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt ${LIMN_LAVAPIPE})
target_include_directories(limn_shader SYSTEM PRIVATE ${LIMN_SPIRV_HEADERS} ${LIMN_VULKAN_HEADERS})
target_compile_options(limn_shader PRIVATE -Wno-missing-field-initializers)  # Vulkan's defaults are zeros.
if(LIMN_SANITIZE)
  target_compile_options(limn_shader PRIVATE -fno-sanitize=vptr)  # glslang is built without RTTI.
endif()
# Mesa has a SPIRV-Tools of its own, which must not be mixed with one that is linked in here.
target_link_options(limn_shader PRIVATE LINKER:--exclude-libs,ALL)
