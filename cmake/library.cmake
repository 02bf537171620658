# Libraries of models, for this project and for those that use it.
#
# A library holds no engine. Its calls go to that of the program that loads it, so all the models of
# a simulation meet in one, whether it was linked statically or not.

# tactus_add_library(NAME SOURCE...): builds libNAME.so, for tac_load(). One of the sources has the
# TAC_LIBRARY. They may be those of a program too: what only its main() uses is left out.
function(tactus_add_library name)
    set(target ${name}_library)
    add_library(${target} MODULE ${ARGN})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                          C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    target_include_directories(${target} PRIVATE
        $<TARGET_PROPERTY:tactus::tactus,INTERFACE_INCLUDE_DIRECTORIES>)
    if(WIN32) # where the engine is a DLL, and what a main() calls must be found
        target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:tactus::cli> tactus::tactus)
        return()
    endif()
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections -fno-plt
                           -fstack-clash-protection -ffp-contract=off)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic,--gc-sections)
    target_link_libraries(${target} PRIVATE m)
endfunction()

# tactus::host, for a program that loads libraries: all of the engine, with its names exported.
function(_tactus_add_host)
    if(TARGET tactus::host)
        return()
    endif()
    add_library(tactus::host INTERFACE IMPORTED GLOBAL)
    if(NOT WIN32)
        target_link_options(tactus::host INTERFACE
            "LINKER:--export-dynamic-symbol=tac_*"
            "LINKER:--undefined=tac_add_fmu_with" # if the program links tactus::fmi
            "LINKER:--whole-archive,$<TARGET_FILE:tactus::tactus>,--no-whole-archive")
    endif()
    target_link_libraries(tactus::host INTERFACE tactus::tactus)
endfunction()
