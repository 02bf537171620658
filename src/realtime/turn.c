/* One turn of a live step. */
#include "model/hooks.h"
#include "realtime/letter.h"
#include "realtime/live.h"
#include "realtime/wall.h"

/* Input comes before the next event, but a flood of it must not keep time from passing. */
enum { MAX_INPUT_STREAK = 64 };

static tac_time just_after(tac_time time) {
    return time < TAC_TIME_MAX ? time + 1 : time;
}

/* The time that the wall clock shows, but short of anything that is still to be run. */
static tac_time present_time(tac__live *live, tac_time limit) {
    tac_time now = tac_now(live->sim);
    tac_time next;
    if (!live->pacer.is_matched)
        return now;
    if (tac__sim_next_time(live->sim, &next))
        limit = TAC__MIN(limit, next);
    tac_time present = tac__pacer_present(&live->pacer);
    return TAC__MAX(now, TAC__MIN(present, limit));
}

static void mark_batch(tac__host_observer *host_observer, bool begins) {
    if (host_observer)
        host_observer->batch(host_observer, begins);
}

/* Input that was accepted cannot be refused, so an error here is the end of the simulation. */
static tac_status deliver_taken(tac__live *live, tac_time limit, bool has_waited) {
    tac_sim *sim = live->sim;
    tac_time now = tac_now(sim);
    tac_time present = present_time(live, limit);
    live->last_injection = TAC__MAX(live->last_injection, TAC__MAX(present, just_after(now)));
    tac__delivery_times times = {.injections = live->last_injection,
                                 .present = has_waited && !live->tick ? present : now};
    mark_batch(sim->bench.host_observer, true);
    tac_status status = tac__letters_deliver(&live->taken, live->inbox, times);
    mark_batch(sim->bench.host_observer, false);
    if (status)
        tac__bench_fail(&sim->bench, NULL);
    return status;
}

static bool take_letters(tac__live *live) {
    tac__inbox_take(live->inbox, &live->taken);
    return live->taken.count > 0;
}

static tac_status take_input(tac__live *live, tac_time limit, bool has_waited) {
    return take_letters(live) ? deliver_taken(live, limit, has_waited) : TAC_OK;
}

/* A replay or a restore moves the time between turns, and a restore also replaces the events. What
 * was known of the time before then no longer holds. */
static void notice_jump(tac__live *live) {
    if (tac_now(live->sim) == live->last_turn_time && live->sim->restores == live->restores_seen)
        return;
    live->restores_seen = live->sim->restores;
    live->last_turn_time = tac_now(live->sim);
    live->last_injection = tac_now(live->sim);
    live->pacer.is_matched = false;
    tac__inbox_lock(live->inbox);
    tac__proxy_keys_expire(&live->inbox->proxies);
    tac__inbox_unlock(live->inbox);
}

tac_status tac__live_collect(tac__live *live) {
    notice_jump(live);
    return take_input(live, TAC_TIME_MAX, false);
}

tac_status tac__live_step_begin(tac__live_step *step, tac__live *live, tac__goal goal) {
    if (live->step)
        return tac__report(tac__model_of(live->sim), TAC_ERR_STATE,
                           "cannot make time pass while another run is under way");
    *step = (tac__live_step){.live = live, .goal = goal};
    live->is_replay = false;
    for (tac__feed *feed = live->feeds; feed; feed = feed->next) {
        tac_status status = feed->open(feed);
        if (status)
            return status;
    }
    live->step = step;
    return TAC_OK;
}

static tac__turn_result end(tac__live_step *step, tac_status result) {
    tac__live *live = step->live;
    live->step = NULL;
    if (result != TAC_OK && result != TAC_DEADLINE)
        live->pacer.is_matched = false;
    tac__outbox_release_temporaries(&live->sim->bench.host);
    step->result = result;
    return TAC__STEP_ENDED;
}

/* A halt during a wait moves the time on to the present, unless time is to move in ticks only. */
static tac__turn_result halt(tac__live_step *step) {
    tac__live *live = step->live;
    if (step->has_waited && !live->tick) {
        tac_time present = present_time(live, step->goal.limit);
        tac_time next;
        if (tac__sim_next_time(live->sim, &next) && next == present)
            present--; /* that instant has not been run */
        if (present > tac_now(live->sim))
            tac__sim_set_time(live->sim, present);
    }
    return end(step, TAC_HALTED);
}

/* Where the time goes next. */
typedef struct {
    enum { NOWHERE, DEADLINE, TICK, EVENT } kind;
    tac_time time;
} waypoint;

/* Whether pacing, the host or its predicate needs to see each instant. */
static bool goes_instant_by_instant(const tac__live *live, tac__goal goal) {
    return live->pacer.is_on || tac__is_single(goal) || tac__sim_has_predicate(live->sim);
}

/* A tick that nobody could notice is left out. */
static bool next_tick(const tac__live *live, tac__goal goal, tac_time *time) {
    if (!live->tick || !goes_instant_by_instant(live, goal))
        return false;
    tac_time now = tac_now(live->sim);
    return !__builtin_add_overflow(now - now % live->tick, live->tick, time);
}

