/* The worker threads. Any thread may offer a job; it works at it too, so a job gets done whether
 * or not anybody comes to help. Idle workers spin for a moment, and then sleep. */
#ifndef TACTUS_BASE_THREAD_POOL_H
#define TACTUS_BASE_THREAD_POOL_H

#include "base/memory.h"

#include <fenv.h>
#include <uv.h>

typedef struct tac__job {
    /* Claims pieces until none is left. Worker 0 is the host. */
    void (*work)(struct tac__job *job, unsigned worker);
    bool has_subjobs; /* its pieces may offer jobs, which its owner helps with while it waits */
    bool is_open;
    atomic_uint helpers;
    struct tac__job *next;
    fenv_t arithmetic; /* its owner's, so that helpers round as it does */
} tac__job;

/* Work that nobody waits for. A worker does it piece by piece, while it has no job to help with. */
typedef struct tac__idle_work {
    bool (*has_some)(struct tac__idle_work *work);
    bool (*do_one)(struct tac__idle_work *work); /* false if there was none */
    void (*free)(struct tac__idle_work *work);   /* not for the pool to call */
} tac__idle_work;

typedef struct tac__thread_pool {
    unsigned size; /* the host included */
    uint64_t spin_ns;
    uv_thread_t *threads; /* NULL until the first job */
    unsigned started;
    unsigned forks; /* the process's count of them, when the threads were started */
    int hosts_core;
    tac__idle_work *_Atomic idle_work;

    alignas(TAC__CACHE_LINE) uv_mutex_t lock;
    uv_cond_t change;
    tac__job *open;
    atomic_uint sleepers;
    alignas(TAC__CACHE_LINE) atomic_uint open_count; /* what spinning threads watch */
    atomic_uint numbered;                            /* workers that have taken a number */
    atomic_bool is_dismissed;
} tac__thread_pool;

/* No thread is started until the first job. */
void tac__thread_pool_init(tac__thread_pool *pool, unsigned size, bool has_cores_to_spin);
void tac__thread_pool_free(tac__thread_pool *pool);

/* Returns when the job is done, and every helper has left it. */
void tac__thread_pool_run(tac__thread_pool *pool, tac__job *job, unsigned worker);

/* Has the workers see that there is more of `work`, which is the same in every call. */
void tac__thread_pool_rouse(tac__thread_pool *pool, tac__idle_work *work, bool is_host);

#endif
