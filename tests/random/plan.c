#include "random/plan.h"

#include "queue/dice.h"

#include <stdio.h>

typedef struct {
    Plan *plan;
    uint64_t dice;
    uint32_t groups;                /* no query or plain wire leads from one to another */
    uint32_t group_of[MOST_MODELS]; /* by model */
    int64_t unit, least_latency;
} Draft;

static bool has(const Draft *draft, Feature feature) {
    return (draft->plan->features & feature) != 0;
}

static uint32_t below(Draft *draft, size_t bound) {
    return (uint32_t)roll_below(&draft->dice, bound);
}

static bool odds(Draft *draft, uint64_t against) {
    return one_in(&draft->dice, against);
}

/* Features that end a run early, keep shards together or take long are the rarer ones. */
static unsigned pick_features(Draft *draft) {
    unsigned features = 0;
    for (unsigned feature = 1; feature < WITH_EVERYTHING; feature *= 2) {
        uint32_t percent = feature >= WITH_LONG_LOGS ? 2 : feature >= WITH_STOPS ? 20 : 65;
        features |= below(draft, 100) < percent ? feature : 0;
    }
    return features;
}

/* Models. */

static Role pick_role(Draft *draft, size_t index) {
    if (index == 0 || plan_is_housed(draft->plan, index))
        return NODE;
    if (has(draft, WITH_STOPS) && odds(draft, 5))
        return SENTRY;
    bool has_room = index + 1 < draft->plan->model_count;
    return has(draft, WITH_SUBMODELS) && has_room && odds(draft, 6) ? HOUSING : NODE;
}

static void plan_models(Draft *draft) {
    Plan *plan = draft->plan;
    bool is_large = odds(draft, 40) || has(draft, WITH_COSTS);
    plan->model_count = is_large ? 24 + below(draft, MOST_MODELS - 23) : 1 + below(draft, 12);
    draft->groups = has(draft, WITH_ISLANDS) ? 1 + below(draft, plan->model_count) : 1;
    int64_t doom = draft->unit * below(draft, 10);
    bool is_forgetful = has(draft, WITH_QUERIES) && odds(draft, 3);
    for (uint32_t i = 0; i < plan->model_count; i++) {
        Mind *mind = &plan->minds[i];
        *mind = (Mind){i, pick_role(draft, i), plan->features, .unit = draft->unit, .doom = doom};
        mind->cost = has(draft, WITH_COSTS) ? 20U << below(draft, 9) : 0;
        mind->fuel = 2 + below(draft, 48);
        mind->burst = 2 + below(draft, 5);
        mind->is_forgetful = is_forgetful;
        mind->digest = roll(&draft->dice);
        draft->group_of[i] = below(draft, draft->groups);
    }
}

/* Wires. */

static uint32_t pick_node(Draft *draft) {
    uint32_t model;
    do
        model = below(draft, draft->plan->model_count);
    while (draft->plan->minds[model].role != NODE);
    return model;
}

static uint32_t pick_neighbour(Draft *draft, uint32_t model) {
    uint32_t other;
    do
        other = pick_node(draft);
    while (draft->group_of[other] != draft->group_of[model]);
    return other;
}

static Port pick_input(Draft *draft, Shape shape) {
    static const Port for_words[] = {WORD_IN_0, WORD_IN_0, WORD_IN_1, WORD_IN_1, TIMER};
    return shape == WORD ? for_words[below(draft, 5)] : (Port)(WORD_IN_1 + (int)shape);
}

static End pick_receiver(Draft *draft, uint32_t sender, Shape shape) {
    if (has(draft, WITH_SINKS) && shape != PULSE && odds(draft, 4))
        return (End){.port = (Port)(WORD_FIFO + (int)shape)};
    uint32_t any = below(draft, draft->plan->model_count);
    bool may_leave = has(draft, WITH_LATENCY) && odds(draft, 2);
    if (draft->plan->minds[any].role == SENTRY && shape == WORD &&
        (may_leave || draft->group_of[any] == draft->group_of[sender]))
        return (End){any, WORD_IN_0};
    uint32_t model = may_leave ? pick_node(draft) : pick_neighbour(draft, sender);
    return (End){model, pick_input(draft, shape)};
}

