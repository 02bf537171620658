tactus_test(time_text_test)
tactus_test(sort_test)
