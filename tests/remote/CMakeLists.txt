add_library(remote_mock STATIC mock.c wire.c)
target_include_directories(remote_mock PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(remote_mock PUBLIC tactus_remote)

tactus_test(address_test LIBRARIES tactus_remote)
tactus_test(session_test LIBRARIES remote_mock)
tactus_program(mock_server LIBRARIES remote_mock)

execute_process(COMMAND ${Python3_EXECUTABLE} -c "import nexosim" RESULT_VARIABLE lacks_client
                ERROR_QUIET)

# remote_python_test(NAME [VARIABLE=value...]): runs NAME.py, which needs nexosim-py, in that
# environment. scripts/test installs the client; without it, ctest lists the test as disabled.
function(remote_python_test name)
    add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}" DISABLED ${lacks_client})
endfunction()

remote_python_test(protocol_test PROTOC=${PROTOC_C} PROTO_INCLUDE_DIR=${PROTO_INCLUDE_DIR})
remote_python_test(transport_test MOCK_SERVER=$<TARGET_FILE:mock_server>)

tactus_program(laboratory LIBRARIES tactus_cli)
set(servers LABORATORY=$<TARGET_FILE:laboratory>)
remote_python_test(calls_test ${servers})
if(TACTUS_EXAMPLES)
    remote_python_test(serving_test ${servers} ESPRESSO_SERVER=$<TARGET_FILE:espresso_server>
                       SATELLITE=$<TARGET_FILE:satellite>)
    tactus_starved_program(espresso_server)
    remote_python_test(starving_test STARVED_SERVER=$<TARGET_FILE:espresso_server_starved>
                       PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/examples)
endif()

if(TARGET tactus_tool AND TACTUS_EXAMPLES) # as for the programs of tests/resolution
    remote_python_test(resolution_test BEACON_IN_PS=$<TARGET_FILE:beacon_in_ps>
                       BEACON_IN_MS=$<TARGET_FILE:beacon_in_ms>)
endif()
