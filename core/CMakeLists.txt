file(GLOB module_sources CONFIGURE_DEPENDS io/oiio/*.cpp)
add_library(limn_oiio MODULE ${module_sources})
set_target_properties(limn_oiio PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_link_libraries(limn_oiio PRIVATE OpenImageIO::OpenImageIO Imath::Imath)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${module_sources})
add_library(limn_core STATIC ${sources})
add_dependencies(limn_core limn_oiio)
target_link_libraries(limn_core
  PUBLIC limn_kernels fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE Eigen3::Eigen OpenEXR::OpenEXRCore PkgConfig::deflate TBB::tbb tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
set_source_files_properties(io/general_route.cpp PROPERTIES
  COMPILE_DEFINITIONS LIMN_MODULE_FROM_BIN="../${LIMN_MODULE_DIR}/limn_oiio${CMAKE_SHARED_MODULE_SUFFIX}")

install(TARGETS limn_oiio LIBRARY DESTINATION ${LIMN_MODULE_DIR})
