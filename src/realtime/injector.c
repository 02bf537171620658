/* What other threads do to a simulation. */
#include "calendar/calendar.h"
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
    tac__inbox *inbox = live->inbox;
    *injector = (tac_injector){inbox, .keeps_alive = true};
    tac__inbox_lock(inbox);
    inbox->references++;
    inbox->senders++;
    tac__inbox_unlock(inbox);
    sim->bench.sink_guard = &inbox->guard;
    return injector;
}

void tac_injector_keep_alive(tac_injector *injector, bool keeps_alive) {
    tac__inbox *inbox = injector->inbox;
    tac__inbox_lock(inbox);
    if (keeps_alive && !injector->keeps_alive)
        inbox->senders++;
    else if (!keeps_alive && injector->keeps_alive)
        inbox->senders--;
    injector->keeps_alive = keeps_alive;
    tac__inbox_unlock_with_news(inbox);
}

void tac_injector_close(tac_injector *injector) {
    if (!injector)
        return;
    tac_injector_keep_alive(injector, false);
    tac__inbox_release(injector->inbox);
    free(injector);
}

/* With the lock: whether the simulation still exists, and has this port. */
static tac_status check_port(const tac__inbox *inbox, const tac__port *port) {
    if (!inbox->sim)
        return TAC_ERR_CLOSED;
    return port->model && tac__sim_of(port->model) == inbox->sim ? TAC_OK : TAC_ERR_PORT;
}

/* Tells the executor if a letter was posted, and returns `status`. */
static tac_status unlock_after_post(tac__inbox *inbox, tac_status status) {
    if (status == TAC_OK)
        tac__inbox_unlock_with_news(inbox);
    else
        tac__inbox_unlock(inbox);
    return status;
}

tac_status tac__inject(tac_injector *injector, tac__port *port, const void *value) {
    tac__inbox *inbox = injector->inbox;
    tac__inbox_lock(inbox);
    tac_status status = check_port(inbox, port);
    if (!status)
        status = tac__letter_post(inbox, port, NULL, value);
    return unlock_after_post(inbox, status);
}

static tac_status check_future(const tac_when *when, tac_time now) {
    tac__recurrence recurrence;
    tac_time first;
    if (tac__recurrence_plan(&recurrence, when, now, &first))
        return TAC_ERR_RANGE;
    return first > now ? TAC_OK : TAC_ERR_PAST;
}

static tac_status post_event(tac__inbox *inbox, tac__port *port, tac_when when, const void *value,
                             tac_key *key) {
    tac_time now = tac__sim_reached(inbox->sim);
    tac_status status = check_future(&when, now);
    if (status)
        return status;
    if (key && !tac__proxy_keys_reserve(&inbox->proxies, now))
        return TAC_ERR_MEMORY;
    tac__letter_timing timing = {when, key ? inbox->proxies.last_number + 1 : 0};
    status = tac__letter_post(inbox, port, &timing, value);
    if (!status && key)
        *key = (tac_key){TAC__PROXY_MODEL, tac__proxy_keys_add(&inbox->proxies)};
    return status;
}

tac_status tac__inject_at(tac_injector *injector, tac__port *port, tac_when when, const void *value,
                          tac_key *key) {
    tac__inbox *inbox = injector->inbox;
    tac__inbox_lock(inbox);
    tac_status status = check_port(inbox, port);
    if (!status)
        status = post_event(inbox, port, when, value, key);
    return unlock_after_post(inbox, status);
}

static tac_status post_cancellation(tac__inbox *inbox, tac_key key) {
    tac__proxy_key *proxy = tac__proxy_keys_find(&inbox->proxies, key.serial);
    if (key.model != TAC__PROXY_MODEL || !proxy || proxy->is_cancelled ||
        proxy->expiry <= tac__sim_reached(inbox->sim))
        return TAC_ERR_ARGUMENT;
    tac_status status =
        tac__letter_post(inbox, NULL, &(tac__letter_timing){.proxy = key.serial}, NULL);
    proxy->is_cancelled = status == TAC_OK;
    return status;
}

tac_status tac_injector_cancel(tac_injector *injector, tac_key key) {
    tac__inbox *inbox = injector->inbox;
    tac__inbox_lock(inbox);
    return unlock_after_post(inbox, inbox->sim ? post_cancellation(inbox, key) : TAC_ERR_CLOSED);
}

/* An executor that is running freely does not say how far it has come, until it is interrupted. */
static void await_pause(tac__inbox *inbox) {
    uint64_t deadline = uv_hrtime() + LONGEST_WAIT_FOR_TIME_NS;
    tac_time before = tac__sim_reached(inbox->sim);
    tac__inbox_announce(inbox);
    while (inbox->sim && inbox->attention == TAC__RUNNING_FREE &&
           tac__sim_reached(inbox->sim) == before && tac__inbox_wait(inbox, deadline))
        continue;
}

tac_status tac_injector_time(tac_injector *injector, tac_time *time) {
    tac__inbox *inbox = injector->inbox;
    tac__inbox_lock(inbox);
    if (inbox->sim && inbox->attention == TAC__RUNNING_FREE)
        await_pause(inbox);
    tac_status status = inbox->sim ? TAC_OK : TAC_ERR_CLOSED;
    if (!status)
        *time = tac__sim_reached(inbox->sim);
    tac__inbox_unlock(inbox);
    return status;
}

tac_status tac_injector_halt(tac_injector *injector) {
    tac__inbox *inbox = injector->inbox;
    tac__inbox_lock(inbox);
    tac_status status = inbox->sim ? TAC_OK : TAC_ERR_CLOSED;
    if (!status)
        tac_halt(inbox->sim);
    tac__inbox_unlock(inbox);
    return status;
}

tac_status tac__injector_take(tac_injector *injector, const tac__port *handle, void *value,
                              tac_time *time, tac_time timeout) {
    if (timeout < 0)
        return TAC_ERR_RANGE;
    tac__inbox *inbox = injector->inbox;
    uint64_t deadline = timeout ? uv_hrtime() + (uint64_t)tac__time_to_ns(timeout) : 0;
    tac__inbox_lock(inbox);
    tac_status status = check_port(inbox, handle);
    while (!status && !tac__sink_take(tac__sink_of(handle), value, time)) {
        if (!tac__inbox_wait(inbox, deadline))
            status = TAC_ERR_TIMEOUT;
        else if (!inbox->sim)
            status = TAC_ERR_CLOSED;
    }
    tac__inbox_unlock(inbox);
    return status;
}

tac_status tac__injector_enable(tac_injector *injector, const tac__port *handle, bool enabled) {
    tac__inbox_lock(injector->inbox);
    tac_status status = check_port(injector->inbox, handle);
    if (!status)
        tac__sink_of(handle)->is_enabled = enabled;
    tac__inbox_unlock(injector->inbox);
    return status;
}

void tac__injector_listen(tac_injector *injector, tac__sink_listener *listener, void *context) {
    tac__inbox *inbox = injector->inbox;
    tac__inbox_lock(inbox);
    inbox->listener = listener;
    inbox->listener_context = context;
    tac__inbox_unlock(inbox);
}
