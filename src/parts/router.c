#include "parts/views.h"

#include "inspect/settled.h"

#include <stdlib.h>

/* The load of a station that has not yet told it. */
#define UNHEARD UINT64_MAX

static void check(Router *self, bool has_route) {
    size_t weighted = TAC_WEIGHTS_MAX;
    while (weighted && self->weights[weighted - 1] == 0)
        weighted--;
    self->has_weights = weighted > 0;
    if (!self->ways)
        tac_fail(self, "a router needs ways");
    else if (has_route + self->to_shortest + self->has_weights > 1)
        tac_fail(self, "a router has only one of route, to_shortest and weights");
    else if (weighted > self->ways)
        tac_fail(self, "a router has %zu weights, but %zu ways", weighted, self->ways);
    else if (weighted && self->ways > TAC_WEIGHTS_MAX)
        tac_fail(self, "a router with weights has at most %d ways", TAC_WEIGHTS_MAX);
}

void tac__router_build(void *router, bool has_route) {
    Router *self = router;
    check(self, has_route);
    TAC__SETTLE(self, ways);
    TAC__SETTLE(self, weights);
    TAC__SETTLE(self, to_shortest);
    if (!self->to_shortest || !self->ways)
        return;
    self->tac__loads = calloc(self->ways, sizeof *self->tac__loads);
    if (!self->tac__loads)
        tac_fail(self, "out of memory");
    for (size_t i = 0; self->tac__loads && i < self->ways; i++)
        self->tac__loads[i] = UNHEARD;
}

void tac__router_save(const void *router, tac_archive *archive) {
    const Router *self = router;
    if (self->tac__loads)
        tac_save_list(archive, "loads", uint64_t, self->tac__loads, self->ways);
}

void tac__router_load(void *router, const void *built, tac_archive *archive) {
    Router *self = router;
    const Router *as_built = built;
    self->ways = as_built->ways;
    self->to_shortest = as_built->to_shortest;
    self->has_weights = as_built->has_weights;
    memcpy(self->weights, as_built->weights, sizeof self->weights);
    size_t count = 0;
    if (tac_archive_has(archive, "loads"))
        tac_load_list(archive, "loads", uint64_t, &self->tac__loads, &count);
    if (count != (self->to_shortest ? self->ways : 0))
        tac_refuse(archive, "to_shortest, or its number of ways, has changed");
}

void tac__router_drop(void *router) {
    free(((Router *)router)->tac__loads);
}

/* Ties go in turn. A job is counted at once, so that others of the same round go elsewhere. */
static size_t choose_shortest(Router *self) {
    uint64_t *loads = self->tac__loads;
    size_t best = self->turns % self->ways;
    for (size_t i = 0; i < self->ways; i++) {
        size_t way = (self->turns + i) % self->ways;
        if (loads[way] == UNHEARD && tac_now(self) > 0)
            tac_fail(self, "to_shortest needs the `load` of a station connected to load[%zu]", way);
        best = loads[way] < loads[best] ? way : best;
    }
    self->turns = best + 1;
    loads[best] += loads[best] != UNHEARD;
    return best;
}

size_t tac__router_choose(void *router) {
    Router *self = router;
    if (self->tac__loads)
        return choose_shortest(self);
    return self->has_weights ? tac_choose_among(self, self->weights, self->ways)
                             : self->turns++ % self->ways;
}

size_t tac__router_check(void *router, size_t way) {
    Router *self = router;
    if (way < self->ways)
        return way;
    tac_fail(self, "its route chose way %zu, but it has %zu", way, self->ways);
    return 0;
}

/* Blocking. An offer is signed for its way, and each acceptance has that signature taken off again.
 * So only one that comes back by the way that it went is known to the servers which made it. */

static bool blocks(const Router *self, size_t way) {
    return tac_input_count(&self->offer[way]) > 0;
}

static bool has_blocking_way(const Router *self) {
    size_t way = 0;
    while (way < self->ways && !blocks(self, way))
        way++;
    return way < self->ways;
}

void tac__router_pass_on(void *router, size_t way, Place *place, const void *job) {
    Router *self = router;
    if (place->order & RIDES) {
        tac_fail(self, "a batch cannot be blocked through a router: put a station before it");
    } else if (tac_input_count(&self->offer[way]) > 1) {
        tac_fail(self, "its way %zu can be blocked by only one next station", way);
    } else if (blocks(self, way)) {
        place->order ^= signature_of(self, way);
        SEND(&self->offer[way], place);
    } else if (has_blocking_way(self)) {
        SEND(&self->out[way], job);
        tac_send(&self->accepted, place->order);
    } else {
        tac_fail(self, "servers block on it, but no way does: use tac_connect_blocking_way");
    }
}

void tac__router_unblock(void *router, size_t way, uint64_t sender) {
    Router *self = router;
    tac_send(&self->accepted, sender ^ signature_of(self, way));
}
