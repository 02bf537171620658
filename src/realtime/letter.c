#include "realtime/letter.h"

#include "executor/sim.h"

/* The timing follows, if there is one, and then the value. */
typedef struct {
    alignas(16) tac__port *port;
    uint32_t size; /* of the whole */
    bool has_timing;
} letter;

static tac__appointment *timing_in(letter *head) {
    return (tac__appointment *)(head + 1);
}

static void *value_in(letter *head) {
    return timing_in(head) + head->has_timing;
}

static letter *letter_at(const tac__letters *letters, size_t offset) {
    return offset < letters->count ? (letter *)(letters->items + offset) : NULL;
}

tac_status tac__letter_post(tac__inbox *inbox, tac__port *port, const tac__appointment *timing,
                            const void *value) {
    const tac__cargo *cargo = port ? &port->info->value : &(const tac__cargo){0};
    size_t size = sizeof(letter) + (timing ? sizeof *timing : 0) +
                  tac__round_up(cargo->size, alignof(letter));
    size_t attached = cargo->holds_bytes ? tac__value_bytes_held(cargo->type, value) : 0;
    void *space;
    tac_status status =
        size <= UINT32_MAX ? tac__inbox_add(inbox, size, attached, &space) : TAC_ERR_LIMIT;
    if (status)
        return status;
    letter *head = space;
    *head = (letter){port, (uint32_t)size, timing != NULL};
    if (timing)
        *timing_in(head) = *timing;
    if (port)
        tac__cargo_copy(cargo, value_in(head), value);
    return TAC_OK;
}

static void cancel_claimed(tac__gate *gate, uint64_t number) {
    tac__gate_lock(gate);
    tac__claim *claim = tac__claims_find(&gate->claims, number);
    tac_key key = {0};
    if (claim && claim->expiry > tac_now(gate->sim)) {
        key = claim->key;
        claim->expiry = 0;
    }
    tac__gate_unlock(gate);
    tac_cancel(gate->sim, key);
}

static void settle_claim(tac__gate *gate, uint64_t number, tac_key key, tac_when when) {
    tac__gate_lock(gate);
    tac__claim *claim = tac__claims_find(&gate->claims, number);
    if (claim) {
        claim->key = key;
        claim->expiry = when.repeat == TAC_ONCE ? when.time : TAC_TIME_MAX;
    }
    tac__gate_unlock(gate);
}

/* The same times, from an absolute origin, and moved on if the first is no longer to come. */
static tac_when pin_down(tac_when when, tac_time now, tac_time present) {
    if (!when.is_absolute && __builtin_add_overflow(present, when.time, &when.time))
        when.time = TAC_TIME_INVALID;
    else
        when.time = TAC__MAX(when.time, when.skips_first ? present : TAC__MAX(present, now + 1));
    when.is_absolute = true;
    return when;
}

static tac_status deliver(letter *head, tac__gate *gate, tac__postmark postmark) {
    if (!head->has_timing)
        return tac__schedule_fully(head->port, tac_at(postmark.injections), value_in(head), NULL);
    const tac__appointment *timing = timing_in(head);
    if (!head->port) {
        cancel_claimed(gate, timing->claim);
        return TAC_OK;
    }
    tac_when when = pin_down(timing->when, tac_now(gate->sim), postmark.present);
    tac_key key;
    tac_status status =
        tac__schedule_fully(head->port, when, value_in(head), timing->claim ? &key : NULL);
    if (!status && timing->claim)
        settle_claim(gate, timing->claim, key, when);
    return status;
}

static void discard(letter *head) {
    if (head->port)
        tac__cargo_release(&head->port->info->value, value_in(head));
}

tac_status tac__letters_deliver(tac__letters *letters, tac__gate *gate, tac__postmark postmark) {
    tac_status status = TAC_OK;
    letter *head;
    for (size_t at = 0; (head = letter_at(letters, at)); at += head->size) {
        if (!status)
            status = deliver(head, gate, postmark);
        discard(head);
    }
    letters->count = 0;
    return status;
}

tac_status tac__letters_deliver_timed(tac__letters *letters, tac__gate *gate, tac_time present) {
    tac_status status = TAC_OK;
    size_t kept = 0;
    letter *head;
    for (size_t at = 0, size; (head = letter_at(letters, at)); at += size) {
        size = head->size;
        if (head->has_timing && !status) {
            status = deliver(head, gate, (tac__postmark){.present = present});
            discard(head);
        } else {
            memmove(letters->items + kept, head, size);
            kept += size;
        }
    }
    letters->count = kept;
    return status;
}

void tac__letters_discard(tac__letters *letters) {
    letter *head;
    for (size_t at = 0; (head = letter_at(letters, at)); at += head->size)
        discard(head);
    letters->count = 0;
}
