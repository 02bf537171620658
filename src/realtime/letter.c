#include "realtime/letter.h"

#include "base/time.h"
#include "executor/control.h"

/* The timing follows, if there is one, and then the value. */
typedef struct {
    alignas(16) tac__port *port;
    uint32_t size; /* of the whole */
    bool has_timing;
} letter;

static tac__letter_timing *timing_in(letter *head) {
    return (tac__letter_timing *)(head + 1);
}

static void *value_in(letter *head) {
    return head->has_timing ? timing_in(head) + 1 : timing_in(head);
}

static letter *letter_at(const tac__letters *letters, size_t offset) {
    return (letter *)(letters->items + offset);
}

tac_status tac__letter_post(tac__inbox *inbox, tac__port *port, const tac__letter_timing *timing,
                            const void *value) {
    const tac__value_info *value_info = port ? &port->info->value : &(const tac__value_info){0};
    size_t size = sizeof(letter) + (timing ? sizeof *timing : 0) +
                  tac__round_up(value_info->size, alignof(letter));
    size_t attached =
        value_info->holds_references ? tac__value_bytes_held(value_info->type, value) : 0;
    if (size > UINT32_MAX)
        return TAC_ERR_LIMIT;
    void *space;
    tac_status status = tac__inbox_add(inbox, size, attached, &space);
    if (status)
        return status;
    letter *head = space;
    *head = (letter){port, (uint32_t)size, timing != NULL};
    if (timing)
        *timing_in(head) = *timing;
    if (port)
        tac__payload_copy(value_info, value_in(head), value);
    return TAC_OK;
}

static void cancel_by_proxy(tac__inbox *inbox, uint64_t number) {
    tac__inbox_lock(inbox);
    tac__proxy_key *proxy = tac__proxy_keys_find(&inbox->proxies, number);
    tac_key key = {0};
    if (proxy && proxy->expiry > tac_now(inbox->sim)) {
        key = proxy->key;
        proxy->expiry = 0;
    }
    tac__inbox_unlock(inbox);
    tac_cancel(inbox->sim, key);
}

static void bind_proxy(tac__inbox *inbox, uint64_t number, tac_key key, tac_when when) {
    tac__inbox_lock(inbox);
    tac__proxy_key *proxy = tac__proxy_keys_find(&inbox->proxies, number);
    if (proxy) {
        proxy->key = key;
        proxy->expiry = when.repeat == TAC_ONCE ? when.time : TAC_TIME_MAX;
    }
    tac__inbox_unlock(inbox);
}

/* Counts a delay from `present`, and postpones a first occurrence that is no longer to come. */
static tac_when make_absolute(tac_when when, tac_time now, tac_time present) {
    tac_time earliest = when.skips_first ? present : TAC__MAX(present, now + 1);
    when.time = TAC__MAX(tac__time_after(when.is_absolute ? 0 : present, when.time), earliest);
    when.is_absolute = true;
    return when;
}

static tac_status deliver(letter *head, tac__inbox *inbox, tac__delivery_times times) {
    if (!head->has_timing)
        return tac__schedule_fully(head->port, tac_at(times.injections), value_in(head), NULL);
    const tac__letter_timing *timing = timing_in(head);
    if (!head->port) {
        cancel_by_proxy(inbox, timing->proxy);
        return TAC_OK;
    }
    tac_when when = make_absolute(timing->when, tac_now(inbox->sim), times.present);
    tac_key key;
    tac_status status =
        tac__schedule_fully(head->port, when, value_in(head), timing->proxy ? &key : NULL);
    if (!status && timing->proxy)
        bind_proxy(inbox, timing->proxy, key, when);
    return status;
}

static void discard(letter *head) {
    if (head->port)
        tac__payload_release(&head->port->info->value, value_in(head));
}

tac_status tac__letters_deliver(tac__letters *letters, tac__inbox *inbox,
                                tac__delivery_times times) {
    tac_status status = TAC_OK;
    for (size_t at = 0; at < letters->count; at += letter_at(letters, at)->size) {
        letter *head = letter_at(letters, at);
        if (!status)
            status = deliver(head, inbox, times);
        discard(head);
    }
    letters->count = 0;
    return status;
}

tac_status tac__letters_deliver_timed(tac__letters *letters, tac__inbox *inbox, tac_time present) {
    tac_status status = TAC_OK;
    size_t kept = 0;
    size_t at = 0;
    while (at < letters->count) {
        letter *head = letter_at(letters, at);
        size_t size = head->size;
        at += size;
        if (head->has_timing && !status) {
            status = deliver(head, inbox, (tac__delivery_times){.present = present});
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
    for (size_t at = 0; at < letters->count; at += letter_at(letters, at)->size)
        discard(letter_at(letters, at));
    letters->count = 0;
}
