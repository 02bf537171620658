#include "random/models.h"

#include <inttypes.h>
#include <stdio.h>

static tac_when when_of(const void *self, Timing timing) {
    tac_when when =
        timing.is_absolute ? tac_at(tac_now(self) + timing.delay) : tac_after(timing.delay);
    if (timing.period)
        when = tac_repeat(when, timing.period);
    if (timing.hz)
        when = tac_repeat_hz(when, (double)timing.hz * TAC_HZ_MAX / 1e9);
    when.skips_first = timing.skips_first;
    return tac_in_phase(timing.phase, when);
}

#define PLAIN(port, value) tac_schedule(port, when, value)
#define PLAIN_NOTHING(port) tac_schedule(port, when)

static tac_status schedule(Node *node, const void *self, const Action *action) {
    tac_when when = when_of(self, action->timing);
    ON_PORT(node, self, action, PLAIN)
}

#define KEYED(port, value) tac_schedule_keyed(key, port, when, value)
#define KEYED_NOTHING(port) tac_schedule_keyed(key, port, when)

static tac_status schedule_keyed(Node *node, const void *self, tac_key *key, const Action *action) {
    tac_when when = when_of(self, action->timing);
    ON_PORT(node, self, action, KEYED)
}

TAC_COMPUTATION(refine_word, uint64_t, word, uint64_t) {
    return refine(word);
}

TAC_COMPUTATION(refine_large, Large, large, Large) {
    return large_of(refine(word_in_large(large)));
}

TAC_COMPUTATION(refine_parcel, Parcel, parcel, Parcel) {
    return (Parcel){refine(word_in_parcel(parcel)), tac_bytes_retain(parcel.bytes)};
}

#define COMPUTED(port, function, argument)                                  \
    (key ? tac_schedule_computed_keyed(key, port, when, function, argument) \
         : tac_schedule_computed(port, when, function, argument))

static tac_status schedule_computed(Node *node, const void *self, tac_key *key,
                                    const Action *action) {
    tac_when when = when_of(self, action->timing);
    uint64_t raw = refine(action->word);
    if (action->verb == ARM)
        return tac_arm_computed(&node->timer, when, refine_word, raw);
    switch (action->port) {
    case WORD_IN_0:
    case WORD_IN_1:
        return COMPUTED(&node->word_in[action->port - WORD_IN_0], refine_word, raw);
    case TIMER:
        return COMPUTED(&node->timer, refine_word, raw);
    case WORD_OUT_0:
    case WORD_OUT_1:
        return COMPUTED(&node->word_out[action->port - WORD_OUT_0], refine_word, raw);
    case LARGE_IN:
        return COMPUTED(&node->large_in, refine_large, large_of(raw));
    case LARGE_OUT:
        return COMPUTED(&node->large_out, refine_large, large_of(raw));
    case PARCEL_IN:
        return COMPUTED(&node->parcel_in, refine_parcel, parcel_of(self, raw));
    case PARCEL_OUT:
        return COMPUTED(&node->parcel_out, refine_parcel, parcel_of(self, raw));
    default:
        return COMPUTED(node_replier(node, action), refine_parcel, parcel_of(self, raw));
    }
}

int node_plan_ahead(Node *node, const void *self, tac_key *keys, const Action *action) {
    if (action->timing.is_computed && action->verb != CANCEL && port_shape(action->port) != PULSE)
        return schedule_computed(
            node, self, action->verb == SCHEDULE_KEYED ? &keys[action->key] : NULL, action);
    switch (action->verb) {
    case SCHEDULE:
        return schedule(node, self, action);
    case SCHEDULE_KEYED:
        return schedule_keyed(node, self, &keys[action->key], action);
    case CANCEL:
        return tac_cancel(self, keys[action->key]);
    case ARM:
        return tac_arm(&node->timer, when_of(self, action->timing), action->word);
    case DISARM:
        return tac_disarm(&node->timer);
    default:
        return tac_is_armed(&node->timer);
    }
}

static void send(Node *self, Port port, uint64_t word) {
    if (port == LARGE_OUT)
        tac_send(&self->large_out, large_of(word));
    else if (port == PARCEL_OUT)
        tac_send(&self->parcel_out, parcel_of(self, word));
    else if (port == PULSE_OUT)
        tac_send(&self->pulse_out);
    else
        tac_send(&self->word_out[port - WORD_OUT_0], word);
}

static void ask(Node *self, const Action *action, tac_ticket ticket) {
    if (action->port == ASK_ALL)
        tac_ask_for(ticket, &self->ask_all, parcel_of(self, action->word));
    else
        tac_ask_for(ticket, &self->ask_one, parcel_of(self, action->word));
}

static void log_action(const void *self, const Action *action) {
    tac_log(self, (tac_log_level)action->level, "%" PRIx64 "%*s", action->word, action->padding,
            "");
}

typedef struct {
    Turn turn;
    void *self;
    tac_ticket ticket;
} EngineTurn;

