/* How workers sleep and wake, and the barrier at the end of a job: src/executor/crew.c.
 *
 * The host offers two jobs in turn, of two pieces each, and then dismisses the crew. The first job's
 * pieces wait for each other, so a worker that is not woken shows as an invalid end state. With
 * NESTED, each piece of a job offers a job of its own. Each other upper-case name that is tested
 * with #ifdef or #ifndef breaks the protocol in one way. */

#ifdef NESTED
#define THREADS 2
#else
#define THREADS 3
#endif
#define PIECES 2
#define MAIN 0            /* the host's job; job 1 + t is that of a piece on thread t */
#define JOBS (THREADS + 1)
#define NONE JOBS

bool locked, is_dismissed, needs_company;
byte sleepers, open_count;
bool is_waiting[THREADS]; /* on the condition variable */
bool exists[JOBS + 1], is_open[JOBS + 1];
byte helpers[JOBS + 1], claimed[JOBS + 1], finished[JOBS + 1];

#define is_over(own) (own == NONE -> is_dismissed : helpers[own] == 0)
#define can_help(own) ((own == NONE || own == MAIN) && open_count > 0)

inline lock() { atomic { !locked -> locked = true } }
inline unlock() { locked = false }

inline unlock_and_wake(is_news) {
    atomic { wakes = (is_news && sleepers > 0); unlock() };
    if
    :: wakes -> d_step {
            is_waiting[0] = false;
            is_waiting[1] = false;
            is_waiting[THREADS - 1] = false;
            wakes = false
        }
    :: else
    fi
}

/* Spinning may end with news or without, so only the sleep needs a model. */
inline wait_for_news(own) {
    if
    :: is_over(own) || can_help(own)
    :: lock();
        sleepers++;
        do
#ifndef NO_LAST_LOOK
        :: is_over(own) || can_help(own) -> break
        :: else ->
#else
        :: true ->
#endif
            atomic { is_waiting[self] = true; unlock() };
            atomic { !is_waiting[self] && !locked -> locked = true };
#ifdef NO_LAST_LOOK
            break
#endif
        od;
        atomic { sleepers--; unlock() }
    fi
}

inline offer(job) {
    d_step { exists[job] = true; claimed[job] = 0; finished[job] = 0 };
    lock();
    d_step { is_open[job] = true; open_count++ };
#ifdef SILENT_OFFER
    unlock()
#else
    unlock_and_wake(true)
#endif
}

inline leave(job, is_helper) {
    lock();
    d_step {
        assert(exists[job]);
        open_count = open_count - is_open[job];
        is_open[job] = false
    };
    helpers[job] = helpers[job] - is_helper;
#ifdef SILENT_LEAVING
    unlock()
#else
    unlock_and_wake((is_helper && helpers[job] == 0))
#endif
}

/* The owner's stack frame, which holds the job, is gone after this. */
inline pass_barrier(job) {
    d_step { assert(finished[job] == PIECES); exists[job] = false }
}

inline work_at_leaf(job) {
    do
    :: atomic { claimed[job] < PIECES -> assert(exists[job]); claimed[job]++ };
        finished[job]++
    :: atomic { claimed[job] == PIECES -> assert(exists[job]) }; break
    od
}

inline work_at_main() {
    do
    :: atomic { claimed[MAIN] < PIECES -> assert(exists[MAIN]); claimed[MAIN]++ };
        !needs_company || claimed[MAIN] == PIECES;
#ifdef NESTED
        offer(1 + self);
        work_at_leaf(1 + self);
        leave(1 + self, false);
        do
        :: helpers[1 + self] == 0 -> break
        :: else -> wait_for_news((1 + self))
        od;
        pass_barrier(1 + self);
#endif
        finished[MAIN]++
    :: atomic { claimed[MAIN] == PIECES -> assert(exists[MAIN]) }; break
    od
}

inline join_open_job() {
    lock();
    if
    :: is_open[0] -> joined = 0
    :: is_open[1] -> joined = 1
    :: is_open[2] -> joined = 2
    :: else -> joined = NONE
    fi;
#ifdef JOIN_AFTER_UNLOCK
    unlock();
    helpers[joined] = helpers[joined] + (joined != NONE)
#else
    helpers[joined] = helpers[joined] + (joined != NONE);
    unlock()
#endif
}

inline help_until_over(own) {
    do
    :: is_over(own) -> break
    :: else ->
        wait_for_news(own);
        if
        :: can_help(own) -> join_open_job()
        :: else -> joined = NONE
        fi;
        if
        :: joined == MAIN -> work_at_main(); leave(MAIN, true)
        :: joined != MAIN && joined != NONE -> work_at_leaf(joined); leave(joined, true)
        :: else
        fi;
        joined = 0
    od
}

active proctype host() {
    byte self = 0, joined, jobs;
    bool wakes;
    do
    :: jobs < 2 ->
        d_step { needs_company = (jobs == 0); jobs++ };
        offer(MAIN);
        work_at_main();
        leave(MAIN, false);
        help_until_over(MAIN);
        pass_barrier(MAIN)
    :: else -> break
    od;
    lock();
    is_dismissed = true;
    unlock_and_wake(true)
}

active [THREADS - 1] proctype worker() {
    byte self = _pid, joined;
    bool wakes;
    help_until_over(NONE)
}
