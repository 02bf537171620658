/* What a simulation, a class and each of its ports keep for tasks and what those wait for. */
#ifndef TACTUS_TASK_MEMBERS_H
#define TACTUS_TASK_MEMBERS_H

#include "archive/archive.h"
#include "model/envelope.h"
#include "model/hooks.h"
#include "task/stacks.h"

#include <tactus/detail/task.h>

/* A view of members whose types, in the user's struct, differ only in the values that they carry.
 */
#define TAC__VIEW struct __attribute__((may_alias))

typedef struct tac__bench_tasks {
    tac__attachment attachment;
    tac__checkpoint_hook hook;
    tac__bench *bench;
    tac__stacks stacks;
    TAC__VECTOR(struct tac__staged) staged; /* what a restore has read: see saved.h */
    bool is_restoring;
    char objection[TAC_MESSAGE_SIZE];
} tac__bench_tasks;

/* The `extension` of a class. */
typedef struct tac__class_tasks {
    tac__bench_tasks *of_bench;
    tac__hook *init;                 /* the user's */
    const tac__port_info *first;     /* the first member for tasks, or NULL */
    const tac__port_info **declared; /* each tac_task, by its id less one */
    size_t declared_count;
} tac__class_tasks;

/* The `extension` of each of its ports. */
typedef struct tac__member {
    tac__task_spec spec;
    size_t shared_offset;  /* of the model's tac__model_tasks, if it has tasks */
    size_t waiting_offset; /* in the port, of the level that counts waiters; or 0 */
    size_t value_offset;   /* in a task, a claim or an item, which `value` follows */
    size_t size;           /* of one of those, with its value */
    tac__value_info value; /* as the user declared it */
    tac__handler handler;  /* the user's */
    const tac__port_info *info;
    tac__port_info revoked; /* what a task's address turns into when its wake-up is cancelled */
    uint64_t signature;     /* of a flat body's waits; 0 until it is needed */
} tac__member;

static inline tac__member *tac__member_of(const tac__port *port) {
    return port->info->extension;
}

static inline tac__port *tac__port_in(tac__model *model, const tac__port_info *info) {
    return (tac__port *)(void *)((char *)tac__self_of(model) + info->offset);
}

static inline tac__pool *tac__pool_of(const tac__model *model) {
    return &tac__outbox_of(model)->pool;
}

/* A task, claim or item for this member, with a copy of `value`; or NULL, reported. */
static inline void *tac__member_new(const tac__port *port, const void *value) {
    const tac__member *member = tac__member_of(port);
    char *made = tac__pool_take(tac__pool_of(port->model), member->size);
    if (TAC__UNLIKELY(!made))
        tac__report_memory(port->model);
    else
        tac__payload_copy(&member->value, made + member->value_offset, value);
    return made;
}

static inline void *tac__member_value(const tac__port *port, void *made) {
    return (char *)made + tac__member_of(port)->value_offset;
}

/* Moves its value to `destination`, or for NULL releases that. */
static inline void tac__member_move_out(const tac__port *port, void *made, void *destination) {
    const tac__member *member = tac__member_of(port);
    const void *value = (char *)made + member->value_offset;
    if (!destination)
        tac__payload_release(&member->value, value);
    else if (member->value.size == sizeof(uint64_t))
        memcpy(destination, value, sizeof(uint64_t));
    else
        memcpy(destination, value, member->value.size);
}

/* That, and frees it. */
static inline void tac__member_free(const tac__port *port, void *made, void *destination) {
    tac__member_move_out(port, made, destination);
    tac__pool_give(tac__pool_of(port->model), made, tac__member_of(port)->size);
}

#endif
