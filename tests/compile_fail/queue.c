#include <tactus/agenda.h>

typedef struct {
    int tick, priority;
} Stamp;

typedef struct {
    int amount;
} Job;

typedef TAC_QUEUE(int64_t, Job) Jobs;
typedef TAC_QUEUE(double, char *) Texts;
typedef TAC_QUEUE(Stamp, const char *) Names;
typedef TAC_AGENDA(double, int) Agenda;
typedef TAC_AGENDA(Stamp, int) Stamped;

#ifdef NARROW_CLOCK /* refused: a clock has 64 bits */
typedef TAC_QUEUE(float, int) Narrow;
#endif
#ifdef ARRAY_PAYLOAD /* refused: wrap an array in a struct */
typedef TAC_QUEUE(double, char[8]) Arrays;
#endif

TAC_QUEUE_ORDER(by_tick, Stamp, a, b) {
    return a.tick < b.tick;
}

TAC_QUEUE_ORDER(backwards, int64_t, a, b) {
    return a > b;
}

void schedule(Jobs *jobs, Texts *texts, Names *names, Job job, Stamp stamp, const char *text) {
    tac_queue_cancel(jobs, tac_queue_schedule(jobs, 1, job));
    tac_queue_schedule(names, stamp, text);
    tac_queue_length(texts);
    tac_queue_schedule(names, stamp, "a literal");
#ifndef __cplusplus
    tac_queue_schedule(texts, 1, NULL);
#endif
#ifdef FRACTION_FOR_TICKS /* refused: the time does not fit */
    tac_queue_schedule(jobs, 1.5, job);
#endif
#ifdef OTHER_STRUCT /* refused: does not fit the payload */
    tac_queue_schedule(jobs, 1, stamp);
#endif
#ifdef NUMBER_FOR_POINTER /* refused: does not fit the payload */
    tac_queue_schedule(texts, 1, 7);
#endif
#ifdef OTHER_POINTER /* refused: does not fit the payload */
    tac_queue_schedule(texts, 1, &job);
#endif
#ifdef CONST_DROPPED /* refused: does not fit the payload */
    tac_queue_schedule(texts, 1, text);
#endif
}

void take(Jobs *jobs, Jobs *saved, Names *names, int64_t *time, Job *job) {
    tac_queue_peek(jobs, time, job);
    tac_queue_pop(jobs, time, job);
    tac_queue_pop_all(jobs, time, &job);
    tac_queue_copy(saved, jobs);
    tac_queue_order_by(names, by_tick);
#ifdef POP_OTHER_TIME /* refused: a pointer to a time of this queue */
    tac_queue_pop(jobs, &job->amount, job);
#endif
#ifdef POP_OTHER_PAYLOAD /* refused: a pointer to a payload of this queue */
    tac_queue_pop(jobs, time, time);
#endif
#ifdef POP_ALL_INTO_ONE /* refused: a pointer to a pointer to payloads */
    tac_queue_pop_all(jobs, time, job);
#endif
#ifdef COPY_OTHER_QUEUE /* refused: the two queues differ in type */
    tac_queue_copy(names, jobs);
#endif
#ifdef ORDER_OF_OTHER_TIME /* refused: the order is for another type */
    tac_queue_order_by(names, backwards);
#endif
#ifdef ORDER_OF_NUMBERS /* refused: a number has its own order */
    tac_queue_order_by(jobs, backwards);
#endif
}

void handle(Agenda *agenda, Job *job, int event);
bool is_done(const Agenda *agenda, const Job *job);

void run(Agenda *agenda, Stamped *stamped, Job *job, Stamp *stamp) {
    tac_agenda_after(agenda, 1, 2);
    tac_agenda_at(stamped, *stamp, 2);
    tac_agenda_run(agenda, job, handle);
    tac_agenda_run_until(agenda, job, handle, is_done);
#ifdef FRACTION_FOR_EVENT /* refused: does not fit the payload */
    tac_agenda_at(agenda, 1, 2.5);
#endif
#ifdef DELAY_OF_STRUCT /* refused: only a clock that is a number */
    tac_agenda_after(stamped, *stamp, 2);
#endif
#ifdef OTHER_STATE /* refused: the handler must be */
    tac_agenda_run(agenda, stamp, handle);
#endif
#ifdef HANDLER_FOR_TEST /* refused: the test must be */
    tac_agenda_run_until(agenda, job, handle, handle);
#endif
}
