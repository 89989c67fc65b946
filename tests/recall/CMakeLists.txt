stemdb_add_test(recall)
