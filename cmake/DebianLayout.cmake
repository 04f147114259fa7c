# CPack runs this on the staged files. Below /usr, Debian's zsh looks in vendor-completions and not in site-functions.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(zsh "${CPACK_TEMPORARY_DIRECTORY}/usr/share/zsh")
  file(RENAME "${zsh}/site-functions" "${zsh}/vendor-completions")
endif()
