tactus_program(patient LIBRARIES tactus_cli)
target_compile_options(patient PRIVATE -O0 -g3)
find_program(GDB gdb)
if(NOT GDB)
    tactus_leave_out("the tests of debugging" gdb)
    return()
endif()
add_test(NAME debugger_test COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/debugger_test.py $<TARGET_FILE:patient> ${GDB})
