# libFuzzer targets, built with clang and -DTACTUS_FUZZ=ON. scripts/fuzz runs them at length.

add_custom_target(fuzzers)

# tactus_fuzzer(NAME [LIBRARIES target...]): NAME.c defines LLVMFuzzerTestOneInput() and becomes
# fuzz_NAME. It starts from the files in seeds/NAME/, if any. Its test is a short, seeded run.
function(tactus_fuzzer name)
    tactus_program(fuzz_${name} SOURCES ${name}.c ${ARGN})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src
                                                    ${PROJECT_SOURCE_DIR}/tests)
    if(NOT TACTUS_FUZZ) # It is not built, but clang-tidy learns its flags.
        set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
        return()
    endif()
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})

    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
    file(COPY ${seeds} DESTINATION corpus/${name})
    list(JOIN seeds , seeds)
    list(TRANSFORM seeds PREPEND -seed_inputs=)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=50000 -max_total_time=5 -verbosity=0
                                       ${seeds}
             COMMAND_EXPAND_LISTS)
    set_tests_properties(fuzz_${name} PROPERTIES LABELS fuzz)
endfunction()

if(TARGET tactus_remote)
    tactus_fuzzer(grpc LIBRARIES remote_mock)
    tactus_fuzzer(configuration LIBRARIES tactus_remote)
endif()
tactus_fuzzer(parameters LIBRARIES tactus_cli)
tactus_fuzzer(time_text)
tactus_fuzzer(fault)
tactus_fuzzer(distribution)
tactus_fuzzer(sweep)
tactus_fuzzer(candump)
tactus_fuzzer(arrivals)
tactus_fuzzer(paths ${PROJECT_SOURCE_DIR}/tests/library/devices.c)
if(TARGET tactus_codec)
    tactus_fuzzer(cbor_decode LIBRARIES tactus_codec)
endif()
if(TARGET trace_reading)
    tactus_fuzzer(trace_reader LIBRARIES trace_reading)
endif()
if(TARGET tactus_checkpoint)
    tactus_fuzzer(recording LIBRARIES tactus_checkpoint)
    tactus_fuzzer(checkpoint LIBRARIES shop)
    tactus_fuzzer(task_records LIBRARIES tactus_checkpoint)
    tactus_fuzzer(part_records LIBRARIES tactus_checkpoint)
endif()
if(TARGET tactus_fmi)
    tactus_fuzzer(model_description LIBRARIES tactus_fmi)
    tactus_fuzzer(fmu_archive LIBRARIES tactus_fmi)
    tactus_fuzzer(fmu_state ${PROJECT_SOURCE_DIR}/tests/fmi/depot.c LIBRARIES tactus_fmi)
endif()
