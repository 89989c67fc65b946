stemdb_add_test(syntax)
