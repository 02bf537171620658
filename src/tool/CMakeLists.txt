pkg_check_modules(JSON_C QUIET IMPORTED_TARGET GLOBAL json-c>=0.15)
if(NOT TARGET tactus_trace)
    tactus_leave_out("the tactus tool" tactus_trace)
    return()
elseif(NOT JSON_C_FOUND)
    tactus_leave_out("the tactus tool" json-c>=0.15)
    return()
endif()

# All but main(), for the fuzzer too.
add_library(trace_reading STATIC
    diff.c
    json_text.c
    reader.c
    why.c
)
target_include_directories(trace_reading PRIVATE ${PROJECT_SOURCE_DIR}/src)
# The tool has no resolution of its own, and takes that of a library that it loads.
target_compile_definitions(trace_reading PRIVATE TAC__ANY_RESOLUTION)
target_link_libraries(trace_reading PUBLIC tactus_trace PkgConfig::JSON_C)

tactus_tool(tactus SOURCES checkpoints.c main.c LIBRARIES trace_reading tactus::host)
target_compile_definitions(tactus_tool PRIVATE TAC__ANY_RESOLUTION)
if(TARGET tactus_checkpoint)
    target_link_libraries(tactus_tool PRIVATE tactus_checkpoint)
    target_compile_definitions(tactus_tool PRIVATE TACTUS_WITH_CHECKPOINT)
endif()
if(TARGET tactus_fmi) # which a library that it loads may call too
    target_link_libraries(tactus_tool PRIVATE tactus_fmi)
    target_compile_definitions(tactus_tool PRIVATE TACTUS_WITH_FMI)
endif()
