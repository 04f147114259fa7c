cmake_minimum_required(VERSION 3.20)
project(golden_test LANGUAGES NONE)

find_package(limn REQUIRED)
enable_testing()

# Copying an image stands in for your renderer, and -DCHANGED=ON for a commit that changes what it draws.
option(CHANGED "Move the ball's highlight" OFF)
set(image ${PROJECT_SOURCE_DIR}/$<IF:$<BOOL:${CHANGED}>,changed.png,golden/ball.png>)

limn_add_image_test(NAME ball
  COMMAND ${CMAKE_COMMAND} -E copy ${image} <ACTUAL>
  ACTUAL ball.png
  REFERENCE golden/ball.png
  TOLERANCE 2/255)
