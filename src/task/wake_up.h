/* A task's wake-up: an event of its model, of which it has at most one pending.
 *
 * It is addressed to the task's own record, so it needs no key and costs what a plain event does.
 * To cancel it, that address is turned into a cancelled hop until the executor has dropped the
 * envelope. Meanwhile, and whenever causes are tracked, wake-ups travel within a tac__event.
 *
 * The payload is the task's id, which traces and checkpoints see, and beyond that its address.
 */
#ifndef TACTUS_TASK_WAKE_UP_H
#define TACTUS_TASK_WAKE_UP_H

#include "task/task.h"

static inline tac__parcel tac__wake_up_parcel(const tac__task *task) {
    return (tac__parcel){{task->id.number}, (uintptr_t)task};
}

static inline tac__task *tac__woken_by(const tac__envelope *envelope) {
    return (tac__task *)(uintptr_t)envelope->payload.high; // NOLINT(performance-no-int-to-ptr)
}

static inline bool tac__address_is_revoked(const tac__task *task) {
    return task->address.port.info->is_hop;
}

void tac__wake_up_slowly(tac__task *task, tac_time time);

/* In the next round. */
static inline void tac__wake_up_now(tac__task *task) {
    tac__outbox *outbox = tac__outbox_of(tac__task_model(task));
    if (TAC__UNLIKELY(outbox->front.top == outbox->front.end || outbox->tracks_causes ||
                      tac__address_is_revoked(task))) {
        tac__wake_up_slowly(task, outbox->front.now);
        return;
    }
    task->wake_up = &task->address.port;
    tac__outbox_append(outbox, task->wake_up, tac__wake_up_parcel(task));
}

/* At a later time. */
TAC__INLINE void tac__wake_up_at(tac__task *task, tac_time time) {
    tac__radix *queue = tac__outbox_of(tac__task_model(task))->direct;
    if (TAC__UNLIKELY(!queue || tac__address_is_revoked(task))) {
        tac__wake_up_slowly(task, time);
        return;
    }
    task->wake_up = &task->address.port;
    tac__entry entry =
        tac__entry_for(time, (tac__envelope){task->wake_up, tac__wake_up_parcel(task)});
    if (!tac__radix_push_if_sparse(queue, entry) && !tac__radix_push(queue, entry)) {
        task->wake_up = NULL;
        tac__report_memory(tac__task_model(task));
    }
}

/* It has one. */
void tac__wake_up_cancel(tac__task *task);

/* The `revoked` of a task's member. */
tac__port_info tac__revoked_info(tac__member *member);

/* Gives the tasks that a restore has made the wake-ups that it has put in the queue. */
void tac__wake_ups_adopt(tac_sim *sim);

#endif
