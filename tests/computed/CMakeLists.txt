tactus_test(computed_test)
tactus_test(computed_cpp_test SOURCES computed_test.cpp)
target_compile_features(computed_cpp_test PRIVATE cxx_std_17)
if(TARGET tactus_checkpoint)
    tactus_test(computed_checkpoint_test SOURCES checkpoint_test.c LIBRARIES tactus_checkpoint)
endif()

tactus_program(crasher LIBRARIES tactus_cli)
add_test(NAME computed_crash COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/crash_test.py)
set_tests_properties(computed_crash PROPERTIES ENVIRONMENT
                     "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
