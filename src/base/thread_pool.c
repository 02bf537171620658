#include "base/thread_pool.h"

#include "os/thread.h"

#include <stdlib.h>

/* Waking a thread takes tens of microseconds, so a gap of a few times that is spun through. */
enum { SPIN_NS = 200000, SPINS_PER_CLOCK = 32, LOCK_TRIES = 200 };

/* The lock is held for nanoseconds, and going to sleep on it would cost far more. */
static void lock(tac__thread_pool *pool) {
    for (int tries = 0; pool->spin_ns && tries < LOCK_TRIES; tries++) {
        if (uv_mutex_trylock(&pool->lock) == 0)
            return;
        tac__cpu_relax();
    }
    uv_mutex_lock(&pool->lock);
}

static void unlock_and_wake(tac__thread_pool *pool, bool is_news) {
    bool wakes = is_news && pool->sleepers > 0;
    uv_mutex_unlock(&pool->lock);
    if (wakes)
        uv_cond_broadcast(&pool->change);
}

/* A worker waits with no job of its own, until it is dismissed. */
static bool is_over(tac__thread_pool *pool, tac__job *own) {
    return own ? atomic_load(&own->helpers) == 0 : atomic_load(&pool->is_dismissed);
}

static bool can_help(tac__thread_pool *pool, const tac__job *own) {
    return (!own || own->has_subjobs) && atomic_load(&pool->open_count) > 0;
}

static tac__idle_work *idle_work_for(tac__thread_pool *pool, const tac__job *own) {
    return own ? NULL : atomic_load_explicit(&pool->idle_work, memory_order_seq_cst);
}

static bool has_news(tac__thread_pool *pool, tac__job *own) {
    tac__idle_work *idle = idle_work_for(pool, own);
    return is_over(pool, own) || can_help(pool, own) || (idle && idle->has_some(idle));
}

static bool spin_for_news(tac__thread_pool *pool, tac__job *own) {
    for (uint64_t start = uv_hrtime(); uv_hrtime() - start < pool->spin_ns;) {
        for (int spins = 0; spins < SPINS_PER_CLOCK; spins++) {
            if (has_news(pool, own))
                return true;
            tac__cpu_relax();
        }
    }
    return false;
}

static void sleep_for_news(tac__thread_pool *pool, tac__job *own) {
    lock(pool);
    pool->sleepers++;
    while (!has_news(pool, own))
        uv_cond_wait(&pool->change, &pool->lock);
    pool->sleepers--;
    uv_mutex_unlock(&pool->lock);
}

static tac__job *join_open_job(tac__thread_pool *pool) {
    lock(pool);
    tac__job *job = pool->open;
    if (job)
        atomic_fetch_add(&job->helpers, 1);
    uv_mutex_unlock(&pool->lock);
    return job;
}

/* Whoever first runs out of pieces closes the job. Once its last helper has left, its owner
 * may free it. */
static void leave(tac__thread_pool *pool, tac__job *job, bool is_helper) {
    lock(pool);
    if (job->is_open) {
        tac__job **link = &pool->open;
        while (*link != job)
            link = &(*link)->next;
        *link = job->next;
        job->is_open = false;
        atomic_fetch_sub(&pool->open_count, 1);
    }
    bool was_last_helper = false;
    if (is_helper)
        was_last_helper = atomic_fetch_sub(&job->helpers, 1) == 1;
    unlock_and_wake(pool, was_last_helper);
}

static void help_until_over(tac__thread_pool *pool, tac__job *own, unsigned worker) {
    while (!is_over(pool, own)) {
        tac__idle_work *idle = idle_work_for(pool, own);
        if (idle && !can_help(pool, own) && idle->do_one(idle))
            continue;
        if (!spin_for_news(pool, own))
            sleep_for_news(pool, own);
        tac__job *job = can_help(pool, own) ? join_open_job(pool) : NULL;
        if (job) {
            fesetenv(&job->arithmetic);
            job->work(job, worker);
            leave(pool, job, true);
        }
    }
}

static void run_worker(void *argument) {
    tac__thread_pool *pool = argument;
    help_until_over(pool, NULL, atomic_fetch_add(&pool->numbered, 1) + 1);
}

/* If the system refuses a thread, the others do its share, to the same result. */
static bool start_workers(tac__thread_pool *pool) {
    if (uv_mutex_init(&pool->lock) != 0)
        return false;
    pool->threads = calloc(pool->size, sizeof *pool->threads);
    if (!pool->threads || uv_cond_init(&pool->change) != 0) {
        free(pool->threads);
        pool->threads = NULL;
        uv_mutex_destroy(&pool->lock);
        return false;
    }
    pool->forks = tac__fork_count();
    while (pool->started + 1 < pool->size &&
           tac__thread_start(&pool->threads[pool->started], run_worker, pool) == 0)
        pool->started++;
    return true;
}

/* The child of a fork() has none of the workers, though the lock may still show one holding it. */
static bool has_workers(tac__thread_pool *pool) {
    if (pool->threads && pool->forks != tac__fork_count()) {
        free(pool->threads);
        tac__thread_pool_init(pool, pool->size, pool->spin_ns > 0);
        return false;
    }
    return pool->threads != NULL;
}

/* False if there can be no workers. */
static bool prepare_to_wake(tac__thread_pool *pool, bool is_host) {
    if (!has_workers(pool) && !start_workers(pool))
        return false;
    /* To save power, Linux may queue a waking thread behind its waker while other cores idle, and
     * take milliseconds to move it. */
    if (is_host && pool->spin_ns)
        tac__threads_avoid_this_core(pool->threads, pool->started, &pool->hosts_core);
    return true;
}

/* A worker counts itself as asleep before its last look for work, so one of the two sees the other.
 */
void tac__thread_pool_rouse(tac__thread_pool *pool, tac__idle_work *work, bool is_host) {
    bool is_watched = atomic_load(&pool->idle_work) && atomic_load(&pool->sleepers) == 0;
    if (is_watched || !prepare_to_wake(pool, is_host))
        return;
    lock(pool);
    atomic_store(&pool->idle_work, work);
    unlock_and_wake(pool, true);
}

void tac__thread_pool_run(tac__thread_pool *pool, tac__job *job, unsigned worker) {
    if (!prepare_to_wake(pool, worker == 0)) {
        job->work(job, worker);
        return;
    }
    fegetenv(&job->arithmetic);
    lock(pool);
    job->is_open = true;
    job->next = pool->open;
    pool->open = job;
    atomic_fetch_add(&pool->open_count, 1);
    unlock_and_wake(pool, true);

    job->work(job, worker);
    leave(pool, job, false);
    help_until_over(pool, job, worker);
}

void tac__thread_pool_init(tac__thread_pool *pool, unsigned size, bool has_cores_to_spin) {
    *pool = (tac__thread_pool){
        .size = size, .spin_ns = has_cores_to_spin ? SPIN_NS : 0, .hosts_core = -1};
}

void tac__thread_pool_free(tac__thread_pool *pool) {
    if (!has_workers(pool))
        return;
    lock(pool);
    atomic_store(&pool->is_dismissed, true);
    unlock_and_wake(pool, true);
    for (unsigned i = 0; i < pool->started; i++)
        uv_thread_join(&pool->threads[i]);
    uv_cond_destroy(&pool->change);
    uv_mutex_destroy(&pool->lock);
    free(pool->threads);
}
