file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(limn_cli STATIC ${sources})
target_link_libraries(limn_cli PUBLIC limn_core PRIVATE CLI11::CLI11 Threads::Threads)
target_compile_definitions(limn_cli PUBLIC LIMN_VERSION="${PROJECT_VERSION}")

add_executable(limn main.cpp)
add_executable(limn::limn ALIAS limn)
target_link_libraries(limn PRIVATE limn_cli)

install(TARGETS limn EXPORT limn RUNTIME DESTINATION bin)
