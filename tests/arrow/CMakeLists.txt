stemdb_add_test(arrow)
stemdb_add_example(arrow docs/arrow.md)
