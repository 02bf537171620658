#include "realtime/inbox.h"

#include "executor/control.h"
#include "realtime/letter.h"

#include <errno.h>

static void announce_value(tac__sink_guard *guard) {
    tac__inbox *inbox = TAC__CONTAINER(guard, tac__inbox, guard);
    tac__inbox_broadcast(inbox);
    if (inbox->listener)
        inbox->listener(inbox->listener_context);
}

tac__inbox *tac__inbox_new(tac_sim *sim, size_t capacity) {
    tac__inbox *inbox = tac__block_new(NULL, sizeof *inbox);
    if (!inbox)
        return NULL;
    *inbox = (tac__inbox){
        .sim = sim, .references = 1, .capacity = capacity, .guard = {&inbox->lock, announce_value}};
    if (uv_mutex_init(&inbox->lock) == 0) {
        if (uv_cond_init(&inbox->change) == 0)
            return inbox;
        uv_mutex_destroy(&inbox->lock);
    }
    tac__block_free(NULL, inbox, sizeof *inbox);
    return NULL;
}

void tac__inbox_close(tac__inbox *inbox) {
    tac__inbox_lock(inbox);
    inbox->sim = NULL;
    tac__letters_discard(&inbox->letters);
    tac__inbox_broadcast(inbox);
    tac__inbox_unlock(inbox);
    tac__inbox_release(inbox);
}

void tac__inbox_release(tac__inbox *inbox) {
    tac__inbox_lock(inbox);
    bool is_last = --inbox->references == 0;
    tac__inbox_unlock(inbox);
    if (!is_last)
        return;
    tac__vector_free(NULL, &inbox->proxies.list);
    tac__vector_free(NULL, &inbox->letters);
    uv_cond_destroy(&inbox->change);
    uv_mutex_destroy(&inbox->lock);
    tac__block_free(NULL, inbox, sizeof *inbox);
}

/* Letters. */

tac_status tac__inbox_add(tac__inbox *inbox, size_t size, size_t attached, void **letter) {
    size_t load = size + attached;
    if (load > inbox->capacity - inbox->load)
        return load > inbox->capacity ? TAC_ERR_LIMIT : TAC_ERR_FULL;
    if (!tac__vector_reserve(NULL, &inbox->letters, size))
        return TAC_ERR_MEMORY;
    *letter = inbox->letters.items + inbox->letters.count;
    inbox->letters.count += size;
    inbox->load += load;
    return TAC_OK;
}

void tac__inbox_take(tac__inbox *inbox, tac__letters *taken) {
    tac__letters empty = *taken;
    tac__inbox_lock(inbox);
    *taken = inbox->letters;
    inbox->letters = empty;
    inbox->load = 0;
    inbox->takes++;
    inbox->attention = TAC__ATTENTIVE;
    atomic_store(&inbox->has_news, false);
    tac__inbox_unlock(inbox);
}

bool tac__inbox_is_worth_waiting(tac__inbox *inbox) {
    tac__inbox_lock(inbox);
    bool is_worth_it = inbox->senders || inbox->letters.count;
    tac__inbox_unlock(inbox);
    return is_worth_it;
}

/* Waking the executor. */

tac__attention tac__inbox_announce(tac__inbox *inbox) {
    if (tac__inbox_has_news(inbox))
        return TAC__ATTENTIVE; /* whoever brought the first news has seen to it */
    atomic_store(&inbox->has_news, true);
    if (inbox->attention == TAC__RUNNING_FREE && inbox->sim)
        tac__sim_interrupt(inbox->sim);
    return inbox->attention;
}

void tac__inbox_unlock_with_news(tac__inbox *inbox) {
    tac__attention attention = tac__inbox_announce(inbox);
    tac__inbox_unlock(inbox);
    if (attention == TAC__NAPPING)
        uv_cond_broadcast(&inbox->change);
    else if (attention == TAC__ASLEEP)
        tac__inbox_ring(inbox);
}

void tac__inbox_ring(tac__inbox *inbox) {
    int interrupted = errno;
    inbox->ringers++;
    uv_async_t *bell = inbox->bell;
    if (bell)
        uv_async_send(bell);
    inbox->ringers--;
    errno = interrupted;
}

void tac__inbox_set_bell(tac__inbox *inbox, uv_async_t *bell) {
    if (inbox->bell == bell || !atomic_exchange(&inbox->bell, bell))
        return;
    while (inbox->ringers)
        uv_sleep(0);
}

/* Waiting. */

bool tac__inbox_look_away(tac__inbox *inbox, tac__attention attention) {
    tac__inbox_lock(inbox);
    bool is_quiet = !tac__inbox_has_news(inbox);
    inbox->attention = is_quiet ? attention : TAC__ATTENTIVE;
    tac__inbox_unlock(inbox);
    return is_quiet;
}

void tac__inbox_nap(tac__inbox *inbox, uint64_t timeout_ns) {
    tac__inbox_lock(inbox);
    inbox->attention = TAC__NAPPING;
    if (!tac__inbox_has_news(inbox))
        (void)uv_cond_timedwait(&inbox->change, &inbox->lock, timeout_ns);
    inbox->attention = TAC__ATTENTIVE;
    tac__inbox_unlock(inbox);
}

bool tac__inbox_wait(tac__inbox *inbox, uint64_t deadline) {
    uint64_t now = uv_hrtime();
    if (now >= deadline)
        return false;
    inbox->waiters++;
    (void)uv_cond_timedwait(&inbox->change, &inbox->lock, deadline - now);
    inbox->waiters--;
    return true;
}

void tac__inbox_broadcast(tac__inbox *inbox) {
    if (inbox->waiters)
        uv_cond_broadcast(&inbox->change);
}
