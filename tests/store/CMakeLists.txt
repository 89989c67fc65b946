stemdb_add_test(store)
set_source_files_properties(manual_test.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
stemdb_add_example(store README.md)
stemdb_add_example(store docs/api.md)
