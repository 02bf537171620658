# The one library, under programs of every resolution.

set(symbols s ms us ns ps fs)
set(names SECOND MILLISECOND MICROSECOND NANOSECOND PICOSECOND FEMTOSECOND)
foreach(symbol name IN ZIP_LISTS symbols names)
    set(in_${symbol} TAC_RESOLUTION=TAC_${name})
    tactus_test(units_in_${symbol} SOURCES units_test.c LIBRARIES tactus_codec)
    target_compile_definitions(units_in_${symbol} PRIVATE ${in_${symbol}} SYMBOL="${symbol}")
endforeach()

foreach(symbol ns ps)
    tactus_test(link_in_${symbol} SOURCES link_test.c)
    target_compile_definitions(link_in_${symbol} PRIVATE ${in_${symbol}})
endforeach()

tactus_test(mixed_test SOURCES mixed_test.c odd_one.c)
set_source_files_properties(odd_one.c PROPERTIES COMPILE_DEFINITIONS ${in_ps})

if(UNIX) # where an object finds the library in the program that opens it
    add_library(odd_one MODULE odd_one.c)
    target_include_directories(odd_one PRIVATE ${PROJECT_SOURCE_DIR}/include)
    tactus_test(opened_test)
    target_compile_definitions(opened_test PRIVATE ODD_ONE="$<TARGET_FILE:odd_one>")
    set_target_properties(opened_test PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(opened_test odd_one)
endif()

foreach(symbol ms fs)
    tactus_test(parts_in_${symbol} SOURCES parts_test.c)
    target_compile_definitions(parts_in_${symbol} PRIVATE ${in_${symbol}})
endforeach()

if(TARGET tactus_trace)
    tactus_test(floating_test LIBRARIES tactus_trace)
endif()

# The random benches count in units, and scale their rates.
get_target_property(bench_sources random_bench SOURCES)
list(TRANSFORM bench_sources PREPEND ../random/)
foreach(symbol us ps)
    set(bench random_bench_in_${symbol})
    add_library(${bench} STATIC ${bench_sources})
    target_include_directories(${bench} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${bench} PUBLIC ${in_${symbol}})
    target_link_libraries(${bench} PUBLIC tactus)
    tactus_test(textbook_in_${symbol} SOURCES ../random/textbook_test.c LIBRARIES ${bench})
endforeach()
if(TARGET random_kinds)
    set(kind_sources kinds_test.c nodes.c tasks.c medley.c medley_bench.c hub.c)
    list(TRANSFORM kind_sources PREPEND ../random/)
    tactus_test(kinds_in_ps SOURCES ${kind_sources}
                LIBRARIES random_bench_in_ps tactus_trace tactus_checkpoint)
endif()

if(TARGET tactus_tool AND TARGET tactus_checkpoint AND TACTUS_EXAMPLES)
    foreach(symbol ms ns ps)
        tactus_program(beacon_in_${symbol} SOURCES beacon.c LIBRARIES tactus_cli)
        target_compile_definitions(beacon_in_${symbol} PRIVATE ${in_${symbol}})
    endforeach()
    tactus_add_library(beacon beacon.c)
    target_compile_definitions(beacon_library PRIVATE ${in_ps})
    if(TACTUS_FUZZ) # whose tables would keep main(), which the linker otherwise drops
        target_compile_options(beacon_library PRIVATE -fno-sanitize=fuzzer-no-link)
    endif()
    add_test(NAME resolution_programs
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py)
    set_tests_properties(resolution_programs PROPERTIES ENVIRONMENT
        "TACTUS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endif()
