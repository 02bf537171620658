/* Writing the body of a checkpoint: a head, and then an entry for each model in order of creation.
 * An entry depends on nothing but its model's island, so whoever runs that island can write it. */
#ifndef TACTUS_CHECKPOINT_SAVE_H
#define TACTUS_CHECKPOINT_SAVE_H

#include "archive/archive.h"
#include "checkpoint/checkpoint.h"
#include "checkpoint/convert.h"
#include "checkpoint/directory.h"
#include "checkpoint/routes.h"
#include "codec/cbor_writer.h"
#include "executor/control.h"
#include "model/event.h"
#include "model/hooks.h"

/* An event or a message in flight. */
typedef struct tac__pending {
    tac__entry entry;
    uint64_t phase_and_lane; /* as from tac__order_of() */
    uint64_t order;          /* among its island's events of that time and phase */
    uint32_t model, island;
} tac__pending;

/* NULL unless the entry is an event that repeats. */
static inline const tac__event *tac__periodic_in(const tac__entry *entry) {
    const tac__event *event = entry->tag.pointer;
    return tac__is_event(entry->tag.pointer) && event->recurrence.repeat != TAC_ONCE ? event : NULL;
}

typedef struct tac__saver {
    tac_sim *sim;
    tac_error *error;
    int digits; /* the resolution of pending times; a replay sets that of its recording */
    bool is_for_comparing;        /* leaves out causes, and all else that depends on observers */
    const tac_time *outlook_from; /* see tac__save_outlook(); or NULL */
    tac__outlook outlook;

    TAC__VECTOR(tac__pending) pending;
    tac__sort_list by_model; /* of those: each model's events, and then its messages */
    size_t next;             /* the first of `by_model` that is not yet written */
    tac__routes routes;

    tac_archive archive;
    size_t value_count;
    tac__buffer values, features, part; /* each is filled before its length can be written */
    tac__directory names;
    TAC__VECTOR(const tac_type *) checked_types; /* of named values, found to leave nothing out */
} tac__saver;

/* The status of `error` tells a failure. */
tac__saver tac__saver_for(tac_sim *sim, tac_error *error);

/* Only what is in the model's struct, or that its hook saves. The saver need not be open. */
bool tac__save_state(tac__saver *saver, tac__model *model, tac__buffer *out);

/* Only the map of what its hook saves. */
void tac__save_own(tac__saver *saver, tac__model *model, tac__buffer *out);

/* Only the map of what checkpoint hooks keep for it, or with no model for the whole. */
void tac__save_features(tac__saver *saver, tac__model *model, tac__buffer *out);

/* The simulation is frozen and between steps. */
bool tac__saver_open(tac__saver *saver);
bool tac__save_head(tac__saver *saver, tac__buffer *out);

/* Models come in order of creation; any may be left out. */
bool tac__save_model(tac__saver *saver, tac__model *model, tac__buffer *out);

void tac__saver_close(tac__saver *saver);

/* In save_pending.c. */

/* Takes stock of the queues. False when there is no memory. */
bool tac__list_pending(tac__saver *saver);

/* Adds the array of a model's events, and that of its messages. */
void tac__save_pending(tac__saver *saver, const tac__model *model, tac__buffer *out);

#endif
