#include <tactus/schedule.h>

#include "model/event.h"
#include "model/fleet.h"
#include "model/host_observer.h"
#include "model/keyring.h"

#include <math.h>

/* An event that has passed every check. */
typedef struct {
    tac__port *port;
    tac_time time;
    unsigned phase;
    tac__recurrence recurrence;
} event_plan;

static tac_status refuse(const tac__port *port, tac_status status, const char *reason) {
    return tac__report(port->model, status, "cannot schedule on %s: %s", tac__path_of(port).text,
                       reason);
}

/* Finds the port that the caller means, if the caller may schedule on it. */
TAC__INLINE tac_status admit(tac__port **port) {
    const tac__model *model = tac__require_listed(*port);
    if (!model)
        return TAC_ERR_PORT;
    if (tac__caller(model))
        return tac__require_own(*port, "schedule on") ? TAC_OK : TAC_ERR_STATE;
    tac_status status = tac__require_host(model, "schedule");
    *port = tac__resolve(*port);
    return status ? status : tac__require_live(*port, "schedule");
}

static const char *plan_repetition(tac__recurrence *recurrence, const tac_when *when) {
    *recurrence = (tac__recurrence){.repeat = when->repeat, .occurrence = when->skips_first};
    if (when->repeat == TAC_BY_RATE) {
        if (isnan(when->hz) || when->hz <= 0 || when->hz > TAC_HZ_MAX)
            return "a rate is above 0 Hz and at most " TAC__TEXT(TAC_HZ_MAX) " Hz";
        recurrence->hz = when->hz;
    } else if (when->repeat != TAC_ONCE) {
        if (when->period == TAC_TIME_INVALID)
            return "the period is NaN or out of range";
        if (when->period <= 0)
            return "a period is at least 1 ns";
        recurrence->period = when->period;
    }
    return NULL;
}

const char *tac__recurrence_plan(tac__recurrence *recurrence, const tac_when *when, tac_time now,
                                 tac_time *first) {
    const char *fault = plan_repetition(recurrence, when);
    if (fault)
        return fault;
    if (when->time == TAC_TIME_INVALID)
        return "the time is NaN or out of range";
    if (__builtin_add_overflow(when->is_absolute ? 0 : now, when->time, &recurrence->origin) ||
        !tac__recurrence_time(recurrence, first))
        return "that is past the last representable time";
    if (when->phase < 0 || when->phase > TAC_PHASE_MAX)
        return "a phase is from 0 to " TAC__TEXT(TAC_PHASE_MAX);
    return NULL;
}

TAC__INLINE tac_status plan_time(event_plan *plan, const tac_when *when) {
    tac_time now = plan->port->model->outbox->now;
    const char *fault = tac__recurrence_plan(&plan->recurrence, when, now, &plan->time);
    if (fault)
        return refuse(plan->port, TAC_ERR_RANGE, fault);
    if (plan->time < now)
        return tac__report(plan->port->model, TAC_ERR_PAST,
                           "cannot schedule on %s at %s, which is in the past",
                           tac__path_of(plan->port).text, tac_time_text(plan->time).text);
    return TAC_OK;
}

static tac_status plan_phase(event_plan *plan, const tac_when *when) {
    plan->phase = (unsigned)when->phase;
    const tac__outbox *outbox = tac__outbox_of(plan->port->model);
    unsigned current = tac__phase_of(outbox->step);
    if (outbox->front.acting && plan->time == outbox->front.now && plan->phase < current)
        return tac__report(plan->port->model, TAC_ERR_PAST,
                           "cannot schedule on %s in phase %u, which in phase %u is in the past",
                           tac__path_of(plan->port).text, plan->phase, current);
    return TAC_OK;
}

TAC__INLINE tac_status make_plan(event_plan *plan, tac__port *port, const tac_when *when) {
    plan->port = port;
    plan->time = 0;
    plan->phase = 0;
    plan->recurrence.repeat = TAC_ONCE;
    tac_status status = admit(&plan->port);
    if (!status)
        status = plan_time(plan, when);
    return status ? status : plan_phase(plan, when);
}

TAC__INLINE bool add_options(tac__outbox *outbox, const event_plan *plan, tac__envelope *envelope,
                             tac_key *key) {
    tac__model *model = plan->port->model;
    tac__event *event = tac__event_wrap(outbox, envelope);
    if (!event)
        return false;
    event->hop.phase = (uint8_t)plan->phase;
    if (plan->recurrence.repeat != TAC_ONCE)
        event->recurrence = plan->recurrence;
    if (!key)
        return true;
    event->serial = tac__keyring_add(model, &event->hop.port, &outbox->pool);
    *key = (tac_key){model->index, event->serial};
    return event->serial != 0;
}

