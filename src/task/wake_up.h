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
    return task->address.is_cancelled;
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
TAC__INLINE void tac__wake_up_at(const tac__outbox *outbox, tac__task *task, tac_time time) {
    tac__radix *queue = outbox->direct;
    if (TAC__UNLIKELY(!queue || tac__address_is_revoked(task))) {
        tac__wake_up_slowly(task, time);
        return;
    }
    task->wake_up = &task->address.port;
    tac__entry entry =
        tac__entry_for(time, (tac__envelope){task->wake_up, tac__wake_up_parcel(task)});
    if (!tac__radix_push(queue, entry)) {
        task->wake_up = NULL;
        tac__report_memory(tac__task_model(task));
    }
}

static inline tac_time tac__deadline_after(const tac__model *model, tac_time delay) {
    tac_time deadline;
    return __builtin_add_overflow(model->outbox->now, delay, &deadline) ? TAC_FOREVER : deadline;
}

/* Has a task wait until its deadline, which is later than now. */
TAC__INLINE void tac__start_waiting(tac__task *task, tac_status at_deadline) {
    task->state = TAC__WAITING;
    task->status = (int8_t)at_deadline;
    if (task->deadline != TAC_FOREVER)
        tac__wake_up_at(tac__outbox_of(tac__task_model(task)), task, task->deadline);
}

/* The commonest sleep: one that ends, after now, of a running task that has no news. */
static inline bool tac__is_plain_sleep(const tac__model *model, const tac__task *task,
                                       tac_time delay) {
    return delay > 0 && delay < TAC_FOREVER - model->outbox->now &&
           (task->state | task->news) == TAC__ACTIVE;
}

TAC__INLINE void tac__start_plain_sleep(const tac__model *model, tac__task *task, tac_time delay) {
    tac_time deadline = model->outbox->now + delay;
    tac__outbox *outbox = tac__outbox_of(model);
    task->deadline = deadline;
    task->status = TAC_OK;
    task->state = TAC__WAITING;
    tac__wake_up_at(outbox, task, deadline);
}

/* It has one. */
void tac__wake_up_cancel(tac__task *task);

/* The `revoked` of a task's member. */
tac__port_info tac__revoked_info(tac__member *member);

/* Gives the tasks that a restore has made the wake-ups that it has put in the queue. */
void tac__wake_ups_adopt(tac_sim *sim);

#endif
