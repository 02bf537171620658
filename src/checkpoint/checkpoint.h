/* What the command line needs beyond <tactus/checkpoint.h>. */
#ifndef TACTUS_CHECKPOINT_CHECKPOINT_H
#define TACTUS_CHECKPOINT_CHECKPOINT_H

#include "base/buffer.h"

#include <tactus/checkpoint.h>

/* tac_restore_with() for a file that has been read already. `path` only names it in messages. */
tac_status tac__restore_contents(tac_sim *sim, const char *path, const void *data, size_t size,
                                 const tac_restore_options *options);

typedef enum tac__outlook {
    TAC__AS_BUILT,    /* with state only where there is no init handler */
    TAC__AFTER_INITS, /* once started: no observables, and state only where there is one */
    TAC__AFTER_START,
    TAC__OUTLOOKS
} tac__outlook;

/* Saves, for comparing, what of a simulation would still bear on it after `time`: its models, and
 * the events that repeat or are due later. */
tac_status tac__save_outlook(tac_sim *sim, tac__outlook outlook, tac_time time, tac__buffer *out);

#endif
