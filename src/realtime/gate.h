/* All that a simulation shares with other threads. It lasts until the simulation and every
 * injector have let go of it. The inbox's lock guards the whole of it, and the sinks too. */
#ifndef TACTUS_REALTIME_GATE_H
#define TACTUS_REALTIME_GATE_H

#include "model/sink.h"
#include "realtime/inbox.h"
#include "realtime/proxy_keys.h"

#include <tactus/inject.h>

typedef void tac__sink_listener(void *context);

typedef struct tac__gate {
    tac__inbox inbox;
    tac_sim *sim; /* NULL once that is freed */
    size_t references;
    tac__proxy_keys proxies;
    tac__sink_guard guard;
    uv_cond_t change; /* a sink has a value, a free run has paused, or the gate has closed */
    unsigned waiters;
    tac__sink_listener *listener;
    void *listener_context;
} tac__gate;

struct tac_injector {
    tac__gate *gate;
    bool keeps_alive;
};

/* A gate with one reference, or NULL. */
tac__gate *tac__gate_new(tac_sim *sim, size_t inbox_capacity);

/* For the simulation, as it is freed: discards the letters, and releases its reference. */
void tac__gate_close(tac__gate *gate);

void tac__gate_release(tac__gate *gate);

static inline void tac__gate_lock(tac__gate *gate) {
    uv_mutex_lock(&gate->inbox.lock);
}

static inline void tac__gate_unlock(tac__gate *gate) {
    uv_mutex_unlock(&gate->inbox.lock);
}

/* With the lock: makes the executor look at the inbox. Returns whether it is asleep, in which case
 * the caller must wake it, best after unlocking. */
bool tac__gate_announce(tac__gate *gate);

/* Makes the executor look at the inbox, and unlocks. */
void tac__gate_unlock_with_news(tac__gate *gate);

/* With the lock: waits for a change. False once `deadline`, a reading of uv_hrtime(), is past. */
bool tac__gate_wait(tac__gate *gate, uint64_t deadline);

/* With the lock: ends those waits. */
void tac__gate_broadcast(tac__gate *gate);

/* Has `listener` called whenever any sink gains a value, or nothing if it is NULL. It runs on the
 * host's thread with the lock held, so it should do no more than uv_async_send(). Any thread. */
void tac__injector_listen(tac_injector *injector, tac__sink_listener *listener, void *context);

#endif
