/* The seam through which a recorder sees all that the host does to a bench. Outside input passes
 * it too, since the host's thread schedules that. */
#ifndef TACTUS_MODEL_SCRIBE_H
#define TACTUS_MODEL_SCRIBE_H

#include "model/bench.h"

#include <tactus/schedule.h>

typedef enum tac__deed_kind {
    TAC__SCHEDULED,
    TAC__SCHEDULED_KEYED,
    TAC__ARMED,
    TAC__QUERIED, /* for now, so it has no `when` */
    TAC__CANCELLED,
} tac__deed_kind;

/* A call that has succeeded. */
typedef struct tac__deed {
    tac__deed_kind kind;
    const tac__model *model;
    const tac__port *port; /* NULL for a cancellation */
    const tac_when *when;
    const void *value;
    uint64_t serial; /* of the key that was cancelled */
} tac__deed;

typedef struct tac__scribe {
    void (*note)(struct tac__scribe *scribe, const tac__deed *deed);
    void (*rest)(struct tac__scribe *scribe); /* all that was due by now has been run */
    void (*batch)(struct tac__scribe *scribe, bool begins); /* brackets deeds that come together */
} tac__scribe;

/* The scribe of a model's bench, if it has one and the caller is not that model. */
static inline tac__scribe *tac__scribe_for(const tac__model *model) {
    return model->outbox->acting ? NULL : tac__bench_of(model)->scribe;
}

#endif
