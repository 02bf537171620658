# Tests that no sanitizer could add to have a label, by which scripts/test runs them only once.

get_property(libraries GLOBAL PROPERTY TACTUS_LIBRARIES)
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_test(NAME layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layers.py ${objects}
         COMMAND_EXPAND_LISTS)
set_tests_properties(layers PROPERTIES LABELS layers)

add_subdirectory(compile_fail)
if(TACTUS_EXAMPLES)
    add_subdirectory(docs EXCLUDE_FROM_ALL)
endif()
if(TACTUS_INSTALL)
    add_subdirectory(install)
endif()
if(TACTUS_FUZZ)
    add_subdirectory(fuzz)
endif()

add_subdirectory(queue)
if(TARGET tactus_remote)
    add_subdirectory(remote)
endif()
add_subdirectory(base)
add_subdirectory(codec)
if(TARGET tactus_trace)
    add_subdirectory(trace)
endif()
add_subdirectory(cli)
