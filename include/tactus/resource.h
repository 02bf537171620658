/** @file
 * Resources: units, such as servers or berths, that tasks and handlers take turns to hold.
 *
 * A resource is a member of a model, listed in TAC_PORTS(), and is saved in checkpoints. Tasks
 * acquire it, and plain handlers claim it. Both wait in one line, by priority and then in the order
 * in which they came. One who must wait holds up those behind it.
 */
#ifndef TACTUS_RESOURCE_H
#define TACTUS_RESOURCE_H

#include <tactus/task.h>

TAC__BEGIN_API

#define TAC__RESOURCE_MEMBERS \
    uint64_t in_use;          \
    uint64_t capacity;        \
    bool is_preemptive;       \
    tac_level busy;           \
    tac_level waiting;        \
    tac_tally wait;           \
    tac_counter preemptions;  \
    tac_counter withdrawals;

/** A resource whose claims each carry a `T`, or `void`.
 *
 * It has `capacity` units, of which `in_use` are held. If `is_preemptive`, one who finds too few
 * takes them from holders of a lower priority: the lowest first, and of those the last to come.
 * `capacity` and `is_preemptive` are set while building.
 *
 * Its statistics are the levels `busy`, of units, and `waiting`; the tally `wait`, of the seconds
 * before each grant; and the counters `preemptions` and `withdrawals`, of those who left the line.
 */
#define TAC_RESOURCE(T) \
    TAC__PORT_TYPE(TAC__PORT_BODY(tac__waitable, TAC_PORT_RESOURCE, T, void); TAC__RESOURCE_MEMBERS)

/** The usual resource, for tasks. */
typedef TAC_RESOURCE(void) tac_resource;

/** `tac_acquire(&self->resource, timeout)` waits for a unit, as in <tactus/task.h>. If the task is
 * pre-empted it no longer holds that, and its wait, or else its next, ends with ::TAC_PREEMPTED.
 */
#define tac_acquire(...) TAC__ACQUIRE(TAC__FIRST(__VA_ARGS__), 1, __VA_ARGS__)

/** `tac_acquire_units(&self->resource, units, timeout)` waits until it can have them all. */
#define tac_acquire_units(resource, ...) \
    TAC__ACQUIRE(resource, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** tac_acquire_units() as a choice of tac_select(). */
#define tac_acquiring(resource, units) \
    tac__choice_of(TAC__TO_ACQUIRE, TAC__RESOURCE(resource), NULL, TAC__ONCE(units), 0)

/** Gives back what the running task last acquired of the resource. After a pre-emption there may be
 * nothing to give, and it returns false; otherwise that is a mistake.
 */
#define tac_release(resource) tac__release(TAC__RESOURCE(resource))

/** `tac_claim(&self->resource, priority, value)` asks for a unit without waiting, and returns a
 * ::tac_ticket. The claim keeps a copy of the value until tac_unclaim(). For the model's handlers.
 */
#define tac_claim(resource, ...)                                                        \
    __extension__({                                                                     \
        TAC__ARGUMENT(resource, tac__given, __VA_ARGS__);                               \
        tac__claim_unit(TAC__RESOURCE(resource), TAC__FIRST(__VA_ARGS__), &tac__given); \
    })

/** `TAC_CLAIM_HANDLER(Model, resource, tac_ticket ticket, tac_status status, T *value) { ... }` is
 * called with ::TAC_OK when a claim gets its unit, and with ::TAC_PREEMPTED when it loses that and
 * goes back to its place in the line. It runs within the call that caused this, even tac_claim(),
 * and never within itself. For `void`, leave out the last parameter.
 */
#define TAC_CLAIM_HANDLER(Model, resource, ticket, ...) \
    TAC__NAME_MEMBER(Model, resource);                  \
    TAC__BY_ARITY(TAC__CLAIM_HANDLER_, __VA_ARGS__)(Model, resource, ticket, __VA_ARGS__)

/** Ends a claim: it gives back its unit, or leaves the line. Returns false if it had ended. */
#define tac_unclaim(resource, ticket) tac__unclaim(TAC__RESOURCE(resource), ticket)

/** Whether a claim is in the line: not granted, and not ended. */
#define tac_is_in_line(resource, ticket) tac__is_in_line(TAC__RESOURCE(resource), ticket)

/** The `T *` of a claim, valid until it ends; or NULL if it has. */
#define tac_claimed(resource, ticket) \
    ((TAC__VALUE_OF(resource) *)tac__claimed(TAC__RESOURCE(resource), ticket))

/** Changes the number of units, even to 0. Holders keep theirs until they give them back. */
#define tac_set_capacity(resource, units) tac__set_capacity(TAC__RESOURCE(resource), units)

/** Pre-empts the weakest holders until no more than `capacity` units are in use: a breakdown. */
#define tac_evict(resource) tac__evict(TAC__RESOURCE(resource))

#define TAC__RESOURCE(resource) TAC__MEMBER_OF_KIND(resource, TAC_PORT_RESOURCE, "a resource")

#define TAC__ACQUIRE(resource, units, ...)                                                     \
    TAC__WAIT(                                                                                 \
        tac__acquire(TAC__RESOURCE(resource), units, TAC__TIMEOUT(__VA_ARGS__), TAC__IS_FLAT), \
        TAC__STATUS)

/* The handler's exchange has the status as its request, and the value as its reply. */
#define TAC__CLAIM_HANDLER(Model, resource, parameters, types, ...)                        \
    TAC__QUERY_HANDLER(Model, resource, TAC_PORT_RESOURCE, false, void, parameters, types, \
                       TAC__ON(Model, resource)(tac__self, tac__query->ticket, __VA_ARGS__))
#define TAC__MACROS_OF_TAC_PORT_RESOURCE "TAC_CLAIM_HANDLER is for a resource"
#define TAC__CLAIM_STATUS (*(const tac_status *)tac__query->request)

#define TAC__CLAIM_HANDLER_ONE(Model, resource, ticket, status)                    \
    TAC__REQUIRE_VOID(Model, resource);                                            \
    TAC__CLAIM_HANDLER(Model, resource,                                            \
                       (TAC__SELF(Model), ticket TAC__UNUSED, status TAC__UNUSED), \
                       (Model *, tac_ticket, tac_status), TAC__CLAIM_STATUS)
#define TAC__CLAIM_HANDLER_MANY(Model, resource, ticket, status, value)                         \
    TAC__CLAIM_HANDLER(                                                                         \
        Model, resource,                                                                        \
        (TAC__SELF(Model), ticket TAC__UNUSED, status TAC__UNUSED, value TAC__UNUSED),          \
        (Model *, tac_ticket, tac_status, TAC__VALUE_AT(Model, resource) *), TAC__CLAIM_STATUS, \
        (TAC__VALUE_AT(Model, resource) *)tac__query->replies)

tac_status tac__acquire(tac__port *resource, uint64_t units, tac_time timeout, bool is_flat);
bool tac__release(tac__port *resource);
tac_ticket tac__claim_unit(tac__port *port, int64_t priority, const void *value);
bool tac__unclaim(tac__port *port, tac_ticket ticket);
bool tac__is_in_line(tac__port *resource, tac_ticket ticket);
void *tac__claimed(tac__port *resource, tac_ticket ticket);
void tac__set_capacity(tac__port *resource, uint64_t units);
void tac__evict(tac__port *port);

TAC__END_API

#endif
