/* A ring of slots. A future goes to whoever empties its slot: a worker, which claims it, or its
 * owner, which withdraws it. So no worker ever looks at a future that may have been freed.
 *
 * The ring is short. When it is full, handlers compute their own values, which shares out the work
 * evenly and costs them nothing. */
#include "computed/backlog.h"

#include "executor/control.h"
#include "os/thread.h"

enum {
    SLOTS = 1024,
    FREED_AT_ONCE = 64,        /* so that the two ends seldom write what the other reads */
    WORTH_A_THREAD_NS = 40000, /* of work, before the first is started */
    SPINS_BEFORE_SLEEP = 2000,
};

/* Positions only grow. Each is in slot `position % SLOTS`. */
struct tac__backlog {
    tac__idle_work idle_work;
    tac_sim *sim;
    unsigned forks;

    alignas(TAC__CACHE_LINE) atomic_size_t head; /* the next to claim */
    atomic_size_t known_tail;                    /* spares workers most looks at `tail` */
    alignas(TAC__CACHE_LINE) atomic_size_t tail; /* the next to fill */
    atomic_size_t end_of_room;

    alignas(TAC__CACHE_LINE) uv_mutex_t lock; /* for filling, and for the members below */
    uv_cond_t done;
    uint64_t offered_ns;
    tac__future *abandoned;

    alignas(TAC__CACHE_LINE) tac__future *_Atomic slots[SLOTS];
};

static _Thread_local const char *in_hand;

static tac__backlog *backlog_of(const tac__future *future) {
    return (tac__backlog *)atomic_load(&tac__sim_of(future->address.model)->idle_work);
}

/* The child of a fork() has none of the workers that had claimed futures, so it does all itself. */
static bool is_inherited(const tac__backlog *self) {
    return self->forks != tac__fork_count();
}

/* The workers' end. */

static bool has_some(tac__idle_work *work) {
    tac__backlog *self = (tac__backlog *)work;
    return atomic_load(&self->head) < atomic_load(&self->tail);
}

/* The next to be claimed is in its owner's cache. If it has been freed, this does no harm. */
static void prefetch_from(tac__future *_Atomic *slot) {
    const char *next = (const char *)atomic_load_explicit(slot, memory_order_relaxed);
    if (!next)
        return;
    __builtin_prefetch(next, 1);
    __builtin_prefetch(next + TAC__CACHE_LINE);
}

static tac__future *claim(tac__backlog *self) {
    for (size_t head = atomic_load(&self->head);;) {
        if (head >= atomic_load(&self->known_tail)) {
            size_t tail = atomic_load(&self->tail);
            if (head >= tail)
                return NULL;
            atomic_store_explicit(&self->known_tail, tail, memory_order_release);
        }
        if (!atomic_compare_exchange_weak(&self->head, &head, head + 1))
            continue;
        tac__future *future = atomic_exchange(&self->slots[head % SLOTS], NULL);
        if (++head % FREED_AT_ONCE == 0)
            atomic_fetch_add(&self->end_of_room, FREED_AT_ONCE);
        prefetch_from(&self->slots[head % SLOTS]);
        if (future)
            return future;
    }
}

static bool do_one(tac__idle_work *work) {
    tac__backlog *self = (tac__backlog *)work;
    tac__future *future = claim(self);
    if (!future)
        return false;
    in_hand = future->computation->name;
    tac__future_compute(future);
    in_hand = NULL;
    if (atomic_exchange(&future->state, TAC__DONE) == TAC__AWAITED) {
        uv_mutex_lock(&self->lock);
        uv_cond_broadcast(&self->done);
        uv_mutex_unlock(&self->lock);
    }
    return true;
}

const char *tac__backlog_in_hand(void) {
    return in_hand;
}

/* The owners' end. */

static bool has_room(const tac__backlog *self) {
    return atomic_load(&self->tail) < atomic_load(&self->end_of_room);
}

