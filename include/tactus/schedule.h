/** @file
 * Events in the future: once or periodic, cancellable or not.
 *
 * A model schedules on its own ports, from its handlers. The host schedules on any port, between
 * steps. Each call returns a status; in a handler, an error also fails the run.
 */
#ifndef TACTUS_SCHEDULE_H
#define TACTUS_SCHEDULE_H

#include <tactus/port.h>

TAC__BEGIN_API

/** The last phase of an instant. The first is 0. */
#define TAC_PHASE_MAX 255

/** The highest rate, at which an event repeats in each unit of time. */
#define TAC_HZ_MAX TAC__PER_SECOND

/** When an event is due. Made by the functions below, on any thread. They refuse to compile with a
 * floating time: one and a half seconds is `TAC_SECONDS(1.5)`.
 */
typedef struct tac_when {
    tac_time time;    /**< A delay, or an absolute time. */
    tac_time period;  /**< The period, for ::TAC_BY_PERIOD. */
    double hz;        /**< The rate, for ::TAC_BY_RATE. */
    int phase;        /**< 0 to ::TAC_PHASE_MAX. */
    uint8_t repeat;   /**< A ::tac_repetition. */
    bool is_absolute; /**< How to read `time`. */
    bool skips_first; /**< Whether the first occurrence is one period after `time`. */
} tac_when;

/** How an event repeats. */
typedef enum tac_repetition {
    TAC_ONCE,      /**< Not at all. */
    TAC_BY_PERIOD, /**< Every whole number of units of time. */
    TAC_BY_RATE,   /**< So many times a second. */
} tac_repetition;

/** Once, `delay` from now. */
TAC__INLINE tac_when tac_after(tac_time delay) {
    tac_when when = {delay, 0, 0, 0, TAC_ONCE, false, false};
    return when;
}

/** Once, at `time`. */
TAC__INLINE tac_when tac_at(tac_time time) {
    tac_when when = tac_after(time);
    when.is_absolute = true;
    return when;
}

/** At `first`, and then every `period`. */
TAC__INLINE tac_when tac_repeat(tac_when first, tac_time period) {
    first.repeat = TAC_BY_PERIOD;
    first.period = period;
    return first;
}

/** At `first`, and then `hz` times a second. Each time is rounded apart, so there is no drift. */
TAC__INLINE tac_when tac_repeat_hz(tac_when first, double hz) {
    first.repeat = TAC_BY_RATE;
    first.hz = hz;
    return first;
}

/** Every `period`, starting one period from now. */
TAC__INLINE tac_when tac_every(tac_time period) {
    tac_when when = tac_repeat(tac_after(0), period);
    when.skips_first = true;
    return when;
}

/** `hz` times a second, starting one period from now. */
TAC__INLINE tac_when tac_every_hz(double hz) {
    tac_when when = tac_repeat_hz(tac_after(0), hz);
    when.skips_first = true;
    return when;
}

/** The same times, in a later phase: after all that earlier phases cause has settled. */
TAC__INLINE tac_when tac_in_phase(int phase, tac_when when) {
    when.phase = phase;
    return when;
}

/** The phase that the model's handler is running in; for the host, 0. */
int tac_phase(const void *self);

/** `tac_schedule(&port, when, value)` schedules a copy of the value. An input receives it, an
 * output sends it, and a replier answers it into its sinks. A `void` port takes no value.
 */
#define tac_schedule(port, ...) \
    TAC__SCHEDULE(port, TAC__WITHOUT_KEY(port, TAC__FIRST(__VA_ARGS__)), __VA_ARGS__)

/** `tac_schedule_keyed(&key, &port, when, value)` also stores a ::tac_key, for tac_cancel(). */
#define tac_schedule_keyed(key, port, ...) \
    TAC__SCHEDULE(port, TAC__WITH_KEY(key, port, TAC__FIRST(__VA_ARGS__)), __VA_ARGS__)

/** `tac_send_after(&output, delay, value)` is tac_schedule() on an output, with tac_after(). */
#define tac_send_after(output, ...) \
    TAC__SCHEDULE(output, TAC__SEND_AFTER(output, TAC__FIRST(__VA_ARGS__)), __VA_ARGS__)

/** Cancels an event, with all its later occurrences, unless its handler has started. Returns
 * whether there was one. For the handlers of the model that the event is for, or the host.
 */
bool tac_cancel(const void *self, tac_key key);

/** An input that has at most one event of its own pending, such as a watchdog's. */
#define TAC_TIMER(T) TAC__PORT(tac__timer, TAC_PORT_TIMER, T, void)

/** `tac_arm(&timer, when, value)` schedules the timer's event, in place of any pending one. */
#define tac_arm(timer, ...) \
    TAC__SCHEDULE(timer, TAC__ARM(timer, TAC__FIRST(__VA_ARGS__)), __VA_ARGS__)

/** Cancels the timer's event. Returns whether there was one. For its model's handlers, or the host.
 */
