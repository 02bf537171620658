#include "executor/thread_pool.h"

#include <sched.h>

/* Waking a thread takes tens of microseconds, so a gap of a few times that is spun through. */
enum { SPIN_NS = 200000, SPINS_PER_CLOCK = 32, LOCK_TRIES = 200 };

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* The lock is held for nanoseconds, and going to sleep on it would cost far more. */
static void lock(tac__thread_pool *pool) {
    for (int tries = 0; pool->spin_ns && tries < LOCK_TRIES; tries++) {
        if (uv_mutex_trylock(&pool->lock) == 0)
            return;
        relax();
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

static bool has_news(tac__thread_pool *pool, tac__job *own) {
    return is_over(pool, own) || can_help(pool, own);
}

static bool spin_for_news(tac__thread_pool *pool, tac__job *own) {
    for (uint64_t start = uv_hrtime(); uv_hrtime() - start < pool->spin_ns;) {
        for (int spins = 0; spins < SPINS_PER_CLOCK; spins++) {
            if (has_news(pool, own))
                return true;
            relax();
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
        if (!spin_for_news(pool, own))
            sleep_for_news(pool, own);
        tac__job *job = can_help(pool, own) ? join_open_job(pool) : NULL;
        if (job) {
            job->work(job, worker);
            leave(pool, job, true);
        }
    }
}

/* The host holds the lock while it hires, so every thread is in the list by then. */
static void run_worker(void *argument) {
    tac__thread_pool *pool = argument;
    uv_thread_t self = uv_thread_self();
    unsigned worker = 1;
    lock(pool);
    while (!uv_thread_equal(&pool->threads[worker], &self))
        worker++;
    uv_mutex_unlock(&pool->lock);
    help_until_over(pool, NULL, worker);
}

/* If the system refuses a thread, the others do its share, to the same result. */
static void hire(tac__thread_pool *pool) {
    pool->has_hired = true;
    lock(pool);
    while (pool->hired + 1 < pool->size &&
           uv_thread_create(&pool->threads[pool->hired + 1], run_worker, pool) == 0)
        pool->hired++;
    uv_mutex_unlock(&pool->lock);
}

/* To save power, Linux may queue a waking thread behind its waker while other cores idle, and take
 * milliseconds to move it. So workers may use any of the host's cores but the one it is on. */
static void keep_workers_off_this_core(tac__thread_pool *pool) {
#ifdef __linux__
    int core = sched_getcpu();
    cpu_set_t others;
    if (core == pool->hosts_core || core < 0 || sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    pool->hosts_core = core;
    CPU_CLR((size_t)core, &others);
    for (unsigned worker = 1; worker <= pool->hired; worker++)
        pthread_setaffinity_np(pool->threads[worker], sizeof others, &others);
#else
    (void)pool;
#endif
}

void tac__thread_pool_run(tac__thread_pool *pool, tac__job *job, unsigned worker) {
    if (!pool->has_hired)
        hire(pool);
    if (worker == 0 && pool->spin_ns)
        keep_workers_off_this_core(pool);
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

bool tac__thread_pool_init(tac__thread_pool *pool, unsigned size, uv_thread_t *threads,
                           bool has_cores_to_spin) {
    *pool = (tac__thread_pool){
        .size = size, .hosts_core = -1, .spin_ns = has_cores_to_spin ? SPIN_NS : 0};
    pool->threads = threads;
    if (uv_mutex_init(&pool->lock) != 0)
        return false;
    if (uv_cond_init(&pool->change) == 0)
        return true;
    uv_mutex_destroy(&pool->lock);
    return false;
}

void tac__thread_pool_free(tac__thread_pool *pool) {
    lock(pool);
    atomic_store(&pool->is_dismissed, true);
    unlock_and_wake(pool, true);
    for (unsigned worker = 1; worker <= pool->hired; worker++)
        uv_thread_join(&pool->threads[worker]);
    uv_cond_destroy(&pool->change);
    uv_mutex_destroy(&pool->lock);
}
