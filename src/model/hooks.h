/* Every hook by which a feature attaches to the engine. One that is not in use costs a message at
 * most one predictable branch. */
#ifndef TACTUS_MODEL_HOOKS_H
#define TACTUS_MODEL_HOOKS_H

#include "model/bench.h"

#include <tactus/connect.h>
#include <tactus/schedule.h>

/* 1. An attachment is a feature's state, kept with a bench and freed after the drop hooks. */

typedef struct tac__attachment {
    void (*free)(struct tac__attachment *attachment);        /* also identifies its type */
    void (*before_drop)(struct tac__attachment *attachment); /* may be NULL */
    void (*on_freeze)(struct tac__attachment *attachment);   /* may be NULL; as building ends */
    struct tac__attachment *next;
} tac__attachment;

void tac__bench_attach(tac__bench *bench, tac__attachment *attachment);

/* The newest attachment that has this `free`, or NULL. */
tac__attachment *tac__bench_attachment(const tac__bench *bench,
                                       void (*free)(tac__attachment *attachment));

/* Forgets one without freeing it. */
void tac__bench_detach(tac__bench *bench, tac__attachment *attachment);

/* 2. An observer sees each handler run. It is called on the thread that runs the handler, so it may
 * touch only what belongs to that model or its outbox. To see deliveries in the merged order, it
 * makes records for a tac__reader with tac__outbox_record(). */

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
    /* Likewise, for a value at a port with no handler: a sink, or an output that it was scheduled
     * on. */
    tac__observation *passing;
    /* May be NULL. Readies it for the frozen bench, perhaps more than once, and reports a fault. */
    tac_status (*prepare)(struct tac__observer *observer);
    /* May be NULL, and so may its result: a faster way to both observe an input and run its
     * handler, which is taken while this is the only observer. */
    tac__receiver *(*shortcut)(struct tac__observer *observer, const tac__port_info *info);
    /* May be NULL. A word that it keeps for a model, which is one of that model's results. */
    uint64_t *(*word_of)(struct tac__observer *observer, const tac__model *model);
    struct tac__observer *next;
} tac__observer;

/* Adds an observer, which must last as long as the bench. While building, or between steps. */
tac_status tac__bench_observe(tac__bench *bench, tac__observer *observer);

/* 3. An interceptor, in a tac__link, sees each value on one connection: in the sender's handler,
 * and after any converter. It may change the value, which holds no references. On a query's
 * connection it sees the reply, which always arrives, whatever the fate. */

/* What becomes of one message. */
typedef struct tac__fate {
    size_t copies;
    tac_time delay; /* on top of the latency; only to an input */
} tac__fate;

typedef struct tac__interceptor {
    tac__fate (*intercept)(struct tac__interceptor *interceptor, tac_time now, void *value);
} tac__interceptor;

/* 4. A build observer sees the bench grow. */

typedef struct tac__build_observer {
    /* Either may be NULL. The first may change the new model, whose build hook has yet to run. */
    void (*added)(struct tac__build_observer *observer, tac__model *model);
    void (*connected)(struct tac__build_observer *observer, tac_connection connection);
    struct tac__build_observer *next; /* in the bench's `build_observers` */
} tac__build_observer;

/* 5. The bench's `host_observer` sees all that the host does. Outside input passes it too, since
 * the host's thread schedules that. */

typedef enum tac__host_call_kind {
    TAC__SCHEDULED,
    TAC__SCHEDULED_KEYED,
    TAC__ARMED,
    TAC__QUERIED, /* for now, so it has no `when` */
    TAC__CANCELLED,
    TAC__FAULT_ADDED, /* whose text is the `value` */
    TAC__STATISTICS_RESET,
} tac__host_call_kind;

/* A call that has succeeded. */
typedef struct tac__host_call {
    tac__host_call_kind kind;
    const tac__model *model; /* whose key was cancelled */
    const tac__port *port;   /* NULL unless it schedules or asks */
    const tac_when *when;
    const void *value;
    uint64_t serial; /* of that key */
} tac__host_call;

typedef struct tac__host_observer {
    void (*note)(struct tac__host_observer *observer, const tac__host_call *call);
    /* All that was due by now has been run. */
    void (*rest)(struct tac__host_observer *observer);
    /* Brackets calls that come together. */
    void (*batch)(struct tac__host_observer *observer, bool begins);
    /* The instant at `first` is about to run. Returns how far, up to `limit`, the run may go before
     * it asks again. */
    tac_time (*limit_run)(struct tac__host_observer *observer, tac_time first, tac_time limit);
    /* May be NULL. May change what a call on a model returns to the host. `type` may be NULL. */
    void (*amend)(struct tac__host_observer *observer, const tac__model *model,
                  const tac_type *type, void *result, size_t size);
} tac__host_observer;

/* The one to tell of a call about `model`: none if the caller is that model's handler. */
static inline tac__host_observer *tac__host_observer_for(const tac__model *model) {
    return model->outbox->acting ? NULL : tac__bench_of(model)->host_observer;
}

/* A macro so that, with no observer, the `tac__host_call` is never filled in. */
#define tac__observe_host_call(model, ...)                        \
    do {                                                          \
        tac__host_observer *told = tac__host_observer_for(model); \
        if (TAC__UNLIKELY(told))                                  \
            told->note(told, __VA_ARGS__);                        \
    } while (0)

