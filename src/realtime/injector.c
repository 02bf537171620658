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
    if (keeps_alive && !injector->keeps_alive)
        gate->inbox.senders++;
    else if (!keeps_alive && injector->keeps_alive)
        gate->inbox.senders--;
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

/* With the lock: whether the simulation still exists, and has this port. */
static tac_status check_port(const tac__gate *gate, const tac__port *port) {
    if (!gate->sim)
        return TAC_ERR_CLOSED;
    return port->model && tac__sim_of(port->model) == gate->sim ? TAC_OK : TAC_ERR_PORT;
}

/* Tells the executor if a letter was posted, and returns `status`. */
static tac_status unlock_after_post(tac__gate *gate, tac_status status) {
    if (status == TAC_OK)
        tac__gate_unlock_with_news(gate);
    else
        tac__gate_unlock(gate);
    return status;
}

tac_status tac__inject(tac_injector *injector, tac__port *port, const void *value) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    tac_status status = check_port(gate, port);
    if (!status)
        status = tac__letter_post(&gate->inbox, port, NULL, value);
    return unlock_after_post(gate, status);
}

static tac_status check_future(const tac_when *when, tac_time now) {
    tac__recurrence recurrence;
    tac_time first;
    if (tac__recurrence_plan(&recurrence, when, now, &first))
        return TAC_ERR_RANGE;
    return first > now ? TAC_OK : TAC_ERR_PAST;
}

static tac_status post_event(tac__gate *gate, tac__port *port, tac_when when, const void *value,
                             tac_key *key) {
    tac_time now = tac__sim_reached(gate->sim);
    tac_status status = check_future(&when, now);
    if (status)
        return status;
    if (key && !tac__proxy_keys_reserve(&gate->proxies, now))
        return TAC_ERR_MEMORY;
    tac__letter_timing timing = {when, key ? gate->proxies.last_number + 1 : 0};
    status = tac__letter_post(&gate->inbox, port, &timing, value);
    if (!status && key)
        *key = (tac_key){TAC__PROXY_MODEL, tac__proxy_keys_add(&gate->proxies)};
    return status;
}

tac_status tac__inject_at(tac_injector *injector, tac__port *port, tac_when when, const void *value,
                          tac_key *key) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    tac_status status = check_port(gate, port);
    if (!status)
        status = post_event(gate, port, when, value, key);
    return unlock_after_post(gate, status);
}

static tac_status post_cancellation(tac__gate *gate, tac_key key) {
    tac__proxy_key *proxy = tac__proxy_keys_find(&gate->proxies, key.serial);
    if (key.model != TAC__PROXY_MODEL || !proxy || proxy->is_cancelled ||
        proxy->expiry <= tac__sim_reached(gate->sim))
        return TAC_ERR_ARGUMENT;
    tac_status status =
        tac__letter_post(&gate->inbox, NULL, &(tac__letter_timing){.proxy = key.serial}, NULL);
    proxy->is_cancelled = status == TAC_OK;
    return status;
}

tac_status tac_injector_cancel(tac_injector *injector, tac_key key) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    return unlock_after_post(gate, gate->sim ? post_cancellation(gate, key) : TAC_ERR_CLOSED);
}

/* An executor that is running freely does not say how far it has come, until it is interrupted. */
static void await_pause(tac__gate *gate) {
    uint64_t deadline = uv_hrtime() + LONGEST_WAIT_FOR_TIME_NS;
    tac_time before = tac__sim_reached(gate->sim);
    tac__gate_announce(gate);
    while (gate->sim && gate->inbox.attention == TAC__ENGROSSED &&
           tac__sim_reached(gate->sim) == before && tac__gate_wait(gate, deadline))
        continue;
}

tac_status tac_injector_time(tac_injector *injector, tac_time *time) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    if (gate->sim && gate->inbox.attention == TAC__ENGROSSED)
        await_pause(gate);
    tac_status status = gate->sim ? TAC_OK : TAC_ERR_CLOSED;
    if (!status)
        *time = tac__sim_reached(gate->sim);
    tac__gate_unlock(gate);
    return status;
}

tac_status tac_injector_halt(tac_injector *injector) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    tac_status status = gate->sim ? TAC_OK : TAC_ERR_CLOSED;
    if (!status)
        tac_halt(gate->sim);
    tac__gate_unlock(gate);
    return status;
}

tac_status tac__injector_take(tac_injector *injector, const tac__port *handle, void *value,
                              tac_time *time, tac_time timeout) {
    if (timeout < 0)
        return TAC_ERR_RANGE;
    tac__gate *gate = injector->gate;
    uint64_t deadline = timeout ? uv_hrtime() + (uint64_t)timeout : 0;
    tac__gate_lock(gate);
    tac_status status = check_port(gate, handle);
    while (!status && !tac__sink_take(tac__sink_of(handle), value, time)) {
        if (!tac__gate_wait(gate, deadline))
            status = TAC_ERR_TIMEOUT;
        else if (!gate->sim)
            status = TAC_ERR_CLOSED;
    }
    tac__gate_unlock(gate);
    return status;
}

tac_status tac__injector_enable(tac_injector *injector, const tac__port *handle, bool enabled) {
    tac__gate_lock(injector->gate);
    tac_status status = check_port(injector->gate, handle);
    if (!status)
        tac__sink_of(handle)->is_enabled = enabled;
    tac__gate_unlock(injector->gate);
    return status;
}

void tac__injector_listen(tac_injector *injector, tac__sink_listener *listener, void *context) {
    tac__gate *gate = injector->gate;
    tac__gate_lock(gate);
    gate->listener = listener;
    gate->listener_context = context;
    tac__gate_unlock(gate);
}
