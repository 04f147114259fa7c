# Each *_test.py is a CTest test named after it, such as browser/report.
# Debian's Python is the one that has Selenium, unless LIMN_PYTHON names another.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(file IN LISTS suites)
  string(REGEX REPLACE "_test\\.py$" "" name ${file})
  add_test(NAME browser/${name}
    COMMAND sh -c [[exec "${LIMN_PYTHON:-/usr/bin/python3}" -B "$0"]] ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(browser/${name} PROPERTIES ENVIRONMENT LIMN=$<TARGET_FILE:limn> LABELS browser TIMEOUT 1800
    SKIP_RETURN_CODE 77)
endforeach()
