#include "cli/watch.h"

#include "base/error.h"
#include "cli/crash.h"
#include "executor/control.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_DRAW_MS = 500,
    REDRAW_MS = 200,
    PATROL_MS = 500,
    GRACE_MS = 1000, /* `timeout` and `mpirun` send their signal twice in a row */
};

#define ERASE_LINE "\r\033[K"

void tac__watch_hold(tac__watch *watch) {
    uv_mutex_lock(&watch->lock);
    if (watch->is_showing)
        fputs(ERASE_LINE, stderr);
    watch->is_showing = false;
}

void tac__watch_release(tac__watch *watch) {
    uv_mutex_unlock(&watch->lock);
}

void tac__watch_add(tac__watch *watch, tac__run *run) {
    uv_mutex_lock(&watch->lock);
    run->next_watched = watch->runs;
    watch->runs = run;
    if (watch->signal)
        tac_halt(run->sim);
    uv_mutex_unlock(&watch->lock);
}

void tac__watch_remove(tac__watch *watch, tac__run *run) {
    if (run->is_quiet)
        uv_mutex_lock(&watch->lock);
    else
        tac__watch_hold(watch);
    tac__run **link = &watch->runs;
    while (*link && *link != run)
        link = &(*link)->next_watched;
    if (*link)
        *link = run->next_watched;
    uv_mutex_unlock(&watch->lock);
}

/* Signals. */

int tac__run_signal(const tac__run *run) {
    tac__watch *watch = run->command->watch;
    uv_mutex_lock(&watch->lock);
    int number = watch->signal;
    uv_mutex_unlock(&watch->lock);
    return number;
}

/* From now on a signal ends the process, which is the way out of a handler that is stuck. */
static void stop_catching(uv_timer_t *grace) {
    tac__watch *watch = grace->loop->data;
    tac__stop_signals_stop(&watch->signals);
}

void tac__watch_halt(tac__watch *watch, int number) {
    uv_mutex_lock(&watch->lock);
    watch->signal = number;
    for (tac__run *run = watch->runs; run; run = run->next_watched)
        tac_halt(run->sim);
    uv_mutex_unlock(&watch->lock);
}

static void halt_runs(uv_signal_t *handle, int number) {
    tac__watch *watch = handle->loop->data;
    if (!uv_is_active((uv_handle_t *)&watch->grace))
        uv_timer_start(&watch->grace, stop_catching, GRACE_MS, 0);
    tac__watch_halt(watch, number);
}

/* Progress. */

void tac__run_show_count(const tac__run *run, size_t done, size_t total) {
    tac__watch *watch = run->command->watch;
    if (total)
        uv_mutex_lock(&watch->lock);
    else
        tac__watch_hold(watch);
    watch->done = done;
    watch->total = total;
    uv_mutex_unlock(&watch->lock);
}

static tac_text roughly(double seconds) {
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{31557600, "y"}, {86400, "d"}, {3600, "h"},  {60, "min"},  {1, "s"},
                 {1e-3, "ms"},    {1e-6, "us"}, {1e-9, "ns"}, {1e-12, "ps"}};
    size_t i = 0;
    while (i + 1 < TAC__LENGTH(units) && (seconds > 0 ? seconds : 1) < units[i].seconds)
        i++;
    tac_text text;
    snprintf(text.text, sizeof text.text, "%.1f %s", seconds / units[i].seconds, units[i].name);
    return text;
}

static void draw_time(const tac__run *run) {
    double now = tac_to_seconds(tac__sim_glimpse(run->sim));
    double end = tac_to_seconds(run->until);
    if (run->until > 0)
        fprintf(stderr, ERASE_LINE "%3.0f%%  %s of %s simulated", floor(100 * now / end),
                roughly(now).text, roughly(end).text);
    else
        fprintf(stderr, ERASE_LINE "%s simulated", roughly(now).text);
}

static void draw(uv_timer_t *redraw) {
    tac__watch *watch = redraw->loop->data;
    if (tac__is_in_background())
        return; /* the line is the shell's */
    uv_mutex_lock(&watch->lock);
    if (watch->total || (watch->runs && !watch->runs->is_quiet)) {
        if (watch->total)
            fprintf(stderr, ERASE_LINE "%zu of %zu runs", watch->done, watch->total);
        else
            draw_time(watch->runs);
        fprintf(stderr, " in %s", roughly((double)(uv_hrtime() - watch->start_ns) / 1e9).text);
        watch->is_showing = true;
    }
    uv_mutex_unlock(&watch->lock);
}

static bool can_redraw(void) {
    const char *terminal = getenv("TERM");
    return uv_guess_handle(fileno(stderr)) == UV_TTY &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

/* The thread. */

/* An island may have run ahead of a failure, into a handler that never returns. */
static void look_for_stragglers(uv_timer_t *patrol) {
    tac__watch *watch = patrol->loop->data;
    const tac_error *error = NULL;
    uv_mutex_lock(&watch->lock);
    const tac__run *run = watch->runs;
    while (run && !(error = tac__sim_give_up_on_stragglers(run->sim)))
        run = run->next_watched;
    uv_mutex_unlock(&watch->lock);
    if (error)
        tac__end_with_error(run, error);
}

static void stop_loop(uv_async_t *quit) {
    uv_stop(quit->loop);
}

static void run_loop(void *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
}

/* Returns whether libuv did all that was asked. */
static bool start_handles(tac__watch *watch) {
    uv_loop_t *loop = &watch->loop;
    loop->data = watch;
    return !uv_async_init(loop, &watch->quit, stop_loop) && !uv_timer_init(loop, &watch->grace) &&
           !uv_timer_init(loop, &watch->redraw) && !uv_timer_init(loop, &watch->patrol) &&
           !uv_timer_start(&watch->patrol, look_for_stragglers, PATROL_MS, PATROL_MS) &&
           tac__stop_signals_start(&watch->signals, loop, halt_runs) &&
           !(can_redraw() && uv_timer_start(&watch->redraw, draw, FIRST_DRAW_MS, REDRAW_MS));
}

tac_status tac__watch_start(tac__watch *watch, tac_error *error) {
    watch->start_ns = uv_hrtime();
    if (uv_mutex_init(&watch->lock) == 0) {
        if (tac__loop_init(&watch->loop) == 0) {
            if (start_handles(watch) && !uv_thread_create(&watch->thread, run_loop, &watch->loop))
                return TAC_OK;
            tac__loop_close(&watch->loop);
        }
        uv_mutex_destroy(&watch->lock);
    }
    return tac__error_set(error, TAC_ERR_IO, "cannot watch for signals: out of threads or files");
}

void tac__watch_stop(tac__watch *watch) {
    uv_async_send(&watch->quit);
    uv_thread_join(&watch->thread);
    tac__loop_close(&watch->loop);
    tac__watch_hold(watch);
    tac__watch_release(watch);
    uv_mutex_destroy(&watch->lock);
}
