tactus_library(tactus_checkpoint USES tactus_codec NEEDS libxxhash>=0.8)
if(TARGET tactus_checkpoint)
    target_sources(tactus_checkpoint PRIVATE
        changes.c
        checkpoint.c
        compare.c
        contents.c
        convert.c
        coverage.c
        directory.c
        format.c
        gather.c
        latches.c
        periods.c
        restore.c
        restore_pending.c
        restore_values.c
        routes.c
        save.c
        save_pending.c
        undo.c
    )
endif()
