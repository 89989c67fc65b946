if(TARGET stemdb_cli)
  stemdb_add_test(import)
  add_dependencies(import_test stemdb_cli)
endif()
