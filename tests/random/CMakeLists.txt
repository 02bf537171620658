# Seeded random benches, and the textbook simulators that they are compared with.

add_library(random_bench STATIC conduct.c plan.c story.c instants.c textbook.c world.c
                                bench.c models.c wiring.c faults.c
                                tasks_bench.c tasks_conduct.c tasks_lines.c tasks_textbook.c)
target_include_directories(random_bench PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(random_bench PUBLIC tactus)

tactus_test(statistics_test LIBRARIES random_bench)
tactus_test(textbook_test LIBRARIES random_bench)
tactus_program(yards SOURCES tasks_program.c LIBRARIES random_bench tactus_cli)

if(TARGET tactus_trace)
    tactus_test(random_trace_test SOURCES trace_test.c LIBRARIES random_bench tactus_trace)
    tactus_test(check_test LIBRARIES random_bench tactus_trace)
endif()
if(TARGET tactus_checkpoint)
    tactus_test(random_live_test SOURCES live_test.c LIBRARIES random_bench tactus_checkpoint)
endif()
if(NOT TARGET tactus_trace OR NOT TARGET tactus_checkpoint)
    return()
endif()

add_library(random_kinds STATIC nodes.c tasks.c medley.c medley_bench.c hub.c)
target_link_libraries(random_kinds PUBLIC random_bench tactus_trace tactus_checkpoint PkgConfig::CMOCKA)
if(TARGET tactus_fmi)
    target_sources(random_kinds PRIVATE fmus.c)
    target_link_libraries(random_kinds PUBLIC toy_files)
endif()

tactus_test(kinds_test LIBRARIES random_kinds)
tactus_test(random_tasks_test SOURCES tasks_test.c LIBRARIES random_kinds)

tactus_program(soak SOURCES soak.c wild_clock.c LIBRARIES random_kinds)
target_link_options(soak PRIVATE LINKER:--wrap=uv_hrtime,--wrap=uv_available_parallelism)
add_test(NAME soak COMMAND soak 320 1000000)
