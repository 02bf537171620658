tactus_test(fault_test)
