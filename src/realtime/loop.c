#include <tactus/loop.h>

#include "os/thread.h"
#include "realtime/live.h"

#include <stdlib.h>

enum { SLICE_NS = 1000000, NS_PER_MS = 1000000 };

/* What both ways of running have. It is the first member of each, and its handles' data. */
typedef struct {
    tac_run_callback *done;
    void *context;
    tac_status result;
    unsigned open_handles;
} loop_run;

static void on_closed(uv_handle_t *handle) {
    loop_run *self = handle->data;
    if (--self->open_handles)
        return;
    loop_run ended = *self;
    free(self);
    ended.done(ended.result, ended.context);
}

static void close_handle(loop_run *self, void *handle) {
    self->open_handles++;
    uv_close(handle, on_closed);
}

static tac__goal goal_for(tac_time deadline) {
    return (tac__goal){deadline == TAC_TIME_MAX ? TAC__TO_IDLE : TAC__TO_DEADLINE,
                       .limit = deadline};
}

/* In the loop. Turns are taken just before it would block, so they see whatever its callbacks have
 * scheduled. The timer and the bell only keep it from blocking for too long. */

typedef struct {
    loop_run common;
    tac__live_step step;
    uv_prepare_t turns;
    uv_timer_t timer;
    uv_async_t bell;
} run_in_loop;

static void finish(run_in_loop *self, tac_status result) {
    self->common.result = result;
    tac__inbox_set_bell(self->step.live->inbox, NULL);
    close_handle(&self->common, &self->turns);
    close_handle(&self->common, &self->timer);
    close_handle(&self->common, &self->bell);
}

static void abandon(tac__live_step *step) {
    finish(TAC__CONTAINER(step, run_in_loop, step), TAC_ERR_CLOSED);
}

static void on_timer(TAC__UNUSED uv_timer_t *timer) {}

static void wake_after(run_in_loop *self, tac_time delay) {
    uint64_t milliseconds = delay > 0 ? (uint64_t)delay / NS_PER_MS + 1 : 0;
    uv_update_time(self->timer.loop);
    uv_timer_start(&self->timer, on_timer, milliseconds, 0);
}

static void take_turns(uv_prepare_t *turns) {
    run_in_loop *self = turns->data;
    uint64_t start = uv_hrtime();
    tac__turn_result outcome;
    do
        outcome = tac__live_step_turn(&self->step);
    while (outcome == TAC__STEP_CONTINUES && uv_hrtime() - start < SLICE_NS);

    tac__inbox *inbox = self->step.live->inbox;
    if (outcome == TAC__STEP_ENDED)
        finish(self, self->step.result);
    else if (outcome == TAC__STEP_WAITS && tac__inbox_look_away(inbox, TAC__ASLEEP))
        wake_after(self, tac__live_step_max_sleep(&self->step));
    else
        wake_after(self, 0);
}

static tac_status attach_to_loop(run_in_loop *self, tac__live *live, uv_loop_t *loop,
                                 tac__goal goal) {
    tac_status status = tac__live_step_begin(&self->step, live, goal);
    if (status)
        return status;
    int failure = uv_async_init(loop, &self->bell, NULL);
    if (failure) {
        live->step = NULL;
        return tac__report(tac__model_of(live->sim), TAC_ERR_IO, "cannot run in the loop: %s",
                           uv_strerror(failure));
    }
    self->step.abandon = abandon;
    uv_timer_init(loop, &self->timer);
    uv_prepare_init(loop, &self->turns);
    self->bell.data = self;
    self->timer.data = self;
    self->turns.data = self;
    tac__inbox_set_bell(live->inbox, &self->bell);
    uv_prepare_start(&self->turns, take_turns);
    wake_after(self, 0);
    return TAC_OK;
}

tac_status(tac_run_in_loop)(tac_sim *sim, uv_loop_t *loop, tac_time deadline,
                            tac_run_callback *done, void *context) {
    tac__live *live;
    tac_status status = tac__live_require(sim, "run", &live);
    if (!status)
        status = tac__sim_begin_step(sim, goal_for(deadline));
    if (status)
        return status;
    run_in_loop *self = malloc(sizeof *self);
    if (!self)
        return tac__report_memory(tac__model_of(sim));
    self->common = (loop_run){.done = done, .context = context};
    status = attach_to_loop(self, live, loop, goal_for(deadline));
    if (status)
        free(self);
    return status;
}

/* Beside the loop. */

typedef struct {
    loop_run common;
    tac_sim *sim;
    tac_time deadline;
    uv_thread_t thread;
    uv_async_t ended;
} run_beside_loop;

static void run_on_thread(void *argument) {
    run_beside_loop *self = argument;
    self->common.result = self->deadline == TAC_TIME_MAX ? tac_run(self->sim)
                                                         : tac_run_until(self->sim, self->deadline);
    uv_async_send(&self->ended);
}

static void on_ended(uv_async_t *ended) {
    run_beside_loop *self = ended->data;
    uv_thread_join(&self->thread);
    close_handle(&self->common, ended);
}

tac_status(tac_run_beside_loop)(tac_sim *sim, uv_loop_t *loop, tac_time deadline,
                                tac_run_callback *done, void *context) {
    tac_status status = tac__sim_begin_step(sim, goal_for(deadline));
    if (status)
        return status;
    run_beside_loop *self = malloc(sizeof *self);
    if (!self)
        return tac__report_memory(tac__model_of(sim));
    *self = (run_beside_loop){.common = {.done = done, .context = context},
                              .sim = sim,
                              .deadline = deadline,
                              .ended.data = self};
    if (uv_async_init(loop, &self->ended, on_ended) != 0) {
        free(self);
        return tac__report_memory(tac__model_of(sim));
    }
    if (tac__thread_start(&self->thread, run_on_thread, self) != 0) {
        self->common.result =
            tac__report(tac__model_of(sim), TAC_ERR_MEMORY, "cannot start a thread for the run");
        close_handle(&self->common, &self->ended);
    }
    return TAC_OK;
}
