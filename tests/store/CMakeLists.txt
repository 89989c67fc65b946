stemdb_add_test(store)
set_source_files_properties(manual_test.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The C++ blocks of docs/api.md, in order, are the body of one test.
set(page ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REPLACE "```cpp\n" "*/\n" text "/*${text}*/\n")
string(REPLACE "```\n" "/*" text "${text}")
file(CONFIGURE OUTPUT api_tour.inc CONTENT "${text}" @ONLY)
target_include_directories(store_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
