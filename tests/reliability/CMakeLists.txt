if(TARGET stemdb_cli)
  set_source_files_properties(disk.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  stemdb_add_test(reliability)
  # A plugin with a copy of the library of its own.
  add_library(stemdb_test_plugin MODULE plugin/plugin.cc)
  target_link_libraries(stemdb_test_plugin PRIVATE stemdb_internals)
  target_link_options(stemdb_test_plugin PRIVATE LINKER:--exclude-libs,ALL)
  set_property(TARGET stemdb_test_plugin
    PROPERTY LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:reliability_test>)
  add_dependencies(reliability_test stemdb_cli stemdb_test_plugin)
  target_compile_definitions(reliability_test PRIVATE STEMDB_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
  # The longest suites start first.
  set_property(TEST reliability PROPERTY COST 100)
endif()