static int perform_as_node(Turn *turn, const Action *action) {
    const EngineTurn *own = (EngineTurn *)turn;
    Node *self = own->self;
    if (action->verb == SEND)
        send(self, action->port, action->word);
    else if (action->verb == SET)
        tac_set(&self->level, action->word);
    else if (action->verb == ASK || action->verb == ASK_FOR)
        ask(self, action, action->verb == ASK_FOR ? own->ticket : 0);
    else if (action->verb == ANSWER)
        tac_answer(&self->patient, own->ticket, parcel_of(self, action->word));
    else if (action->verb == LOG)
        log_action(self, action);
    else if (action->verb == DRAW)
        return (int)(tac_random_bits(self) % INT32_MAX);
    else if (action->verb == FAIL)
        tac_fail(self, "gave up on %" PRIu64, action->word);
    else
        return node_plan_ahead(self, self, self->keys, action);
    return 0;
}

static uint64_t take_turn(Node *self, Port port, uint64_t word, tac_ticket ticket) {
    volatile uint64_t idle_work = 0;
    for (uint32_t i = 0; i < self->mind.cost; i++)
        idle_work = mix(idle_work, i);
    tac_tally_add(&self->words, (uint8_t)word);
    tac_level_set(self, &self->latest, (uint8_t)word);
    EngineTurn own = {{tac_now(self), port, word, ticket != 0, perform_as_node}, self, ticket};
    return react(&self->mind, &own.turn);
}

TAC_INIT(Node) {
    take_turn(self, INIT, 0, 0);
}

TAC_ARRAY_HANDLER(Node, word_in, size_t index, uint64_t word) {
    take_turn(self, (Port)(WORD_IN_0 + index), word, 0);
}

TAC_HANDLER(Node, large_in, Large large) {
    take_turn(self, LARGE_IN, word_in_large(large), 0);
}

TAC_HANDLER(Node, parcel_in, Parcel parcel) {
    take_turn(self, PARCEL_IN, word_in_parcel(parcel), 0);
}

TAC_HANDLER(Node, pulse_in) {
    take_turn(self, PULSE_IN, 0, 0);
}

TAC_HANDLER(Node, timer, uint64_t word) {
    take_turn(self, TIMER, word, 0);
}

TAC_ANSWER(Node, prompt, Parcel request) {
    return parcel_of(self, take_turn(self, PROMPT, word_in_parcel(request), 0));
}

TAC_ANSWER_LATER(Node, patient, Parcel request, tac_ticket ticket) {
    take_turn(self, PATIENT, word_in_parcel(request), ticket);
}

TAC_REPLIES(Node, ask_all, Parcel request, const Parcel *replies, size_t count) {
    uint64_t word = word_in_parcel(request);
    for (size_t i = 0; i < count; i++)
        word = mix(word, word_in_parcel(replies[i]));
    take_turn(self, ASK_ALL, word, tac_asked_for(self));
}

TAC_REPLY(Node, ask_one, Parcel request, Parcel reply) {
    take_turn(self, ASK_ONE, mix(word_in_parcel(request), word_in_parcel(reply)),
              tac_asked_for(self));
}

TAC_MODEL(Node,
          TAC_PORTS(word_in, (large_in, Large), (parcel_in, Parcel), pulse_in, timer, word_out,
                    (large_out, Large), (parcel_out, Parcel), pulse_out, level,
                    (ask_all, Parcel, Parcel), (ask_one, Parcel, Parcel), (prompt, Parcel, Parcel),
                    (patient, Parcel, Parcel)),
          TAC_STATE((mind, Mind), keys, (words, tac_tally), (latest, tac_level)));

TAC_BUILD(Housing) {
    char name[16];
    snprintf(name, sizeof name, "m%" PRIu32, self->tenant.index);
    Node *node = tac_add(self, Node, name, .mind = self->tenant);
    for (size_t i = 0; node && i < 2; i++) {
        tac_expose(&self->word_in[i], &node->word_in[i]);
        tac_expose(&self->word_out[i], &node->word_out[i]);
    }
}

TAC_MODEL(Housing, TAC_PORTS(word_in, word_out), TAC_STATE((mind, Mind), (tenant, Mind)));

static int perform_as_sentry(Turn *turn, const Action *action) {
    Sentry *self = ((EngineTurn *)turn)->self;
    if (action->verb == SCHEDULE)
        return tac_schedule(&self->word_in[0], when_of(self, action->timing), action->word);
    if (action->verb == LOG)
        log_action(self, action);
    else
        tac_stop(&self->stopper);
    return 0;
}

TAC_HANDLER(Sentry, word_in, uint64_t word) {
    EngineTurn own = {{tac_now(self), WORD_IN_0, word, false, perform_as_sentry}, self, 0};
    react(&self->mind, &own.turn);
}

TAC_MODEL(Sentry, TAC_PORTS(word_in, stopper), TAC_STATE((mind, Mind)));
