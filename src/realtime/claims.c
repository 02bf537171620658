#include "realtime/claims.h"

#include <stdlib.h>

/* Leaving room for as many again keeps the cost of sweeping linear. */
bool tac__claims_reserve(tac__claims *claims, tac_time now) {
    if (claims->list.count < claims->list.capacity)
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < claims->list.count; i++)
        if (claims->list.items[i].expiry > now)
            claims->list.items[kept++] = claims->list.items[i];
    claims->list.count = kept;
    return tac__vector_reserve(NULL, &claims->list, kept + 1);
}

uint64_t tac__claims_add(tac__claims *claims) {
    claims->list.items[claims->list.count++] =
        (tac__claim){.number = ++claims->last_number, .expiry = TAC_TIME_MAX};
    return claims->last_number;
}

static int compare_numbers(const void *sought, const void *claim) {
    uint64_t a = *(const uint64_t *)sought;
    uint64_t b = ((const tac__claim *)claim)->number;
    return (a > b) - (a < b);
}

tac__claim *tac__claims_find(const tac__claims *claims, uint64_t number) {
    if (!claims->list.count)
        return NULL;
    return bsearch(&number, claims->list.items, claims->list.count, sizeof(tac__claim),
                   compare_numbers);
}

void tac__claims_expire(tac__claims *claims) {
    for (size_t i = 0; i < claims->list.count; i++)
        if (claims->list.items[i].key.serial)
            claims->list.items[i].expiry = 0;
}
