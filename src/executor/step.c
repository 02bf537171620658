/* The host's ways of making time pass. */
#include "base/resolution.h"
#include "executor/shard.h"
#include "model/islands.h"
#include "model/query.h"

#include <tactus/schedule.h>

static int64_t least_of_peers(const tac_sim *sim, int64_t value) {
    return sim->peers ? sim->peers->least(sim->peers, value) : value;
}

static bool is_true_anywhere(const tac_sim *sim, bool truth) {
    return least_of_peers(sim, !truth) == 0;
}

TAC__INLINE bool next_time(tac_sim *sim, tac_time *time) {
    const tac__spread *spread = &tac__executor_of(sim)->spread;
    tac__stamp earliest = TAC__NEVER;
    for (unsigned i = 0; i < spread->count; i++)
        earliest = tac__earlier(earliest, tac__shard_frontier(spread->shards[i]));
    /* Times are compared less one, so that INT64_MAX is free to mean that there is no event. */
    tac_time before = tac__is_before(earliest, TAC__NEVER) ? earliest.time - 1 : INT64_MAX;
    before = least_of_peers(sim, before);
    if (before == INT64_MAX)
        return false;
    *time = before + 1;
    return true;
}

bool tac__sim_next_time(tac_sim *sim, tac_time *time) {
    return next_time(sim, time);
}

static bool carries_references(const tac__bench *bench) {
    for (const tac__class *class_ = bench->classes; class_; class_ = class_->next)
        for (const tac__port_info *info = class_->ports; info; info = info->next)
            if (info->value.holds_references)
                return true;
    return false;
}

tac_status tac__sim_freeze(tac_sim *sim) {
    tac__executor *self = tac__executor_of(sim);
    tac_status status = tac__bench_freeze(&sim->bench);
    self->balance.retry_at = UINT64_MAX;
    self->carries_references = carries_references(&sim->bench);
    self->models = tac__all_models(&sim->bench);
    if (!status)
        self->usage.islands = tac__islands_find(&sim->bench);
    return sim->peers ? sim->peers->split(sim->peers) : status;
}

static bool has_init_handlers(const tac__bench *bench) {
    for (const tac__class *class_ = bench->classes; class_; class_ = class_->next)
        if (class_->spec.init)
            return true;
    return false;
}

static void post_inits(tac__executor *self) {
    tac__shard *shard = self->spread.shards[0];
    tac__outbox *outbox = &shard->outbox;
    size_t count = has_init_handlers(&self->sim.bench) ? self->models.count : 0;
    for (size_t i = 0; i < count; i++) {
        tac__model *model = self->models.items[i];
        if (!model->class_->spec.init)
            continue;
        if (!tac__outbox_reserve(outbox, 1)) {
            tac__shard_fail_for_memory(shard);
            return;
        }
        *outbox->front.top++ = (tac__envelope){.to = &model->init};
    }
    tac__shard_drain_now(shard);
}

/* The program may have opened a shared object since the simulation was made. */
TAC__INLINE tac_status check_resolution(const tac__model *root) {
    tac_error clash;
    if (tac__resolution_check(&clash))
        return tac__report(root, clash.status, "%s", clash.message);
    return TAC_OK;
}

static tac_status start_if_building(tac_sim *sim, const char *action) {
    const tac__model *root = tac__model_of(sim);
    if (sim->bench.building.depth)
        return tac__report(root, TAC_ERR_STATE, "cannot %s from a build hook, which may schedule",
                           action);
    tac_status status = tac__require_host(root, action);
    if (status || sim->bench.stage != TAC__BUILDING)
        return status;
    check_resolution(root); /* a mistake, for which the bench is then refused */
    status = tac__sim_freeze(sim);
    if (status)
        return status;
    post_inits(tac__executor_of(sim));
    status = tac__sim_run_through(sim, 0);
    if (status >= 0)
        tac__balance_start(tac__executor_of(sim));
    return status;
}

tac_status tac_start(tac_sim *sim) {
    return start_if_building(sim, "start the simulation");
}

