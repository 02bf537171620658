/* How far a shard, or a process, may run ahead of the others. */
#include "executor/shard.h"
#include "os/thread.h"

enum {
    WORK_PER_OVERHEAD = 10,
    ENOUGH_MESSAGES = 2048,  /* on a thread, for chance to leave the threads about even */
    HARMLESS_LEAD = 1 << 20, /* has room for too few instants to keep a halt waiting */
    LEADS_PER_WINDOW = 64,
    PATIENCE_NS = 30000, /* for the slowest shard, before the window is ended instead */
};

/* `span` after `start`, but no later than `limit`. */
static tac_time ahead(tac_time start, tac_time span, tac_time limit) {
    return limit - start <= span ? limit : start + span;
}

/* The leader's next instant may be the last, so the others go no further than that. They take half
 * of the lookahead, so that it can run the other half meanwhile. */
tac_time tac__horizon(const tac__window_rule *rule, tac_time start, tac_time limit, bool is_first,
                      tac_time leader_next) {
    limit = ahead(start, rule->lookahead - 1, limit);
    if (rule->has_leader && is_first)
        return ahead(start, 2 * rule->lead, limit);
    if (rule->has_leader)
        limit = ahead(start, rule->lookahead / 2, TAC__MIN(limit, leader_next));
    return ahead(start, rule->lead, limit);
}

tac__load tac__window_load(tac__executor *self, uint64_t messages, uint64_t busy_ns,
                           uint64_t overhead_ns) {
    float by_count = (float)messages / ENOUGH_MESSAGES;
    float by_time = (float)busy_ns / (float)(WORK_PER_OVERHEAD * overhead_ns + 1);
    return (tac__load){TAC__MIN(by_count, by_time), atomic_load(&self->wants_pause)};
}

/* A halt waits for the slowest party to catch the furthest, and the slowest may at any moment turn
 * a million times busier. So the lead is the least that fills a window, and less if one is cut. */
void tac__adjust_lead(tac__window_rule *rule, tac_time gained, tac__load load) {
    tac_time span = TAC__MIN(TAC__MIN(rule->lead, gained), TAC_TIME_MAX / 16);
    tac_time filling =
        TAC__MAX((tac_time)((float)span / TAC__MAX(load.fill, 0.25F)), HARMLESS_LEAD);
    if (gained > rule->lead)
        rule->lead = TAC__MIN(4 * span + 1, filling);
    else if (load.was_cut_short)
        rule->lead -= (rule->lead - gained) / 2;
    else if (load.fill > 1)
        rule->lead = TAC__MIN(rule->lead, filling);
}

unsigned tac__set_horizons(const tac__spread *spread, tac_time start, tac_time limit) {
    tac__window_rule rule = spread->rule;
    if (spread->slides)
        rule.lead = TAC__MIN(rule.lead, TAC_TIME_MAX / 4 / LEADS_PER_WINDOW) * LEADS_PER_WINDOW;
    unsigned busy = 0;
    for (unsigned i = 0; i < spread->count; i++) {
        tac__shard *shard = spread->shards[i];
        shard->horizon =
            tac__horizon(&rule, start, limit, i == 0, spread->shards[0]->frontier.time);
        atomic_store_explicit(&shard->passed, shard->frontier.time, memory_order_relaxed);
        busy += shard->frontier.time <= shard->horizon;
    }
    return busy;
}

/* Slices. */

/* Threads would lose a fifth of their time to windows of one lead each. So while every shard has a
 * thread, a window is many leads long, and each shard runs it in slices, never more than a lead
 * ahead of the slowest. Returns how far it may run now. */
static tac_time end_of_slice(const tac__shard *shard, tac_time last) {
    const tac__spread *spread = &shard->executor->spread;
    if (!spread->slides)
        return last;
    tac_time lead = spread->rule.lead;
    last = ahead(TAC__MIN(shard->frontier.time, last), lead / 2, last);
    for (unsigned i = 0; i < spread->count; i++)
        last = ahead(atomic_load_explicit(&spread->shards[i]->passed, memory_order_relaxed), lead,
                     last);
    return last;
}

/* After a pause, a shard still runs as far as another may have come that has not yet returned. If
 * that one never does, a failure that comes before its handler is found all the same. */
static tac_time end_of_overtime(const tac__shard *shard, tac_time last) {
    const tac__spread *spread = &shard->executor->spread;
    tac_time furthest = -1;
    for (unsigned i = 0; i < spread->count; i++) {
        tac_time aim = atomic_load_explicit(&spread->shards[i]->aim, memory_order_relaxed);
        furthest = TAC__MAX(furthest, aim);
    }
    return TAC__MIN(furthest, last);
}

static bool is_paused(const tac__shard *shard) {
    return atomic_load_explicit(&shard->executor->wants_pause, memory_order_relaxed);
}

void tac__first_slice(tac__shard *shard, tac_time last) {
    shard->slices = 0;
    shard->horizon = end_of_slice(shard, last);
    atomic_store_explicit(&shard->aim, shard->horizon, memory_order_relaxed);
}

bool tac__next_slice(tac__shard *shard, tac_time last) {
    shard->slices++;
    atomic_store_explicit(&shard->passed, shard->frontier.time, memory_order_relaxed);
    atomic_store_explicit(&shard->aim, -1, memory_order_relaxed);
    if (shard->frontier.time > last || tac__shard_is_held_up(shard) || shard->outbox.wants_stop)
        return false;
    for (uint64_t start = 0, waited = 0; waited < PATIENCE_NS; tac__cpu_relax()) {
        bool is_overtime = is_paused(shard);
        shard->horizon = is_overtime ? end_of_overtime(shard, last) : end_of_slice(shard, last);
        if (is_overtime || shard->frontier.time <= shard->horizon) {
            atomic_store_explicit(&shard->aim, is_overtime ? -1 : shard->horizon,
                                  memory_order_relaxed);
            return shard->frontier.time <= shard->horizon;
        }
        uint64_t now = uv_hrtime();
        start = start ? start : now;
        shard->busy_ns -= now - start - waited; /* waiting is not work */
        waited = now - start;
    }
    return false;
}
