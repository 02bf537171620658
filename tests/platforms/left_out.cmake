# For a cross build: leaves out the targets, tests and cases that left_out/PLATFORM.txt names.

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${left_out})
file(STRINGS ${left_out} lines REGEX "^[a-z]")
string(REGEX MATCHALL "[^ ;]+" names "${lines}")

foreach(name IN LISTS names)
    if(TARGET ${name})
        set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake "set(CTEST_CUSTOM_TESTS_IGNORE ${names})\n")

# Cases of cmocka go through skip.c, and those of unittest through emulation.py.
target_include_directories(skip PRIVATE ${CMOCKA_INCLUDE_DIRS})
target_link_libraries(skip PUBLIC ${CMOCKA_LINK_LIBRARIES})
target_link_options(skip INTERFACE LINKER:--wrap=_cmocka_run_group_tests)
target_link_libraries(PkgConfig::CMOCKA INTERFACE skip)
if(WIN32)
    foreach(target IN ITEMS random_bench random_bench_in_us random_bench_in_ps fingerprint_test toy_files
                            recording_file_test system_test fmi_millisecond_test fmi_picosecond_test
                            fmi_femtosecond_test)
        if(TARGET ${target})
            target_compile_options(${target} PUBLIC -include${CMAKE_CURRENT_LIST_DIR}/windows/names.h)
        endif()
    endforeach()
    # The linker cannot replace what a DLL calls, so the tests that need that get their own engine.
    if(TARGET famine)
        target_link_libraries(famine INTERFACE $<TARGET_OBJECTS:tactus> winmm ws2_32)
        target_link_options(famine INTERFACE LINKER:--wrap=tac__aligned_new,--wrap=tac__aligned_free
                            LINKER:--wrap=tac__reallocarray
                            -shared-libgcc) # whose thread-local variables are then not counted
    endif()
    foreach(test IN ITEMS balance_test queue_test soak)
        target_link_libraries(${test} PRIVATE $<TARGET_OBJECTS:tactus> winmm ws2_32)
    endforeach()
    target_link_libraries(bridge_network_test PRIVATE ws2_32)
    target_compile_options(bridge_network_test PRIVATE -Wno-conversion) # a socket is kept in an int
    foreach(library IN ITEMS doubler skip toy tripler) # which elsewhere find it in their program
        if(TARGET ${library})
            target_link_libraries(${library} PRIVATE tactus)
        endif()
    endforeach()
endif()

set_target_properties(Python3::Interpreter PROPERTIES CROSSCOMPILING_EMULATOR "")
