/* Where all that a handler does is put: its sends, schedules, records and failure. One thread
 * uses an outbox at a time, so none of this needs a lock. */
#ifndef TACTUS_MAILBOX_OUTBOX_H
#define TACTUS_MAILBOX_OUTBOX_H

#include "base/buffer.h"
#include "base/pool.h"
#include "mailbox/journal.h"
#include "queue/radix.h"

#include <tactus/bytes.h>
#include <tactus/detail/engine.h>
#include <tactus/detail/stream.h>

typedef TAC__VECTOR(tac__entry) tac__entries;

/* Entries on their way to one other shard, and the earliest of their times. */
typedef struct tac__mailbag {
    tac__entries entries;
    tac_time earliest;
} tac__mailbag;

/* Names the delivery that caused a message. Only the observer that tracks causes interprets it. */
typedef struct tac__cause {
    uint64_t model, number;
} tac__cause;

typedef struct tac__failure {
    tac__stamp stamp;
    uint32_t model;
    tac_error error; /* its status is TAC_OK while there is none */
} tac__failure;

typedef struct tac__outbox {
    alignas(TAC__CACHE_LINE) tac__outbox_front front;
    tac__envelope *first; /* of the next round */
    uint64_t step;        /* as in tac__stamp */
    uint64_t quota;       /* the shard's count of messages at which it next does its housekeeping */
    tac__radix *direct;   /* `queue`, when plain events may go straight into it */

    tac__radix *queue;       /* NULL for a worker in a shared round... */
    tac__entries events;     /* ...whose events wait here to be committed */
    tac__mailbag *to_shards; /* by the shard that the mail is for */
    unsigned shard;
    bool has_peers; /* there are other shards or processes */
    bool tracks_causes;
    bool wants_stop;
    int64_t held_queries;
    size_t cancellations; /* since the queue was last purged */
    uint64_t ticket;      /* of the reply being handled */
    tac__cause cause;
    struct tac__observer *observers;
    tac__budget *budget;
    tac__journal journal;
    TAC__VECTOR(tac_bytes) temporaries;
    tac__pool pool;
    tac__buffer scratch;   /* for an observer, during one call */
    tac__mailbag to_peers; /* for all other processes */
    tac__failure failure;
    tac__stream spare_stream; /* for a draw that was refused */
} tac__outbox;

void tac__outbox_init(tac__outbox *outbox, tac__shared_pool *shared_pool);

/* The caller has discarded its envelopes and events. */
void tac__outbox_free(tac__outbox *outbox);

bool tac__outbox_grow(tac__outbox *outbox, size_t extra);

/* Releases the bytes that were lent to handlers, but for the first so many temporaries. */
void tac__outbox_release_temporaries_after(tac__outbox *outbox, size_t kept);

static inline void tac__outbox_release_temporaries(tac__outbox *outbox) {
    if (outbox->temporaries.count)
        tac__outbox_release_temporaries_after(outbox, 0);
}

/* The merged order: by round, and then by the index of the acting model. */
static inline bool tac__turn_precedes(tac__stamp a, uint32_t a_model, tac__stamp b,
                                      uint32_t b_model) {
    return tac__is_before(a, b) || (!tac__is_before(b, a) && a_model < b_model);
}

/* Whether `a` is a failure, and the one to report rather than `b`. */
bool tac__failure_precedes(const tac__failure *a, const tac__failure *b);

static inline tac__outbox *tac__outbox_of(const tac__model *model) {
    return TAC__CONTAINER(model->outbox, tac__outbox, front);
}

/* Names the thread that uses it, or none. That thread may send inline unless causes are tracked. */
static inline void tac__outbox_give_to(tac__outbox *outbox, const void *thread) {
    outbox->front.thread = thread;
    outbox->front.sender = outbox->tracks_causes ? NULL : thread;
}

static inline tac__stamp tac__outbox_stamp(const tac__outbox *outbox) {
    return (tac__stamp){outbox->front.now, outbox->step};
}

static inline size_t tac__outbox_count(const tac__outbox *outbox) {
    return (size_t)(outbox->front.top - outbox->first);
}

/* Has the executor look at the outbox when the round is over. */
static inline void tac__outbox_alert(tac__outbox *outbox) {
    outbox->quota = 0;
}

/* Makes room for `extra` more envelopes at `front.top`. */
static inline bool tac__outbox_reserve(tac__outbox *outbox, size_t extra) {
    return TAC__LIKELY((size_t)(outbox->front.end - outbox->front.top) >= extra) ||
           tac__outbox_grow(outbox, extra);
}

/* The caller has made room. */
static inline void tac__outbox_append(tac__outbox *outbox, tac__port *to, tac__parcel payload) {
    tac__envelope *envelope = outbox->front.top++;
    envelope->to = to;
    envelope->payload.low = payload.low;
    envelope->payload.high = payload.high;
}

/* Makes a new record the acting model's. It is read when the executor next looks at the outbox,
 * which may be many rounds later unless that is alerted. */
static inline void tac__outbox_label(const tac__outbox *outbox, tac__record *record,
                                     tac__reader *reader) {
    record->stamp = tac__outbox_stamp(outbox);
    record->reader = reader;
    record->model = outbox->front.acting->index;
}

/* Such a record, whose data the caller fills in; or NULL. */
static inline tac__record *tac__outbox_record(tac__outbox *outbox, tac__reader *reader,
                                              size_t size) {
    tac__record *record = tac__journal_add(&outbox->journal, outbox->budget, size);
    if (record)
        tac__outbox_label(outbox, record, reader);
    return record;
}

/* An envelope waits in the queue as an entry, keyed by its time. */
static inline tac__entry tac__entry_for(tac_time time, tac__envelope envelope) {
    return (tac__entry){
        (uint64_t)time, {envelope.to}, {envelope.payload.low, envelope.payload.high}};
}

/* For an envelope that may just have been written: a vector load would wait for those stores. */
static inline tac__envelope tac__read_envelope(const volatile tac__envelope *envelope) {
    return (tac__envelope){envelope->to, {{envelope->payload.low}, envelope->payload.high}};
}

static inline tac__envelope tac__envelope_in(const tac__entry *entry) {
    return (tac__envelope){entry->tag.pointer, {{entry->words[0]}, entry->words[1]}};
}

#endif
