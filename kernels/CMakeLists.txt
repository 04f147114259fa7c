file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(limn_kernels STATIC ${sources})
target_link_libraries(limn_kernels PRIVATE hwy::hwy TBB::tbb)
# SSSE3 alone is not worth its compile time, and SVE's vectors have no operators.
target_compile_definitions(limn_kernels
  PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# GCC 12's loop vectoriser turns `if (flag)` around AVX-512 arithmetic into a mask that covers one lane. The kernels
# are vectorised by hand, so they lose nothing without it.
target_compile_options(limn_kernels PRIVATE -fno-tree-vectorize)
