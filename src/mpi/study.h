/* The runs of a study, dealt out whole among the ranks. */
#ifndef TACTUS_MPI_STUDY_H
#define TACTUS_MPI_STUDY_H

#include "experiment/study.h"

#include <tactus/mpi.h>

/* tac__study_perform() for this rank's runs. Rank 0 then has the endings of all. */
tac_status tac__study_perform_on_ranks(tac_mpi *mpi, tac_study *study, tac__performer *perform,
                                       tac_error *error);

#endif
