limn_room(cli USES core EXCEPT "/(main|http_module)\\.cpp$" LIBRARIES CLI11::CLI11)
target_compile_definitions(limn_cli PUBLIC LIMN_VERSION="${PROJECT_VERSION}")

limn_embed(limn_cli report_pages cli/pages report* viewer.css viewer.js)
limn_embed(limn_cli tune_pages cli/pages tune* viewer.css viewer.js)
limn_embed(limn_cli tune_looks examples/looks *.toml)

# Debian's is a library with a pkg-config file, and conda-forge's is a header alone.
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
if(NOT httplib_FOUND)
  find_path(LIMN_HTTPLIB_FOLDER httplib.h REQUIRED)
  add_library(PkgConfig::httplib INTERFACE IMPORTED)
  target_include_directories(PkgConfig::httplib INTERFACE ${LIMN_HTTPLIB_FOLDER})
endif()
limn_module(http SEES cli SOURCES tune/http_module.cpp LIBRARIES PkgConfig::httplib)

add_executable(limn main.cpp)
add_executable(limn::limn ALIAS limn)
target_link_libraries(limn PRIVATE limn_cli)
target_precompile_headers(limn REUSE_FROM limn_core_headers)
add_dependencies(limn limn_modules)

install(TARGETS limn EXPORT limn RUNTIME DESTINATION bin)
