/* Running windows one after another, and bringing the shards to rest at one instant. */
#include "executor/shard.h"

void tac__sim_release(tac_sim *sim, tac__stamp limit, tac__journal *others, size_t other_count) {
    tac__executor *self = tac__executor_of(sim);
    tac__outbox *host = &sim->bench.host;
    size_t own_count = self->spread.count;
    bool fits = true;
    self->journals.count = 0;
    for (size_t i = 0; fits && i < own_count + other_count; i++) {
        tac__journal *journal =
            i < own_count ? &self->spread.shards[i]->outbox.journal : &others[i - own_count];
        fits = !tac__journal_size(journal) || tac__vector_push(NULL, &self->journals, journal);
    }
    if (fits && self->journals.count)
        fits = tac__journals_read(self->journals.items, self->journals.count, limit,
                                  &host->front.now, &self->records, host->budget);
    if (!fits)
        tac__fail_for_memory(host, tac__outbox_stamp(host), tac__model_of(sim));
}

/* In place, since a copy would wait for each of these stores. */
TAC__INLINE void take_stock(tac__executor *self, tac__progress *made) {
    const tac__failure *own = &self->sim.bench.host.failure;
    *made = (tac__progress){
        .frontier = TAC__NEVER,
        .failure = own->error.status ? own : NULL,
        .stopped_at = TAC_TIME_NEVER,
        .wants_halt = atomic_load(&self->wants_halt) || atomic_load(&self->is_interrupted),
        .wants_change = self->balance.wants_change,
    };
    for (unsigned i = 0; i < self->spread.count; i++) {
        const tac__shard *shard = self->spread.shards[i];
        const tac__failure *failure = &shard->outbox.failure;
        made->frontier = tac__earlier(made->frontier, shard->frontier);
        made->furthest = TAC__MAX(made->furthest, shard->outbox.front.now);
        if (failure->error.status &&
            (!made->failure || tac__failure_precedes(failure, made->failure)))
            made->failure = failure;
        if (shard->outbox.wants_stop)
            made->stopped_at = shard->outbox.front.now;
    }
    atomic_store_explicit(&self->reached, made->furthest, memory_order_relaxed);
}

tac__progress tac__sim_progress(tac_sim *sim, bool is_last) {
    if (is_last)
        tac__window_collect_mail(tac__executor_of(sim));
    tac__progress made;
    take_stock(tac__executor_of(sim), &made);
    return made;
}

const tac__failure *tac__sim_failure(const tac_sim *sim) {
    tac__progress made;
    take_stock(tac__executor_of(sim), &made);
    return made.failure ? made.failure : &sim->bench.host.failure;
}

tac__stamp tac__end_of_run(const tac__progress *made, tac_time limit, bool has_begun) {
    if (made->failure)
        return (tac__stamp){made->failure->stamp.time, made->failure->stamp.step + 1};
    limit = TAC__MIN(limit, made->stopped_at);
    /* To halt or to be spread anew, every shard must catch up with the furthest. */
    if (made->wants_change || (has_begun && made->wants_halt))
        limit = TAC__MIN(limit, made->furthest);
    return (tac__stamp){limit, UINT64_MAX};
}

/* Whatever asked for a pause is seen in the progress that is taken next. */
static void end_pause(tac__executor *self) {
    if (atomic_load(&self->wants_pause))
        atomic_store(&self->wants_pause, false);
}

static bool has_records(const tac__spread *spread) {
    for (unsigned i = 0; i < spread->count; i++)
        if (tac__journal_size(&spread->shards[i]->outbox.journal))
            return true;
    return false;
}

/* A shard that runs alone has had its first window, and has no mail after its last. */
__attribute__((noinline)) static void run_windows(tac__executor *self, tac_time limit,
                                                  tac__progress *made) {
    bool is_alone = self->spread.count == 1;
    for (bool has_begun = is_alone;; has_begun = true) {
        if (has_begun)
            end_pause(self);
        take_stock(self, made);
        tac__stamp end = tac__end_of_run(made, limit, has_begun);
        bool is_over = !tac__is_before(made->frontier, end);
        bool releases = has_begun && has_records(&self->spread);
        if (releases)
            tac__sim_release(&self->sim, is_over ? end : made->frontier, NULL, 0);
        if (is_over && (releases || !is_alone))
            *made = tac__sim_progress(&self->sim, true);
        if (is_over)
            return;
        tac__window_run(self, made->frontier.time, end.time);
    }
}

