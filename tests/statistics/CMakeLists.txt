tactus_test(statistic_test)
tactus_test(series_test)
