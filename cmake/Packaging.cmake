# The package for find_package(limn), and CPack's .deb and tarball.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(limnConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT limn NAMESPACE limn:: FILE limnTargets.cmake DESTINATION lib/cmake/limn)
install(FILES cmake/limnConfig.cmake cmake/LimnImageTest.cmake ${PROJECT_BINARY_DIR}/limnConfigVersion.cmake
  DESTINATION lib/cmake/limn)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME limn-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "Limn maintainers <maintainers@users.noreply.limn.example>")
set(CPACK_PACKAGE_DESCRIPTION "limn is a command-line tool that finishes stills and sequences from their
render passes, and compares images with their references.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)  # For the labels of `inspect --sheet`.
# With these `limn tune` opens a browser, and `limn shader` draws.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "xdg-utils, mesa-vulkan-drivers")
include(CPack)
