#include <tactus/schedule.h>

#include "model/event.h"
#include "model/hooks.h"
#include "model/keyring.h"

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
static tac_status admit(tac__port **port) {
    const tac__model *model = tac__require_listed(*port);
    if (!model)
        return TAC_ERR_PORT;
    if (tac__caller(model))
        return tac__require_own(*port, "schedule on") ? TAC_OK : TAC_ERR_STATE;
    tac_status status = tac__require_host(model, "schedule");
    *port = tac__resolve(*port);
    return status ? status : tac__require_live(*port, "schedule");
}

static tac_status plan_time(event_plan *plan, const tac_when *when) {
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

__attribute__((noinline)) static tac_status check_plan(event_plan *plan, const tac_when *when) {
    tac_status status = admit(&plan->port);
    if (!status)
        status = plan_time(plan, when);
    return status ? status : plan_phase(plan, when);
}

/* What most handlers do: an event of their own, some time ahead. It needs no further check. */
TAC__INLINE bool is_ahead(const tac__port *port, tac_time given, bool is_absolute, tac_time *time) {
    if (!tac__is_own(port))
        return false;
    tac_time now = port->model->outbox->now;
    *time = (tac_time)((uint64_t)given + (is_absolute ? 0 : (uint64_t)now));
    return *time > now;
}

TAC__INLINE bool plan_quickly(event_plan *plan, tac__port *port, const tac_when *when) {
    *plan = (event_plan){.port = port};
    return !(when->repeat | when->phase) &&
           is_ahead(port, when->time, when->is_absolute, &plan->time);
}

TAC__INLINE tac_status make_plan(event_plan *plan, tac__port *port, const tac_when *when) {
    if (plan_quickly(plan, port, when))
        return TAC_OK;
    event_plan checked = *plan; /* so that the usual path keeps its plan in registers */
    tac_status status = check_plan(&checked, when);
    *plan = checked;
    return status;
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

TAC__INLINE tac_status post(const event_plan *plan, tac__envelope envelope, tac_key *key) {
    tac__outbox *outbox = tac__outbox_of(plan->port->model);
    bool has_options = key || plan->phase || plan->recurrence.repeat != TAC_ONCE;
    if (has_options && !add_options(outbox, plan, &envelope, key))
        return tac__give_up(outbox, envelope.to, envelope.payload);
    if (outbox->front.acting && plan->time == outbox->front.now &&
        plan->phase == tac__phase_of(outbox->step))
        return tac__post(outbox, envelope.to, envelope.payload);
    return tac__post_own_at(outbox, plan->time, envelope.to, envelope.payload);
}

TAC__INLINE tac_status carry_out(const event_plan *plan, const void *value, tac_key *key) {
    tac__envelope envelope;
    tac_status status = tac__seal(tac__outbox_of(plan->port->model), plan->port, value, &envelope);
    return status ? status : post(plan, envelope, key);
}

tac_status tac__schedule_through(tac__port *port, const tac_when *when, tac__port *address,
                                 tac_key *key) {
    event_plan plan;
    tac__envelope envelope = {.to = address};
    tac_status status = make_plan(&plan, port, when);
    if (!status)
        return post(&plan, envelope, key);
    tac__discard(tac__outbox_of(port->model), &envelope);
    return status;
}

static bool amended(const tac__model *model, bool answer) {
    tac__amend_result(model, NULL, &answer, sizeof answer);
    return answer;
}

static bool cancel(tac__model *model, uint64_t serial) {
    if (!amended(model, tac__event_cancel(model, serial)))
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
    if (status)
        return status;
    if (key)
        tac__amend_result(plan.port->model, NULL, key, sizeof *key);
    tac__host_call_kind kind = key ? TAC__SCHEDULED_KEYED : TAC__SCHEDULED;
    tac__observe_host_call(plan.port->model,
                           &(tac__host_call){kind, .port = plan.port, when, value});
    return TAC_OK;
}

/* Apart, so that the usual path need not put its payload on the stack. */
__attribute__((noinline)) static tac_status
schedule_small_slowly(tac__port *port, tac_time given, tac__parcel payload, bool is_absolute) {
    tac__outbox *outbox = tac__is_own(port) ? tac__outbox_of(port->model) : NULL;
    if (outbox && given == (is_absolute ? outbox->front.now : 0) &&
        tac__phase_of(outbox->step) == 0)
        return tac__post(outbox, port, payload);
    return tac__schedule_fully(port, is_absolute ? tac_at(given) : tac_after(given), &payload,
                               NULL);
}

TAC__INLINE tac_status schedule_small(tac__port *port, tac_time given, tac__parcel payload,
                                      bool is_absolute) {
    tac_time time;
    if (TAC__UNLIKELY(!is_ahead(port, given, is_absolute, &time)))
        return schedule_small_slowly(port, given, payload, is_absolute);
    return tac__post_own_at(tac__outbox_of(port->model), time, port, payload);
}

tac_status tac__schedule_small(tac__port *port, tac_time delay, tac__parcel payload) {
    return schedule_small(port, delay, payload, false);
}

tac_status tac__schedule_small_at(tac__port *port, tac_time time, tac__parcel payload) {
    return schedule_small(port, time, payload, true);
}

tac_status tac__schedule_boxed(tac__port *port, tac_time delay, const void *value) {
    tac_time time;
    void *box = is_ahead(port, delay, false, &time)
                    ? tac__box_quickly(tac__outbox_of(port->model), &port->info->value)
                    : NULL;
    if (TAC__UNLIKELY(!box))
        return tac__schedule_fully(port, tac_after(delay), value, NULL);
    tac__copy(box, value, port->info->value.size);
    return tac__post_own_at(tac__outbox_of(port->model), time, port, (tac__parcel){.box = box});
}

int(tac_phase)(const void *self) {
    const tac__outbox *caller = tac__caller(tac__model_of(self));
    return caller ? (int)tac__phase_of(caller->step) : 0;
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
    if (!caller && tac__require_host(owner, "cancel") != TAC_OK)
        return false;
    return cancel(owner, key.serial);
}

void tac__timer_replace(tac__timer *timer, tac_key key) {
    tac__event_cancel(timer->port.model, timer->key.serial);
    timer->key = key;
}

/* The old event goes only once the new one is in, so that a refusal changes nothing. */
__attribute__((noinline)) static tac_status arm_slowly(tac__port *timer, const tac_when *when,
                                                       const void *value) {
    event_plan plan = {.port = timer};
    tac_key key = {0};
    tac_status status = check_plan(&plan, when);
    if (!status)
        status = carry_out(&plan, value, &key);
    if (status)
        return status;
    tac__observe_host_call(plan.port->model,
                           &(tac__host_call){TAC__ARMED, .port = plan.port, when, value});
    tac__timer_replace((tac__timer *)plan.port, key);
    return TAC_OK;
}

/* A failure here ends the run, so the old event can go first, and leave its slot to the new. */
tac_status tac__arm_when(tac__port *timer, const tac_when *when, const void *value) {
    event_plan plan;
    if (!plan_quickly(&plan, timer, when))
        return arm_slowly(timer, when, value);
    tac_key *key = &((tac__timer *)timer)->key;
    tac__event_cancel(timer->model, key->serial);
    return carry_out(&plan, value, key);
}

bool tac__disarm(tac__port *timer) {
    if (admit(&timer) != TAC_OK)
        return false;
    return cancel(timer->model, ((tac__timer *)timer)->key.serial);
}

bool tac__is_armed(tac__port *timer) {
    if (!tac__require_listed(timer))
        return false;
    if (tac__caller(timer->model) && !tac__require_own(timer, "look at"))
        return false;
    timer = tac__resolve(timer);
    uint64_t serial = ((tac__timer *)timer)->key.serial;
    return amended(timer->model, tac__keyring_find(timer->model, serial) != NULL);
}
