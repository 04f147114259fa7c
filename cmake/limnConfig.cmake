# find_package(limn) gives the program as limn::limn, and limn_add_image_test.
include("${CMAKE_CURRENT_LIST_DIR}/limnTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LimnImageTest.cmake")
