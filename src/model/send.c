#include "model/wire.h"

#include "base/time.h"
#include "model/cause.h"
#include "model/hooks.h"
#include "model/sink.h"
#include "type/equal.h"

static void post_value(tac__outbox *outbox, tac__port *to, const void *value) {
    tac__envelope envelope;
    if (tac__seal(outbox, to, value, &envelope) == TAC_OK)
        tac__post(outbox, to, envelope.payload);
}

TAC__INLINE void post_along(tac__outbox *outbox, tac__link *link, tac_time delay,
                            tac__parcel payload) {
    tac_time arrival = tac__time_after(outbox->front.now, delay);
    if (!outbox->has_peers || link->hop.shard == outbox->shard)
        tac__post_own_at(outbox, arrival, &link->hop.port, payload);
    else
        tac__post_at(outbox, arrival, &link->hop.port, payload);
}

static void post_delayed(tac__outbox *outbox, tac__link *link, const void *value, tac_time delay) {
    tac__envelope envelope;
    if (tac__seal_as(outbox, &link->hop.port, link->value_info, value, &envelope) == TAC_OK)
        post_along(outbox, link, tac__time_after(link->latency, delay), envelope.payload);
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

TAC__INLINE void send_through(tac__outbox *outbox, tac__link *link, const void *value) {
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

__attribute__((noinline)) static void send_along(tac__outbox *outbox, const tac__output *output,
                                                 size_t position, const void *value) {
    tac__wire wire = tac__wire_at(output, position);
    if (wire.is_link)
        send_through(outbox, tac__link_in(wire), value);
    else
        post_value(outbox, wire.to, value);
}

void tac__send_on_each(tac__outbox *outbox, const tac__output *output, const void *value) {
    if (TAC__UNLIKELY(outbox->tracks_causes))
        tac__observe_sending(outbox, &output->port, value);
    for (size_t i = 0, count = tac__wire_count(output); i < count; i++)
        send_along(outbox, output, i, value);
}

/* These two are apart, so that the usual paths need not put the payload on the stack. */

__attribute__((noinline)) static void
send_small_on_each(tac__outbox *outbox, const tac__output *output, tac__parcel payload) {
    tac__send_on_each(outbox, output, &payload);
}

__attribute__((noinline)) static void
send_small_with_cause(tac__outbox *outbox, const tac__output *output, tac__parcel payload) {
    tac__parcel value = payload;
    tac__observe_sending(outbox, &output->port, &value);
    for (size_t i = 0, count = tac__wire_count(output); i < count; i++) {
        tac__wire wire = tac__wire_at(output, i);
        if (wire.is_link || !tac__post_tagged_quickly(outbox, wire.to, payload))
            send_along(outbox, output, i, &value);
    }
}

/* Whether an output has one receiver, to which a payload can go as it is, at once or later. */
TAC__INLINE bool has_sole_receiver(const tac__output *output) {
    return output->direct || (output->fanout && output->fanout->sole_latency);
}

/* Sends on such an output. A box moves to the receiver. */
TAC__INLINE void hand_over(tac__outbox *outbox, const tac__output *output, tac__parcel payload) {
    if (output->direct)
        tac__post(outbox, output->direct, payload);
    else
        post_along(outbox, (tac__link *)output->fanout->wires[0].to, output->fanout->sole_latency,
                   payload);
}

TAC__INLINE void send_small(tac__outbox *outbox, const tac__output *output, tac__parcel payload) {
    const tac__fanout *fanout = output->fanout;
    tac__envelope *top = outbox->front.top;
    if (TAC__UNLIKELY(outbox->tracks_causes)) {
        send_small_with_cause(outbox, output, payload);
    } else if (has_sole_receiver(output)) {
        hand_over(outbox, output, payload);
    } else if (fanout && fanout->is_plain && (size_t)(outbox->front.end - top) >= fanout->count) {
        for (size_t i = 0, count = fanout->count; i < count; i++)
            *top++ = (tac__envelope){fanout->wires[i].to, payload};
        outbox->front.top = top;
    } else {
        send_small_on_each(outbox, output, payload);
    }
}

void tac__output_send(tac__outbox *outbox, const tac__output *output, const void *value) {
    const tac__value_info *value_info = &output->port.info->value;
    if (value_info->is_small)
        send_small(outbox, output, tac__parcel_of(value_info, value));
    else
        tac__send_on_each(outbox, output, value);
}

__attribute__((noinline)) static void send_slowly(tac__port *output, const void *value) {
    tac__outbox *outbox = tac__require_own(output, "send on");
    if (outbox)
        tac__output_send(outbox, (tac__output *)output, value);
}

void tac__send_boxed(tac__output *output, const void *value) {
    if (TAC__LIKELY(has_sole_receiver(output) && tac__may_send_plainly(output->port.model))) {
        tac__outbox *outbox = tac__outbox_of(output->port.model);
        const tac__value_info *value_info = &output->port.info->value;
        void *box = tac__box_quickly(outbox, value_info);
        if (TAC__LIKELY(box)) {
            tac__copy(box, value, value_info->size);
            hand_over(outbox, output, (tac__parcel){.box = box});
            return;
        }
    }
    send_slowly(&output->port, value);
}

void tac__send_parcel(tac__port *output, tac__parcel parcel) {
    tac__outbox *outbox = tac__require_own(output, "send on");
    if (outbox)
        send_small(outbox, (tac__output *)output, parcel);
}

__attribute__((noinline)) static void send_contents(tac__model *model,
                                                    const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    const void *value = tac__value_in(envelope, &envelope->to->info->value);
    if (TAC__UNLIKELY(outbox->tracks_causes))
        tac__observe_passing(outbox, envelope->to, value);
    tac__output_send(outbox, (tac__output *)envelope->to, value);
    tac__discard_box(model, envelope);
}

void tac__send_when_due(tac__model *model, const tac__envelope *envelope) {
    const tac__output *output = (tac__output *)envelope->to;
    tac__outbox *outbox = tac__outbox_of(model);
    if (TAC__LIKELY(!outbox->tracks_causes && has_sole_receiver(output)))
        hand_over(outbox, output, envelope->payload);
    else if (!outbox->tracks_causes && output->port.info->value.is_small)
        send_small(outbox, output, envelope->payload);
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

void tac__set_slowly(tac__port *observable, const void *value) {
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
