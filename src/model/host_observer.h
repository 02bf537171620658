/* The seam through which a recorder, or an MPI rank, sees all that the host does to a bench.
 * Outside input passes it too, since the host's thread schedules that. */
#ifndef TACTUS_MODEL_HOST_OBSERVER_H
#define TACTUS_MODEL_HOST_OBSERVER_H

#include "model/bench.h"

#include <tactus/schedule.h>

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
} tac__host_observer;

/* Tells the bench's observer of a call about `model`, unless the caller is that model's handler.
 * It is a macro so that, with no observer, the `tac__host_call` is never filled in. */
#define tac__observe_host_call(model, ...)                                        \
    do {                                                                          \
        tac__host_observer *told =                                                \
            (model)->outbox->acting ? NULL : tac__bench_of(model)->host_observer; \
        if (TAC__UNLIKELY(told))                                                  \
            told->note(told, __VA_ARGS__);                                        \
    } while (0)

/* The observer of a bench on ranks is not a recorder: it compares their hosts' calls. */
static inline bool tac__is_recorded(const tac__bench *bench) {
    return bench->host_observer && !bench->ranks;
}

/* Looks at the models now and then, with no event and no change to the clock. */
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

#endif
