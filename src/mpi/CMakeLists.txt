tactus_library(tactus_mpi USES tactus_checkpoint NEEDS ompi-c libxxhash>=0.8)
if(TARGET tactus_mpi)
    target_sources(tactus_mpi PRIVATE
        body.c
        compare.c
        gather.c
        job.c
        mail.c
        partition.c
        records.c
        spill.c
        split.c
        study.c
        windows.c
    )
endif()
