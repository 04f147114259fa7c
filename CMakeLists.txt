cmake_minimum_required(VERSION 3.25)
project(limn VERSION 1.2.0 LANGUAGES CXX DESCRIPTION "Rim light, glow, lines, blur and glass for rendered frames")

option(BUILD_TESTING "Build the tests" ON)
option(LIMN_WERROR "Treat warnings as errors, as CI does" OFF)
option(LIMN_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LIMN_FUZZ "Build the libFuzzer programs of tests/fuzz; needs Clang" OFF)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Fusing a multiplication and an addition changes the rounding, and only some CPUs can do it.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow $<$<BOOL:${LIMN_WERROR}>:-Werror>)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-fsigned-char)  # As on x86-64, so that text and bytes sort and hash alike.
  add_compile_options(-Wno-psabi)  # Notes on how g++ passed arguments before version 10.
endif()
if(LIMN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(LIMN_SANITIZE)
endif()

# The build tree has the installed layout, so the program finds its module in the same way in both.
set(LIMN_MODULE_DIR lib/limn)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LIMN_MODULE_DIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # For libraries outside the system's folders.

# Before glibc 2.34 this adds a compiler flag, which every file must share with the precompiled headers.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
link_libraries(Threads::Threads)

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(Imath REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)

include(cmake/Embed.cmake)
include(cmake/QuickBuilds.cmake)
include(cmake/Rooms.cmake)
add_subdirectory(system)
add_subdirectory(kernels)
add_subdirectory(core)
add_subdirectory(cli)
include_directories(${PROJECT_SOURCE_DIR})  # Tools and tests may see every room.
add_subdirectory(tools/generate)
include(cmake/Packaging.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/farm)
  add_subdirectory(tests/fuzz)
  add_subdirectory(tests/package)
endif()
