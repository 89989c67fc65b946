if(STEMDB_BUILD_BENCH)
  stemdb_add_test(paper stemdb_lobby)
endif()
