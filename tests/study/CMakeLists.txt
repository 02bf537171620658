tactus_test(study_test)
tactus_test(answers_test)
tactus_test(coverage_test)
