/* The log of a bench. */
#ifndef TACTUS_LOG_LOG_H
#define TACTUS_LOG_LOG_H

#include "model/bench.h"

#include <tactus/log.h>

typedef struct tac__log {
    tac__reader reader; /* of records that hold the level in one byte, and then the text */
    tac__bench *bench;
    tac_log_level threshold;
    tac_logger *logger;
    void *context;
} tac__log;

/* Makes it, switched off, if the bench has none. NULL on no memory, which is reported. */
tac__log *tac__log_of(tac__bench *bench);

#endif
