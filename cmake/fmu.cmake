# FMUs of benches, for this project and for those that use it.

# tactus_add_fmu(NAME SOURCE... [LIBRARIES target...]): builds NAME.fmu, for FMI 3.0 co-simulation,
# as the target NAME_fmu. One of the sources has a TAC_LIBRARY with one TAC_EXPORT_BENCH. They may be
# those of a program too. Compile options go on the target NAME_fmu_objects.
function(tactus_add_fmu name)
    cmake_parse_arguments(ARG "" "" LIBRARIES ${ARGN})
    if(NOT TARGET tactus::fmi)
        message(FATAL_ERROR "tactus_add_fmu needs find_package(tactus COMPONENTS fmi)")
    elseif(WIN32)
        message(NOTICE "Leaving out ${name}.fmu: a bench cannot be exported on Windows")
        return()
    elseif(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
        message(FATAL_ERROR "The name of an FMU must be a C identifier, which '${name}' is not")
    endif()
    set(objects ${name}_fmu_objects)
    add_library(${objects} OBJECT ${ARG_UNPARSED_ARGUMENTS})
    set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON
                          C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    target_compile_options(${objects} PRIVATE -ffunction-sections -fdata-sections)
    target_link_libraries(${objects} PUBLIC ${ARG_LIBRARIES} tactus::fmi)

    # The code, with the engine in it. What only a main() of the sources uses is left out.
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}_fmu_parts)
    file(CONFIGURE OUTPUT ${folder}/exports.map CONTENT "{ global: fmi3*; local: *; };\n")
    add_library(${name}_fmu_code MODULE)
    target_link_libraries(${name}_fmu_code PRIVATE ${objects})
    target_link_options(${name}_fmu_code PRIVATE
        LINKER:--version-script=${folder}/exports.map,--gc-sections,--as-needed,--disable-new-dtags
        LINKER:--undefined=fmi3DoStep,--undefined=fmi3GetFloat64,--undefined=fmi3GetFMUState)
    set_target_properties(${name}_fmu_code PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                          LIBRARY_OUTPUT_DIRECTORY ${folder} BUILD_RPATH $ORIGIN)

    # The same objects with another main(), which builds the bench and describes what it serves.
    file(CONFIGURE OUTPUT ${folder}/main.c CONTENT [[
int tac__fmu_write_description(int argc, char **argv);
int __wrap_main(int argc, char **argv) { return tac__fmu_write_description(argc, argv); }
]])
    add_executable(${name}_fmu_writer ${folder}/main.c)
    target_link_libraries(${name}_fmu_writer PRIVATE ${objects})
    if(TARGET tactus::cli)
        target_link_libraries(${name}_fmu_writer PRIVATE tactus::cli)
    endif()
    target_link_options(${name}_fmu_writer PRIVATE LINKER:--wrap=main,--gc-sections)
    set_target_properties(${name}_fmu_writer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})

    add_custom_command(OUTPUT ${folder}/modelDescription.xml
        COMMAND ${name}_fmu_writer ${name} DEPENDS ${name}_fmu_writer WORKING_DIRECTORY ${folder})
    _tactus_pack_fmu(${name} ${name}_fmu_code ${folder}/modelDescription.xml)
endfunction()

function(_tactus_pack_fmu name code description)
    set(fmu ${CMAKE_CURRENT_BINARY_DIR}/${name}.fmu)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack_fmu.cmake)
    add_custom_command(OUTPUT ${fmu}
        COMMAND ${CMAKE_COMMAND} -DFMU=${fmu} -DCODE=$<TARGET_FILE:${code}> -DDESCRIPTION=${description}
                -DPLATFORM=${CMAKE_SYSTEM_PROCESSOR}-$<LOWER_CASE:${CMAKE_SYSTEM_NAME}> -P ${script}
        DEPENDS ${code} ${description} ${script}
        VERBATIM)
    add_custom_target(${name}_fmu ALL DEPENDS ${fmu})
endfunction()
