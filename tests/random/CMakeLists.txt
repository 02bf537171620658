# Seeded random benches, and the textbook simulator that they are compared with.

add_library(random_bench STATIC conduct.c plan.c story.c instants.c textbook.c world.c
                                bench.c models.c wiring.c faults.c)
target_include_directories(random_bench PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(random_bench PUBLIC tactus)

tactus_test(statistics_test LIBRARIES random_bench)
tactus_test(textbook_test LIBRARIES random_bench)

tactus_program(soak LIBRARIES random_bench)
target_link_options(soak PRIVATE LINKER:--wrap=uv_hrtime,--wrap=uv_available_parallelism)
add_test(NAME soak COMMAND soak 500 1000000)

if(TARGET tactus_trace)
    tactus_test(random_trace_test SOURCES trace_test.c LIBRARIES random_bench tactus_trace)
    tactus_test(check_test LIBRARIES random_bench tactus_trace)
endif()
if(TARGET tactus_checkpoint)
    tactus_test(random_live_test SOURCES live_test.c LIBRARIES random_bench tactus_checkpoint)
    tactus_test(checkpoint_test LIBRARIES random_bench tactus_checkpoint)
endif()

add_library(random_tasks STATIC tasks_bench.c tasks_conduct.c tasks_lines.c tasks_textbook.c)
target_link_libraries(random_tasks PUBLIC random_bench)
tactus_program(yards SOURCES tasks_program.c LIBRARIES random_tasks tactus_cli)
if(TARGET tactus_trace AND TARGET tactus_checkpoint)
    tactus_test(random_tasks_test SOURCES tasks_test.c
                LIBRARIES random_tasks tactus_trace tactus_checkpoint)
endif()