tac_status tac__sim_start_reversed(tac_sim *sim) {
    enum { MOST_SHARDS = 16 }; /* the cost of a window grows with the square of this */
    tac__executor *self = tac__executor_of(sim);
    self->is_reversed = sim->config.always_share = true;
    self->spread.shards[0]->may_share = true;
    self->spread.shards[0]->share_from = 2;
    tac_status status = tac_start(sim);
    if (status >= 0 && self->usage.islands > 1 && !tac__respread(self, MOST_SHARDS))
        return tac__report_memory(tac__model_of(sim));
    self->spread.rule.lead = TAC_TIME_MAX / 4;
    return status;
}

/* Clears and returns a stop that tac_next_time() met, and had no way to report. */
static bool takes_stop(tac_sim *sim) {
    tac__outbox *outbox = &tac__executor_of(sim)->spread.shards[0]->outbox;
    bool is_stopped = outbox->wants_stop;
    outbox->wants_stop = false;
    return is_stopped;
}

TAC__INLINE tac_status begin_step(tac_sim *sim, tac__goal goal) {
    const tac__model *root = tac__model_of(sim);
    const char *action = goal.kind == TAC__ONE_INSTANT ? "step" : "run";
    tac_status status =
        sim->bench.stage == TAC__READY ? check_resolution(root) : start_if_building(sim, action);
    if (status)
        return status;
    if (goal.limit == TAC_TIME_INVALID || goal.limit == TAC_TIME_NEVER)
        return tac__report(root, TAC_ERR_RANGE, "the deadline is NaN or out of range");
    if (goal.limit < tac_now(sim))
        return tac__report(root, TAC_ERR_PAST, "cannot run until %s, which is in the past",
                           tac_time_text(goal.limit).text);
    return takes_stop(sim) ? TAC_STOPPED : TAC_OK;
}

tac_status tac__sim_begin_step(tac_sim *sim, tac__goal goal) {
    return begin_step(sim, goal);
}

bool tac__sim_takes_halt(tac_sim *sim) {
    atomic_bool *wants_halt = &tac__executor_of(sim)->wants_halt;
    return is_true_anywhere(sim, atomic_load(wants_halt) && atomic_exchange(wants_halt, false));
}

void tac_stop_when(tac_sim *sim, tac_predicate *predicate, void *context) {
    if (tac__require_host(tac__model_of(sim), "set the predicate"))
        return;
    tac__executor_of(sim)->predicate = predicate;
    tac__executor_of(sim)->predicate_context = context;
}

bool tac__sim_has_predicate(const tac_sim *sim) {
    return tac__executor_of(sim)->predicate != NULL;
}

bool tac__sim_is_in_predicate(const tac_sim *sim) {
    return tac__executor_of(sim)->is_in_predicate;
}

bool tac__sim_stops_before(tac_sim *sim, tac_time next) {
    tac__executor *self = tac__executor_of(sim);
    if (!self->predicate)
        return false;
    sim->bench.stage = TAC__RUNNING; /* so that it cannot step */
    self->is_in_predicate = true;
    bool stops = self->predicate(next, self->predicate_context);
    self->is_in_predicate = false;
    sim->bench.stage = TAC__READY;
    return is_true_anywhere(sim, stops);
}

tac_status tac__sim_end_step(tac_sim *sim, tac__goal goal) {
    if (sim->bench.stage == TAC__FAILED) /* the peers have fallen out of step */
        return sim->bench.error.status;
    tac__outbox_release_temporaries(&sim->bench.host);
    if (goal.kind != TAC__TO_DEADLINE && tac__sim_next_time(sim, &(tac_time){0}))
        return tac__report(tac__model_of(sim), TAC_ERR_RANGE,
                           "cannot go on: the next event is past the last representable time");
    if (goal.kind != TAC__TO_DEADLINE)
        return TAC_IDLE;
    if (goal.limit > tac_now(sim) && tac__sim_stops_before(sim, goal.limit))
        return TAC_STOPPED;
    tac__sim_set_time(sim, goal.limit);
    return TAC_DEADLINE;
}

