/* The insides of the textbook simulator. world.c carries out what handlers do, instants.c makes
 * time pass, and textbook.c plays the host. */
#ifndef TESTS_RANDOM_WORLD_H
#define TESTS_RANDOM_WORLD_H

#include "random/story.h"
#include "random/uniform.h"

enum { MOST_REPLIERS = 4 };

typedef struct {
    End asker;
    bool is_from_host, is_awaited; /* the latter by CALL_QUERY */
    uint64_t request, replies[MOST_REPLIERS];
    size_t count, waiting;
    size_t on_behalf_of; /* a question, or 0 */
} Query;

/* One replier's part in a query. Questions and queries are numbered from 1. */
typedef struct {
    size_t query, place;
    End replier;
    const Wire *wire; /* NULL for the host's */
} Question;

typedef struct {
    Moment moment;
    uint64_t lane, seq;
    End to;
    uint64_t word;
    size_t cause;
    uint64_t key; /* unique, or 0 */
    size_t question, query;
    Timing timing; /* if it repeats: occurrence n is n periods after `origin` */
    int64_t origin, occurrence;
} Event;

/* A value for a sink, or a line of the log, until its round is over. */
typedef struct {
    uint32_t model;
    Line line;
} Output;

typedef struct {
    Mind mind;
    uint64_t keys[KEY_COUNT], timer_key, level;
    size_t held_answers;
    uint32_t island;
    bool is_suspect;
    LIST(const Wire *) wires;
    tac__stream stream;
} Citizen;

/* What the faults on one wire remember. */
typedef struct {
    tac__stream stream;
    bool has_stream, has_held;
    uint64_t held;
} Tap;

typedef struct {
    const Plan *plan;
    Story story;
    Citizen models[MOST_MODELS];
    Tap taps[MOST_WIRES];
    LIST(Event) queue; /* the next event is the last */
    LIST(Query) queries;
    LIST(Question) questions;
    LIST(Output) outputs;
    LIST(Line) untaken;
    Moment now;
    uint64_t last_seq, last_key, census;
    bool is_in_instant, has_started, wants_stop;
    size_t cause, call;

    tac_status failure;
    uint32_t culprit;
    uint64_t host_keys[KEY_COUNT], host_reply;
    bool is_disabled[PORT_COUNT];
    bool has_predicate;
    int64_t stop_at;
} World;

static inline void see(World *world, Sight sight, bool is_seen) {
    world->story.sights[sight] += is_seen;
}

static inline Event *next_event(const World *world) {
    return world->queue.count ? &world->queue.items[world->queue.count - 1] : NULL;
}

int moment_compare(Moment a, Moment b);

/* Puts an event in its place, given its time, phase and lane. */
void world_push(World *world, Event event);

/* Carries out an action of a model or of the host. `owed` is a question, or 0. */
int world_perform(World *world, uint32_t model, uint64_t *keys, size_t owed, const Action *action);

/* Makes the host's question to a replier. */
size_t world_ask_for_host(World *world, End replier, uint64_t request, bool is_awaited);

/* In faults.c: returns how many times a message on the wire arrives, with what and how late. */
size_t world_disturb(World *world, const Wire *wire, uint64_t *word, int64_t *delay);

void world_handle(World *world, Event event);

/* Of the failures of one round, the earliest model's first one counts. */
__attribute__((format(printf, 4, 5))) void world_fail(World *world, uint32_t model,
                                                      tac_status status, const char *format, ...);

/* Runs the instant of the next event. Returns TAC_OK, TAC_STOPPED or the failure. */
tac_status world_run_instant(World *world);

#endif
