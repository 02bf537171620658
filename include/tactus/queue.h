/** @file
 * The event queue on its own: typed, stable, and for any clock. It needs no simulation.
 *
 * Events leave in order of time, and those of one time in the order in which they came. They may
 * be scheduled in any order, also before the last pop. An operation takes O(log n) at worst,
 * amortised, and one that fails changes nothing.
 *
 * A queue belongs to one thread at a time, which may be any. Each macro takes a pointer to the
 * queue and evaluates its arguments once.
 *
 * A clock that is a number takes O(1) an event, amortised, unless the event is before the last pop
 * or peek. Cancelling costs the same; the first cancel indexes the pending events, so other queues
 * pay nothing for it.
 *
 * An event takes 34 bytes. A payload over 16 bytes, or a time with an order, is stored apart. Up to
 * 1.5 MB is set aside so that a pop never allocates, and memory is kept for reuse until the queue
 * is freed.
 */
#ifndef TACTUS_QUEUE_H
#define TACTUS_QUEUE_H

#include <tactus/detail/queue.h>

/** The type of a queue. All zeros is an empty one: `TAC_QUEUE(double, Job) jobs = {0};`.
 *
 * `Time` is `int64_t`, `uint64_t`, `double`, or a type with a `TAC_QUEUE_ORDER`. `Payload` is any
 * plain value, and is copied. Assigning a queue moves it; tac_queue_copy() copies it.
 *
 * Of `double` times, -0.0 is 0.0, and the infinities are like any other. In C++, write `{}` for
 * `{0}`.
 */
#define TAC_QUEUE(Time, Payload)                                                                   \
    union {                                                                                        \
        tac__queue tac__any;                                                                       \
        __typeof__(Time) *tac__time_type;                                                          \
        __typeof__(Payload) *tac__payload_type;                                                    \
        static_assert(!TAC__IS_NARROW_NUMBER(Time), "a clock has 64 bits: use int64_t or double"); \
        static_assert(TAC__IS_PLAIN(Time) && TAC__IS_PLAIN(Payload),                               \
                      "times and payloads are plain values: wrap an array in a struct");           \
    }

/** Names a scheduled event when above zero. Below zero it is the `tac_status` of a refusal. */
typedef int64_t tac_queue_id;

/** Schedules the payload, given last, and returns its `tac_queue_id`.
 *
 * Refuses NaN, or an integer that the clock cannot hold, with `TAC_ERR_RANGE`, and a clock that
 * lacks its order with `TAC_ERR_STATE`. May also return `TAC_ERR_MEMORY`. */
#define tac_queue_schedule(queue, time, ...)                                                  \
    __extension__({                                                                           \
        TAC__QUEUE_ARGUMENTS(queue, (time), (__VA_ARGS__));                                   \
        tac__queue_schedule(&(queue)->tac__any, TAC__QUEUE_SHAPE(queue),                      \
                            TAC__CLOCK_OF(TAC__VALUE_TYPE(time)), &tac__time, &tac__payload); \
    })

/** Copies the earliest event to `*time` and `*payload`. False if the queue is empty. */
#define tac_queue_peek(queue, time, payload) TAC__QUEUE_READ(tac__queue_peek, queue, time, payload)

/** Moves the earliest event to `*time` and `*payload`. False if the queue is empty. */
#define tac_queue_pop(queue, time, payload) TAC__QUEUE_READ(tac__queue_pop, queue, time, payload)

/** Pops every event of the earliest time, and returns their count as a `ptrdiff_t`: 0 if the queue
 * is empty, or `TAC_ERR_MEMORY`.
 *
 * Points `*payloads`, a `Payload *`, at an array of them in order. The queue keeps that array until
 * the next such call, or until it is freed or copied over. */
#define tac_queue_pop_all(queue, time, payloads)                                           \
    __extension__({                                                                        \
        TAC__QUEUE_EXPECT(TAC__QUEUE_TIME(queue), time, "a time of this queue");           \
        TAC__QUEUE_EXPECT(TAC__QUEUE_PAYLOAD(queue) *, payloads, "a pointer to payloads"); \
        static_assert(alignof(TAC__QUEUE_PAYLOAD(queue)) <= alignof(max_align_t),          \
                      "an over-aligned payload can only be popped singly");                \
        tac__queue_pop_all(&(queue)->tac__any, TAC__QUEUE_SHAPE(queue), time, payloads);   \
    })

/** Cancels an event. False, and harmless, if `id` is not that of a pending event. */
#define tac_queue_cancel(queue, id) tac__queue_cancel(&(queue)->tac__any, id)

/** How many events are pending, as a `size_t`. */
#define tac_queue_length(queue) tac__queue_length(&(queue)->tac__any)

/** Replaces `target` with a copy of `source`, ids and order included. Copy a queue to take a
 * snapshot, and copy that back to restore it. Returns `TAC_OK` or `TAC_ERR_MEMORY`. */
#define tac_queue_copy(target, source)                                                       \
    __extension__({                                                                          \
        static_assert(TAC__SAME(TAC__QUEUE_TIME(target), TAC__QUEUE_TIME(source)) &&         \
                          TAC__SAME(TAC__QUEUE_PAYLOAD(target), TAC__QUEUE_PAYLOAD(source)), \
                      "the two queues differ in type");                                      \
        tac__queue_copy(&(target)->tac__any, &(source)->tac__any);                           \
    })

/** Frees a queue's memory. It is then empty and keeps its order, and its ids start again. */
#define tac_queue_free(queue) tac__queue_free(&(queue)->tac__any)

/** Begins the definition of an order, at file scope. The body says whether the `Time` named `a` is
 * strictly before `b`. Times of which neither is before the other are a tie.
 *
 *     TAC_QUEUE_ORDER(by_urgency, Stamp, a, b) {
 *         return a.tick != b.tick ? a.tick < b.tick : a.priority > b.priority;
 *     }
 */
#define TAC_QUEUE_ORDER(name, Time, a, b)                                                    \
    typedef Time tac__time_of_##name;                                                        \
    static inline bool name(Time a, Time b);                                                 \
    TAC__UNUSED static int tac__compare_##name(const void *tac__a, const void *tac__b) {     \
        Time tac__times[2];                                                                  \
        memcpy(&tac__times[0], tac__a, sizeof(Time));                                        \
        memcpy(&tac__times[1], tac__b, sizeof(Time));                                        \
        return name(tac__times[0], tac__times[1]) ? -1 : name(tac__times[1], tac__times[0]); \
    }                                                                                        \
    static inline bool name(Time a, Time b)

/** Gives a queue the `TAC_QUEUE_ORDER` of its clock. Returns `TAC_OK`, or `TAC_ERR_STATE` if an
 * event has been scheduled already. */
#define tac_queue_order_by(queue, order)                                       \
    __extension__({                                                            \
        static_assert(TAC__SAME(TAC__QUEUE_TIME(queue), tac__time_of_##order), \
                      "the order is for another type of time");                \
        static_assert(TAC__QUEUE_CLOCK(queue) == TAC__CLOCK_OTHER,             \
                      "a number has its own order: wrap it in a struct");      \
        tac__queue_set_order(&(queue)->tac__any, tac__compare_##order);        \
    })

#endif
