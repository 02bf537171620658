#include "random/world.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <tactus/time_text.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The queue. */

int moment_compare(Moment a, Moment b) {
    if (a.time != b.time)
        return COMPARE(a.time, b.time);
    if (a.pass != b.pass)
        return COMPARE(a.pass, b.pass);
    return a.phase != b.phase ? COMPARE(a.phase, b.phase) : COMPARE(a.round, b.round);
}

static bool precedes(const Event *a, const Event *b) {
    int order = moment_compare(a->moment, b->moment);
    if (order)
        return order < 0;
    return a->lane != b->lane ? a->lane < b->lane : a->seq < b->seq;
}

void world_push(World *world, Event event) {
    bool is_now = event.moment.time == world->now.time;
    event.moment.pass = is_now ? world->now.pass : 0;
    bool is_in_phase = world->is_in_instant && is_now && event.moment.phase == world->now.phase;
    event.moment.round = is_in_phase ? world->now.round + 1 : 0;
    if (!event.seq)
        event.seq = ++world->last_seq;
    Event *place = APPEND(&world->queue);
    for (; place != world->queue.items && precedes(place - 1, &event); place--)
        *place = place[-1];
    *place = event;
}

static Event message(const World *world, End to, uint64_t word) {
    return (Event){world->now, .to = to, .word = word, .cause = world->cause};
}

static Event *find_keyed(const World *world, uint64_t key) {
    for (size_t i = 0; key && i < world->queue.count; i++)
        if (world->queue.items[i].key == key)
            return &world->queue.items[i];
    return NULL;
}

static bool cancel(World *world, uint64_t key) {
    Event *event = find_keyed(world, key);
    see(world, SAW_STALE_KEY, key && !event);
    if (!event)
        return false;
    see(world, SAW_CANCELLED, true);
    see(world, SAW_CANCELLED_IN_ITS_INSTANT, moment_compare(event->moment, world->now) == 0);
    memmove(event, event + 1, (size_t)(next_event(world) - event) * sizeof *event);
    world->queue.count--;
    return true;
}

void world_fail(World *world, uint32_t model, tac_status status, const char *format, ...) {
    see(world, SAW_RIVAL_FAILURES, world->failure && model != world->culprit);
    if (world->failure && world->culprit <= model)
        return;
    world->failure = status;
    world->culprit = model;
    char *error = world->story.error;
    int used =
        snprintf(error, TAC_MESSAGE_SIZE, "at %s in %s: ", tac_time_text(world->now.time).text,
                 plan_path(world->plan, model).text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error + used, TAC_MESSAGE_SIZE - (size_t)used, format, arguments);
    va_end(arguments);
}

/* Sending. */

static void emit(World *world, uint32_t model, Topic topic, uint64_t who, uint64_t value) {
    Output *place = APPEND(&world->outputs);
    for (; place != world->outputs.items && place[-1].model > model; place--) {
        see(world, SAW_REORDERED_OUTPUT, true);
        *place = place[-1];
    }
    *place = (Output){model, {topic, world->now.time, who, value}};
}

static bool passes(World *world, const Wire *wire, uint64_t *word) {
    bool is_passed = convert(wire->converter, wire->tag, word);
    see(world, SAW_FILTERED, !is_passed);
    see(world, SAW_MAPPED, wire->converter == MAP);
    return is_passed;
}

static void carry(World *world, const Wire *wire, uint64_t word, int64_t delay) {
    if (is_sink(wire->to.port)) {
        emit(world, wire->from.model, SUNK, wire->to.port, word);
        return;
    }
    see(world, SAW_FORWARDED, is_output(wire->to.port));
    Event event = message(world, wire->to, word);
    if (delay) {
        event.moment = (Moment){.time = world->now.time + delay};
        event.lane = 1 + (uint64_t)(wire - world->plan->wires);
    }
    world_push(world, event);
}

static void send_along(World *world, const Wire *wire, uint64_t word) {
    int64_t delay = wire->latency;
    size_t copies = passes(world, wire, &word) ? world_disturb(world, wire, &word, &delay) : 0;
    while (copies--)
        carry(world, wire, word, delay);
}

static void send(World *world, End from, uint64_t word) {
    const Citizen *sender = &world->models[from.model];
    size_t count = 0;
    for (size_t i = 0; i < sender->wires.count; i++) {
        if (sender->wires.items[i]->from.port == from.port) {
            send_along(world, sender->wires.items[i], word);
            see(world, SAW_FAN_OUT, ++count > 1);
        }
    }
}