static Wire *add_wire(Draft *draft, uint32_t model, Port port, size_t converters) {
    Wire *wire = &draft->plan->wires[draft->plan->wire_count++];
    *wire = (Wire){.from = {model, port}, .tag = below(draft, 3)};
    if (has(draft, WITH_CONVERTERS) && odds(draft, 2))
        wire->converter = (Converter)below(draft, converters);
    return wire;
}

static void wire_output(Draft *draft, uint32_t model, Port port) {
    Shape shape = port_shape(port);
    Wire *wire = add_wire(draft, model, port, shape == PULSE ? 1 : FILTER_MAP + 1);
    if (wire->converter >= MAP)
        shape = (Shape)((shape + (unsigned)wire->converter - FILTER) % PULSE);
    wire->to = pick_receiver(draft, model, shape);
    bool leaves = draft->group_of[wire->to.model] != draft->group_of[model];
    if (is_sink(wire->to.port) || !(leaves || (has(draft, WITH_LATENCY) && odds(draft, 5))))
        return;
    wire->latency = draft->least_latency + draft->unit * below(draft, 3);
}

static void wire_request(Draft *draft, uint32_t model, Port port) {
    Wire *wire = add_wire(draft, model, port, MAP + 1);
    if (port == ASK_ONE && wire->converter == FILTER)
        wire->converter = MAP;
    wire->to.model = has(draft, WITH_QUERIES) ? pick_neighbour(draft, model) : model;
    wire->to.port = odds(draft, 2) ? PROMPT : PATIENT;
}

/* Nothing forwards from the output that is forwarded to, so there is no endless loop. */
static void wire_forward(Draft *draft, uint32_t model) {
    Wire *wire = add_wire(draft, model, odds(draft, 2) ? WORD_OUT_0 : LEVEL, 1);
    wire->to = (End){pick_neighbour(draft, model), WORD_OUT_1};
}

static void wire_node(Draft *draft, uint32_t model) {
    for (uint32_t left = 2 + below(draft, 10); left; left--)
        wire_output(draft, model, (Port)(WORD_OUT_0 + below(draft, LEVEL - WORD_OUT_0 + 1)));
    if (has(draft, WITH_SUBMODELS) && odds(draft, 3))
        wire_forward(draft, model);
    wire_request(draft, model, ASK_ONE);
    for (uint32_t left = has(draft, WITH_QUERIES) ? below(draft, 4) : 0; left; left--)
        wire_request(draft, model, ASK_ALL);
    for (Port replier = PROMPT; has(draft, WITH_SINKS) && replier <= PATIENT; replier++)
        add_wire(draft, model, replier, 1)->to.port = PARCEL_CALLBACK;
}

/* Shuffled, so that the order of lanes is not that of the senders. */
static void plan_wires(Draft *draft) {
    Plan *plan = draft->plan;
    for (uint32_t i = 0; i < plan->model_count; i++)
        if (plan->minds[i].role == NODE)
            wire_node(draft, i);
    for (size_t left = plan->wire_count; left > 1; left--) {
        Wire *chosen = &plan->wires[below(draft, left)];
        Wire last = plan->wires[left - 1];
        plan->wires[left - 1] = *chosen;
        *chosen = last;
    }
}

/* The host's calls. */

static Call pick_call(Draft *draft, CallKind kind) {
    Call call = {kind, .model = pick_node(draft)};
    call.span = draft->unit * below(draft, 8);
    call.action = random_schedule(&draft->plan->minds[call.model], &draft->dice);
    if (has(draft, WITH_PHASES))
        call.action.timing.phase = (int)below(draft, LAST_PHASE + 1);
    if (kind == CALL_QUERY)
        call.action.port = odds(draft, 2) ? PROMPT : PATIENT;
    if (kind == CALL_ENABLE)
        call.action.port = (Port)(WORD_FIFO + below(draft, 3));
    if (port_shape(call.action.port) == PULSE)
        call.action.word = 0;
    return call;
}

