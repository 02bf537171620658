/** @file
 * A queue with a current time and a loop: all that a classic event-scheduling simulation needs.
 *
 * An agenda belongs to one thread at a time, which may be any. Its handler may schedule and cancel.
 * Each macro takes a pointer to the agenda and evaluates its arguments once.
 */
#ifndef TACTUS_AGENDA_H
#define TACTUS_AGENDA_H

#include <tactus/queue.h>

/** The type of an agenda, with the types of `TAC_QUEUE`. All zeros is an empty one at time zero.
 *
 * `now` is the time of the latest event; set it to start elsewhere. `queue` holds the pending
 * events, to be counted, peeked at, copied or given an order. */
#define TAC_AGENDA(Time, Event)       \
    struct {                          \
        TAC_QUEUE(Time, Event) queue; \
        __typeof__(Time) now;         \
        tac_status tac__refusal;      \
    }

/** As tac_queue_schedule(), but refuses a time before `now` with `TAC_ERR_PAST`. A refusal also
 * ends the run, or the next one, so a handler need not check for it. */
#define tac_agenda_at(agenda, time, ...) TAC__AGENDA_SCHEDULE(at, agenda, (time), (__VA_ARGS__))

/** As tac_agenda_at(), `delay` after `now`, on a clock that is a number. Overflow is
 * `TAC_ERR_RANGE`. */
#define tac_agenda_after(agenda, delay, ...)                                  \
    __extension__({                                                           \
        static_assert(TAC__QUEUE_CLOCK(&(agenda)->queue) != TAC__CLOCK_OTHER, \
                      "only a clock that is a number can add a delay");       \
        TAC__AGENDA_SCHEDULE(after, agenda, (delay), (__VA_ARGS__));          \
    })

/** As tac_queue_cancel(). */
#define tac_agenda_cancel(agenda, id) tac_queue_cancel(&(agenda)->queue, id)

/** Calls `void handle(Agenda *, State *, Event)` on each event in turn, with `now` at its time.
 * Returns `TAC_IDLE` when none is left, or the first refusal. The run can be resumed after it. */
#define tac_agenda_run(agenda, state, handle) TAC__AGENDA_RUN(agenda, state, handle, false)

/** As tac_agenda_run(), but before each event asks `bool is_done(const Agenda *, const State *)`,
 * and returns `TAC_STOPPED` if it says so. */
#define tac_agenda_run_until(agenda, state, handle, is_done)                                       \
    __extension__({                                                                                \
        static_assert(TAC__SAME(TAC__VALUE_TYPE(is_done), bool (*)(const __typeof__(*(agenda)) *,  \
                                                                   const __typeof__(*(state)) *)), \
                      "the test must be: bool is_done(const Agenda *, const State *)");            \
        TAC__VALUE_TYPE(is_done) tac__is_done = is_done;                                           \
        TAC__AGENDA_RUN(agenda, state, handle, tac__is_done(tac__agenda, tac__state));             \
    })

/** Frees an agenda's memory, and with it the pending events. */
#define tac_agenda_free(agenda) tac_queue_free(&(agenda)->queue)

#define TAC__AGENDA_SCHEDULE(when, agenda, time, event)                                     \
    __extension__({                                                                         \
        TAC__QUEUE_ARGUMENTS(&(agenda)->queue, time, event);                                \
        TAC__VALUE_TYPE(agenda) tac__agenda = agenda;                                       \
        tac__agenda_note(&tac__agenda->tac__refusal,                                        \
                         tac__agenda_##when(&tac__agenda->queue.tac__any,                   \
                                            TAC__QUEUE_SHAPE(&tac__agenda->queue),          \
                                            TAC__CLOCK_OF(TAC__VALUE_TYPE(time)),           \
                                            &tac__agenda->now, &tac__time, &tac__payload)); \
    })

#define TAC__AGENDA_RUN(agenda, state, handle, done)                                               \
    __extension__({                                                                                \
        typedef TAC__QUEUE_PAYLOAD(&(agenda)->queue) tac__event_type;                              \
        TAC__VALUE_TYPE(agenda) tac__agenda = agenda;                                              \
        TAC__VALUE_TYPE(state) tac__state = state;                                                 \
        TAC__VALUE_TYPE(handle) tac__handle = handle;                                              \
        static_assert(                                                                             \
            TAC__SAME(__typeof__(tac__handle),                                                     \
                      void (*)(__typeof__(tac__agenda), __typeof__(tac__state), tac__event_type)), \
            "the handler must be: void handle(Agenda *, State *, Event)");                         \
        tac__event_type tac__next;                                                                 \
        bool tac__done = false;                                                                    \
        while (!tac__agenda->tac__refusal) {                                                       \
            tac__done = (done);                                                                    \
            if (tac__done || !tac_queue_pop(&tac__agenda->queue, &tac__agenda->now, &tac__next))   \
                break;                                                                             \
            tac__handle(tac__agenda, tac__state, tac__next);                                       \
        }                                                                                          \
        tac__agenda_outcome(&tac__agenda->tac__refusal, tac__done);                                \
    })

TAC__INLINE tac_queue_id tac__agenda_at(tac__queue *queue, tac__queue_shape shape, tac__clock given,
                                        const void *now, const void *time, const void *event) {
    bool past = shape.clock == TAC__CLOCK_OTHER
                    ? queue->compare && queue->compare(time, now) < 0
                    : tac__clock_key(shape.clock, time) < tac__clock_key(shape.clock, now);
    if (past && tac__clock_holds(shape.clock, given, time))
        return TAC_ERR_PAST;
    return tac__queue_schedule(queue, shape, given, time, event);
}

TAC__INLINE tac_queue_id tac__agenda_after(tac__queue *queue, tac__queue_shape shape,
                                           tac__clock given, const void *now, const void *delay,
                                           const void *event) {
    union {
        uint64_t natural;
        int64_t whole;
        double real;
    } time, step;
    memcpy(&time, now, sizeof time);
    memcpy(&step, delay, sizeof step);
    bool real = shape.clock == TAC__CLOCK_DOUBLE;
    if (real ? step.real < 0 : given != TAC__CLOCK_UNSIGNED && step.whole < 0)
        return TAC_ERR_PAST;
    if (real)
        time.real += step.real;
    else if (shape.clock == TAC__CLOCK_SIGNED
                 ? __builtin_add_overflow(time.whole, step.natural, &time.whole)
                 : __builtin_add_overflow(time.natural, step.natural, &time.natural))
        return TAC_ERR_RANGE;
    return tac__queue_schedule(queue, shape, shape.clock, &time, event);
}

TAC__INLINE tac_queue_id tac__agenda_note(tac_status *refusal, tac_queue_id id) {
    if (id < 0 && *refusal == TAC_OK)
        *refusal = (tac_status)id;
    return id;
}

TAC__INLINE tac_status tac__agenda_outcome(tac_status *refusal, bool done) {
    tac_status refused = *refusal;
    *refusal = TAC_OK;
    if (refused != TAC_OK)
        return refused;
    return done ? TAC_STOPPED : TAC_IDLE;
}

#endif
