/* Random benches of tasks: what their models do, whichever simulator runs them. Each step of a task
 * follows from all that its model has seen, so one wake-up out of place changes everything after.
 */
#ifndef TESTS_RANDOM_TASKS_H
#define TESTS_RANDOM_TASKS_H

#include <tactus/tactus.h>

enum { MOST_YARDS = 12, CRANES = 2, KNOWN_TASKS = 4, MOST_WORKERS = 16, POKES = 6 };

/* What a task can wait for. */
typedef enum { RECEIVE, GET, PUT, ACQUIRE, DRAIN, FILL, JOIN, SEE, WISH_KINDS } WishKind;

typedef struct {
    int kind;
    int crane;
    uint64_t number; /* an item, units, an amount, a task, or the mood to be seen */
} Wish;
TAC_STRUCT(Wish, kind, crane, number);

/* A plain handler takes only those from POST on. */
typedef enum {
    WAIT,
    CHOOSE,
    SLEEP,
    CALL,
    RELEASE,
    RANK,
    QUIT,
    POST,
    SPAWN,
    INTERRUPT,
    KILL,
    BROOD,
    RESIZE,
    EVICT,
    STEP_KINDS
} StepKind;

typedef struct {
    int kind;
    Wish first, second; /* other steps than waits take their operands from the first */
    tac_time span;
} Step;
TAC_STRUCT(Step, kind, (first, Wish), (second, Wish), (span, tac_time));

/* The state of a model, besides its tasks and what they wait for. */
typedef struct {
    uint64_t digest, mood;
    uint64_t known[KNOWN_TASKS]; /* the ids of the latest tasks */
    tac_duration unit;           /* of its waits */
    int fuel, spawned, workers;
} Temper;
TAC_STRUCT(Temper, digest, mood, known, (unit, tac_duration), fuel, spawned, workers);

/* The state of a task. */
typedef struct {
    Step step;
    int held[CRANES]; /* how often it has acquired each, and not released */
} Worker;
TAC_STRUCT(Worker, (step, Step), held);

typedef struct {
    Temper temper;
    size_t neighbour, replier;
    tac_time latency, pokes[POKES];
    size_t shelf_capacity;
    double tank_capacity;
    bool is_preemptive[CRANES];
} YardPlan;

typedef struct {
    size_t count;
    YardPlan yards[MOST_YARDS];
} TaskPlan;

TaskPlan task_plan_of(uint64_t seed, tac_duration unit);

/* Mixes what happened into the digest, and returns that. */
uint64_t observe(Temper *temper, tac_time now, uint64_t a, uint64_t b);

/* With no worker, for a plain handler. */
Step next_step(Temper *temper, const Worker *worker);

/* What follows a wait, in any simulator. `chosen` is 0 unless the second wish won. */
void after_wait(Temper *temper, Worker *worker, tac_time now, tac_status status, size_t chosen,
                uint64_t item);

void after_spawn(Temper *temper, uint64_t id);
void after_end(Temper *temper, tac_time now, uint64_t id);

typedef struct {
    uint64_t digests[MOST_YARDS];
    tac_time end;
} Outcome;

// clang-format off
#define TASK_SIGHTS(X)                                                                         \
    X(A_GRANT) X(A_TIMEOUT) X(A_TIE) X(AN_INTERRUPT) X(KEPT_NEWS) X(A_PREEMPTION) X(BOTH_NEWS) \
    X(A_KILL) X(AN_ITEM_RETURNED) X(A_LOSER) X(A_CONDITION) X(A_LAPSED_CONDITION) X(A_JOIN)    \
    X(A_HELD_UP_LINE) X(A_DEAD_CALLER)
// clang-format on

#define TASK_SIGHT_ENUMERATOR(name) MET_##name,
enum { TASK_SIGHTS(TASK_SIGHT_ENUMERATOR) TASK_SIGHT_COUNT };

/* In tasks_textbook.c. It adds to `sights` what it meets. */
Outcome tasks_by_textbook(const TaskPlan *plan, uint64_t sights[TASK_SIGHT_COUNT]);

/* In tasks_bench.c. */

typedef enum { ALL_FLAT, ALL_STACKS, BOTH_FORMS } Forms;

void tasks_build(tac_sim *sim, const TaskPlan *plan, Forms forms);
Outcome tasks_outcome(tac_sim *sim, const TaskPlan *plan);

#endif