static bool is_held_up(const tac__spread *spread) {
    for (unsigned i = 0; i < spread->count; i++)
        if (tac__shard_is_held_up(spread->shards[i]))
            return true;
    return false;
}

tac__load tac__sim_advance(tac_sim *sim, tac_time horizon, uint64_t meeting_ns) {
    tac__executor *self = tac__executor_of(sim);
    uint64_t start = uv_hrtime();
    uint64_t elapsed = 0;
    uint64_t messages = 0;
    self->window_end_ns = start + TAC__LONGEST_WINDOW_NS;
    do {
        tac__progress made = tac__sim_progress(sim, false);
        horizon = TAC__MIN(horizon, made.failure ? made.failure->stamp.time : made.stopped_at);
        if (!tac__is_before(made.frontier, (tac__stamp){horizon, UINT64_MAX}))
            break;
        messages += tac__window_run(self, made.frontier.time, horizon);
        elapsed = uv_hrtime() - start;
        if (elapsed > TAC__LONGEST_WINDOW_NS)
            atomic_store(&self->wants_pause, true);
    } while (!atomic_load(&self->wants_pause) && !is_held_up(&self->spread));
    tac__load load = tac__window_load(self, messages, elapsed, meeting_ns);
    end_pause(self);
    return load;
}

void tac__sim_set_time(tac_sim *sim, tac_time time) {
    tac__executor *self = tac__executor_of(sim);
    tac__sample_before(&sim->bench, time);
    sim->bench.host.front.now = time;
    atomic_store_explicit(&self->reached, time, memory_order_release);
    atomic_store_explicit(&sim->rests, sim->rests + 1, memory_order_relaxed);
    for (unsigned i = 0; i < self->spread.count; i++) {
        self->spread.shards[i]->outbox.front.now = time;
        self->spread.shards[i]->outbox.step = 0;
    }
    if (sim->bench.host_observer)
        sim->bench.host_observer->rest(sim->bench.host_observer);
}

TAC__INLINE tac_status come_to_rest(tac__executor *self, const tac__progress *made) {
    tac__bench *bench = &self->sim.bench;
    tac__sim_set_time(&self->sim, made->failure ? made->failure->stamp.time : made->furthest);
    tac__outbox_release_temporaries(&bench->host);
    if (made->failure)
        return tac__bench_fail(bench, &made->failure->error);
    bench->stage = TAC__READY;
    self->spread.shards[0]->outbox.wants_stop = false;
    return made->stopped_at == TAC_TIME_NEVER ? TAC_OK : TAC_STOPPED;
}

/* Runs the first window of a shard that is alone. Returns whether that took it past `limit` with
 * nothing for the host to see to, as most single steps do. */
static bool runs_uneventfully(tac__executor *self, tac_time limit) {
    const tac__shard *shard = self->spread.shards[0];
    tac__window_run_alone(self, limit);
    return shard->frontier.time > limit && !atomic_load(&self->wants_pause) &&
           !shard->outbox.failure.error.status && !self->sim.bench.host.failure.error.status &&
           !shard->outbox.wants_stop && !tac__journal_size(&shard->outbox.journal) &&
           !self->balance.wants_change;
}

tac_status tac__sim_run_through(tac_sim *sim, tac_time limit) {
    tac__executor *self = tac__executor_of(sim);
    for (;;) {
        sim->bench.stage = TAC__RUNNING;
        tac__window_survey(self);
        if (tac__runs_alone(self) && runs_uneventfully(self, limit)) {
            tac_time now = self->spread.shards[0]->outbox.front.now;
            return come_to_rest(self,
                                &(tac__progress){.furthest = now, .stopped_at = TAC_TIME_NEVER});
        }
        tac__progress made;
        if (sim->peers)
            sim->peers->run(sim->peers, limit, &made);
        else
            run_windows(self, limit, &made);
        tac_status status = come_to_rest(self, &made);
        if (status || !made.wants_change)
            return status;
        if (self->balance.wants_change)
            tac__balance_change(self);
    }
}
