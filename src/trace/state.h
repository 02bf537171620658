/* Noticing that members of models' state have changed, by comparing them with copies. */
#ifndef TACTUS_TRACE_STATE_H
#define TACTUS_TRACE_STATE_H

#include "archive/archive.h"
#include "codec/canonical.h"
#include "trace/signals.h"

typedef struct tac__state_copy {
    bool is_watched;
    bool holds_references;
    tac__canonical plan;
    tac__buffer bytes; /* in canonical form, so that padding does not count and lists do */
} tac__state_copy;

/* All zeros watches nothing. A model's copies are for the thread that runs it. */
typedef struct tac__state_watch {
    tac__state_copy **models; /* by model and field; NULL where none is watched */
    tac__arena arena;
} tac__state_watch;

/* Also watches the members that have these signals. False when there is no memory. */
bool tac__state_watch_add(tac__state_watch *watch, const tac__bench *bench,
                          const tac__signals *signals);

/* A change by the host is unlisted until the model's next handler, which may be a restored run's.
 * So a checkpoint has which members are in that case. */

typedef struct tac__state_place {
    const tac__model *model;
    size_t index; /* of the field */
} tac__state_place;

typedef TAC__VECTOR(tac__state_place) tac__state_places;

void tac__state_save_unlisted(const tac__state_watch *watch, tac_archive *archive,
                              const tac__model *model);
void tac__state_load_unlisted(tac__state_places *unlisted, tac_archive *archive,
                              const tac__model *model);

/* After a restore, copies every member again. Those that were unlisted then count as changed. */
void tac__state_watch_refresh(tac__state_watch *watch, const tac__bench *bench,
                              const tac__state_places *unlisted);

/* Whether a watched member differs from its copy, which then is up to date. If memory runs out, the
 * copy's buffer says so. */
bool tac__state_has_changed(tac__state_copy *copy, const void *value, tac__buffer *scratch);

void tac__state_watch_free(tac__state_watch *watch, const tac__bench *bench);

static inline void *tac__state_member(const tac__model *model, const tac_field *field) {
    return (char *)tac__self_of((tac__model *)model) + field->offset;
}

#endif
