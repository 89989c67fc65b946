stemdb_add_test(arrow)

# The C++ block of docs/arrow.md is the body of one test.
set(page ${PROJECT_SOURCE_DIR}/docs/arrow.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```cpp\n([^`]+)```" block "${text}")
file(CONFIGURE OUTPUT arrow_example.inc CONTENT "${CMAKE_MATCH_1}" @ONLY)
target_include_directories(arrow_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
