# The limits of docs/limits.md, each at its edge and just past it, unless a test of its topic does so.

tactus_test(limits_test SOURCES engine_test.c experiment_test.c main.c LIBRARIES famine)

# These take a large input.
tactus_test(large_test)
if(TARGET tactus_checkpoint)
    target_link_libraries(large_test PRIVATE tactus_checkpoint)
    target_compile_definitions(large_test PRIVATE TACTUS_WITH_CHECKPOINT)
endif()
set_tests_properties(large_test PROPERTIES LABELS large)

add_test(NAME limits_of_programs
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)
set_tests_properties(limits_of_programs PROPERTIES LABELS large ENVIRONMENT
                     "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
