/* Choosing who computes a value, and when. The choice cannot change a result. */
#include <tactus/computed.h>

#include "computed/backlog.h"
#include "executor/control.h"
#include "model/event.h"

static tac_status compute_now(const tac__appointment *at, tac__computation *computation,
                              const void *argument, void *result) {
    const tac__value_info *value_info = &at->port->info->value;
    tac__computation_call(computation, argument, result);
    tac_status status;
    if (at->arms)
        status = tac__arm_when(at->port, &at->when, result);
    else if (at->key || at->when.is_absolute || at->when.repeat || at->when.phase)
        status = tac__schedule_when(at->port, &at->when, result, at->key);
    else if (value_info->is_small)
        status = tac__schedule_small(at->port, at->when.time, tac__parcel_of(value_info, result));
    else
        status = tac__schedule_boxed(at->port, at->when.time, result);
    tac__payload_release(value_info, result);
    return status;
}

/* A recording, or a comparison with other ranks, needs the host's value at once. */
static bool may_put_off(const tac__appointment *at, const tac_sim *sim) {
    const tac__model *model = at->port->model;
    if (at->when.repeat != TAC_ONCE || atomic_load(&sim->bench.budget.exceeded))
        return false;
    if (tac__is_acting(model))
        return tac__is_own(at->port);
    return sim->bench.stage <= TAC__READY && model->index != TAC__UNLISTED &&
           !sim->bench.host_observer && !sim->peers;
}

static tac_status put_off(const tac__appointment *at, tac__computation *computation,
                          const void *argument, tac__backlog *backlog) {
    tac__port *port = tac__resolve(at->port);
    tac__future *future = tac__future_new(tac__outbox_of(port->model), port, computation, argument);
    if (!future)
        return tac__report_memory(port->model);
    tac_key armed;
    tac_status status =
        tac__schedule_through(port, &at->when, &future->address, at->arms ? &armed : at->key);
    if (status)
        return status;
    if (at->arms)
        tac__timer_replace((tac__timer *)port, armed);
    if (backlog)
        tac__backlog_offer(backlog, future);
    return TAC_OK;
}

tac_status tac__schedule_computed(const tac__appointment *at, tac__computation *computation,
                                  const void *argument, void *result) {
    if (!tac__require_listed(at->port))
        return TAC_ERR_PORT;
    tac_sim *sim = tac__sim_of(at->port->model);
    bool may_be_cancelled = at->key || at->arms;
    bool is_costly = !tac__computation_is_cheap(computation) || sim->config.always_share;
    if ((is_costly || may_be_cancelled) && may_put_off(at, sim)) {
        tac__backlog *backlog = is_costly ? tac__backlog_with_room(sim) : NULL;
        if (backlog || may_be_cancelled)
            return put_off(at, computation, argument, backlog);
    }
    return compute_now(at, computation, argument, result);
}
