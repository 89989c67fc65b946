stemdb_add_test(sequences)
