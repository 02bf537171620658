tactus_test(radix_test)
