# As a user's build has it, and optimised, since only then is the address of errno kept.
add_library(firmware OBJECT firmware.c)
target_compile_options(firmware PRIVATE -O2)
target_include_directories(firmware PRIVATE ${PROJECT_SOURCE_DIR}/include/tactus/detail/libc)

tactus_test(task_test LIBRARIES firmware)
tactus_test(wait_test)
tactus_test(resource_test)
tactus_test(task_exception_test SOURCES exception_test.cpp)
target_compile_features(task_exception_test PRIVATE cxx_std_17)
if(TARGET tactus_checkpoint)
    tactus_test(task_checkpoint_test LIBRARIES tactus_checkpoint)
endif()

tactus_program(procedures LIBRARIES tactus_cli)
if(TARGET tactus_trace AND TARGET tactus_checkpoint AND TACTUS_EXAMPLES)
    add_test(NAME task_programs COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)
    set_tests_properties(task_programs PROPERTIES ENVIRONMENT
                         "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
if(TACTUS_EXAMPLES)
    tactus_add_tests(satellite)
endif()

add_test(NAME flat_local_is_refused
         COMMAND ${CMAKE_C_COMPILER} -DINITIALISED -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
                 ${CMAKE_CURRENT_SOURCE_DIR}/crossing.c)
set_tests_properties(flat_local_is_refused PROPERTIES LABELS compile_fail PASS_REGULAR_EXPRESSION
                     "error: (switch jumps over|variable 'kept')")
foreach(level 0 2)
    add_test(NAME flat_counter_is_refused_at_O${level}
             COMMAND ${CMAKE_C_COMPILER} -O${level} -DCOUNTER -S -o counter${level}.s
                     -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/crossing.c)
    set_tests_properties(flat_counter_is_refused_at_O${level} PROPERTIES LABELS compile_fail
                         PASS_REGULAR_EXPRESSION "error: [^\n]*kept[^\n]*uninitialized")
endforeach()
