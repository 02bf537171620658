#include "task/wake_up.h"

#include "executor/control.h"
#include "model/event.h"

void tac__wake_up_slowly(tac__task *task, tac_time time) {
    tac__model *model = tac__task_model(task);
    tac__outbox *outbox = tac__outbox_of(model);
    tac__envelope envelope = {&task->address.port, tac__wake_up_parcel(task)};
    if (outbox->tracks_causes || tac__address_is_revoked(task)) {
        envelope.to = tac__task_member_port(task);
        if (!tac__event_wrap(outbox, &envelope)) {
            tac__report_memory(model);
            return;
        }
    }
    tac_status status = time == outbox->front.now
                            ? tac__post(outbox, envelope.to, envelope.payload)
                            : tac__post_at(outbox, time, envelope.to, envelope.payload);
    task->wake_up = status ? NULL : envelope.to;
}

void tac__wake_up_cancel(tac__task *task) {
    tac__hop *hop = (tac__hop *)task->wake_up;
    task->wake_up = NULL;
    if (hop == &task->address)
        hop->port.info = &tac__task_kind(task)->revoked;
    tac__hop_cancel(hop);
}

/* A task that ended meanwhile has been kept for this. */
static void discard_revoked(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__task *task = (tac__task *)envelope->to;
    const tac__member *kind = tac__task_kind(task);
    task->address = (tac__hop){.port = {kind->info, tac__task_model(task)}};
    if (task->state == TAC__ENDED && kind->info->kind == TAC_PORT_TASKS)
        tac__pool_give(&outbox->pool, task, kind->size);
}

static void receive_revoked(tac__model *model, const tac__envelope *envelope) {
    discard_revoked(tac__outbox_of(model), envelope);
}

tac__port_info tac__revoked_info(tac__member *member) {
    return (tac__port_info){.receive = receive_revoked,
                            .discard = discard_revoked,
                            .is_hop = true,
                            .extension = member};
}

/* Only a damaged checkpoint has a wake-up that no task expects. */
static bool adopt(tac__entry *entry, void *context) {
    (void)context;
    tac__envelope plain = tac__envelope_in(entry);
    tac__event *event = tac__is_event(plain.to) ? (tac__event *)plain.to : NULL;
    tac__envelope *envelope = event ? &event->inner : &plain;
    if (!(envelope->to->info->kind & TAC__TASKS))
        return true;
    tac__task *task = tac__task_find(envelope->to->model, envelope->payload.low);
    if (!task || task->wake_up || tac__task_member_port(task) != envelope->to ||
        (event && (event->serial || event->recurrence.repeat != TAC_ONCE))) {
        tac__discard_entry(tac__outbox_of(plain.to->model), entry);
        return false;
    }
    envelope->payload = tac__wake_up_parcel(task);
    task->wake_up = event ? &event->hop.port : &task->address.port;
    *entry = tac__entry_for((tac_time)entry->key, (tac__envelope){task->wake_up, plain.payload});
    return true;
}

void tac__wake_ups_adopt(tac_sim *sim) {
    tac__sim_visit_pending(sim, adopt, NULL);
}
