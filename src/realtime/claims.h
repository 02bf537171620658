/* The keys that other threads hold. An event has no key of its own until it has left the inbox,
 * so its sender is given a claim, which stands for that key once there is one. */
#ifndef TACTUS_REALTIME_CLAIMS_H
#define TACTUS_REALTIME_CLAIMS_H

#include "base/memory.h"

#include <tactus/key.h>
#include <tactus/time.h>

/* The `model` of a `tac_key` whose serial is the number of a claim. */
#define TAC__CLAIMED UINT64_MAX

typedef struct tac__claim {
    uint64_t number;
    tac_key key;
    tac_time expiry; /* it is of no use once the simulation has reached this time */
    bool is_cancelled;
} tac__claim;

/* All zeros is an empty list. */
typedef struct tac__claims {
    uint64_t last_number;
    TAC__VECTOR(tac__claim) list; /* by number */
} tac__claims;

/* Makes room for one more, and may forget those that have expired by `now`. */
bool tac__claims_reserve(tac__claims *claims, tac_time now);

/* Adds a claim that does not expire, and returns its number. There is room. */
uint64_t tac__claims_add(tac__claims *claims);

/* The claim, or NULL. It is valid until the next change. */
tac__claim *tac__claims_find(const tac__claims *claims, uint64_t number);

/* Forgets the claims on events that have left the inbox. */
void tac__claims_expire(tac__claims *claims);

#endif
