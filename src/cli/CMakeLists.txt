# It uses every library that was built, and sees TACTUS_WITH_REMOTE and the like for each.
get_property(optional GLOBAL PROPERTY TACTUS_LIBRARIES)
list(REMOVE_ITEM optional tactus)
tactus_library(tactus_cli USES ${optional})
list(TRANSFORM optional REPLACE "^tactus_" "TACTUS_WITH_")
list(TRANSFORM optional TOUPPER)
target_compile_definitions(tactus_cli PRIVATE ${optional})

target_sources(tactus_cli PRIVATE
    arguments.c
    crash.c
    features.c
    files.c
    help.c
    main.c
    parameters.c
    publish.c
    run.c
    study_log.c
    watch.c
)

if(TARGET tactus_checkpoint)
    target_sources(tactus_cli PRIVATE parameter_effect.c resume.c served_restore.c)
endif()

# The features.
target_sources(tactus_cli PRIVATE
    options/basics.c
    options/ranks.c
    options/set.c
    options/test.c
    options/trace.c
    options/waits.c
    options/seed.c
    options/fault.c
    options/real_time.c
    options/bridges.c
    options/recording.c
    options/checkpoint.c
    options/graph.c
    options/profile.c
    options/break_at.c
    options/check.c
    options/list.c
    options/runs.c
    options/serve.c
    options/statistics.c
    options/fingerprint.c
)
