# Tactus as a stranger gets it. Each test is a function of check.sh.

# It is not built here, but clang-tidy learns its flags.
tactus_program(installed_host SOURCES user/host.c)
set_target_properties(installed_host PROPERTIES EXCLUDE_FROM_ALL ON)

foreach(check IN ITEMS install headers exports cmake_package pkg_config fetch_content cpack)
    add_test(NAME install_${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${check}
                                           ${PROJECT_BINARY_DIR} ${libraries})
    set_tests_properties(install_${check} PROPERTIES LABELS install FIXTURES_REQUIRED installed
        ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
set_tests_properties(install_install PROPERTIES FIXTURES_REQUIRED "" FIXTURES_SETUP installed)
set_tests_properties(install_cpack PROPERTIES RUN_SERIAL ON) # it runs the build tool
