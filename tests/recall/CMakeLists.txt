stemdb_add_test(recall)
set_property(TEST recall PROPERTY COST 50)
