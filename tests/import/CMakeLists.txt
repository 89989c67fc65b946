if(TARGET stemdb_cli)
  stemdb_add_test(import stemdb_io)
  add_dependencies(import_test stemdb_cli)

  # The C++ block of docs/import.md is the body of a test.
  set(page ${PROJECT_SOURCE_DIR}/docs/import.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  string(REGEX MATCH "```cpp\n([^`]+)```" block "${text}")
  file(CONFIGURE OUTPUT import_example.inc CONTENT "${CMAKE_MATCH_1}" @ONLY)
  target_include_directories(import_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()
