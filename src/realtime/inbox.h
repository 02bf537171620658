/* Where other threads leave letters for the executor, and how they get its attention. It is all
 * that a simulation shares with them, and lasts until the simulation and every injector have let go
 * of it. Its lock guards the whole of it, and the sinks too. */
#ifndef TACTUS_REALTIME_INBOX_H
#define TACTUS_REALTIME_INBOX_H

#include "model/sink.h"
#include "realtime/proxy_keys.h"

#include <tactus/inject.h>

/* Letters, one after another. The inbox does not know what they say. */
typedef TAC__VECTOR(unsigned char) tac__letters;

/* What it takes to make the executor look. */
typedef enum tac__attention {
    TAC__ATTENTIVE,    /* nothing: it looks before its next instant */
    TAC__NAPPING,      /* a broadcast */
    TAC__ASLEEP,       /* the bell, since it waits in a loop */
    TAC__RUNNING_FREE, /* an interruption, since it is running on without looking */
} tac__attention;

typedef void tac__sink_listener(void *context);

typedef struct tac__inbox {
    uv_mutex_t lock;
    tac_sim *sim; /* NULL once that is freed */
    size_t references;
    size_t senders; /* those worth waiting for */

    tac__letters letters;
    size_t load, capacity; /* in bytes, with those that the letters refer to */
    atomic_uint takes;     /* counts them; read without the lock */
    tac__proxy_keys proxies;

    tac__attention attention;
    uv_async_t *_Atomic bell; /* or NULL; used without the lock, by as many as `ringers` says */
    atomic_uint ringers;
    uv_cond_t change; /* a sink has a value, a free run has paused, or the inbox has closed */
    unsigned waiters;

    tac__sink_guard guard;
    tac__sink_listener *listener;
    void *listener_context;

    alignas(TAC__CACHE_LINE) atomic_bool has_news; /* written under the lock, and read without */
} tac__inbox;

struct tac_injector {
    tac__inbox *inbox;
    bool keeps_alive;
};

/* An inbox with one reference, or NULL. */
tac__inbox *tac__inbox_new(tac_sim *sim, size_t capacity);

/* For the simulation, as it is freed: discards the letters, and releases its reference. */
void tac__inbox_close(tac__inbox *inbox);

void tac__inbox_release(tac__inbox *inbox);

static inline void tac__inbox_lock(tac__inbox *inbox) {
    uv_mutex_lock(&inbox->lock);
}

static inline void tac__inbox_unlock(tac__inbox *inbox) {
    uv_mutex_unlock(&inbox->lock);
}

/* With the lock: adds a letter for the caller to fill in, which refers to `attached` more bytes. */
tac_status tac__inbox_add(tac__inbox *inbox, size_t size, size_t attached, void **letter);

/* With the lock: notes that there is news, and interrupts a free run. If the executor is waiting,
 * the result says how it must be woken. */
tac__attention tac__inbox_announce(tac__inbox *inbox);

/* Makes the executor look at the inbox, and unlocks. */
void tac__inbox_unlock_with_news(tac__inbox *inbox);

/* Safe in a signal handler. */
void tac__inbox_ring(tac__inbox *inbox);

/* With the lock: waits for a change. False once `deadline`, a reading of uv_hrtime(), is past. */
bool tac__inbox_wait(tac__inbox *inbox, uint64_t deadline);

/* With the lock: ends those waits. */
void tac__inbox_broadcast(tac__inbox *inbox);

/* Has `listener` called whenever any sink gains a value, or nothing if it is NULL. It runs on the
 * host's thread with the lock held, so it should do no more than uv_async_send(). Any thread. */
void tac__injector_listen(tac_injector *injector, tac__sink_listener *listener, void *context);

/* The rest is for the executor. */

/* Once it returns, the last bell may be closed. Earlier rings are lost, so look for their causes
 * afterwards. */
void tac__inbox_set_bell(tac__inbox *inbox, uv_async_t *bell);

static inline bool tac__inbox_has_news(tac__inbox *inbox) {
    return atomic_load(&inbox->has_news);
}

/* Exchanges the letters for `taken`, which is empty. */
void tac__inbox_take(tac__inbox *inbox, tac__letters *taken);

/* Whether a letter is there, or may yet come. */
bool tac__inbox_is_worth_waiting(tac__inbox *inbox);

/* Says that the executor is about to stop looking. False, if there is news first. */
bool tac__inbox_look_away(tac__inbox *inbox, tac__attention attention);

/* Sleeps until there is news, or for at most `timeout_ns`. It does not hear the bell. */
void tac__inbox_nap(tac__inbox *inbox, uint64_t timeout_ns);

#endif