static waypoint next_waypoint(const tac__live *live, tac__goal goal) {
    waypoint next = {goal.kind == TAC__TO_DEADLINE ? DEADLINE : NOWHERE, goal.limit};
    tac_time time;
    if (next_tick(live, goal, &time) && time <= next.time)
        next = (waypoint){TICK, time};
    if (tac__sim_next_time(live->sim, &time) && time <= next.time)
        next = (waypoint){EVENT, time};
    return next;
}

/* When nothing is to happen between instants, islands may run ahead until input interrupts. */
static tac_status run_from(const tac__live_step *step, tac_time first) {
    tac_sim *sim = step->live->sim;
    tac__inbox *inbox = step->live->inbox;
    tac_time last = tac__run_limit(&sim->bench, first, step->goal.limit);
    if (goes_instant_by_instant(step->live, step->goal) || step->abandon ||
        tac__inbox_has_news(inbox) || !tac__inbox_look_away(inbox, TAC__RUNNING_FREE))
        return tac__sim_run_through(sim, first);
    tac_status status = tac__sim_run_through(sim, last);
    tac__inbox_lock(inbox);
    inbox->attention = TAC__ATTENTIVE;
    tac__sim_end_interruption(sim);
    tac__inbox_broadcast(inbox);
    tac__inbox_unlock(inbox);
    return status;
}

static tac__turn_result arrive(tac__live_step *step, waypoint next) {
    tac_sim *sim = step->live->sim;
    if (next.kind == DEADLINE)
        return end(step, tac__sim_end_step(sim, step->goal));
    if (tac__sim_stops_before(sim, next.time))
        return end(step, TAC_STOPPED);
    tac_status status = TAC_OK;
    if (next.kind == EVENT)
        status = run_from(step, next.time);
    else
        tac__sim_set_time(sim, next.time);
    if (status || tac__is_single(step->goal))
        return end(step, status);
    return TAC__STEP_CONTINUES;
}

tac_status tac__live_collect_for_next_instant(tac__live *live, tac_time limit) {
    notice_jump(live);
    if (!take_letters(live))
        return TAC_OK;
    tac_status status = tac__letters_deliver_timed(&live->taken, live->inbox, tac_now(live->sim));
    if (status) {
        tac__letters_discard(&live->taken);
        tac__bench_fail(&live->sim->bench, NULL);
        return status;
    }
    if (!live->taken.count)
        return TAC_OK;
    waypoint next = next_waypoint(live, (tac__goal){TAC__ONE_INSTANT, .limit = limit});
    if (next.kind != NOWHERE)
        live->last_injection = TAC__MAX(live->last_injection, next.time);
    return deliver_taken(live, TAC_TIME_MAX, false);
}

static tac__turn_result wait_until(tac__live_step *step, tac_time due) {
    tac_status status = step->abandon ? TAC_OK : tac__live_prepare_wait(step->live);
    if (status)
        return end(step, status);
    step->due = due;
    step->has_waited = true;
    return TAC__STEP_WAITS;
}

TAC__COLD static tac_status report_overrun(const tac__live *live, tac_time time, tac_time lag) {
    return tac__report(tac__model_of(live->sim), TAC_ERR_OVERRUN,
                       "the instant at %s is %s behind the wall clock, past the tolerance of %s",
                       tac_time_text(time).text, tac__wall_text(lag).text,
                       tac__wall_text(live->pacer.settings.tolerance).text);
}

static tac__turn_result arrive_when_due(tac__live_step *step, waypoint next) {
    tac__pacer *pacer = &step->live->pacer;
    tac_time due = tac__pacer_due(pacer, next.time);
    tac_time wall = tac__pacer_wall(pacer);
    if (wall < due)
        return wait_until(step, due);
    if (next.kind != DEADLINE && !tac__pacer_admits(pacer, wall - due))
        return end(step, report_overrun(step->live, next.time, wall - due));
    return arrive(step, next);
}

static tac_status poll_inbox(tac__live_step *step) {
    if (!tac__inbox_has_news(step->live->inbox) || step->input_streak == MAX_INPUT_STREAK) {
        step->input_streak = 0;
        return TAC_OK;
    }
    step->input_streak++;
    return take_input(step->live, step->goal.limit, step->has_waited);
}

static tac__turn_result take_turn(tac__live_step *step) {
    tac__live *live = step->live;
    if (tac__sim_takes_halt(live->sim))
        return halt(step);
    tac_status status = poll_inbox(step);
    if (status)
        return end(step, status);
    waypoint next = next_waypoint(live, step->goal);
    if (next.kind != NOWHERE)
        return live->pacer.is_on ? arrive_when_due(step, next) : arrive(step, next);
    if (tac__inbox_is_worth_waiting(live->inbox))
        return wait_until(step, TAC_TIME_MAX);
    return end(step, tac__sim_end_step(live->sim, step->goal));
}

/* Between the turns of a loop, the host may have done anything that it can between steps. */
tac__turn_result tac__live_step_turn(tac__live_step *step) {
    tac__live *live = step->live;
    tac_sim *sim = live->sim;
    if (sim->bench.stage == TAC__FAILED)
        return end(step, sim->bench.error.status);
    notice_jump(live);
    if (live->pacer.is_on && !live->pacer.is_matched)
        tac__pacer_match(&live->pacer, tac_now(sim));
    step->goal.limit = TAC__MAX(step->goal.limit, tac_now(sim));
    tac__turn_result outcome = take_turn(step);
    live->last_turn_time = tac_now(sim);
    return outcome;
}
