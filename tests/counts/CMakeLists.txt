stemdb_add_test(counts)
