# A sanitizer would end it first. The shell is there to print the exit code.
if(NOT TACTUS_SANITIZE)
    tactus_program(wiper LIBRARIES tactus_cli)
    target_compile_options(wiper PRIVATE -O2)
    add_test(NAME a_crash_names_a_wiped_model COMMAND sh -c "\"$@\" || echo code $?" sh
             ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:wiper>)
    set_tests_properties(a_crash_names_a_wiped_model PROPERTIES PASS_REGULAR_EXPRESSION
                         "^wiper: the ports of counter were overwritten[^\n]*\ncode 1\n")
endif()

tactus_program(patient LIBRARIES tactus_cli)
target_compile_options(patient PRIVATE -O0 -g3)
if(TACTUS_FUZZ) # whose counters make gdb stop in a function before its arguments are stored
    target_compile_options(patient PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
find_program(GDB gdb)
if(NOT GDB)
    tactus_leave_out("the tests of debugging" gdb)
    return()
endif()
add_test(NAME debugger_test COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/debugger_test.py $<TARGET_FILE:patient> ${GDB})
