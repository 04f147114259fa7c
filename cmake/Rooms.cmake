# limn_room(FOLDER [USES room...] [LIBRARIES library...] [EXCEPT regex])
#
# Builds a folder's sources as the static library limn_FOLDER, with _ for /. Its include path holds only itself and
# the rooms that it uses, so an include that points the wrong way fails the build.
function(limn_room folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCEPT" "USES;LIBRARIES")
  string(REPLACE / _ target limn_${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  add_library(${target} STATIC)
  limn_join(${target} ${target} ${sources})

  set(door ${PROJECT_BINARY_DIR}/rooms/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${door}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${door}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${door})

  list(TRANSFORM arg_USES REPLACE / _)
  list(TRANSFORM arg_USES PREPEND limn_)
  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
  if(folder STREQUAL system)
    return()  # It needs few of the precompiled headers.
  elseif(folder MATCHES "^kernels")
    target_link_libraries(${target} PRIVATE limn_kernel_options)
    target_precompile_headers(${target} REUSE_FROM limn_kernel_headers)
  elseif(LIMN_SANITIZE AND NOT folder MATCHES "^core/(io|load|scene)$")
    # Under the sanitizers, optimising the other rooms takes longer than it saves the tests.
    target_compile_options(${target} PRIVATE -O0)
    target_precompile_headers(${target} REUSE_FROM limn_unoptimised_headers)
  else()
    target_precompile_headers(${target} REUSE_FROM limn_core_headers)
  endif()
endfunction()

# limn_module(NAME SEES room SOURCES source... LIBRARIES library...)
#
# Builds limn_NAME, which wraps libraries that are slow to load, for system::load_module to load on first use. It may
# include the room's headers, but links none of limn's code. The program depends on every module.
add_custom_target(limn_modules)
function(limn_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SEES" "SOURCES;LIBRARIES")
  set(target limn_${name})
  string(REPLACE / _ room limn_${arg_SEES})
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_library(${target} MODULE)
  limn_join(${target} ${target} ${sources})
  set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:${room},INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  add_dependencies(limn_modules ${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${LIMN_MODULE_DIR})
endfunction()
