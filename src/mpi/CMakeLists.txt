tactus_library(tactus_mpi USES tactus_checkpoint NEEDS ompi-c libxxhash>=0.8)
if(TARGET tactus_mpi)
    target_sources(tactus_mpi PRIVATE
        deal.c
        flotilla.c
        freight.c
        gather.c
        job.c
        likeness.c
        mail.c
        records.c
        relay.c
        spill.c
        split.c
        study.c
        windows.c
    )
endif()