static void set_level(World *world, End from, uint64_t word) {
    uint64_t *level = &world->models[from.model].level;
    see(world, *level == word ? SAW_UNCHANGED : SAW_CHANGED, true);
    if (*level != word)
        send(world, from, word);
    *level = word;
}

/* Scheduling. */

static int64_t time_of_occurrence(const Event *event) {
    const Timing *timing = &event->timing;
    if (timing->hz)
        return event->origin + (2 * event->occurrence * 1000000000 + timing->hz) / (2 * timing->hz);
    return event->origin + event->occurrence * timing->period;
}

static bool is_past(World *world, const Event *event) {
    Moment due = event->moment;
    bool is_earlier = due.time < world->now.time;
    see(world, SAW_REFUSAL, is_earlier && !world->is_in_instant);
    if (!world->is_in_instant)
        return is_earlier;
    if (!is_earlier && (due.time > world->now.time || due.phase >= world->now.phase))
        return false;
    Path path = plan_path(world->plan, event->to.model);
    const char *port = port_name(event->to.port);
    if (is_earlier)
        world_fail(world, event->to.model, TAC_ERR_PAST,
                   "cannot schedule on %s.%s at %s, which is in the past", path.text, port,
                   tac_time_text(due.time).text);
    else
        world_fail(world, event->to.model, TAC_ERR_PAST,
                   "cannot schedule on %s.%s in phase %d, which in phase %d is in the past",
                   path.text, port, due.phase, world->now.phase);
    return true;
}

static tac_status schedule(World *world, End to, const Action *action, uint64_t *key) {
    Event event = message(world, to, action->word);
    event.timing = action->timing;
    event.origin = world->now.time + action->timing.delay;
    event.occurrence = action->timing.skips_first;
    event.moment = (Moment){time_of_occurrence(&event), .phase = action->timing.phase};
    if (is_past(world, &event))
        return TAC_ERR_PAST;
    if (key)
        *key = event.key = ++world->last_key;
    world_push(world, event);
    return TAC_OK;
}

static tac_status arm(World *world, End timer, const Action *action) {
    uint64_t *key = &world->models[timer.model].timer_key;
    uint64_t old = *key;
    tac_status status = schedule(world, timer, action, key);
    see(world, SAW_REARMED, !status && cancel(world, old));
    return status;
}

static void repeat(World *world, Event event) {
    see(world, event.timing.hz ? SAW_RATE : SAW_PERIOD, event.occurrence > 1);
    event.occurrence++;
    event.moment.time = time_of_occurrence(&event);
    event.seq = 0;
    world_push(world, event);
}

/* Queries. */

static size_t add_question(World *world, End replier, const Wire *wire) {
    Query *query = &world->queries.items[world->queries.count - 1];
    *APPEND(&world->questions) = (Question){world->queries.count, query->count++, replier, wire};
    query->waiting++;
    return world->questions.count;
}

static void post_reply(World *world, size_t number) {
    Event event = message(world, world->queries.items[number - 1].asker, 0);
    event.query = number;
    world_push(world, event);
}

static void ask(World *world, End asker, uint64_t request, size_t on_behalf_of) {
    const Citizen *model = &world->models[asker.model];
    Query *query = APPEND(&world->queries);
    *query = (Query){asker, .request = request, .on_behalf_of = on_behalf_of};
    for (size_t i = 0; i < model->wires.count; i++) {
        const Wire *wire = model->wires.items[i];
        Event event = message(world, wire->to, request);
        if (wire->from.port == asker.port && passes(world, wire, &event.word)) {
            event.question = add_question(world, wire->to, wire);
            world_push(world, event);
        }
    }
    see(world, SAW_SEVERAL_REPLIERS, query->count > 1);
    see(world, SAW_NO_REPLIER, query->count == 0);
    if (query->count == 0) {
        query->waiting = 1;
        post_reply(world, world->queries.count);
    }
}

size_t world_ask_for_host(World *world, End replier, uint64_t request, bool is_awaited) {
    see(world, is_awaited ? SAW_HOST_QUERY : SAW_SCHEDULED_QUERY, true);
    *APPEND(&world->queries) =
        (Query){.is_from_host = true, .is_awaited = is_awaited, .request = request};
    return add_question(world, replier, NULL);
}

