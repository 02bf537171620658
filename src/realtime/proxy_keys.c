#include "realtime/proxy_keys.h"

#include <stdlib.h>

/* Leaving room for as many again keeps the cost of sweeping linear. */
bool tac__proxy_keys_reserve(tac__proxy_keys *proxies, tac_time now) {
    if (proxies->list.count < proxies->list.capacity)
        return true;
    size_t kept = 0;
    for (size_t i = 0; i < proxies->list.count; i++)
        if (proxies->list.items[i].expiry > now)
            proxies->list.items[kept++] = proxies->list.items[i];
    proxies->list.count = kept;
    return tac__vector_reserve(NULL, &proxies->list, kept + 1);
}

uint64_t tac__proxy_keys_add(tac__proxy_keys *proxies) {
    uint64_t number = ++proxies->last_number;
    proxies->list.items[proxies->list.count++] =
        (tac__proxy_key){.number = number, .expiry = TAC_TIME_MAX};
    return number;
}

static int compare_numbers(const void *sought, const void *proxy) {
    uint64_t a = *(const uint64_t *)sought;
    uint64_t b = ((const tac__proxy_key *)proxy)->number;
    return (a > b) - (a < b);
}

tac__proxy_key *tac__proxy_keys_find(const tac__proxy_keys *proxies, uint64_t number) {
    if (!proxies->list.count)
        return NULL;
    return bsearch(&number, proxies->list.items, proxies->list.count, sizeof(tac__proxy_key),
                   compare_numbers);
}

void tac__proxy_keys_expire(tac__proxy_keys *proxies) {
    for (size_t i = 0; i < proxies->list.count; i++)
        if (proxies->list.items[i].key.serial)
            proxies->list.items[i].expiry = 0;
}
