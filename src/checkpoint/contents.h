/* Looking into a checkpoint, with no bench to restore it into. */
#ifndef TACTUS_CHECKPOINT_CONTENTS_H
#define TACTUS_CHECKPOINT_CONTENTS_H

#include "base/buffer.h"
#include "codec/cbor_reader.h"

enum { TAC__DEEPEST = 256 };

static inline bool tac__refuse_depth(tac__cbor_reader *in) {
    return tac__cbor_fail(in, TAC_ERR_LIMIT, "its values are nested over %d deep", TAC__DEEPEST);
}

/* Adds a checkpoint as one CBOR map, in which every item of the format has its name. */
bool tac__checkpoint_label(tac__span checkpoint, tac__buffer *out, tac_error *error);

/* Adds one CBOR item as JSON. If it is spread, maps have a line for each entry. */
bool tac__json_add_cbor(tac__buffer *out, tac__cbor_reader *item, bool is_spread);

/* Put it first in a struct of your own, to give `found` more. */
typedef struct tac__comparison {
    /* Gets a name such as `pump.speed` or `pump:events[0].time`, and the two values as JSON, of
     * which one may be NULL. Returns whether to go on. */
    bool (*found)(struct tac__comparison *comparison, const char *name, const char *first,
                  const char *second);
    bool is_of_models; /* and not of the rest */
    size_t count;      /* how many it has found */
} tac__comparison;

/* Finds where two labelled checkpoints differ. False on an error. */
bool tac__checkpoints_compare(tac__comparison *comparison, const tac__buffer *first,
                              const tac__buffer *second, tac_error *error);

#endif
