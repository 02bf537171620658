tactus_test(draw_test)
tactus_test(value_test)

pkg_check_modules(GSL QUIET IMPORTED_TARGET gsl)
if(GSL_FOUND)
    tactus_test(fit_test LIBRARIES PkgConfig::GSL)
else()
    tactus_leave_out("the tests of the distributions' fit" gsl)
endif()