static Call pick_host_input(Draft *draft) {
    uint32_t choice = below(draft, 10);
    if (choice < 3)
        return pick_call(draft, choice || !has(draft, WITH_QUERIES) ? CALL_PROCESS : CALL_QUERY);
    Call call = pick_call(draft, choice == 3 ? CALL_CANCEL_THEIRS : CALL_ACT);
    if (choice == 4)
        call.action.verb = CANCEL;
    if (choice == 5 && has(draft, WITH_TIMERS))
        call.action = (Action){odds(draft, 2) ? ARM : DISARM, TIMER, .timing.delay = call.span};
    if (choice == 6 && odds(draft, 2))
        call.action.timing = (Timing){.delay = -1};
    return call;
}

static Call pick_later_call(Draft *draft) {
    uint32_t choice = below(draft, 16);
    if (choice < 7 && has(draft, WITH_HOST_INPUT))
        return pick_host_input(draft);
    if (choice == 7 && has(draft, WITH_SINKS) && odds(draft, 2))
        return pick_call(draft, CALL_ENABLE);
    if (choice == 8 && has(draft, WITH_HALTS))
        return pick_call(draft, CALL_HALT);
    if ((choice == 9 || choice == 10) && has(draft, WITH_PREDICATE))
        return pick_call(draft, CALL_STOP_WHEN);
    return pick_call(draft, odds(draft, 2) ? CALL_STEP : CALL_RUN_FOR);
}

static void plan_calls(Draft *draft) {
    static const CallKind firsts[] = {CALL_START, CALL_STEP, CALL_RUN_FOR, CALL_PROCESS};
    Plan *plan = draft->plan;
    Call *call = plan->calls;
    for (uint32_t left = below(draft, 8); left; left--)
        *call++ = pick_call(draft, CALL_ACT);
    *call++ = pick_call(draft, firsts[below(draft, has(draft, WITH_HOST_INPUT) ? 4 : 3)]);
    for (uint32_t left = odds(draft, 4) ? 0 : below(draft, 20); left; left--)
        *call++ = pick_later_call(draft);
    for (uint32_t left = has(draft, WITH_STOPS) ? 8 : 2; left; left--)
        *call++ = (Call){has(draft, WITH_ENDLESS_EVENTS) ? CALL_RUN_FOR : CALL_RUN,
                         .span = 8 * draft->unit};
    plan->call_count = (size_t)(call - plan->calls);
}

void plan_make(Plan *plan, uint64_t seed, unsigned allowed) {
    static const int64_t units[] = {1, 1000, 1000000};
    Draft draft = {plan, .dice = mix(seed, 0)};
    plan->seed = seed;
    plan->features = pick_features(&draft) & allowed;
    plan->wire_count = 0;
    plan->max_rounds = 1000000;
    if (has(&draft, WITH_ROUND_LIMIT))
        plan->max_rounds = odds(&draft, 2) ? 1 + below(&draft, 12) : 60 + below(&draft, 20);
    draft.unit = units[below(&draft, 3)];
    draft.least_latency = odds(&draft, 8) ? 1 : draft.unit << below(&draft, 4);
    plan_models(&draft);
    plan_wires(&draft);
    plan_calls(&draft);
    plan_faults(plan, draft.unit, &draft.dice);
}

Path plan_path(const Plan *plan, size_t model) {
    Path path;
    unsigned index = (unsigned)model;
    if (plan_is_housed(plan, model))
        snprintf(path.text, sizeof path.text, "m%u.m%u", index - 1, index);
    else
        snprintf(path.text, sizeof path.text, "m%u", index);
    return path;
}
