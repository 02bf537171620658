tactus_test(queueing_test)
tactus_test(source_test)
tactus_test(station_test)
tactus_test(plain_test)
tactus_test(theory_test)
tactus_test(continuous_test)
tactus_test(can_test)
tactus_test(candump_test)
tactus_test(serial_test)

tactus_test(parts_cpp_test SOURCES macros_test.cpp)
set_target_properties(parts_cpp_test PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)

if(TARGET tactus_checkpoint)
    tactus_test(resume_test LIBRARIES tactus_checkpoint)
endif()

if(TACTUS_EXAMPLES)
    add_test(NAME call_centre
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/call_centre_test.py)
    set_tests_properties(call_centre PROPERTIES ENVIRONMENT
                         "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()

tactus_program(can_relay LIBRARIES tactus_cli)
if(TARGET tactus_trace AND TACTUS_EXAMPLES)
    add_test(NAME vehicle_test COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/vehicle_test.py)
    set_tests_properties(vehicle_test PROPERTIES ENVIRONMENT
                         "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
