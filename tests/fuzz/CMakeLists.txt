set(fuzzers exr_chunk file_pattern frame_list selector shaderlab source toml_edit)

if(NOT LIMN_FUZZ)
  # Never built: it only puts the files in compile_commands.json, for clang-tidy.
  list(TRANSFORM fuzzers APPEND _fuzzer.cpp)
  add_library(limn_fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzzers})
  target_link_libraries(limn_fuzz_sources PRIVATE limn_core Imath::Imath PkgConfig::deflate)
  return()
endif()

add_compile_options(-fsanitize=fuzzer-no-link)

# The code under test is compiled again, with the counters that guide a fuzzer.
set(subjects
  core/run/file_pattern.cpp core/run/frame_list.cpp core/io/exr_chunk.cpp core/base/param.cpp core/base/path_param.cpp
  core/base/selector.cpp core/base/source.cpp core/base/text.cpp
  core/shader/formula.cpp core/shader/pragmas.cpp core/shader/scanner.cpp core/shader/shaderlab.cpp
  core/tune/toml_edit.cpp core/tune/toml_outline.cpp core/tune/toml_tree.cpp
  kernels/image/packing.cpp kernels/image/parallel.cpp kernels/image/plane.cpp kernels/image/pool.cpp
  kernels/image/rows.cpp kernels/image/sample.cpp kernels/image/search.cpp system/memory.cpp system/wildcard.cpp)
list(TRANSFORM subjects PREPEND ${PROJECT_SOURCE_DIR}/)
add_library(limn_fuzz_subjects STATIC)
limn_join(limn_fuzz_subjects limn_fuzz_subjects ${subjects})
target_link_libraries(limn_fuzz_subjects PUBLIC fmt::fmt nlohmann_json::nlohmann_json PkgConfig::deflate
  PRIVATE hwy::hwy TBB::tbb tomlplusplus::tomlplusplus)
target_compile_definitions(limn_fuzz_subjects PRIVATE $<TARGET_PROPERTY:limn_kernel_options,INTERFACE_COMPILE_DEFINITIONS>)

add_custom_target(fuzzers)
foreach(name IN LISTS fuzzers)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE limn_fuzz_subjects Imath::Imath -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
