/* What other threads do to a simulation. */
#include "model/event.h"
#include "realtime/letter.h"
#include "realtime/live.h"

#include <stdlib.h>

enum { LONGEST_WAIT_FOR_TIME_NS = 10000000 };

tac_injector *tac_injector_open(tac_sim *sim) {
    tac__live *live;
    if (tac__live_require(sim, "open an injector", &live))
        return NULL;
    tac_injector *injector = malloc(sizeof *injector);
    if (!injector) {
        tac__report_memory(tac__model_of(sim));
        return NULL;
    }
    tac__gate *gate = live->gate;
    *injector = (tac_injector){gate, .keeps_alive = true};
    tac__gate_lock(gate);
    gate->references++;
    gate->inbox.senders++;
    tac__gate_unlock(gate);
    sim->bench.sink_guard = &gate->guard;
    return injector;
}

void tac_injector_keep_alive(tac_injector *injector, bool keeps_alive) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    gate->inbox.senders = gate->inbox.senders - injector->keeps_alive + keeps_alive;
    injector->keeps_alive = keeps_alive;
    tac__gate_unlock_with_news(gate);
}

void tac_injector_close(tac_injector *injector) {
    if (!injector)
        return;
    tac_injector_keep_alive(injector, false);
    tac__gate_release(injector->gate);
    free(injector);
}

/* Locks the gate, whatever it returns. `port` may be NULL. */
static tac_status enter(tac__gate *gate, const tac__port *port) {
    tac__gate_lock(gate);
    if (!gate->sim)
        return TAC_ERR_CLOSED;
    return !port || (port->model && tac__sim_of(port->model) == gate->sim) ? TAC_OK : TAC_ERR_PORT;
}

static tac_status leave(tac__gate *gate, tac_status status) {
    tac__gate_unlock(gate);
    return status;
}

static tac_status leave_letter(tac__gate *gate, tac_status posted) {
    if (posted)
        return leave(gate, posted);
    tac__gate_unlock_with_news(gate);
    return TAC_OK;
}

tac_status tac__inject(tac_injector *injector, tac__port *port, const void *value) {
    tac__gate *gate = injector->gate;
    tac_status status = enter(gate, port);
    return leave_letter(gate, status ? status : tac__letter_post(&gate->inbox, port, NULL, value));
}

static tac_status check_future(const tac_when *when, tac_time now) {
    tac__rhythm rhythm;
    tac_time first;
    if (tac__rhythm_plan(&rhythm, when, now, &first))
        return TAC_ERR_RANGE;
    return first > now ? TAC_OK : TAC_ERR_PAST;
}

static tac_status post_event(tac__gate *gate, tac__port *port, tac_when when, const void *value,
                             tac_key *key) {
    tac_time now = tac__sim_reached(gate->sim);
    tac_status status = check_future(&when, now);
    if (status)
        return status;
    if (key && !tac__claims_reserve(&gate->claims, now))
        return TAC_ERR_MEMORY;
    tac__appointment timing = {when, key ? gate->claims.last_number + 1 : 0};
    status = tac__letter_post(&gate->inbox, port, &timing, value);
    if (!status && key)
        *key = (tac_key){TAC__CLAIMED, tac__claims_add(&gate->claims)};
    return status;
}

tac_status tac__inject_at(tac_injector *injector, tac__port *port, tac_when when, const void *value,
                          tac_key *key) {
    tac__gate *gate = injector->gate;
    tac_status status = enter(gate, port);
    return leave_letter(gate, status ? status : post_event(gate, port, when, value, key));
}

static tac_status post_cancellation(tac__gate *gate, tac_key key) {
    tac__claim *claim = tac__claims_find(&gate->claims, key.serial);
    if (key.model != TAC__CLAIMED || !claim || claim->is_cancelled ||
        claim->expiry <= tac__sim_reached(gate->sim))
        return TAC_ERR_ARGUMENT;
    tac_status status =
        tac__letter_post(&gate->inbox, NULL, &(tac__appointment){.claim = key.serial}, NULL);
    claim->is_cancelled = !status;
    return status;
}

tac_status tac_injector_cancel(tac_injector *injector, tac_key key) {
    tac__gate *gate = injector->gate;
    tac_status status = enter(gate, NULL);
    return leave_letter(gate, status ? status : post_cancellation(gate, key));
}

/* An executor that is running freely does not say how far it has come, until it is interrupted. */
static void await_rest(tac__gate *gate) {
    uint64_t deadline = uv_hrtime() + LONGEST_WAIT_FOR_TIME_NS;
    tac_time before = tac__sim_reached(gate->sim);
    tac__gate_announce(gate);
    while (gate->sim && gate->inbox.attention == TAC__ENGROSSED &&
           tac__sim_reached(gate->sim) == before && tac__gate_wait(gate, deadline))
        continue;
}

tac_status tac_injector_time(tac_injector *injector, tac_time *time) {
    tac__gate *gate = injector->gate;
    if (!enter(gate, NULL) && gate->inbox.attention == TAC__ENGROSSED)
        await_rest(gate);
    if (!gate->sim)
        return leave(gate, TAC_ERR_CLOSED);
    *time = tac__sim_reached(gate->sim);
    return leave(gate, TAC_OK);
}

tac_status tac_injector_halt(tac_injector *injector) {
    tac__gate *gate = injector->gate;
    tac_status status = enter(gate, NULL);
    if (!status)
        tac_halt(gate->sim);
    return leave(gate, status);
}

tac_status tac__injector_take(tac_injector *injector, const tac__port *handle, void *value,
                              tac_time *time, tac_time timeout) {
    if (timeout < 0)
        return TAC_ERR_RANGE;
    tac__gate *gate = injector->gate;
    uint64_t deadline = timeout ? uv_hrtime() + (uint64_t)timeout : 0;
    tac_status status = enter(gate, handle);
    while (!status && !tac__sink_take(tac__sink_of(handle), value, time)) {
        if (!tac__gate_wait(gate, deadline))
            status = TAC_ERR_TIMEOUT;
        else if (!gate->sim)
            status = TAC_ERR_CLOSED;
    }
    return leave(gate, status);
}

tac_status tac__injector_enable(tac_injector *injector, const tac__port *handle, bool enabled) {
    tac_status status = enter(injector->gate, handle);
    if (!status)
        tac__sink_of(handle)->is_enabled = enabled;
    return leave(injector->gate, status);
}

void tac__injector_listen(tac_injector *injector, tac__listener_call *listener, void *context) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    gate->listener = listener;
    gate->listener_context = context;
    tac__gate_unlock(gate);
}
