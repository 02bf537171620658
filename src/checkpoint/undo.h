/* A restore writes in place, so that hooks see their models at their true addresses, and keeps
 * here all that it replaced. In the end either the old or the new is freed. */
#ifndef TACTUS_CHECKPOINT_UNDO_H
#define TACTUS_CHECKPOINT_UNDO_H

#include "model/hooks.h"

/* All zeros is an empty log. */
typedef struct tac__undo {
    tac__arena arena;
    struct tac__change *latest;
} tac__undo;

/* Each of these notes what is about to be replaced. False, with nothing done, on no memory. */

bool tac__undo_value(tac__undo *undo, const tac_type *type, void *place);

/* It takes the keyring, and leaves the model none. */
bool tac__undo_keys(tac__undo *undo, tac__model *model);

/* It takes all of the model but its ports, leaves zeros, and returns the old contents; or NULL. */
const void *tac__undo_contents(tac__undo *undo, tac__model *model);

/* Frees what was replaced; or puts it back, and frees what replaced it. */
void tac__undo_settle(tac__undo *undo, bool is_accepted);

#endif
