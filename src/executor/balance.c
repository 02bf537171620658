/* Deciding how far apart islands run. Nothing here can change a result, only how soon it comes.
 *
 * They stay apart while that is measured to keep several threads busy, and to beat the pace of one
 * shard. Otherwise they go back into one, and spreading is tried again after a wait that grows with
 * each failure. Busy threads can be the slower, if they spend their time on each other's caches.
 *
 * With one shard each, threads wait for the one that has the costliest islands or the slowest core.
 * Several each even that out, but make for more mail and need longer windows.
 */
#include "executor/shard.h"

enum {
    FEWEST_EVENTS = 32,      /* to spread from the start... */
    MODELS_PER_EVENT = 16,   /* ...and at least one for so many models */
    MOVE_NS = 40,            /* roughly, for each model, connection and event */
    FIRST_WAIT_NS = 2000000, /* before the first try; a shorter run has nothing to gain */
    WAIT_PER_MOVE = 16,
    WAITS_TO_TRIAL = 16,   /* then a run that began apart tries one shard... */
    BEYOND_DOUBT_NS = 300, /* ...unless a message costs more than caches explain */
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

static uint64_t least_wait(const tac__executor *self) {
    return TAC__MAX(FIRST_WAIT_NS, WAIT_PER_MOVE * cost_of_moving(self));
}

static void wait_to_retry(tac__executor *self) {
    tac__balance *balance = &self->balance;
    balance->since_ns = uv_hrtime();
    balance->messages = self->spread.shards[0]->messages;
    balance->retry_at = balance->since_ns + (least_wait(self) << 2 * balance->failures);
}

/* The nanoseconds that a message has cost since the one shard began to wait; or 0. */
static double pace_alone(const tac__executor *self) {
    const tac__balance *balance = &self->balance;
    uint64_t messages = self->spread.shards[0]->messages - balance->messages;
    return balance->since_ns && messages
               ? (double)(uv_hrtime() - balance->since_ns) / (double)messages
               : 0;
}

void tac__balance_start(tac__executor *self) {
    if (self->sim.config.threads == 1 || self->usage.islands < 2)
        return;
    size_t events = tac__sim_pending_count(&self->sim);
    bool is_busy =
        events >= FEWEST_EVENTS && events * MODELS_PER_EVENT >= self->sim.bench.models.count;
    if ((is_busy && !tac__lacks_cores(self, uv_hrtime())) || self->sim.config.always_share)
        tac__balance_change(self);
    else
        wait_to_retry(self);
}

void tac__balance_change(tac__executor *self) {
    tac__balance *balance = &self->balance;
    bool was_together = self->spread.count == 1;
    tac__dealing resumed = balance->was_fine ? TAC__FINE : TAC__COARSE; /* only after a trial */
    tac__dealing dealing = was_together ? resumed : balance->wanted;
    double alone_ns = was_together ? pace_alone(self) : balance->alone_ns;
    tac__respread(self, shards_for(self, dealing));
    *balance = (tac__balance){.spent_ns = balance->spent_ns,
                              .alone_ns = alone_ns,
                              .dealing = dealing,
                              .fineness = balance->fineness,
                              .was_fine = balance->dealing == TAC__FINE,
                              .failures = balance->failures};
    if (self->spread.count > 1)
        return;
    balance->dealing = TAC__TOGETHER;
    wait_to_retry(self);
    balance->failures = TAC__MIN(balance->failures + 1, MOST_FAILURES);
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

static bool beats_one_shard(const tac__balance *balance, uint64_t now_ns) {
    return balance->alone_ns == 0 ||
           (double)(now_ns - balance->since_ns) < balance->alone_ns * (double)balance->messages;
}

static bool needs_trial(const tac__executor *self) {
    const tac__balance *balance = &self->balance;
    return balance->alone_ns == 0 && balance->busy_ns < BEYOND_DOUBT_NS * balance->messages &&
           balance->since_ns - balance->settled_ns > WAITS_TO_TRIAL * least_wait(self);
}

static tac__dealing best_dealing(const tac__executor *self, bool may_pay) {
    const tac__balance *balance = &self->balance;
    double busy_threads = (double)balance->busy_ns / (double)balance->wall_ns;
    bool pays = may_pay && busy_threads > LEAST_BUSY_THREADS;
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

static void review(tac__executor *self, bool may_pay) {
    tac__balance *balance = &self->balance;
    balance->fineness = finest_that_fits(self);
    bool is_trial = needs_trial(self);
    balance->wanted = is_trial ? TAC__TOGETHER : best_dealing(self, may_pay);
    if (balance->wanted == balance->dealing) {
        balance->strikes = 0;
        balance->failures = 0;
    } else if (is_trial || ++balance->strikes >= STRIKES ||
               (double)balance->busy_ns < HARMFUL * (double)balance->wall_ns) {
        balance->wants_change = true;
    }
    balance->wall_ns = 0;
    balance->busy_ns = 0;
    balance->windows = 0;
    balance->meetings = 0;
    balance->messages = 0;
}

void tac__balance_note(tac__executor *self, tac__window_report window) {
    tac__balance *balance = &self->balance;
    balance->spent_ns += window.busy_ns;
    if (window.has_lead_grown && !balance->settled_ns)
        return;
    if (!balance->settled_ns)
        balance->settled_ns = window.opened_ns;
    if (balance->windows++ == 0)
        balance->since_ns = window.opened_ns;
    balance->wall_ns += window.closed_ns - window.opened_ns;
    balance->busy_ns += window.busy_ns;
    balance->messages += window.messages;
    balance->meetings += window.meetings;
    bool is_too_brief =
        balance->windows >= REVIEW_WINDOWS && !windows_outlast(balance, LEAST_WINDOW_NS);
    bool is_due = is_too_brief || balance->wall_ns >= TAC__MAX(REVIEW_NS, cost_of_moving(self) / 2);
    if (is_due && !self->sim.config.always_share && !balance->wants_change)
        review(self, !is_too_brief && beats_one_shard(balance, window.closed_ns));
}
