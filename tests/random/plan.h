/* A random bench as plain data: its models, their connections, and what the host does. */
#ifndef TESTS_RANDOM_PLAN_H
#define TESTS_RANDOM_PLAN_H

#include "random/conduct.h"

enum { MOST_MODELS = 96, MOST_WIRES = 2048, MOST_CALLS = 64, MOST_FAULTS = 64 };

/* One end of a wire. A sink has no model. */
typedef struct {
    uint32_t model;
    Port port;
} End;

/* Wires are connected in their order. See convert() for what a converter does. */
typedef struct {
    End from, to;
    Converter converter;
    uint64_t tag;
    int64_t latency;
} Wire;

typedef enum { DROP, DUPLICATE, DELAY, FREEZE, OVERRIDE, FLIP, FAULT_KINDS } FaultKind;

/* It is on every wire that has the ends by which it is named. */
typedef struct {
    FaultKind kind;
    End from, to;
    bool names_from, names_to;
    bool is_selective; /* it acts only on messages that are `wanted` */
    int percent, bits;
    int64_t start, end, delay, jitter;
    uint64_t word, wanted;
} Fault;

typedef enum {
    CALL_ACT,           /* schedules, cancels, arms or disarms, with the host's own keys */
    CALL_CANCEL_THEIRS, /* cancels with one of the model's keys */
    CALL_ENABLE,        /* turns the sink `action.port` on if `action.word` is odd, or else off */
    CALL_STOP_WHEN,     /* a predicate that stops once, at `span` from now or later; 0 for none */
    /* The rest start the simulation, if need be. */
    CALL_START,
    CALL_PROCESS,
    CALL_QUERY,
    CALL_STEP,
    CALL_RUN_FOR,
    CALL_RUN,
    CALL_HALT, /* halts, and then tries to run */
} CallKind;

typedef struct {
    CallKind kind;
    uint32_t model;
    Action action;
    int64_t span;
} Call;

typedef struct {
    uint64_t seed;
    unsigned features;
    uint64_t max_rounds;
    size_t model_count, wire_count, call_count, fault_count;
    Mind minds[MOST_MODELS]; /* by index of creation; a housing's submodel comes right after it */
    Wire wires[MOST_WIRES];
    Call calls[MOST_CALLS];
    Fault faults[MOST_FAULTS];
} Plan;

/* Makes the bench of a seed, with some of the `allowed` features. */
void plan_make(Plan *plan, uint64_t seed, unsigned allowed);

/* In faults.c: the last step of that. */
void plan_faults(Plan *plan, int64_t unit, uint64_t *dice);

typedef struct {
    char text[32];
} Path;

/* Such as "m3", or "m3.m4" for a submodel. */
Path plan_path(const Plan *plan, size_t model);

static inline bool plan_is_housed(const Plan *plan, size_t model) {
    return model > 0 && plan->minds[model - 1].role == HOUSING;
}

#endif
