/** @file
 * Computed values: costly work whose result is not needed until an event is due.
 *
 * `tac_schedule_computed(&port, when, function, argument)` has the result of
 * `tac_schedule(&port, when, function(argument))`. But the function may run on any idle thread, at
 * any moment before the event is due. It is not started once the event has been cancelled.
 *
 * Each call is for whoever may make the call that it is named after, and returns the same status.
 * The function is called at once if that is cheaper, if the event repeats, or if the host schedules
 * it while recording or on several machines. A checkpoint computes all that it saves.
 */
#ifndef TACTUS_COMPUTED_H
#define TACTUS_COMPUTED_H

#include <tactus/model.h>
#include <tactus/schedule.h>

TAC__BEGIN_API

/** `TAC_COMPUTATION(name, From, argument, To) { return ...; }` defines `static To name(From)`, for
 * the calls below.
 *
 * It must be pure: its result follows from the argument alone, and it changes nothing. So it has no
 * `self`, and a failure is part of its result. The argument is copied, with any bytes and lists in
 * it. What it points to must stay as it is until the simulation is freed. If it crashes on another
 * thread, tac_main() names it, but cannot complete the traces: run on one thread for those.
 *
 * The event takes over the references to any bytes and lists in the result. Make them with
 * tac_bytes_new(), or take them from the argument with tac_bytes_retain().
 */
#define TAC_COMPUTATION(name, From, argument, To)                                               \
    typedef From tac__Argument_##name;                                                          \
    typedef To tac__Result_##name;                                                              \
    static To name(From argument TAC__UNUSED);                                                  \
    static void tac__compute_##name(const void *tac__from, void *tac__to) {                     \
        TAC__REQUIRE_DESCRIPTION(tac__Argument_##name, argument, "the argument of " #name);     \
        tac__Result_##name tac__result = name(*(const tac__Argument_##name *)tac__from);        \
        memcpy(tac__to, (const void *)&tac__result, sizeof tac__result);                        \
    }                                                                                           \
    static const tac_type *tac__argument_type_##name(void) {                                    \
        return TAC__TYPE_OF(tac__Argument_##name);                                              \
    }                                                                                           \
    static tac__computation tac__computation_##name TAC__UNUSED = {                             \
        tac__compute_##name, tac__argument_type_##name, sizeof(From), alignof(From), #name, 0}; \
    static To name(From argument TAC__UNUSED)

/** tac_schedule() of `function(argument)`. */
#define tac_schedule_computed(port, when, function, ...) \
    TAC__SCHEDULE_COMPUTED(port, TAC__SCHEDULABLE, TAC__NO_KEY, when, function, __VA_ARGS__)

/** tac_send_after() of `function(argument)`. */
#define tac_send_computed(output, delay, function, ...)                                   \
    TAC__SCHEDULE_COMPUTED(output, TAC__OUTPUTS, TAC__NO_KEY, tac_after(delay), function, \
                           __VA_ARGS__)

/** tac_schedule_keyed() of `function(argument)`. */
#define tac_schedule_computed_keyed(key, port, when, function, ...) \
    TAC__SCHEDULE_COMPUTED(port, TAC__SCHEDULABLE, key, when, function, __VA_ARGS__)

/** tac_arm() with `function(argument)`. */
#define tac_arm_computed(timer, when, function, ...) \
    TAC__SCHEDULE_COMPUTED(timer, TAC_PORT_TIMER, TAC__NO_KEY, when, function, __VA_ARGS__)

typedef struct tac__computation {
    void (*compute)(const void *argument, void *result);
    const tac_type *(*argument_type)(void);
    size_t argument_size, argument_alignment;
    const char *name;
    uint32_t cost_ns; /* of a call, lately, or 0; every thread reads and writes it atomically */
} tac__computation;

/* All that a call says, but for the value. */
typedef struct tac__appointment {
    tac__port *port;
    tac_when when;
    tac_key *key;
    bool arms;
} tac__appointment;

/* `result` has room for one, in case it is computed at once. */
tac_status tac__schedule_computed(const tac__appointment *at, tac__computation *computation,
                                  const void *argument, void *result);

#define TAC__NO_KEY ((tac_key *)0)

#define TAC__SCHEDULE_COMPUTED(port, kinds, key, when, function, ...)                    \
    TAC__IF_VALID(port)                                                                  \
    (__extension__({                                                                     \
        TAC__NAME_PORT(tac__Target, port);                                               \
        TAC__CHECK_COMPUTED(kinds, key, function);                                       \
        TAC__REQUIRE(TAC__FITS(TAC__VALUE_TYPE(__VA_ARGS__), tac__Argument_##function),  \
                     "the argument does not fit the parameter of " #function);           \
        TAC__FITTED(tac__Argument_##function, tac__argument, __VA_ARGS__);               \
        tac__Result_##function tac__result;                                              \
        const tac__appointment tac__made = {TAC__TARGET(port), TAC__WHEN(when), key,     \
                                            (kinds) == TAC_PORT_TIMER};                  \
        tac__schedule_computed(&tac__made, &tac__computation_##function, &tac__argument, \
                               &tac__result);                                            \
    }))

#define TAC__CHECK_COMPUTED(kinds, key, function)                                                \
    TAC__REQUIRE(TAC__IS((tac__Target)0, TAC__SCHEDULABLE),                                      \
                 "only an input, an output or a replier can be scheduled on");                   \
    TAC__REQUIRE((kinds) != TAC__OUTPUTS || TAC__IS((tac__Target)0, kinds),                      \
                 "tac_send_computed needs an output");                                           \
    TAC__REQUIRE((kinds) != TAC_PORT_TIMER || TAC__IS((tac__Target)0, kinds), TAC__NOT_A_TIMER); \
    TAC__REQUIRE(TAC__MAY_POINT_TO(key, tac_key),                                                \
                 "tac_schedule_computed_keyed needs the address of a tac_key");                  \
    TAC__REQUIRE(TAC__SAME(tac__Result_##function, TAC__VALUE_OF((tac__Target)0)) ||             \
                     TAC__IS_ANY(TAC__VALUE_OF((tac__Target)0)),                                 \
                 #function " gives another type than the port carries")

TAC__END_API

#endif
