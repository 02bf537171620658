/* The runs of a study, dealt out whole among the ranks. */
#ifndef TACTUS_MPI_STUDY_H
#define TACTUS_MPI_STUDY_H

#include "study/study.h"

#include <tactus/mpi.h>

/* Once each rank has performed its share, gives rank 0 the endings of all, and all any error. */
tac_status tac__study_pool(tac_mpi *mpi, tac_study *study, tac_error *error);

#endif
