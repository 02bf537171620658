/* Deciding how far apart islands run. Nothing here can change a result, only how soon it comes.
 *
 * They stay apart while that is measured to keep several threads busy. Otherwise they go back
 * into one shard, and spreading is tried again after a wait that grows with each failure.
 *
 * With one shard each, threads wait for the one that has the costliest islands or the slowest core.
 * Several each even that out, but make for more mail and need longer windows.
 */
#include "executor/executor.h"

enum {
    FEWEST_EVENTS = 32,      /* to spread from the start... */
    MODELS_PER_EVENT = 16,   /* ...and at least one for so many models */
    MOVE_NS = 40,            /* roughly, for each model, connection and event */
    FIRST_WAIT_NS = 2000000, /* before the first try; a shorter run has nothing to gain */
    WAIT_PER_MOVE = 16,
    REVIEW_NS = 4000000,
    REVIEW_WINDOWS = 64,
    LEAST_WINDOW_NS = 4000,      /* of work; the barrier costs about half that */
    LEAST_FINE_SHARD_NS = 20000, /* of work in a window */
    FINE_SHARDS_PER_THREAD = 8,
    MOST_FINE_SHARDS = 64, /* the cost of a window grows with the square of this */
    STRIKES = 3,           /* reviews in a row that call for a change, after which it is made */
    MOST_FAILURES = 8,
    SAMPLE_NS = 16000000,     /* several of the system's ticks, at which it counts processor time */
    LONGEST_GAP_NS = 1000000, /* within a sample */
    FIRST_YIELD_NS = 250000000,
    MOST_YIELDS = 4, /* each is twice as long as the one before */
};

#define LEAST_BUSY_THREADS 1.25 /* on average, for a spread to pay */
#define LEAST_CORES 1.65        /* that the system gives to shared work, unless others want them */
#define HARMFUL 0.9             /* with fewer busy threads than this, one review is enough */
#define EVEN_LOAD 0.85          /* the least part of their time that threads should be busy */

static uint64_t cost_of_moving(const tac__executor *self) {
    return MOVE_NS * (self->sim.bench.models.count + self->sim.bench.connection_count +
                      tac__sim_pending_count(&self->sim));
}

static unsigned shards_for(const tac__executor *self, tac__dealing dealing) {
    unsigned per_thread = dealing == TAC__FINE ? TAC__MAX(self->balance.fineness, 2) : 1;
    return dealing == TAC__TOGETHER ? 1 : self->sim.config.threads * per_thread;
}

/* Changing. */

static void wait_to_retry(tac__executor *self) {
    uint64_t wait = TAC__MAX(FIRST_WAIT_NS, WAIT_PER_MOVE * cost_of_moving(self));
    self->balance.retry_at = uv_hrtime() + (wait << 2 * self->balance.failures);
}

void tac__balance_start(tac__executor *self) {
    if (self->sim.config.threads == 1 || self->usage.islands < 2)
        return;
    size_t events = tac__sim_pending_count(&self->sim);
    bool is_busy =
        events >= FEWEST_EVENTS && events * MODELS_PER_EVENT >= self->sim.bench.models.count;
    if (is_busy || self->sim.config.always_share)
        tac__balance_change(self);
    else
        wait_to_retry(self);
}

void tac__balance_change(tac__executor *self) {
    tac__balance *balance = &self->balance;
    tac__dealing dealing = self->spread.count == 1 ? TAC__COARSE : balance->wanted;
    tac__respread(self, shards_for(self, dealing));
    *balance = (tac__balance){.spent_ns = balance->spent_ns,
                              .dealing = dealing,
                              .was_fine = balance->dealing == TAC__FINE,
                              .failures = balance->failures};
    if (self->spread.count > 1)
        return;
    balance->dealing = TAC__TOGETHER;
    balance->failures = TAC__MIN(balance->failures + 1, MOST_FAILURES);
    wait_to_retry(self);
}

/* Crowding. A thread that has lost its core holds up the others, which spin meanwhile. */

/* One sample may be the fault of a program that ran for a moment. */
static void note_crowded(tac__crowding *crowding, uint64_t now_ns) {
    if (crowding->times)
        crowding->until_ns = now_ns + ((uint64_t)FIRST_YIELD_NS << (crowding->times - 1));
    crowding->times = TAC__MIN(crowding->times + 1, MOST_YIELDS);
}