TAC__INLINE tac_status run_at_full_speed(tac_sim *sim, tac__goal goal) {
    bool is_single = tac__is_single(goal);
    for (tac_time next; !tac__sim_takes_halt(sim);) {
        if (!next_time(sim, &next) || next > goal.limit)
            return tac__sim_end_step(sim, goal);
        if (tac__sim_stops_before(sim, next))
            return TAC_STOPPED;
        tac_time last = tac__run_limit(&sim->bench, next, goal.limit);
        tac_status status =
            tac__sim_run_through(sim, is_single || tac__sim_has_predicate(sim) ? next : last);
        if (status || is_single)
            return status;
    }
    return TAC_HALTED;
}

/* Inline, since for a single step most of it folds away. */
TAC__INLINE tac_status run_to(tac_sim *sim, tac__goal goal) {
    tac_status status = begin_step(sim, goal);
    if (status)
        return status;
    tac__driver *driver = sim->driver;
    return driver ? driver->run_to(driver, goal) : run_at_full_speed(sim, goal);
}

tac_status tac__sim_run_to(tac_sim *sim, tac__goal goal) {
    return run_to(sim, goal);
}

tac_status tac_step(tac_sim *sim) {
    tac_time next;
    if (sim->bench.stage == TAC__BUILDING && tac__sim_next_time(sim, &next) && next == 0)
        return start_if_building(sim, "step");
    return run_to(sim, (tac__goal){TAC__ONE_INSTANT, .limit = TAC_TIME_MAX});
}

tac_status tac_run(tac_sim *sim) {
    return tac__sim_run_to(sim, (tac__goal){TAC__TO_IDLE, .limit = TAC_TIME_MAX});
}

tac_status(tac_run_until)(tac_sim *sim, tac_time deadline) {
    return tac__sim_run_to(sim, (tac__goal){TAC__TO_DEADLINE, .limit = deadline});
}

tac_status(tac_run_for)(tac_sim *sim, tac_time duration) {
    tac_time deadline;
    if (duration == TAC_TIME_INVALID || __builtin_add_overflow(tac_now(sim), duration, &deadline))
        deadline = TAC_TIME_INVALID;
    return tac_run_until(sim, deadline);
}

tac_status tac__sim_collect(tac_sim *sim) {
    tac__driver *driver = sim->driver;
    return driver && sim->bench.stage == TAC__READY ? driver->collect(driver) : TAC_OK;
}

bool tac_next_time(tac_sim *sim, tac_time *time) {
    tac_status started = start_if_building(sim, "look at the next event");
    if (started == TAC_STOPPED) /* which the next step is to report */
        tac__sim_outbox(sim, 0)->wants_stop = true;
    return started >= 0 && !tac__sim_collect(sim) && tac__sim_next_time(sim, time);
}

/* Puts the host's value in the queue: as a query, if there is somewhere to store the reply. */
static tac_status post_for_host(tac__port *port, const void *value, void *reply,
                                const char *action) {
    tac_status status = tac__require_live(port, action);
    if (status)
        return status;
    return reply ? tac__ask_for_host(port, value, reply)
                 : tac__schedule_fully(port, tac_after(0), value, NULL);
}

/* A new pass over the current instant. If it is the first call, a stop by an init handler neither
 * prevents the pass nor is lost. */
static tac_status run_pass(tac__port *port, const void *value, void *reply, const char *action) {
    if (!tac__require_listed(port))
        return TAC_ERR_PORT;
    tac_sim *sim = tac__sim_of(port->model);
    tac_status started = start_if_building(sim, action);
    tac_status status =
        started < 0 ? started : post_for_host(tac__resolve(port), value, reply, action);
    if (!status)
        status = tac__sim_run_through(sim, tac_now(sim));
    if (status >= 0 && reply)
        tac__amend_result(tac__resolve(port)->model, port->info->reply.type, reply,
                          port->info->reply.size);
    return status ? status : started;
}

tac_status tac__process(tac__port *port, const void *value) {
    return run_pass(port, value, NULL, "process");
}

tac_status tac__query_now(tac__port *replier, const void *request, void *reply) {
    return run_pass(replier, request, reply, "query");
}
