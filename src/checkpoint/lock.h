/* Hooks run on the host's thread while the simulation is half saved or half restored. Meanwhile it
 * counts as running, so that a hook that steps, schedules or saves is refused. */
#ifndef TACTUS_CHECKPOINT_LOCK_H
#define TACTUS_CHECKPOINT_LOCK_H

#include "model/bench.h"

typedef struct tac__lock {
    tac__stage stage;
    tac_error error;
    size_t temporaries; /* the host's own, which outlast those to hooks */
} tac__lock;

static inline tac__lock tac__lock_out_hooks(tac__bench *bench) {
    tac__lock lock = {bench->stage, bench->error, bench->host.temporaries.count};
    bench->stage = TAC__RUNNING;
    bench->error.status = TAC_OK;
    return lock;
}

/* A mistake that was reported meanwhile is moved to `error`, unless that is NULL. */
static inline void tac__unlock(tac__bench *bench, const tac__lock *lock, tac_error *error) {
    if (error && bench->error.status)
        *error = bench->error;
    tac__outbox_release_temporaries_after(&bench->host, lock->temporaries);
    bench->stage = lock->stage;
    bench->error = lock->error;
}

#endif
