tactus_test(study_test)
tactus_test(answers_test)
tactus_test(coverage_test)
set_tests_properties(coverage_test PROPERTIES LABELS large)
