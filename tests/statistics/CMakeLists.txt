tactus_test(statistic_test)