void tac__backlog_offer(tac__backlog *self, tac__future *future) {
    uint32_t cost = tac__computation_cost(future->computation);
    uv_mutex_lock(&self->lock);
    size_t tail = atomic_load(&self->tail);
    tac__future *_Atomic *slot = &self->slots[tail % SLOTS];
    if (has_room(self) && !atomic_load(slot)) { /* a slow worker may have yet to empty it */
        future->slot = slot;
        atomic_store_explicit(slot, future, memory_order_release);
        atomic_store(&self->tail, tail + 1);
    }
    self->offered_ns += cost ? cost : WORTH_A_THREAD_NS;
    bool wants_workers = self->offered_ns >= WORTH_A_THREAD_NS || self->sim->config.always_share;
    uv_mutex_unlock(&self->lock);
    if (wants_workers)
        tac__sim_rouse_workers(self->sim);
}

bool tac__backlog_withdraw(tac__future *future) {
    tac__future *expected = future;
    if (!atomic_compare_exchange_strong(future->slot, &expected, NULL) &&
        !is_inherited(backlog_of(future)))
        return false;
    future->slot = NULL;
    return true;
}

void tac__backlog_await(tac__future *future) {
    tac__backlog *self = backlog_of(future);
    for (int spins = 0; spins < SPINS_BEFORE_SLEEP; spins++) {
        if (tac__future_is_done(future))
            return;
        if (do_one(&self->idle_work))
            spins = 0;
        tac__cpu_relax();
    }
    uv_mutex_lock(&self->lock);
    tac__future_state expected = TAC__UNFINISHED;
    atomic_compare_exchange_strong(&future->state, &expected, TAC__AWAITED);
    while (!tac__future_is_done(future))
        uv_cond_wait(&self->done, &self->lock);
    uv_mutex_unlock(&self->lock);
}

/* Each call frees those that are done, so there are never more than there are threads. */
void tac__backlog_abandon(tac__outbox *outbox, tac__future *future) {
    tac__backlog *self = backlog_of(future);
    uv_mutex_lock(&self->lock);
    future->next = self->abandoned;
    self->abandoned = future;
    for (tac__future **link = &self->abandoned; *link;) {
        tac__future *each = *link;
        if (tac__future_is_done(each)) {
            *link = each->next;
            tac__future_free(outbox, each);
        } else {
            link = &each->next;
        }
    }
    uv_mutex_unlock(&self->lock);
}

/* Making and freeing. */

static void free_backlog(tac__idle_work *work) {
    tac__backlog *self = (tac__backlog *)work;
    while (self->abandoned) {
        tac__future *future = self->abandoned;
        self->abandoned = future->next;
        tac__future_free(&self->sim->bench.host, future);
    }
    uv_cond_destroy(&self->done);
    uv_mutex_destroy(&self->lock);
    tac__block_free(NULL, self, sizeof *self);
}

static tac__backlog *new_backlog(tac_sim *sim) {
    tac__backlog *self = tac__block_new(NULL, sizeof *self);
    if (!self)
        return NULL;
    *self = (tac__backlog){.idle_work = {has_some, do_one, free_backlog},
                           .sim = sim,
                           .forks = tac__fork_count(),
                           .end_of_room = SLOTS};
    if (uv_mutex_init(&self->lock) == 0) {
        if (uv_cond_init(&self->done) == 0)
            return self;
        uv_mutex_destroy(&self->lock);
    }
    tac__block_free(NULL, self, sizeof *self);
    return NULL;
}

tac__backlog *tac__backlog_with_room(tac_sim *sim) {
    if (sim->config.threads == 1)
        return NULL;
    if (!atomic_load(&sim->idle_work)) {
        tac__backlog *made = new_backlog(sim);
        tac__idle_work *none = NULL;
        if (made && !atomic_compare_exchange_strong(&sim->idle_work, &none, &made->idle_work))
            free_backlog(&made->idle_work); /* two handlers made one at once */
    }
    tac__backlog *self = (tac__backlog *)atomic_load(&sim->idle_work);
    return self && has_room(self) && !is_inherited(self) ? self : NULL;
}
