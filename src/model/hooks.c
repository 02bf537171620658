#include "model/hooks.h"
#include "model/stray.h"

#include "model/wire.h"

/* Attachments. */

void tac__bench_attach(tac__bench *bench, tac__attachment *attachment) {
    attachment->next = bench->attachments;
    bench->attachments = attachment;
}

tac__attachment *tac__bench_attachment(const tac__bench *bench,
                                       void (*free)(tac__attachment *attachment)) {
    tac__attachment *found = bench->attachments;
    while (found && found->free != free)
        found = found->next;
    return found;
}

void tac__bench_detach(tac__bench *bench, tac__attachment *attachment) {
    tac__attachment **link = &bench->attachments;
    while (*link != attachment)
        link = &(*link)->next;
    *link = attachment->next;
}

/* Observers. */

void tac__observe_passing(tac__outbox *outbox, const tac__port *port, const void *value) {
    tac__delivery delivery = {.model = outbox->front.acting, .port = port, .value = value};
    for (tac__observer *each = outbox->observers; each; each = each->next)
        if (each->passing)
            each->passing(each, outbox, &delivery);
}

static void receive_observed(tac__model *model, const tac__envelope *envelope) {
    const tac__port_info *info = envelope->to->info;
    tac__delivery delivery = {
        .model = model, .port = envelope->to, .value = tac__value_in(envelope, &info->value)};
    tac__deliver_observed(&delivery, info->handler.receive, envelope);
}

static void run_init(tac__model *model, const tac__envelope *envelope) {
    (void)envelope;
    model->class_->spec.init(tac__self_of(model));
    tac__check_intact(model);
}

static void receive_init(tac__model *model, const tac__envelope *envelope) {
    tac__deliver_observed(&(tac__delivery){.model = model}, run_init, envelope);
}

const tac__port_info tac__init_info = {.receive = receive_init};

static bool tracks_causes(const tac__bench *bench) {
    for (const tac__observer *each = bench->observers; each; each = each->next)
        if (each->tracks_causes)
            return true;
    return false;
}

void tac__observers_equip(const tac__bench *bench, tac__outbox *outbox) {
    outbox->observers = bench->observers;
    outbox->tracks_causes = tracks_causes(bench);
    outbox->direct = outbox->tracks_causes ? NULL : outbox->queue;
    tac__outbox_give_to(outbox, outbox->front.thread);
}

static tac__receiver *receiver_for(tac__observer *first, const tac__port_info *info) {
    tac__receiver *shortcut = first->shortcut && !first->next ? first->shortcut(first, info) : NULL;
    return shortcut ? shortcut : receive_observed;
}

tac_status tac__observers_prepare(tac__bench *bench) {
    if (!bench->observers)
        return TAC_OK;
    for (tac__observer *each = bench->observers; each; each = each->next) {
        tac_status status = each->prepare ? each->prepare(each) : TAC_OK;
        if (status)
            return status;
    }
    for (tac__class *class_ = bench->classes; class_; class_ = class_->next)
        for (tac__port_info *info = class_->ports; info; info = info->next)
            if (info->handler.receive)
                info->receive = receiver_for(bench->observers, info);
    return TAC_OK;
}

tac_status tac__bench_observe(tac__bench *bench, tac__observer *observer) {
    tac_status status = tac__require_host(tac__root_of(bench), "add an observer");
    if (status)
        return status;
    observer->next = bench->observers;
    bench->observers = observer;
    status = bench->stage == TAC__BUILDING ? TAC_OK : tac__observers_prepare(bench);
    if (status)
        bench->observers = observer->next;
    return status;
}
