# The man page, written from the same descriptions as --help.
add_executable(stemdb_manual main.cc)
target_link_libraries(stemdb_manual PRIVATE stemdb_tools)

set(page ${PROJECT_BINARY_DIR}/stemdb.1)
add_custom_command(OUTPUT ${page} COMMAND stemdb_manual ${page} DEPENDS stemdb_manual)
add_custom_target(stemdb_man_page ALL DEPENDS ${page})
