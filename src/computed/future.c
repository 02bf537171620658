#include "computed/future.h"

#include "computed/backlog.h"
#include "model/event.h"

#include <fenv.h>

static size_t argument_offset(const tac__computation *computation) {
    return tac__round_up(sizeof(tac__future), computation->argument_alignment);
}

static size_t future_size(const tac__computation *computation) {
    return argument_offset(computation) + computation->argument_size;
}

static void *argument_of(tac__future *future) {
    return (char *)future + argument_offset(future->computation);
}

static void *result_of(tac__future *future) {
    tac__parcel *payload = &future->result.payload;
    return future->value_info->is_small ? payload : payload->box;
}

/* The executor cannot weigh what a future holds. Once the limit is passed no more are made, so it
 * is the executor that fails the run. */
static void charge_for(tac__future *future, const tac_type *type, const void *value) {
    tac__audit_settle(&future->audit, &tac__bench_of(future->address.model)->budget, 1,
                      future->audit.charged + tac__value_share_held(type, value));
}

void tac__future_compute(tac__future *future) {
    int rounding = fegetround();
    if (rounding != future->rounding)
        fesetround(future->rounding);
    tac__computation_call(future->computation, argument_of(future), result_of(future));
    if (rounding != future->rounding)
        fesetround(rounding);
    const tac__value_info *value_info = future->value_info;
    if (value_info->holds_references)
        charge_for(future, value_info->type, result_of(future));
}

/* Leaves the result to the caller. */
static void retire(tac__outbox *outbox, tac__future *future) {
    if (future->bytes_in_argument)
        tac__value_release(future->bytes_in_argument, argument_of(future));
    if (future->audit.charged)
        tac__audit_settle(&future->audit, outbox->budget, 0, 0);
    future->value_info = NULL; /* wins that cache line back, long before its next use */
    tac__pool_give(&outbox->pool, future, future_size(future->computation));
}

void tac__future_free(tac__outbox *outbox, tac__future *future) {
    const tac__value_info *value_info = future->value_info;
    if (tac__future_is_done(future))
        tac__discard(outbox, &future->result);
    else if (!value_info->is_small)
        tac__pool_give(&outbox->pool, future->result.payload.box, value_info->size);
    retire(outbox, future);
}

/* Whether no other thread has begun it, in which case none ever will. */
static bool take_back(tac__future *future) {
    return !future->slot || tac__backlog_withdraw(future);
}

/* Computes the value or waits for it, and gives it up in the future's place. */
static tac__envelope redeem(tac__future *future) {
    if (!tac__future_is_done(future)) {
        if (take_back(future))
            tac__future_compute(future);
        else
            tac__backlog_await(future);
    }
    tac__envelope result = future->result;
    retire(tac__outbox_of(future->address.model), future);
    return result;
}

static void receive_future(tac__model *model, const tac__envelope *envelope) {
    tac__envelope result = redeem((tac__future *)envelope->to);
    tac__deliver(model, &result);
}

static void discard_future(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__future *future = (tac__future *)envelope->to;
    if (tac__future_is_done(future) || take_back(future))
        tac__future_free(outbox, future);
    else
        tac__backlog_abandon(outbox, future);
}

static void cancel_future(tac__port *address) {
    take_back((tac__future *)address);
}

static const tac__port_info future_info = {
    .receive = receive_future, .discard = discard_future, .cancel = cancel_future};

tac__future *tac__future_new(tac__outbox *outbox, tac__port *to, tac__computation *computation,
                             const void *argument) {
    tac__future *future = tac__pool_take(&outbox->pool, future_size(computation));
    if (!future)
        return NULL;
    *future = (tac__future){.address = {&future_info, to->model},
                            .result.to = to,
                            .computation = computation,
                            .rounding = fegetround(),
                            .value_info = &to->info->value};
    if (!to->info->value.is_small) {
        future->result.payload.box = tac__pool_take(&outbox->pool, to->info->value.size);
        if (!future->result.payload.box) {
            retire(outbox, future);
            return NULL;
        }
    }
    tac__copy(argument_of(future), argument, computation->argument_size);
    if (computation->argument_alignment >= alignof(tac_bytes) &&
        tac__type_holds_references(computation->argument_type())) {
        future->bytes_in_argument = computation->argument_type();
        tac__value_retain(future->bytes_in_argument, argument);
        charge_for(future, future->bytes_in_argument, argument);
    }
    return future;
}

void tac__entry_settle(tac__entry *entry) {
    tac__port *to = entry->tag.pointer;
    tac__event *event = tac__is_event(to) ? (tac__event *)to : NULL;
    if (event && event->inner.to->info == &future_info)
        event->inner = redeem((tac__future *)event->inner.to);
    else if (to->info == &future_info)
        *entry = tac__entry_for((tac_time)entry->key, redeem((tac__future *)to));
}
