tactus_test(names_test)
