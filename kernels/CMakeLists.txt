add_library(limn_kernel_options INTERFACE)
target_link_libraries(limn_kernel_options INTERFACE hwy::hwy TBB::tbb)
# Highway's other targets are not worth their compile time, and SVE's vectors have no operators. From 1.0.4 on, its
# plain NEON has a longer name.
set(neon $<IF:$<VERSION_LESS:${hwy_VERSION},1.0.4>,HWY_NEON,HWY_NEON_WITHOUT_AES>)
set(LIMN_SIMD_TARGETS LIMN_NEON_TARGET=${neon} HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(~(HWY_SCALAR|HWY_EMU128|HWY_SSE4|HWY_AVX2|HWY_AVX3|LIMN_NEON_TARGET))")
target_compile_definitions(limn_kernel_options INTERFACE ${LIMN_SIMD_TARGETS})
# GCC 12's loop vectoriser turns `if (flag)` around AVX-512 arithmetic into a mask that covers one lane. The kernels
# are vectorised by hand, so they lose nothing without it.
target_compile_options(limn_kernel_options INTERFACE -fno-tree-vectorize)
# Work on lines is plain code, which gains from more inlining, and from choosing between floats without a branch.
target_compile_options(limn_kernel_options INTERFACE $<$<CONFIG:Release>:-O3> -fno-trapping-math)

limn_headers(limn_kernel_headers ${LIMN_LIGHT_HEADERS})
target_link_libraries(limn_kernel_headers PRIVATE limn_kernel_options)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_precompile_headers(limn_kernel_headers PRIVATE <immintrin.h>)
endif()

limn_room(kernels/image USES system)
target_compile_definitions(limn_kernels_image INTERFACE ${LIMN_SIMD_TARGETS})
limn_room(kernels/filter USES kernels/image)
limn_room(kernels/color USES kernels/image)
limn_room(kernels/surface USES kernels/filter)
limn_room(kernels/reading USES kernels/surface)
limn_room(kernels/lines USES kernels/reading)
limn_room(kernels/metrics USES kernels/filter)
