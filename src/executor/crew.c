#include "executor/crew.h"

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
static void lock(tac__crew *crew) {
    for (int tries = 0; crew->spin_ns && tries < LOCK_TRIES; tries++) {
        if (uv_mutex_trylock(&crew->lock) == 0)
            return;
        relax();
    }
    uv_mutex_lock(&crew->lock);
}

static void unlock_and_wake(tac__crew *crew, bool is_news) {
    bool wakes = is_news && crew->sleepers > 0;
    uv_mutex_unlock(&crew->lock);
    if (wakes)
        uv_cond_broadcast(&crew->change);
}

/* A worker waits with no job of its own, until it is dismissed. */
static bool is_over(tac__crew *crew, tac__job *own) {
    return own ? atomic_load(&own->helpers) == 0 : atomic_load(&crew->is_dismissed);
}

static bool can_help(tac__crew *crew, const tac__job *own) {
    return (!own || own->has_subjobs) && atomic_load(&crew->open_count) > 0;
}

static bool has_news(tac__crew *crew, tac__job *own) {
    return is_over(crew, own) || can_help(crew, own);
}

static bool spin_for_news(tac__crew *crew, tac__job *own) {
    for (uint64_t start = uv_hrtime(); uv_hrtime() - start < crew->spin_ns;) {
        for (int spins = 0; spins < SPINS_PER_CLOCK; spins++) {
            if (has_news(crew, own))
                return true;
            relax();
        }
    }
    return false;
}

static void sleep_for_news(tac__crew *crew, tac__job *own) {
    lock(crew);
    crew->sleepers++;
    while (!has_news(crew, own))
        uv_cond_wait(&crew->change, &crew->lock);
    crew->sleepers--;
    uv_mutex_unlock(&crew->lock);
}

static tac__job *join_open_job(tac__crew *crew) {
    lock(crew);
    tac__job *job = crew->open;
    if (job)
        atomic_fetch_add(&job->helpers, 1);
    uv_mutex_unlock(&crew->lock);
    return job;
}

/* Whoever first runs out of pieces closes the job. Once its last helper has left, its owner
 * may free it. */
static void leave(tac__crew *crew, tac__job *job, bool is_helper) {
    lock(crew);
    if (job->is_open) {
        tac__job **link = &crew->open;
        while (*link != job)
            link = &(*link)->next;
        *link = job->next;
        job->is_open = false;
        atomic_fetch_sub(&crew->open_count, 1);
    }
    bool was_last_helper = false;
    if (is_helper)
        was_last_helper = atomic_fetch_sub(&job->helpers, 1) == 1;
    unlock_and_wake(crew, was_last_helper);
}

static void help_until_over(tac__crew *crew, tac__job *own, unsigned worker) {
    while (!is_over(crew, own)) {
        if (!spin_for_news(crew, own))
            sleep_for_news(crew, own);
        tac__job *job = can_help(crew, own) ? join_open_job(crew) : NULL;
        if (job) {
            job->work(job, worker);
            leave(crew, job, true);
        }
    }
}

/* The host holds the lock while it hires, so every thread is in the list by then. */
static void run_worker(void *argument) {
    tac__crew *crew = argument;
    uv_thread_t self = uv_thread_self();
    unsigned worker = 1;
    lock(crew);
    while (!uv_thread_equal(&crew->threads[worker], &self))
        worker++;
    uv_mutex_unlock(&crew->lock);
    help_until_over(crew, NULL, worker);
}

/* If the system refuses a thread, the others do its share, to the same result. */
static void hire(tac__crew *crew) {
    crew->has_hired = true;
    lock(crew);
    while (crew->hired + 1 < crew->size &&
           uv_thread_create(&crew->threads[crew->hired + 1], run_worker, crew) == 0)
        crew->hired++;
    uv_mutex_unlock(&crew->lock);
}

/* To save power, Linux may queue a waking thread behind its waker while other cores idle, and take
 * milliseconds to move it. So workers may use any of the host's cores but the one it is on. */
static void keep_workers_off_this_core(tac__crew *crew) {
#ifdef __linux__
    int core = sched_getcpu();
    cpu_set_t others;
    if (core == crew->hosts_core || core < 0 || sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    crew->hosts_core = core;
    CPU_CLR((size_t)core, &others);
    for (unsigned worker = 1; worker <= crew->hired; worker++)
        pthread_setaffinity_np(crew->threads[worker], sizeof others, &others);
#else
    (void)crew;
#endif
}

void tac__crew_run(tac__crew *crew, tac__job *job, unsigned worker) {
    if (!crew->has_hired)
        hire(crew);
    if (worker == 0 && crew->spin_ns)
        keep_workers_off_this_core(crew);
    lock(crew);
    job->is_open = true;
    job->next = crew->open;
    crew->open = job;
    atomic_fetch_add(&crew->open_count, 1);
    unlock_and_wake(crew, true);

    job->work(job, worker);
    leave(crew, job, false);
    help_until_over(crew, job, worker);
}

bool tac__crew_init(tac__crew *crew, unsigned size, uv_thread_t *threads, bool has_cores_to_spin) {
    *crew = (tac__crew){.size = size, .hosts_core = -1, .spin_ns = has_cores_to_spin ? SPIN_NS : 0};
    crew->threads = threads;
    if (uv_mutex_init(&crew->lock) != 0)
        return false;
    if (uv_cond_init(&crew->change) == 0)
        return true;
    uv_mutex_destroy(&crew->lock);
    return false;
}

void tac__crew_free(tac__crew *crew) {
    lock(crew);
    atomic_store(&crew->is_dismissed, true);
    unlock_and_wake(crew, true);
    for (unsigned worker = 1; worker <= crew->hired; worker++)
        uv_thread_join(&crew->threads[worker]);
    uv_cond_destroy(&crew->change);
    uv_mutex_destroy(&crew->lock);
}
