stemdb_add_test(recording)
