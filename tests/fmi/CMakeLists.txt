add_library(toy MODULE toy.c)
target_include_directories(toy PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(toy PRIVATE m)

add_library(toy_files STATIC toy_files.c)
target_include_directories(toy_files PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(toy_files PUBLIC TOY_CODE="$<TARGET_FILE:toy>")
target_link_libraries(toy_files PUBLIC tactus_fmi PkgConfig::CMOCKA)
add_dependencies(toy_files toy)

foreach(topic archive export stepping variables)
    tactus_test(fmi_${topic}_test SOURCES ${topic}_test.c LIBRARIES toy_files)
endforeach()

if(TARGET tactus_trace)
    tactus_test(fmi_trace_test SOURCES trace_test.c LIBRARIES toy_files tactus_trace)
endif()

tactus_test(fmi_picosecond_test SOURCES stepping_test.c toy_files.c LIBRARIES tactus_fmi)
target_compile_definitions(fmi_picosecond_test PRIVATE TAC_RESOLUTION=TAC_PICOSECOND
                           TOY_CODE="$<TARGET_FILE:toy>")
add_dependencies(fmi_picosecond_test toy)

foreach(name MILLISECOND FEMTOSECOND)
    string(TOLOWER fmi_${name}_test test)
    tactus_test(${test} SOURCES resolution_test.c toy_files.c LIBRARIES tactus_fmi)
    target_compile_definitions(${test} PRIVATE TAC_RESOLUTION=TAC_${name}
                               TOY_CODE="$<TARGET_FILE:toy>")
    add_dependencies(${test} toy)
endforeach()

tactus_add_fmu(depot depot.c)
if(TARGET depot_fmu)
    target_compile_definitions(fmi_export_test PRIVATE DEPOT="${CMAKE_CURRENT_BINARY_DIR}/depot.fmu")
    add_dependencies(fmi_export_test depot_fmu)
endif()

if(TARGET tactus_python AND TARGET tactus_tool AND TACTUS_EXAMPLES)
    tactus_program(fmi_plant SOURCES plant.c LIBRARIES tactus_cli)
    add_test(NAME fmi_with_other_tools COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider
                                               ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(fmi_with_other_tools PROPERTIES ENVIRONMENT
        "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")

    execute_process(COMMAND ${Python3_EXECUTABLE} -c "import fmpy; print(fmpy.__path__[0], end='')"
                    OUTPUT_VARIABLE fmpy ERROR_QUIET)
    if(fmpy)
        add_library(fmi_declarations OBJECT declarations.c)
        target_include_directories(fmi_declarations PRIVATE ${PROJECT_SOURCE_DIR}/src)
        target_include_directories(fmi_declarations SYSTEM PRIVATE ${fmpy}/c-code)
    endif()
endif()
