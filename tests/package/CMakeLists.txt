find_package(doctest REQUIRED)
add_executable(limn_help_test help_test.cpp)
target_link_libraries(limn_help_test PRIVATE limn_cli limn_test_support)
target_compile_options(limn_help_test PRIVATE -O0)
add_test(NAME package/help COMMAND limn_help_test)

set(generated ${PROJECT_BINARY_DIR}/tools/generate)
add_test(NAME package/reference COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.sh
  ${PROJECT_SOURCE_DIR}/docs/reference.md ${generated}/reference.md)
add_test(NAME package/man-page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man_page_test.sh $<TARGET_FILE:limn> ${generated}/limn.1.gz)
foreach(shell bash zsh)
  add_test(NAME package/${shell}-completion COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/completion_test.py ${shell} ${generated})
  set_tests_properties(package/${shell}-completion PROPERTIES TIMEOUT 300)
endforeach()
