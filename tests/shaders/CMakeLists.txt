# The real program against pictures drawn by real fragment shaders. tools/make_references.py redraws them.
include(${PROJECT_SOURCE_DIR}/cmake/LimnImageTest.cmake)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.txt)
file(STRINGS cases.txt cases REGEX "^[a-z]")
foreach(case IN LISTS cases)
  separate_arguments(options UNIX_COMMAND "${case}")
  list(POP_FRONT options name effect)
  limn_add_image_test(NAME shaders/${name} ACTUAL ${name}.exr REFERENCE reference/${name}.exr TOLERANCE 0.001
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/input COMMAND limn ${effect} color.exr ${options} -o <ACTUAL>)
  # A GPU filters 8-bit textures with 8-bit weights, which can move a value by a few levels.
  limn_add_image_test(NAME shaders/${name}-exact ACTUAL ${name}.png REFERENCE reference/${name}.png
    TOLERANCE 3/255 ALLOW_PERCENT 0.1
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/input
    COMMAND limn ${effect} color.png ${options} --shader-exact -o <ACTUAL>)
endforeach()
