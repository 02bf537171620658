if(TARGET tactus_checkpoint)
    target_sources(tactus_checkpoint PRIVATE digest.c record.c replay.c replay_bench.c tape.c)
endif()
