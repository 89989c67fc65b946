if(TARGET stemdb_cli)
  stemdb_add_test(fleet)
  add_dependencies(fleet_test stemdb_cli)
endif()
