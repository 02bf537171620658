# cli_test(NAME): runs NAME.py, which runs real programs through programs.py.
function(cli_test name)
    add_test(NAME cli_${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
    set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT TACTUS_BUILD=${PROJECT_BINARY_DIR})
endfunction()

tactus_program(sample LIBRARIES tactus_cli)
tactus_program(leaky LIBRARIES tactus_cli)

cli_test(options_test)
if(TARGET tactus_trace)
    cli_test(seeing_test)
    if(TACTUS_EXAMPLES)
        cli_test(satellite_test)
    endif()
endif()
