tactus_test(time_text_test)
tactus_test(type_test)
tactus_test(sort_test)
tactus_test(equal_test)
