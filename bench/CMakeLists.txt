tactus_program(bench SOURCES
    checkpoints.c
    crunch.c
    hold.c
    machines.c
    main.c
    messages.c
    mm1.c
    noc.c
    observed.c
    phold.c
    ranks.c
    real_time.c
    shapes.c
    systems.c
    tasks.c
    trial.c
)
if(WIN32)
    target_link_libraries(bench PRIVATE winpthread) # for sched_yield()
endif()
if(TARGET tactus_trace)
    target_link_libraries(bench PRIVATE tactus_trace)
    target_compile_definitions(bench PRIVATE TACTUS_WITH_TRACE)
endif()
if(TARGET tactus_checkpoint)
    target_link_libraries(bench PRIVATE tactus_checkpoint)
    target_compile_definitions(bench PRIVATE TACTUS_WITH_CHECKPOINT)
endif()
if(TARGET tactus_mpi)
    target_link_libraries(bench PRIVATE tactus_mpi)
    target_compile_definitions(bench PRIVATE TACTUS_WITH_MPI)
endif()

tactus_program(served LIBRARIES tactus_cli)
add_dependencies(bench served)

if(TARGET tactus_python)
    tactus_add_library(phold phold.c)
    tactus_add_library(served served.c)
    add_custom_target(python_bench DEPENDS tactus_python phold_library served_library)
endif()

if(TARGET tactus_fmi AND NOT WIN32)
    add_library(lag_code MODULE fmi/lag.c fmi/unused.c)
    target_include_directories(lag_code PRIVATE ${PROJECT_SOURCE_DIR}/src)
    set_target_properties(lag_code PROPERTIES PREFIX "" OUTPUT_NAME lag)
    _tactus_pack_fmu(lag lag_code ${CMAKE_CURRENT_SOURCE_DIR}/fmi/lag.xml)
    tactus_program(fmu_bench SOURCES fmi/main.c LIBRARIES tactus_fmi)
    add_dependencies(fmu_bench lag_fmu)
endif()
