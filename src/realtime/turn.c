/* One turn of a live step. */
#include "model/scribe.h"
#include "realtime/letter.h"
#include "realtime/live.h"

/* Input comes before the next event, but a flood of it must not keep time from passing. */
enum { LONGEST_STREAK = 64 };

static tac_time just_after(tac_time time) {
    return time + (time < TAC_TIME_MAX);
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

static void mark_batch(tac__scribe *scribe, bool begins) {
    if (scribe)
        scribe->batch(scribe, begins);
}

/* Input that was accepted cannot be refused, so an error here is the end of the simulation. */
static tac_status deliver_taken(tac__live *live, tac_time limit, bool has_waited) {
    tac_sim *sim = live->sim;
    tac_time now = tac_now(sim);
    tac_time present = present_time(live, limit);
    live->last_stamp = TAC__MAX(live->last_stamp, TAC__MAX(present, just_after(now)));
    tac__postmark postmark = {live->last_stamp, has_waited && !live->tick ? present : now};
    mark_batch(sim->bench.scribe, true);
    tac_status status = tac__letters_deliver(&live->taken, live->gate, postmark);
    mark_batch(sim->bench.scribe, false);
    if (status)
        sim->bench.stage = TAC__FAILED;
    return status;
}

static bool take_letters(tac__live *live) {
    tac__gate_lock(live->gate);
    tac__inbox_take(&live->gate->inbox, &live->taken);
    tac__gate_unlock(live->gate);
    return live->taken.count > 0;
}

static tac_status take_input(tac__live *live, tac_time limit, bool has_waited) {
    return take_letters(live) ? deliver_taken(live, limit, has_waited) : TAC_OK;
}

/* Behind the driver's back, a replay moves the time, and a restore also replaces the events. */
static void notice_jump(tac__live *live) {
    if (tac_now(live->sim) == live->left_at && live->sim->restores == live->restores)
        return;
    live->restores = live->sim->restores;
    live->left_at = live->last_stamp = tac_now(live->sim);
    live->pacer.is_matched = false;
    tac__gate_lock(live->gate);
    tac__claims_expire(&live->gate->claims);
    tac__gate_unlock(live->gate);
}

tac_status tac__live_collect(tac__live *live) {
    notice_jump(live);
    return take_input(live, TAC_TIME_MAX, false);
}

tac_status tac__journey_begin(tac__journey *journey, tac__live *live, tac__goal goal) {
    if (live->journey)
        return tac__report(tac__model_of(live->sim), TAC_ERR_STATE,
                           "cannot make time pass while another run is under way");
    *journey = (tac__journey){.live = live, .goal = goal};
    for (; live->unopened; live->unopened = live->unopened->next) {
        tac_status status = live->unopened->open(live->unopened);
        if (status)
            return status;
    }
    live->journey = journey;
    return TAC_OK;
}

static tac__outcome end(tac__journey *journey, tac_status result) {
    tac__live *live = journey->live;
    live->journey = NULL;
    if (result != TAC_OK && result != TAC_DEADLINE)
        live->pacer.is_matched = false;
    journey->result = result;
    return TAC__ENDED;
}

/* The part of a wait that is over stays over, unless time is to move in ticks only. */
static tac__outcome halt(tac__journey *journey) {
    tac__live *live = journey->live;
    if (journey->has_waited && !live->tick) {
        tac_time present = present_time(live, journey->goal.limit);
        tac_time next;
        present -= tac__sim_next_time(live->sim, &next) && next == present;
        if (present > tac_now(live->sim))
            tac__sim_set_time(live->sim, present);
    }
    return end(journey, TAC_HALTED);
}

/* Where the time goes next. */
typedef struct {
    enum { NOWHERE, DEADLINE, TICK, EVENT } kind;
    tac_time time;
} waypoint;

static bool is_watched(const tac__journey *journey) {
    return journey->live->pacer.is_on || journey->goal.aim == TAC__ONE_INSTANT ||
           journey->live->sim->predicate;
}

/* A tick that nobody could notice is left out. */
static bool next_tick(const tac__journey *journey, tac_time *time) {
    tac_time period = journey->live->tick;
    tac_time now = tac_now(journey->live->sim);
    return period && is_watched(journey) &&
           !__builtin_add_overflow(now - now % period, period, time);
}

static waypoint next_waypoint(const tac__journey *journey) {
    waypoint next = {journey->goal.aim == TAC__TO_DEADLINE ? DEADLINE : NOWHERE,
                     journey->goal.limit};
    tac_time time;
    if (next_tick(journey, &time) && time <= next.time)
        next = (waypoint){TICK, time};
    if (tac__sim_next_time(journey->live->sim, &time) && time <= next.time)
        next = (waypoint){EVENT, time};
    return next;
}

/* When nothing is to happen between instants, islands may run ahead until input interrupts. */
static tac_status run_from(const tac__journey *journey, tac_time first) {
    tac_sim *sim = journey->live->sim;
    tac__gate *gate = journey->live->gate;
    tac_time last = tac__clearance(&sim->bench, first, journey->goal.limit);
    if (is_watched(journey) || journey->abandon || tac__inbox_has_news(&gate->inbox) ||
        !tac__inbox_look_away(&gate->inbox, TAC__ENGROSSED))
        return tac__sim_run_through(sim, first);
    tac_status status = tac__sim_run_through(sim, last);
    tac__gate_lock(gate);
    gate->inbox.attention = TAC__ATTENTIVE;
    atomic_store(&sim->is_interrupted, false);
    tac__gate_broadcast(gate);
    tac__gate_unlock(gate);
    return status;
}

static tac__outcome arrive(tac__journey *journey, waypoint next) {
    tac_sim *sim = journey->live->sim;
    if (next.kind != DEADLINE && tac__sim_stops_before(sim, next.time))
        return end(journey, TAC_STOPPED);
    tac_status status = TAC_OK;
    if (next.kind == EVENT)
        status = run_from(journey, next.time);
    else
        tac__sim_set_time(sim, next.time);
    if (next.kind == DEADLINE)
        return end(journey, TAC_DEADLINE);
    return status || journey->goal.aim == TAC__ONE_INSTANT ? end(journey, status) : TAC__GOES_ON;
}

tac_status tac__live_collect_for_next_instant(tac__live *live, tac_time limit) {
    notice_jump(live);
    if (!take_letters(live))
        return TAC_OK;
    tac_status status = tac__letters_deliver_timed(&live->taken, live->gate, tac_now(live->sim));
    if (status) {
        tac__letters_discard(&live->taken);
        live->sim->bench.stage = TAC__FAILED;
        return status;
    }
    if (!live->taken.count)
        return TAC_OK;
    waypoint next = next_waypoint(&(tac__journey){live, {TAC__ONE_INSTANT, limit}, .due = 0});
    if (next.kind != NOWHERE)
        live->last_stamp = TAC__MAX(live->last_stamp, next.time);
    return deliver_taken(live, TAC_TIME_MAX, false);
}

static tac__outcome wait_until(tac__journey *journey, tac_time due) {
    journey->due = due;
    journey->has_waited = true;
    return TAC__WAITS;
}

TAC__COLD static tac_status report_overrun(const tac__live *live, tac_time time, tac_time lag) {
    return tac__report(tac__model_of(live->sim), TAC_ERR_OVERRUN,
                       "the instant at %s is %s behind the wall clock, past the tolerance of %s",
                       tac_time_text(time).text, tac_time_text(lag).text,
                       tac_time_text(live->pacer.settings.tolerance).text);
}

static tac__outcome arrive_when_due(tac__journey *journey, waypoint next) {
    tac__pacer *pacer = &journey->live->pacer;
    tac_time due = tac__pacer_due(pacer, next.time);
    tac_time wall = tac__pacer_wall(pacer);
    if (wall < due)
        return wait_until(journey, due);
    if (next.kind != DEADLINE && !tac__pacer_admits(pacer, wall - due))
        return end(journey, report_overrun(journey->live, next.time, wall - due));
    return arrive(journey, next);
}

static tac_status heed_inbox(tac__journey *journey) {
    bool takes =
        tac__inbox_has_news(&journey->live->gate->inbox) && journey->streak < LONGEST_STREAK;
    journey->streak = takes ? journey->streak + 1 : 0;
    return takes ? take_input(journey->live, journey->goal.limit, journey->has_waited) : TAC_OK;
}

static tac__outcome take_turn(tac__journey *journey) {
    tac__live *live = journey->live;
    if (tac__sim_takes_halt(live->sim))
        return halt(journey);
    tac_status status = heed_inbox(journey);
    if (status)
        return end(journey, status);
    waypoint next = next_waypoint(journey);
    if (next.kind != NOWHERE)
        return live->pacer.is_on ? arrive_when_due(journey, next) : arrive(journey, next);
    if (tac__inbox_is_worth_waiting(&live->gate->inbox))
        return wait_until(journey, TAC_TIME_MAX);
    return end(journey, TAC_IDLE);
}

/* Between the turns of a loop, the host may have done anything that it can between steps. */
tac__outcome tac__journey_turn(tac__journey *journey) {
    tac__live *live = journey->live;
    tac_sim *sim = live->sim;
    if (sim->bench.stage == TAC__FAILED)
        return end(journey, sim->bench.error.status);
    notice_jump(live);
    if (live->pacer.is_on && !live->pacer.is_matched)
        tac__pacer_match(&live->pacer, tac_now(sim));
    journey->goal.limit = TAC__MAX(journey->goal.limit, tac_now(sim));
    tac__outcome outcome = take_turn(journey);
    live->left_at = tac_now(sim);
    return outcome;
}
