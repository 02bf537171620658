/* The keys that other threads hold. An event has no key of its own until it has left the inbox,
 * so its sender is given a proxy, which stands for that key once there is one. */
#ifndef TACTUS_REALTIME_PROXY_KEYS_H
#define TACTUS_REALTIME_PROXY_KEYS_H

#include "base/memory.h"

#include <tactus/key.h>
#include <tactus/time.h>

/* The `model` of a `tac_key` whose serial is the number of a proxy. */
#define TAC__PROXY_MODEL UINT64_MAX

typedef struct tac__proxy_key {
    uint64_t number;
    tac_key key;     /* all zeros while the event is in the inbox */
    tac_time expiry; /* it is of no use once the simulation has reached this time */
    bool is_cancelled;
} tac__proxy_key;

/* All zeros is an empty list. */
typedef struct tac__proxy_keys {
    uint64_t last_number;
    TAC__VECTOR(tac__proxy_key) list; /* by number */
} tac__proxy_keys;

/* Makes room for one more, and may forget those that have expired by `now`. */
bool tac__proxy_keys_reserve(tac__proxy_keys *proxies, tac_time now);

/* Adds a proxy that does not expire, and returns its number. Room has been reserved. */
uint64_t tac__proxy_keys_add(tac__proxy_keys *proxies);

/* The proxy, or NULL. It is valid until the next change. */
tac__proxy_key *tac__proxy_keys_find(const tac__proxy_keys *proxies, uint64_t number);

/* Expires the proxies of all events that have left the inbox. */
void tac__proxy_keys_expire(tac__proxy_keys *proxies);

#endif
