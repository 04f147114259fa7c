cmake_minimum_required(VERSION 3.21)
project(shader_test LANGUAGES NONE)

if(PROJECT_IS_TOP_LEVEL)  # It is also one of limn's own tests.
  find_package(limn REQUIRED)
endif()
enable_testing()

# A shader's last bits differ between CPUs and versions of Mesa, so the test has a tolerance.
limn_add_image_test(NAME halftone
  COMMAND limn::limn run ${PROJECT_SOURCE_DIR}/halftone.toml ${PROJECT_SOURCE_DIR}/../renders/stage.0001.exr -o <ACTUAL>
  ACTUAL halftone.png
  REFERENCE golden/halftone.png
  TOLERANCE 2/255)
