/* How far a shard, or a process, may run ahead of the others. */
#include "executor/shard.h"
#include "os/thread.h"

#include "base/time.h"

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

/* Slices. Threads would lose a fifth of their time to windows of one lead each, and most of it to
 * those of a short lookahead. So while every shard has a thread, a window is many times as long.
 * Each shard runs it in slices, never further ahead of the slowest than this. */
static tac_time reach_of(const tac__window_rule *rule) {
    return TAC__MIN(rule->lead, rule->lookahead - 1);
}

unsigned tac__set_horizons(const tac__spread *spread, tac_time start, tac_time limit) {
    tac__window_rule rule = spread->rule;
    tac_time first_mail = tac__time_after(start, rule.lookahead);
    if (spread->slides)
        rule.lead =
            TAC__MIN(reach_of(&rule) + 1, TAC_TIME_MAX / 4 / LEADS_PER_WINDOW) * LEADS_PER_WINDOW;
    if (spread->slides && !rule.has_leader)
        rule.lookahead = TAC_TIME_MAX;
    unsigned busy = 0;
    for (unsigned i = 0; i < spread->count; i++) {
        tac__shard *shard = spread->shards[i];
        shard->horizon =
            tac__horizon(&rule, start, limit, i == 0, spread->shards[0]->frontier.time);
        bool is_busy = shard->frontier.time <= shard->horizon;
        atomic_store_explicit(&shard->passed, TAC__MIN(shard->frontier.time, first_mail),
                              memory_order_relaxed);
        atomic_store_explicit(&shard->has_left, !is_busy, memory_order_relaxed);
        busy += is_busy;
    }
    return busy;
}

/* What a shard sees of the others. */
typedef struct {
    tac_time slowest; /* all have passed this */
    tac_time aim;     /* the furthest that one may have come that has not yet returned */
    tac_time left;    /* those that have left have passed this, and will go no further */
} outlook;

static outlook look_about(const tac__shard *shard) {
    const tac__spread *spread = &shard->executor->spread;
    outlook seen = {TAC_TIME_NEVER, .aim = -1, .left = TAC_TIME_NEVER};
    for (unsigned i = 0; i < spread->count; i++) {
        tac__shard *other = spread->shards[i];
        if (other == shard)
            continue;
        bool has_left = atomic_load_explicit(&other->has_left, memory_order_acquire);
        tac_time passed = atomic_load_explicit(&other->passed, memory_order_acquire);
        tac_time aim = atomic_load_explicit(&other->aim, memory_order_relaxed);
        seen.aim = TAC__MAX(seen.aim, aim);
        seen.left = has_left ? TAC__MIN(seen.left, passed) : seen.left;
        seen.slowest = TAC__MIN(seen.slowest, passed);
    }
    return seen;
}

/* Exchanges mail, and tells the others how far it has come. It can still be sent mail for a
 * lookahead after `slowest`, and so has not passed that, however far off its own next event is. */
static void keep_in_touch(tac__shard *shard, tac_time slowest) {
    tac_time lookahead = shard->executor->spread.rule.lookahead;
    tac_time unposted = tac__mail_post(shard);
    tac__mail_collect(shard);
    tac_time passed = TAC__MIN(shard->frontier.time, tac__time_after(slowest, lookahead));
    if (unposted != TAC_TIME_NEVER)
        passed = TAC__MIN(passed, unposted - lookahead);
    if (passed != atomic_load_explicit(&shard->passed, memory_order_relaxed))
        atomic_store_explicit(&shard->passed, passed, memory_order_release);
}

/* After a pause, a shard still runs as far as another may have come that has not yet returned. If
 * that one never does, a failure that comes before its handler is found all the same. For the same
 * reason none overtakes a shard that has left. */
bool tac__next_slice(tac__shard *shard, tac_time last) {
    const tac__spread *spread = &shard->executor->spread;
    tac_time reach = reach_of(&spread->rule);
    atomic_store_explicit(&shard->aim, -1, memory_order_relaxed);
    for (uint64_t start = 0, waited = 0; waited < PATIENCE_NS; tac__cpu_relax()) {
        bool is_overtime = shard->slices && atomic_load_explicit(&shard->executor->wants_pause,
                                                                 memory_order_relaxed);
        outlook seen = spread->slides || is_overtime ? look_about(shard) : (outlook){0};
        keep_in_touch(shard, seen.slowest);
        tac_time next = shard->frontier.time;
        last = spread->slides ? TAC__MIN(last, seen.left) : last;
        last = is_overtime ? TAC__MIN(last, seen.aim) : last;
        if (next > last || tac__shard_is_held_up(shard) ||
            (shard->outbox.wants_stop && shard->slices))
            return false;
        shard->horizon =
            spread->slides ? ahead(next, reach / 2, ahead(seen.slowest, reach, last)) : last;
        if (next <= shard->horizon) {
            if (start) /* the look that ends a wait is the one that misses the cache */
                shard->busy_ns -= uv_hrtime() - start - waited;
            atomic_store_explicit(&shard->aim, is_overtime ? -1 : shard->horizon,
                                  memory_order_relaxed);
            return true;
        }
        uint64_t now = uv_hrtime();
        start = start ? start : now;
        shard->busy_ns -= now - start - waited; /* waiting is not work */
        waited = now - start;
    }
    return false;
}