TAC__INLINE tac_status carry_out(const event_plan *plan, const void *value, tac_key *key) {
    tac__outbox *outbox = tac__outbox_of(plan->port->model);
    tac__envelope envelope;
    tac_status status = tac__seal(outbox, plan->port, value, &envelope);
    if (status)
        return status;
    bool has_options = key || plan->phase || plan->recurrence.repeat != TAC_ONCE;
    if (has_options && !add_options(outbox, plan, &envelope, key)) {
        tac__discard(outbox, &envelope);
        return tac__report_memory(plan->port->model);
    }
    if (outbox->front.acting && plan->time == outbox->front.now &&
        plan->phase == tac__phase_of(outbox->step))
        return tac__post(outbox, envelope.to, envelope.payload);
    return tac__post_at(outbox, plan->time, envelope.to, envelope.payload);
}

static bool shared_truth(const tac__model *model, bool truth) {
    tac__share_result(model, NULL, &truth, sizeof truth);
    return truth;
}

static bool cancel(tac__model *model, uint64_t serial) {
    if (!shared_truth(model, tac__event_cancel(model, serial)))
        return false;
    tac__observe_host_call(model, &(tac__host_call){TAC__CANCELLED, model, .serial = serial});
    return true;
}

tac_status tac__schedule_when(tac__port *port, const tac_when *when, const void *value,
                              tac_key *key) {
    event_plan plan;
    tac_status status = make_plan(&plan, port, when);
    if (!status)
        status = carry_out(&plan, value, key);
    if (!status && key)
        tac__share_result(plan.port->model, NULL, key, sizeof *key);
    if (!status)
        tac__observe_host_call(plan.port->model,
                               &(tac__host_call){key ? TAC__SCHEDULED_KEYED : TAC__SCHEDULED,
                                                 .port = plan.port, when, value});
    return status;
}

__attribute__((noinline)) static tac_status schedule_spilled(tac__port *port, tac_time delay,
                                                             tac__parcel payload) {
    return tac__schedule_fully(port, tac_after(delay), &payload, NULL);
}

/* What most handlers do: a plain event of their own, some time ahead. */
tac_status tac__schedule_small(tac__port *port, tac_time delay, tac__parcel payload) {
    const tac__model *model = port->model;
    tac_time time;
    if (TAC__UNLIKELY(!model || !tac__is_acting(model) || port->info->alias || delay <= 0 ||
                      __builtin_add_overflow(model->outbox->now, delay, &time)))
        return schedule_spilled(port, delay, payload);
    tac__outbox *outbox = tac__outbox_of(model);
    if (TAC__UNLIKELY(!outbox->direct))
        return tac__post_at(outbox, time, port, payload);
    tac__entry entry = tac__entry_for(time, (tac__envelope){port, payload});
    if (tac__radix_push_if_sparse(outbox->direct, entry) || tac__radix_push(outbox->direct, entry))
        return TAC_OK;
    return tac__report_memory(model);
}

bool(tac_cancel)(const void *self, tac_key key) {
    tac__model *canceller = tac__model_of(self);
    const tac__bench *bench = tac__bench_of(canceller);
    if (!key.serial || key.model >= bench->models.count)
        return false;
    tac__model *owner = bench->models.items[key.model];
    const tac__outbox *caller = tac__caller(canceller);
    if (caller && caller->front.acting != owner) {
        tac__report(canceller, TAC_ERR_STATE,
                    "cannot cancel an event for %s: only that model or the host may", owner->path);
        return false;
    }
    return (caller || !tac__require_host(owner, "cancel")) && cancel(owner, key.serial);
}

/* The old event goes only once the new one is in, so that a refusal changes nothing. */
tac_status tac__arm_when(tac__port *timer, const tac_when *when, const void *value) {
    event_plan plan;
    tac_key key;
    tac_status status = make_plan(&plan, timer, when);
    if (!status)
        status = carry_out(&plan, value, &key);
    if (status)
        return status;
    tac__observe_host_call(plan.port->model,
                           &(tac__host_call){TAC__ARMED, .port = plan.port, when, value});
    tac__timer *armed = (tac__timer *)plan.port;
    tac__event_cancel(plan.port->model, armed->key.serial);
    armed->key = key;
    return TAC_OK;
}

bool tac__disarm(tac__port *timer) {
    return !admit(&timer) && cancel(timer->model, ((tac__timer *)timer)->key.serial);
}

bool tac__is_armed(tac__port *timer) {
    if (!tac__require_listed(timer))
        return false;
    if (tac__caller(timer->model) && !tac__require_own(timer, "look at"))
        return false;
    timer = tac__resolve(timer);
    uint64_t serial = ((tac__timer *)timer)->key.serial;
    return shared_truth(timer->model, tac__keyring_find(timer->model, serial) != NULL);
}
