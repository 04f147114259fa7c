foreach(scheduler parallel slurm)
  add_test(NAME farm/${scheduler} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${scheduler}_test.sh
    $<TARGET_FILE:limn> ${PROJECT_SOURCE_DIR}/examples/renders)
endforeach()
set_tests_properties(farm/slurm PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