#define tac_disarm(timer) tac__disarm(TAC__TIMER(timer))

/** Whether the timer's event is pending. In the handler of a single event, it no longer is.
 * For its model's handlers, or the host.
 */
#define tac_is_armed(timer) tac__is_armed(TAC__TIMER(timer))

/** @cond */
#define tac_phase(self) tac_phase(TAC__AS_MODEL(self))
#define tac_cancel(self, ...) tac_cancel(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_after(delay) tac_after(TAC__TIME(delay))
#define tac_at(time) tac_at(TAC__TIME(time))
#define tac_repeat(first, period) tac_repeat(first, TAC__TIME(period))
#define tac_every(period) tac_every(TAC__TIME(period))
/** @endcond */

#define TAC__NOT_A_TIMER "this call needs a TAC_TIMER"
#define TAC__TIMER(timer) TAC__PORT_OF_KIND(timer, TAC_PORT_TIMER, TAC__NOT_A_TIMER)

#ifdef __cplusplus
#define TAC__WHEN(when) when
#else
#define TAC__WHEN(when)                                                      \
    __extension__({                                                          \
        __auto_type tac__when = when;                                        \
        TAC__REQUIRE(TAC__SAME(__typeof__(tac__when), tac_when),             \
                     "say when with tac_after, tac_at or tac_every");        \
        _Generic(tac__when, tac_when : tac__when, default : (tac_after)(0)); \
    })
#endif

#define TAC__SCHEDULE(port, call, ...)                                             \
    TAC__IF_VALID(port)                                                            \
    (__extension__({                                                               \
        TAC__NAME_PORT(tac__Target, port);                                         \
        TAC__REQUIRE(TAC__IS((tac__Target)0, TAC__SCHEDULABLE),                    \
                     "only an input, an output or a replier can be scheduled on"); \
        TAC__ARGUMENT((tac__Target)0, tac__scheduled, __VA_ARGS__);                \
        call;                                                                      \
    }))

/* The calls for TAC__SCHEDULE, which has put the value in `tac__scheduled`. */

#define TAC__TARGET(port) tac__lasting(TAC__BASE(TAC__ADDRESS(tac__Target, port)))

#define TAC__WITHOUT_KEY(port, when)                                                          \
    tac__schedule(TAC__TARGET(port), TAC__WHEN(when), &tac__scheduled, sizeof tac__scheduled, \
                  alignof(TAC__VALUE_OF((tac__Target)0)))

#define TAC__WITH_KEY(key, port, when)                                 \
    TAC__REQUIRE(TAC__MAY_POINT_TO(key, tac_key),                      \
                 "tac_schedule_keyed needs the address of a tac_key"); \
    tac__schedule_fully(TAC__TARGET(port), TAC__WHEN(when), &tac__scheduled, key)

#define TAC__SEND_AFTER(output, delay)                                                     \
    TAC__REQUIRE(TAC__IS((tac__Target)0, TAC__OUTPUTS), "tac_send_after needs an output"); \
    TAC__WITHOUT_KEY(output, tac_after(delay))

#define TAC__ARM(timer, when)                                                \
    TAC__REQUIRE(TAC__IS((tac__Target)0, TAC_PORT_TIMER), TAC__NOT_A_TIMER); \
    tac__arm(TAC__TARGET(timer), TAC__WHEN(when), &tac__scheduled)

tac_status tac__schedule_small(tac__port *port, tac_time delay, tac__parcel payload);
tac_status tac__schedule_small_at(tac__port *port, tac_time time, tac__parcel payload);
tac_status tac__schedule_boxed(tac__port *port, tac_time delay, const void *value);
tac_status tac__schedule_when(tac__port *port, const tac_when *when, const void *value,
                              tac_key *key);
tac_status tac__arm_when(tac__port *timer, const tac_when *when, const void *value);
bool tac__disarm(tac__port *timer);
bool tac__is_armed(tac__port *timer);

/* These two let `when` be built in place, rather than built and then copied. */
TAC__INLINE tac_status tac__schedule_fully(tac__port *port, tac_when when, const void *value,
                                           tac_key *key) {
    return tac__schedule_when(port, &when, value, key);
}

TAC__INLINE tac_status tac__arm(tac__port *timer, tac_when when, const void *value) {
    return tac__arm_when(timer, &when, value);
}

TAC__INLINE tac_status tac__schedule(tac__port *port, tac_when when, const void *value, size_t size,
                                     size_t alignment) {
    bool is_small = TAC__IS_SMALL(size, alignment);
    if (when.repeat || when.phase || (when.is_absolute && !is_small))
        return tac__schedule_fully(port, when, value, NULL);
    if (!is_small)
        return tac__schedule_boxed(port, when.time, value);
    return when.is_absolute ? tac__schedule_small_at(port, when.time, tac__pack(value, size))
                            : tac__schedule_small(port, when.time, tac__pack(value, size));
}

TAC__END_API

#endif