static void answer(World *world, size_t number, uint64_t reply) {
    const Question *question = &world->questions.items[number - 1];
    Query *query = &world->queries.items[question->query - 1];
    world->models[question->replier.model].held_answers--;
    if (query->is_awaited)
        world->host_reply = reply;
    if (query->is_from_host) {
        send(world, question->replier, reply);
        return;
    }
    if (question->wire->converter == MAP)
        convert(MAP, question->wire->tag, &reply);
    world_disturb(world, question->wire, &reply, &(int64_t){0});
    query->replies[question->place] = reply;
    post_reply(world, question->query);
}

/* Handlers. */

int world_perform(World *world, uint32_t model, uint64_t *keys, size_t owed, const Action *action) {
    End port = {model, action->port};
    switch (action->verb) {
    case SCHEDULE:
        return schedule(world, port, action, NULL);
    case SCHEDULE_KEYED:
        return schedule(world, port, action, &keys[action->key]);
    case CANCEL:
        return cancel(world, keys[action->key]);
    case ARM:
        return arm(world, port, action);
    case DISARM:
        return cancel(world, world->models[model].timer_key);
    case IS_ARMED:
        return find_keyed(world, world->models[model].timer_key) != NULL;
    case SEND:
        send(world, port, action->word);
        break;
    case SET:
        set_level(world, port, action->word);
        break;
    case ASK:
    case ASK_FOR:
        ask(world, port, action->word, action->verb == ASK_FOR ? owed : 0);
        break;
    case ANSWER:
        answer(world, owed, action->word);
        break;
    case LOG:
        if (action->level >= LOG_THRESHOLD)
            emit(world, model, LOGGED, model,
                 log_digest(action->word, action->level, (size_t)action->padding));
        break;
    case DRAW:
        see(world, SAW_DRAW, true);
        return (int)(tac__stream_next(&world->models[model].stream) % INT32_MAX);
    case STOP:
        world->wants_stop = true;
        break;
    case FAIL:
        world_fail(world, model, TAC_ERR_MODEL, "gave up on %" PRIu64, action->word);
        break;
    }
    return 0;
}

typedef struct {
    Turn turn;
    World *world;
    uint32_t model;
    size_t owed;
} TextbookTurn;

static int perform(Turn *turn, const Action *action) {
    const TextbookTurn *own = (TextbookTurn *)turn;
    return world_perform(own->world, own->model, own->world->models[own->model].keys, own->owed,
                         action);
}

static uint64_t call_handler(World *world, const Event *event, size_t owed) {
    Mind *mind = &world->models[event->to.model].mind;
    TextbookTurn own = {{world->now.time, event->to.port, event->word, owed != 0, perform},
                        world,
                        event->to.model,
                        owed};
    world->cause = world->story.deliveries.count;
    world->census -= mind->digest;
    uint64_t reply = react(mind, &own.turn);
    world->census += mind->digest;
    *APPEND(&world->story.deliveries) =
        (Delivery){world->now, event->to, event->word, event->cause, world->call, world->census};
    see(world, SAW_SUBMODEL, plan_is_housed(world->plan, event->to.model));
    see(world, SAW_LARGE_VALUE, event->to.port == LARGE_IN);
    see(world, SAW_BYTES, event->to.port == PARCEL_IN);
    return reply;
}

static void handle_question(World *world, const Event *event) {
    size_t question = event->question;
    if (!question)
        question = world_ask_for_host(world, event->to, event->word, false);
    world->models[event->to.model].held_answers++;
    if (event->to.port == PATIENT)
        call_handler(world, event, question);
    else
        answer(world, question, call_handler(world, event, 0));
}

static void handle_reply(World *world, Event event) {
    Query *query = &world->queries.items[event.query - 1];
    if (--query->waiting)
        return;
    event.word = query->request;
    for (size_t i = 0; i < query->count; i++)
        event.word = mix(event.word, query->replies[i]);
    see(world, SAW_HELD_ANSWER, query->on_behalf_of != 0);
    call_handler(world, &event, query->on_behalf_of);
}

void world_handle(World *world, Event event) {
    world->cause = event.cause;
    if (event.timing.period || event.timing.hz)
        repeat(world, event);
    see(world, SAW_LATER_SEND, is_output(event.to.port));
    if (is_output(event.to.port))
        send(world, event.to, event.word);
    else if (is_replier(event.to.port))
        handle_question(world, &event);
    else if (event.query)
        handle_reply(world, event);
    else
        call_handler(world, &event, 0);
    world->cause = BY_HOST;
}
