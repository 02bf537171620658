/* Where other threads leave letters for the executor, and how they get its attention.
 * tests/spin/inbox.pml is a model of this protocol. */
#ifndef TACTUS_REALTIME_INBOX_H
#define TACTUS_REALTIME_INBOX_H

#include "base/memory.h"

#include <tactus/time.h>
#include <uv.h>

/* Letters, one after another. The inbox does not know what they say. */
typedef TAC__VECTOR(unsigned char) tac__letters;

/* What it takes to make the executor look. */
typedef enum tac__attention {
    TAC__ATTENTIVE, /* nothing: it looks before its next instant */
    TAC__ASLEEP,    /* the bell */
    TAC__ENGROSSED, /* an interruption, since it is running on without looking */
} tac__attention;

typedef struct tac__inbox {
    uv_mutex_t lock;
    tac__letters letters;
    size_t load, capacity; /* in bytes, with those that the letters refer to */
    size_t senders;        /* those worth waiting for */
    atomic_uint takes;     /* counts them; read without the lock */
    tac__attention attention;
    atomic_int
        bell; /* a descriptor that is readable once it has been rung; -1 until it is opened */
    alignas(TAC__CACHE_LINE) atomic_bool has_news; /* written under the lock, and read without */
} tac__inbox;

bool tac__inbox_init(tac__inbox *inbox, size_t capacity);
void tac__inbox_free(tac__inbox *inbox);

/* With the lock: adds a letter for the caller to fill in, which refers to `attached` more bytes. */
tac_status tac__inbox_add(tac__inbox *inbox, size_t size, size_t attached, void **letter);

/* With the lock: notes that there is news, and returns what the caller must do about it. */
tac__attention tac__inbox_announce(tac__inbox *inbox);

/* Safe in a signal handler. */
void tac__inbox_ring(tac__inbox *inbox);

/* The rest is for the executor. */

/* Opens the bell if need be, as a sleep requires. Earlier rings are lost, so look for their causes
 * afterwards. False, with `errno` set, if the system refuses. */
bool tac__inbox_open_bell(tac__inbox *inbox);

static inline bool tac__inbox_has_news(tac__inbox *inbox) {
    return atomic_load(&inbox->has_news);
}

/* With the lock: exchanges the letters for `taken`, which is empty. */
void tac__inbox_take(tac__inbox *inbox, tac__letters *taken);

/* Whether a letter is there, or may yet come. */
bool tac__inbox_is_worth_waiting(tac__inbox *inbox);

/* Says that the executor is about to stop looking. False, if there is news first. */
bool tac__inbox_look_away(tac__inbox *inbox, tac__attention attention);

/* Sleeps until the bell rings, or for about `timeout`; or for ever, if that is TAC_TIME_MAX. */
void tac__inbox_sleep(tac__inbox *inbox, tac_time timeout);

#endif
