#include "random/textbook.h"

#include "random/world.h"

#include <stdlib.h>

static bool is_due_by(const World *world, int64_t limit) {
    return world->queue.count && next_event(world)->moment.time <= limit;
}

/* Init handlers come before whatever the host has scheduled: see the first `last_seq`. */
static tac_status start(World *world) {
    if (world->has_started)
        return TAC_OK;
    world->has_started = true;
    for (uint32_t i = 0; i < world->plan->model_count; i++)
        if (world->models[i].mind.role == NODE)
            world_push(world, (Event){.seq = 1 + i, .to = {i, INIT}, .cause = BY_HOST});
    return world_run_instant(world);
}

static bool stops_before(World *world, int64_t next) {
    if (world->has_predicate)
        story_add(&world->story, CONSULTED, next, 0, world->census);
    if (!world->has_predicate || next < world->stop_at)
        return false;
    see(world, SAW_PREDICATE_STOP, true);
    world->stop_at = INT64_MAX;
    return true;
}

static tac_status run_unless_stopped(World *world) {
    return stops_before(world, next_event(world)->moment.time) ? TAC_STOPPED
                                                               : world_run_instant(world);
}

static tac_status step(World *world) {
    bool is_start_a_step = !world->has_started && is_due_by(world, 0);
    tac_status status = start(world);
    if (status || is_start_a_step)
        return status;
    return world->queue.count ? run_unless_stopped(world) : TAC_IDLE;
}

static tac_status run_through(World *world, int64_t limit) {
    tac_status status = start(world);
    while (!status && is_due_by(world, limit))
        status = run_unless_stopped(world);
    return status;
}

static tac_status run_until(World *world, int64_t deadline) {
    tac_status status = run_through(world, deadline);
    if (status)
        return status;
    if (deadline > world->now.time && stops_before(world, deadline))
        return TAC_STOPPED;
    if (deadline > world->now.time)
        world->now = (Moment){.time = deadline};
    return TAC_DEADLINE;
}

static tac_status process(World *world, const Call *call) {
    tac_status started = start(world);
    if (started < 0)
        return started;
    Event event = {world->now, .to = {call->model, call->action.port}, .word = call->action.word,
                   .cause = BY_HOST};
    if (call->kind == CALL_QUERY)
        event.question = world_ask_for_host(world, event.to, event.word, true);
    world_push(world, event);
    tac_status status = world_run_instant(world);
    if (status >= 0 && call->kind == CALL_QUERY)
        story_add(&world->story, REPLIED, world->now.time, 0, world->host_reply);
    return status ? status : started;
}

static int make_call(World *world, const Call *call) {
    switch (call->kind) {
    case CALL_ACT:
        return world_perform(world, call->model, world->host_keys, 0, &call->action);
    case CALL_CANCEL_THEIRS:
        return world_perform(world, call->model, world->models[call->model].keys, 0,
                             &(Action){CANCEL, .key = call->action.key});
    case CALL_ENABLE:
        world->is_disabled[call->action.port] = call->action.word % 2 == 0;
        return TAC_OK;
    case CALL_STOP_WHEN:
        world->has_predicate = call->span != 0;
        world->stop_at = world->now.time + call->span;
        return TAC_OK;
    case CALL_START:
        return start(world);
    case CALL_PROCESS:
    case CALL_QUERY:
        return process(world, call);
    case CALL_STEP:
        return step(world);
    case CALL_RUN_FOR:
        return run_until(world, world->now.time + call->span);
    case CALL_HALT:
        see(world, SAW_HALT, true);
        return TAC_HALTED;
    case CALL_RUN:
        break;
    }
    tac_status status = run_through(world, INT64_MAX);
    return status ? status : TAC_IDLE;
}

static void empty_sinks(World *world) {
    const Line *latest = NULL;
    for (size_t i = 0; i < world->untaken.count; i++) {
        const Line *line = &world->untaken.items[i];
        if (line->who == WORD_FIFO)
            *APPEND(&world->story.lines) = *line;
        else
            latest = line;
    }
    if (latest)
        *APPEND(&world->story.lines) = *latest;
    world->untaken.count = 0;
}

static void play(World *world) {
    Story *story = &world->story;
    int result = make_call(world, &world->plan->calls[world->call]);
    story_add(story, RETURNED, world->now.time, world->call, (uint64_t)result);
    empty_sinks(world);
    if (world->failure || !world->has_started)
        return;
    story_add(story, NEXT_DUE, world->queue.count ? next_event(world)->moment.time : -1, 0, 0);
    for (size_t i = 0; i < world->plan->model_count; i++)
        story_add(story, STATE, world->now.time, i, world->models[i].mind.digest);
}

static void join_islands(World *world, const Wire *wire) {
    uint32_t kept = world->models[wire->from.model].island;
    uint32_t gone = world->models[wire->to.model].island;
    if (wire->latency || is_sink(wire->to.port) || kept == gone)
        return;
    world->story.islands--;
    for (size_t i = 0; i < world->plan->model_count; i++)
        if (world->models[i].island == gone)
            world->models[i].island = kept;
}

static void populate(World *world) {
    const Plan *plan = world->plan;
    world->story.islands = plan->model_count;
    for (uint32_t i = 0; i < plan->model_count; i++) {
        world->models[i] = (Citizen){plan->minds[i], .island = i};
        tac__stream_stir(&world->models[i].stream, plan->seed, 0, plan_path(plan, i).text);
        world->census += plan->minds[i].digest;
    }
    for (const Wire *wire = plan->wires; wire != plan->wires + plan->wire_count; wire++) {
        *APPEND(&world->models[wire->from.model].wires) = wire;
        join_islands(world, wire);
    }
    see(world, SAW_MANY_ISLANDS, world->story.islands > 8);
}

static void depopulate(World *world) {
    for (size_t i = 0; i < world->plan->model_count; i++)
        free(world->models[i].wires.items);
    free(world->queue.items);
    free(world->queries.items);
    free(world->questions.items);
    free(world->outputs.items);
    free(world->untaken.items);
}

Story textbook_run(const Plan *plan) {
    World world = {plan, .last_seq = MOST_MODELS, .cause = BY_HOST};
    populate(&world);
    for (; world.call < plan->call_count && !world.failure; world.call++)
        play(&world);
    see(&world, SAW_FAILURE, world.failure == TAC_ERR_MODEL);
    see(&world, SAW_PAST, world.failure == TAC_ERR_PAST);
    see(&world, SAW_UNANSWERED, world.failure == TAC_ERR_QUERY);
    see(&world, SAW_LOOP, world.failure == TAC_ERR_LOOP);
    depopulate(&world);
    return world.story;
}
