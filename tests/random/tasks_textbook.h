/* The textbook simulator of tasks: one list of events, and arrays that are searched. It shares no
 * code with the engine. */
#ifndef TESTS_RANDOM_TASKS_TEXTBOOK_H
#define TESTS_RANDOM_TASKS_TEXTBOOK_H

#include "random/tasks.h"

#include <stdlib.h>

enum { ROOM = 4096, MOST_CLAIMS = 256 };

/* Appends to a struct of `items` and `count`, or removes from one. */
#define ARRAY(T, room) \
    struct {           \
        T items[room]; \
        size_t count;  \
    }
#define PUSH(array, ...)                                                              \
    ((array).count < sizeof(array).items / sizeof *(array).items ? (void)0 : abort(), \
     (array).items[(array).count++] = (__VA_ARGS__))
#define ERASE(array, at)                                                    \
    ((array).count--, memmove(&(array).items[at], &(array).items[(at) + 1], \
                              ((array).count - (at)) * sizeof *(array).items))

typedef enum { DEAD, WOKEN, RUNNING, WAITING, RECHECKING, CALLING } State;

typedef struct Task {
    uint64_t id, item;
    Worker worker;
    State state;
    tac_status status;
    tac_time deadline;
    size_t chosen;
    int priority, reason;
    bool is_new, is_interrupted, is_preempted, is_killed;
    int item_from; /* RECEIVE or GET while it has yet to collect `item`; otherwise -1 */
} Task;

/* A wish in a line, or units that are held. The arrays of these are in order of arrival. */
typedef struct {
    Task *task;
    Wish wish;
    size_t choice;
    int priority;
    uint64_t order;
} Claim;

typedef ARRAY(Claim, MOST_CLAIMS) Claims;
typedef ARRAY(uint64_t, ROOM) Items;

typedef struct {
    const YardPlan *plan;
    size_t index;
    Temper temper;
    Task tasks[MOST_WORKERS];
    uint64_t last_id, last_order;
    Claims waiting, holding;
    Items mail, shelf;
    uint64_t amount, capacities[CRANES];
    bool is_serving[CRANES + 1]; /* the last is the tank's */
} Yard;

typedef enum { TO_START, TO_POKE, TO_DELIVER, TO_ANSWER, TO_REPLY, TO_WAKE } Purpose;

typedef struct {
    Purpose purpose;
    Yard *yard;
    uint64_t task, word;
    Yard *asker;
    tac_time time;
    uint64_t round, lane;
} Event;

typedef struct {
    Yard yards[MOST_YARDS];
    ARRAY(Event, ROOM) events;
    tac_time now;
    uint64_t round, *sights;
} TaskWorld;

extern TaskWorld world;

/* In tasks_lines.c. */

Task *find(Yard *yard, uint64_t id);
Claim *first_for(Yard *yard, Wish wish);
void meet(int sight, bool has_met);
void post(Event event, tac_time delay);
void cancel_wake_up(const Yard *yard, const Task *task);
void wake(Yard *yard, Task *task, State state, tac_status status);
void withdraw(Yard *yard, const Task *task);
void grant(Yard *yard, const Claim *first);
void bring_news(Yard *yard, Task *task);
bool hand_over(Yard *yard, int kind, uint64_t item);
bool shelf_has_room(const Yard *yard);
bool take(Yard *yard, int kind, uint64_t *item);
void give_back(Yard *yard, int kind, uint64_t item);
bool pour(Yard *yard, Wish wish);
void serve_tank(Yard *yard);
uint64_t in_use(const Claims *holding, int crane);
void preempt(Yard *yard, int crane);
void serve_crane(Yard *yard, int crane);
bool is_ahead(Yard *yard, const Claim *claim);
bool acquire(Yard *yard, const Claim *claim);
bool release(Yard *yard, const Task *task, int crane);

#endif
