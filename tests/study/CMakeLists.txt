tactus_test(study_test)
