# Jobs on this machine alone. launch.py starts them.

function(mpi_python_test name script)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES PROCESSORS 2 ENVIRONMENT
                         "TACTUS_BUILD=${PROJECT_BINARY_DIR};TACTUS_SANITIZE=${TACTUS_SANITIZE}")
endfunction()

tactus_program(ranks_test SOURCES main.c calls_test.c host_test.c random_test.c
               LIBRARIES random_bench tactus_mpi tactus_trace tactus_checkpoint PkgConfig::CMOCKA)
set_target_properties(ranks_test PROPERTIES ENABLE_EXPORTS ON)
foreach(ranks 1 2 3 4)
    mpi_python_test(mpi_${ranks}_ranks launch.py ${ranks} $<TARGET_FILE:ranks_test>)
endforeach()

pkg_check_modules(OMPI REQUIRED IMPORTED_TARGET ompi-c)
tactus_program(single LIBRARIES tactus_mpi PkgConfig::OMPI PkgConfig::CMOCKA)
mpi_python_test(mpi_single_thread launch.py 2 $<TARGET_FILE:single>)

if(TACTUS_EXAMPLES)
    tactus_program(ring LIBRARIES tactus_cli tactus_mpi)
    mpi_python_test(mpi_programs programs_test.py)
endif()
