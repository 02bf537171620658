tactus_add_library(buses buses.c)
tactus_add_library(devices devices.c)
tactus_add_library(firmware firmware.c)
tactus_add_library(rival rival.cpp)
target_compile_features(rival_library PRIVATE cxx_std_17)
set(libraries buses devices firmware rival)

function(add_misfit name)
    tactus_add_library(${name} misfit.c)
    target_compile_definitions(${name}_library PRIVATE ${ARGN})
    set(libraries ${libraries} ${name} PARENT_SCOPE)
endfunction()
add_misfit(unlisted)
add_misfit(coarse OTHER_RESOLUTION)
if(WIN32) # where what calls an unknown function cannot be linked
    add_misfit(future OTHER_VERSION)
else()
    add_misfit(future OTHER_VERSION CALLS_UNKNOWN)
    add_misfit(needy CALLS_UNKNOWN)
endif()

list(TRANSFORM libraries APPEND _library)
add_custom_target(test_libraries DEPENDS ${libraries})

if(TARGET tactus_checkpoint)
    foreach(test by_name_test load_test)
        tactus_test(${test} LIBRARIES tactus_checkpoint tactus::host)
        target_compile_definitions(${test} PRIVATE FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
        add_dependencies(${test} test_libraries)
    endforeach()
    # A library in C++ calls the part of a sanitizer that only a C++ program has.
    set_target_properties(load_test PROPERTIES LINKER_LANGUAGE CXX)
endif()

if(TARGET tactus_tool)
    add_test(NAME tool_describes COMMAND tactus_tool describe $<TARGET_FILE:firmware_library>)
    set_tests_properties(tool_describes PROPERTIES
        PASS_REGULAR_EXPRESSION "model Counter, with globals: Adds up.\n +replier +add: ")
endif()
