/* Members that a handler sets once from a parameter, as at power-on, and that a restore would
 * therefore leave as the old value made them. A rank looks only at its own models. */
#ifndef TACTUS_CHECKPOINT_LATCHES_H
#define TACTUS_CHECKPOINT_LATCHES_H

#include "model/class.h"

#include <tactus/sim.h>

/* `before` and `after` are the bench of `restored`, just started with the saved values and with the
 * new. It runs them for a while. Returns whether it found a member, which the message of `where`
 * then names. */
bool tac__find_latch(tac_sim *restored, tac_sim *before, tac_sim *after, tac_error *where,
                     tac_error *error);

#endif
