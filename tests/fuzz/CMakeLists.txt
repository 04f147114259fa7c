set(fuzzers exr_chunk file_pattern frame_list selector source)

if(NOT LIMN_FUZZ)
  # Never built: it only puts the files in compile_commands.json, for clang-tidy.
  list(TRANSFORM fuzzers APPEND _fuzzer.cpp)
  add_library(limn_fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzzers})
  target_link_libraries(limn_fuzz_sources PRIVATE limn_core Imath::Imath PkgConfig::deflate)
  return()
endif()

add_compile_options(-fsanitize=fuzzer-no-link -O1 -gline-tables-only)

# Only the code under test is compiled, not the whole of limn.
set(subjects
  core/batch/file_pattern.cpp core/batch/frame_list.cpp core/io/exr_chunk.cpp core/options/param.cpp
  core/options/selector.cpp core/options/source.cpp core/text.cpp
  kernels/packing.cpp kernels/parallel.cpp kernels/plane.cpp kernels/pool.cpp
  kernels/rows.cpp kernels/sample.cpp kernels/search.cpp)
list(TRANSFORM subjects PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(limn_fuzz_subjects STATIC ${subjects})
target_link_libraries(limn_fuzz_subjects PUBLIC fmt::fmt PkgConfig::deflate PRIVATE hwy::hwy TBB::tbb)
target_compile_definitions(limn_fuzz_subjects PRIVATE $<TARGET_PROPERTY:limn_kernels,INTERFACE_COMPILE_DEFINITIONS>)

add_custom_target(fuzzers)
foreach(name IN LISTS fuzzers)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE limn_fuzz_subjects Imath::Imath -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
