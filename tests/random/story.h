/* All that can be seen of one run of a random bench, by either simulator. */
#ifndef TESTS_RANDOM_STORY_H
#define TESTS_RANDOM_STORY_H

#include "random/plan.h"

#include <tactus/status.h>

#define LIST(T)                 \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }

/* Adds an item, and gives its address. */
#define APPEND(list)                                                                        \
    ((list)->items =                                                                        \
         with_room((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     &(list)->items[(list)->count++])

void *with_room(void *items, size_t count, size_t *capacity, size_t item_size);

typedef enum {
    RETURNED,  /* `who` is the call's number */
    REPLIED,   /* to CALL_QUERY */
    LOGGED,    /* `value` is log_digest() */
    SUNK,      /* `who` is the sink */
    CONSULTED, /* the predicate; `value` is the census */
    NEXT_DUE,
    STATE, /* `value` is the digest of model `who` */
} Topic;

typedef struct {
    Topic topic;
    int64_t time;
    uint64_t who, value;
} Line;

/* A round of the whole simulation. The passes over each instant count from 0. */
typedef struct {
    int64_t time;
    uint64_t pass;
    int phase;
    uint64_t round;
} Moment;

#define BY_HOST SIZE_MAX

/* One call of a handler. */
typedef struct {
    Moment moment;
    End to;
    uint64_t word;
    size_t cause;    /* the delivery whose handler sent or scheduled it, or BY_HOST */
    size_t call;     /* of the host's, during which it ran */
    uint64_t census; /* the sum of all models' digests after it */
} Delivery;

/* Where a halt that was not in the plan happened to take effect. */
typedef struct {
    int64_t time;
    uint64_t handled, census;
} Pause;

// clang-format off
#define SIGHTS(X)                                                                                 \
    X(TIE) X(LANE_TIE) X(LATER_PHASE) X(LATER_SEND) X(FAN_OUT) X(PERIOD) X(RATE) X(CANCELLED)     \
    X(CANCELLED_IN_ITS_INSTANT) X(STALE_KEY) X(REARMED) X(FILTERED) X(MAPPED) X(UNCHANGED)        \
    X(CHANGED) X(NO_REPLIER) X(SEVERAL_REPLIERS) X(HELD_ANSWER) X(HOST_QUERY) X(SCHEDULED_QUERY)  \
    X(SUBMODEL) X(LARGE_VALUE) X(BYTES) X(REORDERED_OUTPUT) X(DISABLED_SINK) X(SECOND_PASS)       \
    X(STOP) X(PREDICATE_STOP) X(HALT) X(REFUSAL) X(FAILURE) X(RIVAL_FAILURES) X(PAST)             \
    X(UNANSWERED) X(LOOP) X(LONG_LOOP) X(MANY_ISLANDS) X(DRAW) X(DROPPED) X(DUPLICATED)       \
    X(DELAYED) X(GIVEN_A_LANE) X(FROZEN) X(FROZEN_REPLY) X(OVERRIDDEN) X(FLIPPED)        \
    X(SELECTED) X(PASSED_OVER) X(FAULTY_SINK) X(FORWARDED)
// clang-format on

#define SIGHT_ENUMERATOR(name) SAW_##name,

/* What the textbook simulator met on its way, to show that the benches reach it. */
typedef enum { SIGHTS(SIGHT_ENUMERATOR) SIGHT_COUNT } Sight;

/* All zeros is an empty one. */
typedef struct {
    LIST(Line) lines;
    char error[TAC_MESSAGE_SIZE]; /* of the failure that ended the run, or "" */
    size_t islands;

    LIST(Delivery) deliveries; /* only the textbook's, in the order in which it made them */
    uint64_t sights[SIGHT_COUNT];
    LIST(Pause) pauses; /* only the engine's */
} Story;

void story_add(Story *story, Topic topic, int64_t time, uint64_t who, uint64_t value);
void story_free(Story *story);

/* Whether the engine's story is the textbook's. If not, it prints the first difference. */
bool story_matches(const Story *engine, const Story *textbook);

static inline uint64_t log_digest(uint64_t word, int level, size_t padding) {
    return mix(word, mix((uint64_t)level, padding));
}

#endif
