find_package(doctest REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(lcms REQUIRED IMPORTED_TARGET lcms2)

if(LIMN_SANITIZE)  # The sanitizers are there to watch limn; instrumenting the tests too only slows the build.
  add_compile_options(-fno-sanitize=all -U_GLIBCXX_ASSERTIONS -DNDEBUG)
endif()

# Compiling the tests takes longer than running them.
add_library(limn_test_options INTERFACE)
target_compile_options(limn_test_options INTERFACE -O0)
target_compile_definitions(limn_test_options INTERFACE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(limn_test_options INTERFACE doctest::doctest fmt::fmt nlohmann_json::nlohmann_json)
limn_headers(limn_test_headers ${LIMN_HEAVY_HEADERS} <random> <doctest/doctest.h>)
target_link_libraries(limn_test_headers PRIVATE limn_test_options)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(limn_test_support OBJECT ${support})
target_link_libraries(limn_test_support PUBLIC limn_core doctest::doctest hwy::hwy PkgConfig::lcms ZLIB::ZLIB)
target_compile_definitions(limn_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_DEFINITIONS LIMN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/main.cpp support/program.cpp PROPERTIES COMPILE_OPTIONS -O0)

# One program; each file is a doctest suite and a CTest test named after it, such as cli/sequences. It has a
# namespace of its own, as a folder's files are compiled as one.
set(LIMN_TEST_FOLDERS kernels core cli CACHE STRING "The folders of tests/ that limn_tests holds")
list(TRANSFORM LIMN_TEST_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
add_executable(limn_tests)
foreach(folder IN LISTS LIMN_TEST_FOLDERS)
  file(GLOB files ${folder}/*.cpp)
  limn_join(limn_tests tests_${folder} ${files})
endforeach()
target_link_libraries(limn_tests PRIVATE limn_test_support limn_test_options)
target_precompile_headers(limn_tests REUSE_FROM limn_test_headers)
add_dependencies(limn_tests limn)
foreach(file IN LISTS suites)
  string(REGEX REPLACE "_test\\.cpp$" "" name ${file})
  add_test(NAME ${name} COMMAND limn_tests --source-file=*/tests/${file})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

add_subdirectory(browser)
add_subdirectory(pinned)
add_subdirectory(shaders)
if(TARGET limn_shader)
  add_subdirectory(../examples/shader example_shader)
endif()
