/* Where a bench differs from the one that was saved: former names, and what is new or gone. */
#ifndef TACTUS_CHECKPOINT_CHANGES_H
#define TACTUS_CHECKPOINT_CHANGES_H

#include "base/buffer.h"
#include "checkpoint/directory.h"
#include "model/class.h"

/* All zeros allows none. */
typedef struct tac__changes {
    bool are_allowed;
    const tac__class *class_; /* of the model that is being read, or NULL */
    tac__buffer of_models;    /* a line for each */
    tac__buffer of_types;     /* likewise, but many models may have the same one */
} tac__changes;

#define TAC__IS_NEW "is new, and starts as built"
#define TAC__IS_GONE "is gone, and is dropped"

/* Each lists a change and returns true, if changes are allowed. */
bool tac__change_of_model(tac__changes *changes, const char *format, ...) TAC__PRINTF(2, 3);
bool tac__change_of_type(tac__changes *changes, const char *format, ...) TAC__PRINTF(2, 3);

/* Whether TAC_FORMERLY says that what is now `name` was once `saved`. `class_` may be NULL. */
bool tac__was_named(const tac__class *class_, const char *name, tac__span saved);

/* Whether it says that older checkpoints lack `name`. */
bool tac__was_added(const tac__class *class_, const char *name);

/* The entry that has this name, or else a former one; or NULL. */
tac__listing *tac__find_saved(const tac__class *class_, const tac__directory *saved,
                              const char *name);

/* Lists as gone each entry that has not been opened. If that is not allowed, returns the name of
 * the first; otherwise NULL. */
const tac__span *tac__drop_unused(tac__changes *changes, const tac__directory *saved);

/* Copies one value from `saved` to `out`, with former names replaced and, if that is allowed, with
 * the fields and elements that `type` has now. New ones come from `built`, or are zero if that is
 * NULL. Whatever else does not fit is copied as it is, for the decoder to refuse. */
bool tac__adapt_value(tac__changes *changes, const char *name, const tac_type *type,
                      const void *built, tac__cbor_reader *saved, tac__buffer *out);

void tac__changes_free(tac__changes *changes);

#endif
