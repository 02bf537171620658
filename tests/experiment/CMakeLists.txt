tactus_test(experiment_test SOURCES
    fault_test.c
    main.c
    queueing_test.c
    random_test.c
    statistic_test.c
    study_test.c
)

tactus_test(experiment_cpp_test SOURCES macros_test.cpp)
set_target_properties(experiment_cpp_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)

if(TARGET tactus_checkpoint)
    tactus_test(resume_test LIBRARIES tactus_checkpoint)
endif()

pkg_check_modules(GSL QUIET IMPORTED_TARGET gsl)
if(GSL_FOUND)
    tactus_test(fit_test LIBRARIES PkgConfig::GSL)
else()
    tactus_leave_out("the tests of the distributions' fit" gsl)
endif()