static inline void tac__amend_result(const tac__model *model, const tac_type *type, void *result,
                                     size_t size) {
    tac__host_observer *told = tac__host_observer_for(model);
    if (TAC__UNLIKELY(told) && told->amend)
        told->amend(told, model, type, result, size);
}

/* 6. The bench's `sampler` looks at the models now and then, with no event and no change to the
 * clock. */

typedef struct tac__sampler {
    tac_time due;
    /* All that is due by `due` has run, and nothing later. It moves `due` on. */
    void (*sample)(struct tac__sampler *sampler);
} tac__sampler;

/* To be called before the clock is moved on to `time`. Returns when the next sample is due. */
static inline tac_time tac__sample_before(const tac__bench *bench, tac_time time) {
    tac__sampler *sampler = bench->sampler;
    if (TAC__LIKELY(!sampler))
        return TAC_TIME_MAX;
    while (sampler->due < time)
        sampler->sample(sampler);
    return sampler->due;
}

/* To be asked before each stretch of a run, which then ends at the result or sooner. */
static inline tac_time tac__run_limit(const tac__bench *bench, tac_time first, tac_time limit) {
    tac_time sample = tac__sample_before(bench, first);
    limit = TAC__MIN(limit, sample);
    tac__host_observer *observer = bench->host_observer;
    return observer ? observer->limit_run(observer, first, limit) : limit;
}

/* 7. The bench's `sink_guard` lets other threads use its sinks. */

typedef struct tac__sink_guard {
    uv_mutex_t *lock;
    void (*announce)(struct tac__sink_guard *guard); /* with the lock, after each new value */
} tac__sink_guard;

/* 8. The simulation's `driver` takes over the host's steps. It builds on executor/control.h. */

typedef enum tac__goal_kind {
    TAC__ONE_INSTANT, /* tac_step() */
    TAC__TO_DEADLINE, /* tac_run_until() */
    TAC__TO_IDLE,     /* tac_run() */
} tac__goal_kind;

typedef struct tac__goal {
    tac__goal_kind kind;
    bool is_single; /* the step also ends after one instant */
    tac_time limit; /* the deadline, or else TAC_TIME_MAX */
} tac__goal;

static inline bool tac__is_single(tac__goal goal) {
    return goal.kind == TAC__ONE_INSTANT || goal.is_single;
}

typedef struct tac__driver {
    /* Does the whole step, on a simulation that has started, and returns its result. */
    tac_status (*run_to)(struct tac__driver *driver, tac__goal goal);
    tac_status (*collect)(struct tac__driver *driver); /* see tac__sim_collect() */
    void (*wake)(struct tac__driver *driver);          /* on any thread, and in a signal handler */
    void (*finish)(struct tac__driver *driver); /* tac_sim_finish(), which may still report */
    void (*retire)(struct tac__driver *driver); /* before any of the simulation is freed */
} tac__driver;

/* 9. The simulation's `peers` are other processes, which have the same bench and run the rest of
 * it. All call each of these together. They build on executor/peers.h. */

struct tac__progress;

typedef struct tac__peers {
    /* Deals out a bench that has just been frozen, or fails it everywhere if it has anywhere. */
    tac_status (*split)(struct tac__peers *peers);
    /* Runs windows through `limit`, and stores what all have come to. */
    void (*run)(struct tac__peers *peers, tac_time limit, struct tac__progress *made);
    /* The least of all their values, for the decisions between two runs. */
    int64_t (*least)(struct tac__peers *peers, int64_t value);
    void (*free)(struct tac__peers *peers); /* last of all, since it may have the models' memory */
} tac__peers;

/* 10. A feature with kinds of port of its own sets a class's `finish` as it declares one. That is
 * called after the whole declaration, and may change the class and its ports, and keep what it
 * needs in the `extension` of each. It returns false when there is no memory. */

/* 11. The simulation's `idle_work` keeps workers busy while there is nothing to share. It is
 * declared with the pool that calls it, in base/thread_pool.h. */

/* The engine's side of observers. */

/* Readies a frozen bench's ports for its observers. */
tac_status tac__observers_prepare(tac__bench *bench);

/* Readies an outbox for them, before it is used for handlers. */
void tac__observers_equip(const tac__bench *bench, tac__outbox *outbox);

/* Has `receive` consume the envelope, between the observers' `before` and `after`. */
TAC__INLINE void tac__deliver_observed(const tac__delivery *delivery, tac__receiver *receive,
                                       const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(delivery->model);
    for (tac__observer *each = outbox->observers; each; each = each->next)
        each->before(each, outbox, delivery);
    receive(delivery->model, envelope);
    for (tac__observer *each = outbox->observers; each; each = each->next)
        if (each->after)
            each->after(each, outbox, delivery);
    outbox->cause = (tac__cause){0};
}

static inline void tac__observe_sending(tac__outbox *outbox, const tac__port *port,
                                        const void *value) {
    tac__delivery delivery = {.model = port->model, .port = port, .value = value};
    for (tac__observer *each = outbox->observers; each; each = each->next)
        if (each->sending)
            each->sending(each, outbox, &delivery);
}

void tac__observe_passing(tac__outbox *outbox, const tac__port *port, const void *value);

#endif
