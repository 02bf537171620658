# Test procedures, for this project and for those that use it.

# tactus_add_tests(TARGET [ARGUMENT...]): registers each TAC_TEST of a program with CTest, as
# TARGET.NAME, to be run with these further arguments. CTest asks the program for the names, so a new
# test needs no new configuration. A program that cannot list them counts as one failing test.
function(tactus_add_tests target)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}_tests")
    set(arguments "")
    foreach(argument IN LISTS ARGN)
        string(APPEND arguments " [==[${argument}]==]")
    endforeach()
    string(CONFIGURE [=[
set(program $<TARGET_PROPERTY:@target@,CROSSCOMPILING_EMULATOR> [==[$<TARGET_FILE:@target@>]==])
execute_process(COMMAND ${program} --list-tests OUTPUT_VARIABLE names RESULT_VARIABLE failure)
string(REGEX MATCHALL "[A-Za-z0-9_]+" names "${names}")
foreach(name IN LISTS names)
    add_test("@target@.${name}" ${program} --test "${name}"@arguments@)
endforeach()
if(failure OR NOT names)
    add_test("@target@.tests" ${program} --test)
endif()
]=] content @ONLY)
    file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "${content}")
    get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(configuration "${CMAKE_BUILD_TYPE}")
    if(has_configurations)
        set(configuration "\${CTEST_CONFIGURATION_TYPE}")
    endif()
    file(WRITE "${script}.cmake" "include(\"${script}-${configuration}.cmake\")\n")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
