# A sanitizer would end it first. The shell is there since CTest fails any test that dies of a signal.
if(NOT TACTUS_SANITIZE)
    tactus_program(wiper LIBRARIES tactus_cli)
    target_compile_options(wiper PRIVATE -O2)
    add_test(NAME a_crash_names_a_wiped_model COMMAND sh -c
             "ulimit -c 0; \"$0\" 2>&1 | grep 'ports of counter were overwritten'" $<TARGET_FILE:wiper>)
endif()

tactus_program(patient LIBRARIES tactus_cli)
target_compile_options(patient PRIVATE -O0 -g3)
find_program(GDB gdb)
if(NOT GDB)
    tactus_leave_out("the tests of debugging" gdb)
    return()
endif()
add_test(NAME debugger_test COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/debugger_test.py $<TARGET_FILE:patient> ${GDB})
