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
    TAC__FAULT_ADDED, /* whose text is the `value` */
    TAC__STATISTICS_RESET,
} tac__deed_kind;

/* A call that has succeeded. */
typedef struct tac__deed {
    tac__deed_kind kind;
    const tac__model *model; /* whose key was cancelled */
    const tac__port *port;   /* NULL unless it schedules or asks */
    const tac_when *when;
    const void *value;
    uint64_t serial; /* of that key */
} tac__deed;

typedef struct tac__scribe {
    void (*note)(struct tac__scribe *scribe, const tac__deed *deed);
    void (*rest)(struct tac__scribe *scribe); /* all that was due by now has been run */
    void (*batch)(struct tac__scribe *scribe, bool begins); /* brackets deeds that come together */
    /* The instant at `first` is about to run. How far towards `limit` may the run go unasked? */
    tac_time (*clear)(struct tac__scribe *scribe, tac_time first, tac_time limit);
} tac__scribe;

/* Tells the scribe of a model's bench, if it has one and the caller is not that model. A macro, so
 * that no deed is made for nobody. */
#define tac__tell_scribe(model, ...)                                                       \
    do {                                                                                   \
        tac__scribe *told = (model)->outbox->acting ? NULL : tac__bench_of(model)->scribe; \
        if (TAC__UNLIKELY(told))                                                           \
            told->note(told, __VA_ARGS__);                                                 \
    } while (0)

/* To be asked before each stretch of a run, which then ends at the result or sooner. */
static inline tac_time tac__clearance(const tac__bench *bench, tac_time first, tac_time limit) {
    return bench->scribe ? bench->scribe->clear(bench->scribe, first, limit) : limit;
}

#endif
