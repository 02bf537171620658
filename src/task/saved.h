/* Tasks and what they wait for, in checkpoints.
 *
 * Wake-ups are saved as any pending events are, and capacities and statistics as part of the state.
 * The rest is saved here, as lists of records. A restore checks those and sets them aside, and
 * builds from them only once it has been accepted.
 */
#ifndef TACTUS_TASK_SAVED_H
#define TACTUS_TASK_SAVED_H

#include "task/members.h"

/* A task. Between instants each is waiting. */
typedef struct tac__saved_task {
    uint64_t id;
    int point;
    bool has_choices; /* rather than a sleep */
    tac_time deadline;
    int priority;
    bool was_preempted;
    int reason; /* for its latest interrupt */
} tac__saved_task;

typedef enum tac__role { TAC__AS_ITEM, TAC__AS_WAITER, TAC__AS_HOLDER } tac__role;

/* An item, or a claim. */
typedef struct tac__saved_claim {
    uint8_t role;
    uint64_t task; /* 0 for none */
    uint8_t want, choice;
    int64_t priority;
    uint64_t ticket, number;
    double amount;
    tac_time since;
    uint64_t depth; /* how many of its task's holdings are older */
} tac__saved_claim;

/* The records of one member, or with no port those of the model's own lines. All are from malloc.
 * Each spawned task has a value, and so has each claim that tac__has_value() says. */
typedef struct tac__staged {
    tac__model *model;
    tac__port *port;
    uint64_t last_number, signature;
    uint64_t last_id; /* less the number of declared tasks */
    tac__saved_task *tasks;
    tac__saved_claim *claims;
    char *values;
    size_t task_count, claim_count, value_count;
} tac__staged;

static inline bool tac__has_value(const tac__saved_claim *claim) {
    return claim->role == TAC__AS_ITEM || !claim->task || claim->want == TAC__TO_PUT;
}

static inline void *tac__staged_value(const tac__staged *staged, size_t index) {
    return staged->values + index * tac__member_of(staged->port)->value.size;
}

extern const tac__checkpoint_hook tac__tasks_hook;

/* Saves the lists of a `staged`, or reads them into one. */
void tac__staged_keep(tac__staged *staged, tac_archive *archive);

/* Fills models that have been cleared. */
void tac__staged_build(const tac__bench_tasks *tasks);

void tac__staged_free(tac__staged *staged);
void tac__staged_clear(tac__bench_tasks *tasks);

/* The text of a flat body's wait, or NULL if it has none with this number. */
const char *tac__text_of_wait(const tac__member *kind, int point);

/* Names the waits of a flat body, by their text. */
uint64_t tac__signature_of(tac__member *kind);

/* Names the members that are saved here. 0 if the class has none. */
uint64_t tac__signature_of_members(const tac__class *class_);

void tac__save_tasks(tac__model *model, tac_archive *archive);

/* Sets aside a value that a load hook gives to a line. False if no restore is under way. */
bool tac__stage_line_item(tac__port *line, tac_ticket ticket, int64_t priority, const void *value);

/* Frees a model's tasks, claims and items, and runs none of its code. No queue has their wake-ups.
 */
void tac__model_clear(tac__model *model);

/* Gives the class a state that also has the capacities and statistics of its members. */
bool tac__add_statistics_to_state(tac__class *class_);

#endif
