add_executable(limn_generate)
limn_join(limn_generate limn_generate
  bash_completion.cpp main.cpp man_page.cpp manual.cpp markdown.cpp zsh_completion.cpp)
target_link_libraries(limn_generate PRIVATE limn_cli)
target_compile_options(limn_generate PRIVATE -O0)  # Compiling it takes longer than running it.

add_custom_command(OUTPUT limn.1.gz limn.bash _limn reference.md
  COMMAND limn_generate
  COMMAND gzip --best --no-name --force limn.1
  DEPENDS limn_generate
  COMMENT "Generating the man page, the completions and the reference" VERBATIM)
add_custom_target(limn_generated ALL DEPENDS limn.1.gz limn.bash _limn reference.md)

add_custom_target(reference COMMAND ${CMAKE_COMMAND} -E copy reference.md ${PROJECT_SOURCE_DIR}/docs VERBATIM)
add_dependencies(reference limn_generated)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/limn.1.gz DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/limn.bash DESTINATION share/bash-completion/completions RENAME limn)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_limn DESTINATION share/zsh/site-functions)

# For tools/redraw_gallery.sh.
add_executable(limn_line_stages EXCLUDE_FROM_ALL line_stages.cpp)
target_link_libraries(limn_line_stages PRIVATE limn_core)
