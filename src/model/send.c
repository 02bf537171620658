#include "model/wire.h"

#include "base/time.h"
#include "model/hooks.h"
#include "model/sink.h"
#include "type/equal.h"

void *tac__convert(tac__outbox *outbox, const tac__link *link, const void *value) {
    tac__model *sender = outbox->front.acting;
    void *box = tac__pool_take(&outbox->pool, link->value_info->size);
    if (!box) {
        tac__report_memory(sender);
        return NULL;
    }
    if (!link->converter)
        return memcpy(box, value, link->value_info->size);
    if (link->converter->convert(tac__self_of(sender), link->tag, value, box))
        return box;
    tac__pool_give(&outbox->pool, box, link->value_info->size);
    return NULL;
}

static void post_value(tac__outbox *outbox, tac__port *to, const void *value) {
    tac__envelope envelope;
    if (tac__seal(outbox, to, value, &envelope) == TAC_OK)
        tac__post(outbox, to, envelope.payload);
}

static void post_delayed(tac__outbox *outbox, tac__link *link, const void *value, tac_time delay) {
    tac_time arrival = tac__time_after(tac__time_after(outbox->front.now, link->latency), delay);
    tac__envelope envelope;
    if (tac__seal_as(outbox, &link->hop.port, link->value_info, value, &envelope) == TAC_OK)
        tac__post_at(outbox, arrival, envelope.to, envelope.payload);
}

static void carry(tac__outbox *outbox, tac__link *link, const void *value) {
    if (link->latency)
        post_delayed(outbox, link, value, 0);
    else if (link->to->info->kind & TAC__SINKS)
        tac__sink_write(outbox, link->to, value);
    else
        post_value(outbox, link->to, value);
}

static void intercept(tac__outbox *outbox, tac__link *link, void *value) {
    tac__fate fate = link->interceptor->intercept(link->interceptor, outbox->front.now, value);
    for (size_t i = 0; i < fate.copies; i++) {
        if (fate.delay)
            post_delayed(outbox, link, value, fate.delay);
        else
            carry(outbox, link, value);
    }
}

static void send_through(tac__outbox *outbox, tac__link *link, const void *value) {
    if (!link->converter && !link->interceptor) {
        carry(outbox, link, value);
        return;
    }
    void *converted = tac__convert(outbox, link, value);
    if (!converted)
        return;
    if (link->interceptor)
        intercept(outbox, link, converted);
    else
        carry(outbox, link, converted);
    tac__pool_give(&outbox->pool, converted, link->value_info->size);
}

static void broadcast(tac__outbox *outbox, const tac__fanout *fanout,
                      const tac__value_info *value_info, const void *value) {
    if (!tac__outbox_reserve(outbox, fanout->count)) {
        tac__report_memory(outbox->front.acting);
        return;
    }
    tac__parcel payload = tac__parcel_of(value_info, value);
    tac__envelope *top = outbox->front.top;
    for (size_t i = 0, count = fanout->count; i < count; i++)
        *top++ = (tac__envelope){fanout->wires[i].to, payload};
    outbox->front.top = top;
}

void tac__output_send(tac__outbox *outbox, const tac__output *output, const void *value) {
    if (output->direct) {
        post_value(outbox, output->direct, value);
        return;
    }
    const tac__fanout *fanout = output->fanout;
    const tac__value_info *value_info = &output->port.info->value;
    if (fanout && fanout->is_plain && value_info->is_small) {
        broadcast(outbox, fanout, value_info, value);
        return;
    }
    if (TAC__UNLIKELY(outbox->tracks_causes))
        tac__observe_sending(outbox, &output->port, value);
    for (size_t i = 0; fanout && i < fanout->count; i++) {
        tac__wire wire = fanout->wires[i];
        if (wire.is_link)
            send_through(outbox, tac__link_in(wire), value);
        else
            post_value(outbox, wire.to, value);
    }
}

__attribute__((noinline)) void tac__send_slowly(tac__port *output, const void *value) {
    tac__outbox *outbox = tac__require_own(output, "send on");
    if (outbox)
        tac__output_send(outbox, (tac__output *)output, value);
}

void tac__send_boxed(tac__output *output, const void *value) {
    tac__port *to = output->direct;
    if (TAC__LIKELY(to && tac__is_acting(output->port.model))) {
        tac__outbox *outbox = tac__outbox_of(output->port.model);
        bool has_room = outbox->front.top != outbox->front.end;
        void *box = has_room ? tac__box_quickly(outbox, &to->info->value, value) : NULL;
        if (TAC__LIKELY(box)) {
            tac__outbox_append(outbox, to, (tac__parcel){.box = box});
            return;
        }
    }
    tac__send_slowly(&output->port, value);
}

void tac__send_parcel(tac__port *output, tac__parcel parcel) {
    tac__send_slowly(output, &parcel);
}

__attribute__((noinline)) static void send_contents(tac__model *model,
                                                    const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    const void *value = tac__value_in(envelope, &envelope->to->info->value);
    if (TAC__UNLIKELY(outbox->tracks_causes)) /* which leaves no output direct */
        tac__observe_passing(outbox, envelope->to, value);
    tac__output_send(outbox, (tac__output *)envelope->to, value);
    tac__discard_box(model, envelope);
}

void tac__send_when_due(tac__model *model, const tac__envelope *envelope) {
    tac__port *direct = ((tac__output *)envelope->to)->direct;
    if (TAC__LIKELY(direct))
        tac__post(tac__outbox_of(model), direct, envelope->payload); /* a box moves along too */
    else
        send_contents(model, envelope);
}

static tac__envelope past_link(const tac__envelope *envelope) {
    return (tac__envelope){((tac__link *)envelope->to)->to, envelope->payload};
}

static void receive_from_link(tac__model *model, const tac__envelope *envelope) {
    tac__envelope arrived = past_link(envelope);
    tac__deliver(model, &arrived);
}

static void discard_from_link(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__envelope arrived = past_link(envelope);
    tac__discard(outbox, &arrived);
}

const tac__port_info tac__link_info = {
    .receive = receive_from_link, .discard = discard_from_link, .is_hop = true};

void tac__set(tac__port *observable, const void *value) {
    tac__outbox *outbox = tac__require_own(observable, "set");
    if (!outbox)
        return;
    const tac__value_info *value_info = &observable->info->value;
    void *stored = tac__observed_value(observable);
    if (tac__value_equal(value_info->type, stored, value))
        return;
    tac__payload_retain(value_info, value);
    tac__payload_release(value_info, stored);
    memcpy(stored, value, value_info->size);
    tac__output_send(outbox, (tac__output *)observable, stored);
}

void tac__stop(tac__port *stopper) {
    tac__outbox *outbox = tac__require_own(stopper, "stop through");
    if (!outbox)
        return;
    outbox->wants_stop = true;
    tac__outbox_alert(outbox);
}
