/* A thread that halts the runs when a signal comes, and shows their progress on a terminal. */
#ifndef TACTUS_CLI_WATCH_H
#define TACTUS_CLI_WATCH_H

#include "cli/run.h"
#include "os/process.h"

typedef struct tac__watch {
    uv_thread_t thread;
    uv_loop_t loop;
    tac__stop_signals signals;
    uv_timer_t redraw, grace, patrol;
    uv_async_t quit;

    uv_mutex_t lock; /* over the rest, and the terminal's last line */
    tac__run *runs;
    int signal;
    size_t done, total;
    uint64_t start_ns;
    bool is_showing;
} tac__watch;

/* `watch` is zeroed. After a failure there is nothing to stop. */
tac_status tac__watch_start(tac__watch *watch, tac_error *error);
void tac__watch_stop(tac__watch *watch);

/* The rest is for any thread. Removing a run that is not watched does nothing. */
void tac__watch_add(tac__watch *watch, tac__run *run);
void tac__watch_remove(tac__watch *watch, tac__run *run);

/* Halts every run, now and to come, as the signal of that number does. */
void tac__watch_halt(tac__watch *watch, int number);

/* Between these two, the terminal is clear of progress, so a line can be printed. */
void tac__watch_hold(tac__watch *watch);
void tac__watch_release(tac__watch *watch);

#endif
