/* Events that began to repeat after the start. A restore keeps their periods, and nothing records
 * what a handler worked those out from. `former` is the same bench, just started with the saved
 * values. A rank looks only at its own models. */
#ifndef TACTUS_CHECKPOINT_PERIODS_H
#define TACTUS_CHECKPOINT_PERIODS_H

#include "model/class.h"

#include <tactus/sim.h>

/* The same model there; or NULL. */
tac__model *tac__counterpart(const tac_sim *former, const tac__model *model);

/* Whether one of the class's `members` is in its TAC_STATE. */
bool tac__is_state(const tac__class *class_, const tac_field *member);

/* The port of one that has this number or length of time as its period or rate; or NULL. */
const tac__port *tac__find_periodic(tac_sim *sim, tac_sim *former, const tac_type *type,
                                    const void *value, tac_error *error);

/* The port of one whose period may come from a fixed member of its model that has changed; or NULL.
 * `member` gets its name. */
const tac__port *tac__find_doubtful_period(tac_sim *sim, tac_sim *former, const char **member,
                                           tac_error *error);

#endif
