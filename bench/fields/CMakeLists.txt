add_executable(stemdb_fields_bench costs.cc main.cc scalar_field.cc)
target_link_libraries(stemdb_fields_bench PRIVATE stemdb_lobby)
