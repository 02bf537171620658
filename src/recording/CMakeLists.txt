if(TARGET tactus_checkpoint)
    target_sources(tactus_checkpoint PRIVATE likeness.c record.c replay.c tape.c)
endif()
