/* The seam through which traces, fingerprints, profiles and watchdogs see each handler run.
 *
 * With no observer, a message costs nothing more, and a query one branch. An observer is called on
 * the thread that runs the handler, so it may touch only what belongs to that model or its outbox.
 * To see deliveries in the merged order, it makes records with tac__outbox_record().
 */
#ifndef TACTUS_MODEL_OBSERVER_H
#define TACTUS_MODEL_OBSERVER_H

#include "model/bench.h"

typedef struct tac__delivery {
    tac__model *model;
    const tac__port *port; /* an input, a replier or a request port; NULL for the init handler */
    const void *value;     /* the value or request, which is gone by `after` */
    const void *replies;   /* for a request port; likewise */
    size_t reply_count;
    const struct tac__query *query; /* that they answer */
} tac__delivery;

typedef void tac__observation(struct tac__observer *observer, tac__outbox *outbox,
                              const tac__delivery *delivery);

typedef struct tac__observer {
    tac__observation *before;
    tac__observation *after; /* may be NULL */
    /* Then `before` finds in the outbox's `cause` what it left there for the delivery that made
     * this message, or zeros for the host; and leaves there a name for this one. */
    bool tracks_causes;
    /* May be NULL, and needs `tracks_causes`. Sees a value leave an output, or a reply its replier,
     * connected or not. It leaves `cause` as it is. */
    tac__observation *sending;
    /* May be NULL. Readies it for the frozen bench, perhaps more than once, and reports a fault. */
    tac_status (*prepare)(struct tac__observer *observer);
    /* May be NULL, and so may its result: a faster way to both observe an input and run its
     * handler, which is taken while this is the only observer. */
    tac__receiver *(*shortcut)(struct tac__observer *observer, const tac__port_info *info);
    /* May be NULL. A word that it keeps for a model, which other ranks get with its state. */
    uint64_t *(*word_of)(struct tac__observer *observer, const tac__model *model);
    struct tac__observer *next;
} tac__observer;

/* Adds an observer, which must last as long as the bench. While building, or between steps. */
tac_status tac__bench_observe(tac__bench *bench, tac__observer *observer);

/* Readies a frozen bench's ports for its observers. */
tac_status tac__observers_prepare(tac__bench *bench);

/* Readies an outbox for them, before it is used for handlers. */
void tac__observers_equip(const tac__bench *bench, tac__outbox *outbox);

/* Has `receive` consume the envelope, between the observers' `before` and `after`. */
void tac__deliver_observed(const tac__delivery *delivery, tac__receiver *receive,
                           const tac__envelope *envelope);

void tac__observe_sending(tac__outbox *outbox, const tac__port *port, const void *value);

#endif
