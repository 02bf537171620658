#include <tactus/loop.h>

#include "realtime/live.h"

#include <stdlib.h>

enum { SLICE_NS = 1000000, NS_PER_MS = 1000000 };

/* What both ways of running have. It starts a block from malloc(), and is its handles' data. */
typedef struct {
    tac_run_callback *done;
    void *context;
    tac_status result;
    unsigned open_handles;
} errand;

static void on_closed(uv_handle_t *handle) {
    errand *self = handle->data;
    if (--self->open_handles)
        return;
    errand last = *self;
    free(self);
    last.done(last.result, last.context);
}

static void close_handle(errand *self, void *handle) {
    self->open_handles++;
    uv_close(handle, on_closed);
}

static tac__goal goal_for(tac_time deadline) {
    return (tac__goal){deadline == TAC_TIME_MAX ? TAC__TO_IDLE : TAC__TO_DEADLINE, deadline};
}

/* In the loop. Turns are taken just before it would block, so they see whatever its callbacks have
 * scheduled. The timer and the bell only keep it from blocking for too long. */

typedef struct {
    errand errand;
    tac__journey journey;
    uv_prepare_t turns;
    uv_timer_t timer;
    uv_poll_t bell;
} guest;

static void see_out(guest *self, tac_status result) {
    self->errand.result = result;
    close_handle(&self->errand, &self->turns);
    close_handle(&self->errand, &self->timer);
    close_handle(&self->errand, &self->bell);
}

static void abandon(tac__journey *journey) {
    see_out(TAC__CONTAINER(journey, guest, journey), TAC_ERR_CLOSED);
}

static void on_timer(uv_timer_t *timer) {
    (void)timer;
}

static void on_bell(uv_poll_t *bell, int status, int events) {
    (void)status, (void)events;
    guest *self = bell->data;
    tac__inbox_sleep(&self->journey.live->gate->inbox, 0);
}

static void come_back_after(guest *self, tac_time delay) {
    uv_update_time(self->timer.loop);
    uv_timer_start(&self->timer, on_timer, (uint64_t)(delay / NS_PER_MS + (delay > 0)), 0);
}

static void take_turns(uv_prepare_t *turns) {
    guest *self = turns->data;
    uint64_t start = uv_hrtime();
    tac__outcome outcome;
    do
        outcome = tac__journey_turn(&self->journey);
    while (outcome == TAC__GOES_ON && uv_hrtime() - start < SLICE_NS);

    tac__inbox *inbox = &self->journey.live->gate->inbox;
    if (outcome == TAC__ENDED)
        see_out(self, self->journey.result);
    else if (outcome == TAC__WAITS && tac__inbox_look_away(inbox, TAC__ASLEEP))
        come_back_after(self, tac__journey_longest_nap(&self->journey));
    else
        come_back_after(self, 0);
}

static tac_status move_in(guest *self, tac__live *live, uv_loop_t *loop, tac__goal goal) {
    tac_status status = tac__journey_begin(&self->journey, live, goal);
    if (status)
        return status;
    int failure = uv_poll_init(loop, &self->bell, live->gate->inbox.bell);
    if (failure) {
        live->journey = NULL;
        return tac__report(tac__model_of(live->sim), TAC_ERR_IO, "cannot run in the loop: %s",
                           uv_strerror(failure));
    }
    self->journey.abandon = abandon;
    uv_timer_init(loop, &self->timer);
    uv_prepare_init(loop, &self->turns);
    self->bell.data = self->timer.data = self->turns.data = self;
    uv_poll_start(&self->bell, UV_READABLE, on_bell);
    uv_prepare_start(&self->turns, take_turns);
    come_back_after(self, 0);
    return TAC_OK;
}

tac_status(tac_run_in_loop)(tac_sim *sim, uv_loop_t *loop, tac_time deadline,
                            tac_run_callback *done, void *context) {
    tac__live *live;
    tac_status status = tac__live_require(sim, "run", &live);
    if (status || (status = tac__sim_set_out(sim, goal_for(deadline))))
        return status;
    guest *self = malloc(sizeof *self);
    if (!self)
        return tac__report_memory(tac__model_of(sim));
    self->errand = (errand){.done = done, .context = context};
    status = move_in(self, live, loop, goal_for(deadline));
    if (status)
        free(self);
    return status;
}

/* Beside the loop. */

typedef struct {
    errand errand;
    tac_sim *sim;
    tac_time deadline;
    uv_thread_t thread;
    uv_async_t ended;
} neighbour;

static void run_next_door(void *argument) {
    neighbour *self = argument;
    self->errand.result = self->deadline == TAC_TIME_MAX ? tac_run(self->sim)
                                                         : tac_run_until(self->sim, self->deadline);
    uv_async_send(&self->ended);
}

static void on_ended(uv_async_t *ended) {
    neighbour *self = ended->data;
    uv_thread_join(&self->thread);
    close_handle(&self->errand, ended);
}

tac_status(tac_run_beside_loop)(tac_sim *sim, uv_loop_t *loop, tac_time deadline,
                                tac_run_callback *done, void *context) {
    tac_status status = tac__sim_set_out(sim, goal_for(deadline));
    if (status)
        return status;
    neighbour *self = malloc(sizeof *self);
    if (self)
        *self = (neighbour){{.done = done, .context = context}, sim, deadline, .ended.data = self};
    if (!self || uv_async_init(loop, &self->ended, on_ended) != 0) {
        free(self);
        return tac__report_memory(tac__model_of(sim));
    }
    if (uv_thread_create(&self->thread, run_next_door, self) != 0) {
        self->errand.result =
            tac__report(tac__model_of(sim), TAC_ERR_MEMORY, "cannot start a thread for the run");
        close_handle(&self->errand, &self->ended);
    }
    return TAC_OK;
}
