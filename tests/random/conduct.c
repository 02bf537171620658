#include "random/conduct.h"

#include "queue/dice.h"

static const struct {
    const char *name;
    Shape shape;
} ports[PORT_COUNT] = {
    {"word_in[0]", WORD}, {"word_in[1]", WORD},   {"large_in", LARGE},   {"parcel_in", PARCEL},
    {"pulse_in", PULSE},  {"timer", WORD},        {"word_out[0]", WORD}, {"word_out[1]", WORD},
    {"large_out", LARGE}, {"parcel_out", PARCEL}, {"pulse_out", PULSE},  {"level", WORD},
    {"ask_all", PARCEL},  {"ask_one", PARCEL},    {"prompt", PARCEL},    {"patient", PARCEL},
    {"init", PULSE},      {"fifo", WORD},         {"slot", LARGE},       {"callback", PARCEL},
};

const char *port_name(Port port) {
    return ports[port].name;
}

Shape port_shape(Port port) {
    return ports[port].shape;
}

uint64_t mix(uint64_t a, uint64_t b) {
    uint64_t dice = a * 31 + b;
    return roll(&dice);
}

bool convert(Converter converter, uint64_t tag, uint64_t *word) {
    uint64_t mixed = mix(*word, tag);
    if (converter == MAP || converter == FILTER_MAP)
        *word = mixed;
    return converter == UNCONVERTED || converter == MAP || mixed % 3 != 0;
}

/* Now and then it takes long enough for its event to catch up with it. */
uint64_t refine(uint64_t word) {
    uint64_t mask = (uint32_t)word;
    for (int steps = word % 16 ? 1 : 300; steps > 0; steps--)
        mask = mix(mask, 1);
    return word ^ mask << 32;
}

static bool has(const Mind *mind, Feature feature) {
    return (mind->features & feature) != 0;
}

static Port port_between(uint64_t *dice, Port first, Port last) {
    return (Port)(first + roll_below(dice, last - first + 1));
}

/* A handler is not told its phase, so with no delay only the last one is safe. */
static Timing at_once(const Mind *mind) {
    return (Timing){.phase = has(mind, WITH_PHASES) ? LAST_PHASE : 0};
}

static Timing random_timing(const Mind *mind, uint64_t *dice, bool may_repeat) {
    Timing timing = at_once(mind);
    if (!one_in(dice, 6)) {
        int64_t step = has(mind, WITH_FEW_TIES) ? 1 : mind->unit;
        timing.delay = step * (1 + (int64_t)roll_below(dice, (uint64_t)(4 * mind->unit / step)));
        if (one_in(dice, 12))
            timing.delay *= 20;
        timing.phase = one_in(dice, 2) ? 0 : (int)roll_below(dice, (uint64_t)timing.phase + 1);
    }
    timing.is_absolute = one_in(dice, 5);
    timing.is_computed = has(mind, WITH_COMPUTED) && one_in(dice, 2);
    if (!may_repeat)
        return timing;
    if (one_in(dice, 2))
        timing.period = mind->unit * (2 + (int64_t)roll_below(dice, 4));
    else
        timing.hz = 100000000 / mind->unit * (2 + (int64_t)roll_below(dice, 3));
    timing.skips_first = one_in(dice, 2);
    return timing;
}

Action random_schedule(const Mind *mind, uint64_t *dice) {
    Action action = {.verb = has(mind, WITH_KEYS) && one_in(dice, 2) ? SCHEDULE_KEYED : SCHEDULE};
    action.port = port_between(dice, WORD_IN_0, PULSE_OUT);
    if (has(mind, WITH_QUERIES) && one_in(dice, 12))
        action.port = port_between(dice, PROMPT, PATIENT);
    action.word = roll(dice);
    action.key = (unsigned)roll_below(dice, KEY_COUNT);
    action.timing = random_timing(mind, dice, has(mind, WITH_ENDLESS_EVENTS) && one_in(dice, 10));
    return action;
}

