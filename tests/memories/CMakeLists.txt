stemdb_add_test(memories)
target_compile_definitions(memories_test PRIVATE STEMDB_FIXTURES="${PROJECT_SOURCE_DIR}/tests/reliability")
