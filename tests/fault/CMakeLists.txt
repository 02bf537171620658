tactus_test(fault_test)
tactus_test(flip_test)