static Action random_action(const Mind *mind, uint64_t *dice) {
    uint64_t choice = roll_below(dice, 20);
    uint64_t word = roll(dice);
    if (choice < 2 && has(mind, WITH_KEYS))
        return (Action){CANCEL, .key = (unsigned)(word % KEY_COUNT)};
    if (choice == 2 && has(mind, WITH_TIMERS))
        return (Action){ARM, TIMER, word, .timing = random_timing(mind, dice, word % 3 == 0)};
    if (choice == 3 && has(mind, WITH_TIMERS))
        return (Action){word % 2 ? DISARM : IS_ARMED, .port = TIMER};
    if ((choice == 4 || choice == 5) && has(mind, WITH_QUERIES))
        return (Action){ASK, choice == 4 ? ASK_ALL : ASK_ONE, .word = word};
    if (choice == 6)
        return (Action){SET, LEVEL, .word = word % 3};
    if (choice < 13)
        return (Action){SEND, port_between(dice, WORD_OUT_0, PULSE_OUT), .word = word};
    return random_schedule(mind, dice);
}

static void act(Mind *mind, Turn *turn, Action action) {
    if (port_shape(action.port) == PULSE)
        action.word = 0;
    mind->digest = mix(mind->digest, (uint64_t)turn->perform(turn, &action));
}

static bool takes_fuel(Mind *mind, const Turn *turn) {
    if (turn->now != mind->latest)
        mind->spent = 0;
    mind->latest = turn->now;
    if (!mind->fuel || mind->spent == mind->burst)
        return false;
    mind->fuel--;
    mind->spent++;
    return true;
}

static bool blunders(const Mind *mind, const Turn *turn, Feature feature, uint64_t *dice) {
    return has(mind, feature) && turn->now >= mind->doom && one_in(dice, 3);
}

static void make_mistake(Mind *mind, Turn *turn, uint64_t *dice) {
    uint64_t word = roll(dice);
    if (word % 2)
        act(mind, turn, (Action){FAIL, .word = word});
    else /* in the past, or else in a phase that may be */
        act(mind, turn, (Action){SCHEDULE, LARGE_IN, .timing.delay = word % 3 ? 0 : -1});
}

static void pay_answer(Mind *mind, Turn *turn, uint64_t *dice) {
    uint64_t word = roll(dice);
    if (blunders(mind, turn, WITH_FAILURES, dice))
        return;
    if (word % 2 && takes_fuel(mind, turn))
        act(mind, turn, (Action){ASK_FOR, port_between(dice, ASK_ALL, ASK_ONE), .word = word});
    else
        act(mind, turn, (Action){ANSWER, PATIENT, .word = word});
}

static void echo(Mind *mind, Turn *turn, uint64_t *dice) {
    if (!mind->echoes && blunders(mind, turn, WITH_ROUND_LIMIT, dice) && takes_fuel(mind, turn))
        mind->echoes = 2 + (uint32_t)roll_below(dice, 100);
    else if (!mind->echoes || turn->port != PULSE_IN)
        return;
    if (--mind->echoes)
        act(mind, turn, (Action){SCHEDULE, PULSE_IN, .timing = at_once(mind)});
}

static void react_as_node(Mind *mind, Turn *turn, uint64_t *dice) {
    if (has(mind, WITH_DRAWS) && one_in(dice, 2))
        act(mind, turn, (Action){.verb = DRAW});
    if (turn->owes_answer)
        pay_answer(mind, turn, dice);
    for (uint64_t left = 1 + roll_below(dice, 3); left && takes_fuel(mind, turn); left--)
        act(mind, turn, random_action(mind, dice));
    if (!mind->is_forgetful && blunders(mind, turn, WITH_FAILURES, dice))
        make_mistake(mind, turn, dice);
    echo(mind, turn, dice);
    if (turn->port == TIMER && !mind->fuel)
        act(mind, turn, (Action){DISARM, .port = TIMER});
}

static void react_as_sentry(Mind *mind, Turn *turn, uint64_t *dice) {
    if (one_in(dice, 4))
        act(mind, turn, (Action){.verb = STOP});
    if (takes_fuel(mind, turn))
        act(mind, turn, (Action){SCHEDULE, WORD_IN_0, .timing = random_timing(mind, dice, false)});
}

uint64_t react(Mind *mind, Turn *turn) {
    mind->handled++;
    mind->digest = mix(mix(mind->digest, (uint64_t)turn->now), mix(turn->port, turn->word));
    uint64_t dice = mind->digest;
    if (has(mind, WITH_LOGS) && one_in(&dice, 3))
        act(mind, turn,
            (Action){LOG, .word = dice, .level = (int)(dice % 4),
                     .padding = has(mind, WITH_LONG_LOGS) ? (int)(dice % 40000) : 0});
    (mind->role == SENTRY ? react_as_sentry : react_as_node)(mind, turn, &dice);
    return roll(&dice);
}
