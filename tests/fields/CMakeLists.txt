stemdb_add_test(fields)
target_compile_definitions(fields_test PRIVATE STEMDB_FIELDS_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
