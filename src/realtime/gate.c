#include "realtime/gate.h"

#include "executor/sim.h"
#include "realtime/letter.h"

static void announce_value(tac__sink_guard *guard) {
    tac__gate *gate = TAC__CONTAINER(guard, tac__gate, guard);
    tac__gate_broadcast(gate);
    if (gate->listener)
        gate->listener(gate->listener_context);
}

tac__gate *tac__gate_new(tac_sim *sim, size_t inbox_capacity) {
    tac__gate *gate = tac__block_new(NULL, sizeof *gate);
    if (!gate)
        return NULL;
    *gate = (tac__gate){.sim = sim, .references = 1, .guard = {&gate->inbox.lock, announce_value}};
    if (tac__inbox_init(&gate->inbox, inbox_capacity)) {
        if (uv_cond_init(&gate->change) == 0)
            return gate;
        tac__inbox_free(&gate->inbox);
    }
    tac__block_free(NULL, gate, sizeof *gate);
    return NULL;
}

void tac__gate_close(tac__gate *gate) {
    tac__gate_lock(gate);
    gate->sim = NULL;
    tac__letters_discard(&gate->inbox.letters);
    tac__gate_broadcast(gate);
    tac__gate_unlock(gate);
    tac__gate_release(gate);
}

void tac__gate_release(tac__gate *gate) {
    tac__gate_lock(gate);
    bool is_last = --gate->references == 0;
    tac__gate_unlock(gate);
    if (!is_last)
        return;
    tac__vector_free(NULL, &gate->proxies.list);
    uv_cond_destroy(&gate->change);
    tac__inbox_free(&gate->inbox);
    tac__block_free(NULL, gate, sizeof *gate);
}

bool tac__gate_announce(tac__gate *gate) {
    tac__attention attention = tac__inbox_announce(&gate->inbox);
    if (attention == TAC__ENGROSSED && gate->sim)
        tac__sim_interrupt(gate->sim);
    return attention == TAC__ASLEEP;
}

void tac__gate_unlock_with_news(tac__gate *gate) {
    bool is_asleep = tac__gate_announce(gate);
    tac__gate_unlock(gate);
    if (is_asleep)
        tac__inbox_ring(&gate->inbox);
}

bool tac__gate_wait(tac__gate *gate, uint64_t deadline) {
    uint64_t now = uv_hrtime();
    if (now >= deadline)
        return false;
    gate->waiters++;
    (void)uv_cond_timedwait(&gate->change, &gate->inbox.lock, deadline - now);
    gate->waiters--;
    return true;
}

void tac__gate_broadcast(tac__gate *gate) {
    if (gate->waiters)
        uv_cond_broadcast(&gate->change);
}
