stemdb_add_test(threads)
