/* How the models of a random bench behave, whichever simulator runs them. All that a model does
 * follows from all that it has received, so one message out of place changes everything after.
 *
 * Here every payload is one word. payload.h dresses it in the type of the port. */
#ifndef TESTS_RANDOM_CONDUCT_H
#define TESTS_RANDOM_CONDUCT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    WITH_PHASES = 1 << 0,
    WITH_KEYS = 1 << 1,
    WITH_TIMERS = 1 << 2,
    WITH_ENDLESS_EVENTS = 1 << 3, /* periodic for ever, so the host never runs until idle */
    WITH_CONVERTERS = 1 << 4,
    WITH_QUERIES = 1 << 5,
    WITH_SUBMODELS = 1 << 6,
    WITH_ISLANDS = 1 << 7,
    WITH_LATENCY = 1 << 8,
    WITH_SINKS = 1 << 9,
    WITH_LOGS = 1 << 10,
    WITH_FEW_TIES = 1 << 11,
    WITH_HOST_INPUT = 1 << 12, /* after the start */
    WITH_DRAWS = 1 << 13,
    WITH_FAULTS = 1 << 14,
    WITH_COMPUTED = 1 << 15,
    WITH_STOPS = 1 << 16,
    WITH_PREDICATE = 1 << 17,
    WITH_HALTS = 1 << 18,
    WITH_FAILURES = 1 << 19,
    WITH_ROUND_LIMIT = 1 << 20,
    WITH_LONG_LOGS = 1 << 21,
    WITH_COSTS = 1 << 22,
    WITH_EVERYTHING = (1 << 23) - 1,
} Feature;

typedef enum {
    WORD_IN_0,
    WORD_IN_1,
    LARGE_IN,
    PARCEL_IN,
    PULSE_IN,
    TIMER,
    WORD_OUT_0,
    WORD_OUT_1,
    LARGE_OUT,
    PARCEL_OUT,
    PULSE_OUT,
    LEVEL, /* an observable */
    ASK_ALL,
    ASK_ONE,
    PROMPT,  /* a replier that answers at once */
    PATIENT, /* and one that may hold its answer */
    INIT,    /* no port: the init handler */
    WORD_FIFO,
    LARGE_SLOT,
    PARCEL_CALLBACK,
    PORT_COUNT
} Port;

typedef enum { WORD, LARGE, PARCEL, PULSE } Shape;

/* The member's name, such as "word_in[1]". */
const char *port_name(Port port);
Shape port_shape(Port port);

static inline bool is_output(Port port) {
    return port >= WORD_OUT_0 && port <= LEVEL;
}

static inline bool is_replier(Port port) {
    return port == PROMPT || port == PATIENT;
}

static inline bool is_sink(Port port) {
    return port >= WORD_FIFO;
}

/* A filter keeps the shape, a map gives the next, and a filter-map the one after. On a query, a
 * map keeps the shape, and is applied to the reply too. */
typedef enum { UNCONVERTED, FILTER, MAP, FILTER_MAP } Converter;

/* False if the word is filtered out. */
bool convert(Converter converter, uint64_t tag, uint64_t *word);

/* The function of computed values. It is its own inverse, and keeps the low half of the word. */
uint64_t refine(uint64_t word);

enum { KEY_COUNT = 3, LAST_PHASE = 3, LOG_THRESHOLD = 1 };

typedef struct {
    int64_t delay;
    int64_t period, hz; /* at most one is set; the rate is in a billion units */
    int phase;
    bool is_absolute; /* only how the time is spelled */
    bool skips_first;
    bool is_computed; /* only how the value is spelled: as refine() of another */
} Timing;

typedef enum {
    SEND,
    SET,
    SCHEDULE,
    SCHEDULE_KEYED,
    CANCEL,
    ARM,
    DISARM,
    IS_ARMED,
    ASK,
    ASK_FOR, /* on behalf of the answer that is owed */
    ANSWER,
    LOG,
    DRAW,
    STOP,
    FAIL,
} Verb;

typedef struct {
    Verb verb;
    Port port;
    uint64_t word;
    Timing timing;
    unsigned key;
    int level, padding; /* of a line of the log */
} Action;

typedef enum {
    NODE,
    HOUSING, /* only adds a node, and exposes its word ports */
    SENTRY,  /* has one input, and may stop the run */
} Role;

/* A model's parameters and state. */
typedef struct {
    uint32_t index, role, features;
    uint32_t cost;   /* steps of idle work in each handler */
    int64_t unit;    /* of delays */
    int64_t doom;    /* from when it makes mistakes, if the bench has any */
    uint32_t fuel;   /* actions left */
    uint32_t burst;  /* the most actions in one instant */
    uint32_t spent;  /* in the latest instant... */
    uint32_t echoes; /* rounds left of a zero-delay loop */
    int64_t latest;  /* ...which was at this time */
    uint64_t handled, digest;
    bool is_forgetful; /* its only mistake is to leave a query unanswered */
} Mind;

/* One call of a handler. */
typedef struct Turn {
    int64_t now;
    Port port;
    uint64_t word; /* for a reply handler, the request with each reply mixed in */
    bool owes_answer;
    /* Carries out an action, and returns a status or a truth value. */
    int (*perform)(struct Turn *turn, const Action *action);
} Turn;

/* The handler of every port. Returns the reply, for PROMPT. */
uint64_t react(Mind *mind, Turn *turn);

/* A schedule that is valid in any phase, on an input, an output or a replier. */
Action random_schedule(const Mind *mind, uint64_t *dice);

uint64_t mix(uint64_t a, uint64_t b);

#endif