static uint64_t ns_in(uv_timeval_t span) {
    return ((uint64_t)span.tv_sec * 1000000 + (uint64_t)span.tv_usec) * 1000;
}

void tac__balance_note_sharing(tac__executor *self, uint64_t start_ns, uint64_t end_ns) {
    tac__crowding *crowding = &self->crowding;
    bool goes_on = start_ns - crowding->last_ns < LONGEST_GAP_NS;
    self->usage.parallel_ns += end_ns - start_ns;
    crowding->shared_ns += end_ns - start_ns;
    crowding->last_ns = end_ns;
    uv_rusage_t used;
    if ((goes_on && crowding->shared_ns < SAMPLE_NS) || uv_getrusage(&used) != 0)
        return;
    uint64_t cpu_ns = ns_in(used.ru_utime) + ns_in(used.ru_stime);
    double cores = (double)(cpu_ns - crowding->cpu_ns) / (double)(crowding->shared_ns + 1);
    if (goes_on && cores < LEAST_CORES && used.ru_nivcsw > crowding->preemptions + 1)
        note_crowded(crowding, end_ns);
    else if (goes_on)
        crowding->times = 0;
    crowding->shared_ns = 0;
    crowding->cpu_ns = cpu_ns;
    crowding->preemptions = used.ru_nivcsw;
}

/* Reviewing. */

bool tac__balance_wants_workers(const tac__executor *self) {
    if (tac__lacks_cores(self, uv_hrtime()))
        return false;
    return self->thread_pool.threads || self->sim.config.always_share ||
           cost_of_moving(self) + self->balance.spent_ns >= TAC__THREAD_START_NS;
}

static bool windows_outlast(const tac__balance *balance, uint64_t work_ns) {
    return balance->busy_ns >= balance->windows * work_ns;
}

static unsigned finest_that_fits(const tac__executor *self) {
    uint64_t shards = self->balance.busy_ns / self->balance.meetings / LEAST_FINE_SHARD_NS;
    shards = TAC__MIN(TAC__MIN(shards, self->usage.islands), MOST_FINE_SHARDS);
    return (unsigned)TAC__MIN(shards / self->sim.config.threads, FINE_SHARDS_PER_THREAD);
}

static tac__dealing best_dealing(const tac__executor *self, bool is_too_brief) {
    const tac__balance *balance = &self->balance;
    double busy_threads = (double)balance->busy_ns / (double)balance->wall_ns;
    bool pays = !is_too_brief && busy_threads > LEAST_BUSY_THREADS;
    if (balance->dealing == TAC__FINE)
        return pays && windows_outlast(balance,
                                       (uint64_t)self->spread.count * LEAST_FINE_SHARD_NS / 2)
                   ? TAC__FINE
                   : TAC__COARSE;
    if (balance->fineness > 1 && !balance->was_fine &&
        busy_threads < EVEN_LOAD * self->sim.config.threads)
        return TAC__FINE;
    return pays ? TAC__COARSE : TAC__TOGETHER;
}

void tac__balance_note(tac__executor *self, uint64_t wall_ns, uint64_t busy_ns, uint64_t meetings,
                       bool has_lead_grown) {
    tac__balance *balance = &self->balance;
    balance->spent_ns += busy_ns;
    if (has_lead_grown && !balance->has_settled)
        return;
    balance->has_settled = true;
    balance->wall_ns += wall_ns;
    balance->busy_ns += busy_ns;
    balance->windows++;
    balance->meetings += meetings;
    bool is_too_brief =
        balance->windows >= REVIEW_WINDOWS && !windows_outlast(balance, LEAST_WINDOW_NS);
    if (self->sim.config.always_share || balance->wants_change ||
        (!is_too_brief && balance->wall_ns < TAC__MAX(REVIEW_NS, cost_of_moving(self) / 2)))
        return;
    balance->fineness = finest_that_fits(self);
    balance->wanted = best_dealing(self, is_too_brief);
    if (balance->wanted == balance->dealing) {
        balance->strikes = 0;
        balance->failures = 0;
    } else if (++balance->strikes >= STRIKES ||
               (double)balance->busy_ns < HARMFUL * (double)balance->wall_ns) {
        balance->wants_change = true;
    }
    balance->wall_ns = 0;
    balance->busy_ns = 0;
    balance->windows = 0;
    balance->meetings = 0;
}
