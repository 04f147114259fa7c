file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limn_kernels STATIC ${sources})
target_link_libraries(limn_kernels PRIVATE hwy::hwy TBB::tbb)
# SSSE3 alone is not worth its compile time, and SVE's vectors have no operators.
target_compile_definitions(limn_kernels
  PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
