#include "random/world.h"

#include <inttypes.h>
#include <stdio.h>

/* The error for a loop names the models that had a message in its last rounds. */
enum { WATCHED_ROUNDS = 64, MOST_NAMED = 8 };

static bool is_due(const World *world, Moment moment) {
    const Event *next = next_event(world);
    return next && moment_compare(next->moment, moment) == 0;
}

static void fail_for_loop(World *world, uint32_t culprit) {
    char names[TAC_MESSAGE_SIZE / 2] = "";
    char *end = names;
    size_t count = 0;
    for (size_t i = 0; i < world->plan->model_count; i++) {
        const Citizen *model = &world->models[i];
        if (model->is_suspect && model->island == world->models[culprit].island &&
            ++count <= MOST_NAMED)
            end += sprintf(end, "%s%s", count > 1 ? ", " : "", plan_path(world->plan, i).text);
    }
    if (count > MOST_NAMED)
        sprintf(end, " and %zu more", count - MOST_NAMED);
    see(world, SAW_LONG_LOOP, world->plan->max_rounds > WATCHED_ROUNDS);
    world_fail(world, culprit, TAC_ERR_LOOP,
               "a zero-delay loop has not settled in %" PRIu64 " rounds (max_rounds), among %s",
               world->plan->max_rounds, names);
}

static void watch_for_loop(World *world) {
    uint64_t round = world->now.round;
    for (size_t i = 0; round == 0 && i < world->plan->model_count; i++)
        world->models[i].is_suspect = false;
    if (round == 0 || round + WATCHED_ROUNDS < world->plan->max_rounds)
        return;
    uint32_t earliest = MOST_MODELS;
    for (size_t i = 0; i < world->queue.count; i++) {
        const Event *event = &world->queue.items[i];
        if (moment_compare(event->moment, world->now) != 0)
            continue;
        world->models[event->to.model].is_suspect = true;
        earliest = event->to.model < earliest ? event->to.model : earliest;
    }
    if (round == world->plan->max_rounds)
        fail_for_loop(world, earliest);
}

static void release(World *world, Line line) {
    if (line.topic == SUNK && world->is_disabled[line.who])
        see(world, SAW_DISABLED_SINK, true);
    else if (line.topic == LOGGED || line.who == PARCEL_CALLBACK)
        *APPEND(&world->story.lines) = line;
    else
        *APPEND(&world->untaken) = line;
}

static void note_ties(World *world, const Event *event) {
    const Event *next = next_event(world);
    bool is_tie = is_due(world, event->moment) && next->to.model == event->to.model;
    see(world, SAW_TIE, is_tie && event->moment.round == 0);
    see(world, SAW_LANE_TIE, is_tie && next->seq < event->seq);
}

static void run_round(World *world) {
    while (is_due(world, world->now)) {
        Event event = world->queue.items[--world->queue.count];
        note_ties(world, &event);
        world_handle(world, event);
    }
    for (size_t i = 0; i < world->outputs.count; i++)
        release(world, world->outputs.items[i].line);
    world->outputs.count = 0;
}

static void run_phase(World *world) {
    see(world, SAW_LATER_PHASE, world->now.phase > 0);
    for (; !world->failure && is_due(world, world->now); world->now.round++) {
        watch_for_loop(world);
        if (!world->failure)
            run_round(world);
    }
    for (uint32_t i = 0; !world->failure && i < world->plan->model_count; i++)
        if (world->models[i].held_answers)
            world_fail(world, i, TAC_ERR_QUERY,
                       "a query on %s.patient was still unanswered when its phase settled",
                       plan_path(world->plan, i).text);
}

tac_status world_run_instant(World *world) {
    int64_t time = next_event(world)->moment.time;
    world->is_in_instant = true;
    world->wants_stop = false;
    while (!world->failure && world->queue.count && next_event(world)->moment.time == time) {
        world->now = next_event(world)->moment;
        run_phase(world);
    }
    see(world, SAW_SECOND_PASS, world->now.pass > 0);
    see(world, SAW_STOP, world->wants_stop);
    world->is_in_instant = false;
    world->now = (Moment){time, .pass = world->now.pass + 1};
    if (world->failure)
        return world->failure;
    return world->wants_stop ? TAC_STOPPED : TAC_OK;
}
