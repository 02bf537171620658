#include "task/resource.h"

static void *self_of(const tac__resource *resource) {
    return tac__self_of(resource->core.port.model);
}

static void note_use(tac__resource *resource) {
    tac_level_set(self_of(resource), &resource->busy, (double)resource->in_use);
}

static void invert(tac__place *place) {
    place->rank = ~place->rank;
    place->order = ~place->order;
}

/* Holding. */

void tac__resource_hold(tac__claim *claim) {
    tac__resource *resource = (tac__resource *)claim->port;
    resource->in_use += claim->number;
    invert(&claim->place);
    tac__claim_enlist(claim, &resource->core.givers);
    if (claim->task) {
        claim->next = claim->task->holdings;
        claim->task->holdings = claim;
    }
}

void tac__resource_hand_over(tac__claim *claim) {
    tac__resource *resource = (tac__resource *)claim->port;
    tac_tally_add(&resource->wait, tac_to_seconds(tac_now(self_of(resource)) - claim->since));
    tac__resource_hold(claim);
    note_use(resource);
}

static void let_go(tac__resource *resource, tac__claim *claim) {
    tac__claim_delist(claim);
    invert(&claim->place);
    resource->in_use -= claim->number;
    note_use(resource);
    if (!claim->task)
        return;
    tac__claim **link = &claim->task->holdings;
    while (*link != claim)
        link = &(*link)->next;
    *link = claim->next;
}

/* The handler is no part of the task whose call it runs in. */
static void notify(tac__resource *resource, tac__claim *claim, tac_status status) {
    tac__port *port = &resource->core.port;
    tac__task *task = tac__current;
    tac__current = NULL;
    tac__member_of(port)->handler.exchange(
        port->model, &(tac__exchange){.request = &status,
                                      .replies = tac__member_value(port, claim),
                                      .ticket = claim->ticket.number});
    tac__current = task;
}

static void join_line(tac__resource *resource, tac__claim *claim) {
    claim->since = tac_now(self_of(resource));
    tac__claim_enlist(claim, &resource->core.takers);
    tac_level_add(self_of(resource), &resource->waiting, 1);
}

static void leave_line(tac__resource *resource, tac__claim *claim) {
    tac__claim_delist(claim);
    tac_level_add(self_of(resource), &resource->waiting, -1);
}

/* Pre-empting. */

static void preempt_weakest(tac__resource *resource) {
    tac__claim *claim = tac__claim_at(resource->core.givers.first);
    tac__task *task = claim->task;
    let_go(resource, claim);
    tac_counter_add(&resource->preemptions, 1);
    if (!task) {
        join_line(resource, claim);
        notify(resource, claim, TAC_PREEMPTED);
        return;
    }
    tac__claim_free(claim);
    task->was_ever_preempted = true;
    tac__task_tell(task, TAC__IS_PREEMPTED);
}

static bool has_room(const tac__resource *resource, uint64_t in_use, uint64_t units) {
    return in_use <= resource->capacity && units <= resource->capacity - in_use;
}

/* Whether enough units are held, by others, with a lower priority. */
static bool can_make_room(tac__resource *resource, const tac__task *task, int64_t priority,
                          uint64_t units) {
    tac__waitlist *holders = &resource->core.givers;
    tac__place *weaker = NULL;
    uint64_t in_use = resource->in_use;
    for (tac__claim *claim; !has_room(resource, in_use, units);) {
        claim = tac__claim_at(holders->first);
        if (!claim || tac__claim_priority(claim) >= priority || (task && claim->task == task))
            break;
        in_use -= claim->number;
        tac__waitlist_remove(holders, &claim->place);
        claim->place.sibling = weaker;
        weaker = &claim->place;
    }
    for (tac__place *next; weaker; weaker = next) {
        next = weaker->sibling;
        tac__waitlist_add(holders, weaker);
    }
    return has_room(resource, in_use, units);
}

/* Takes a step towards room for one who lacks it, if that can be reached. */
static bool preempt_for(tac__resource *resource, const tac__task *task, int64_t priority,
                        uint64_t units) {
    if (!resource->is_preemptive || !can_make_room(resource, task, priority, units))
        return false;
    preempt_weakest(resource);
    return true;
}

/* Serving. A handler of claims may change the lines, so each step looks at them anew. */

static bool serve_first(tac__resource *resource) {
    tac__claim *claim = tac__claim_at(resource->core.takers.first);
    if (!claim)
        return false;
    if (!has_room(resource, resource->in_use, claim->number))
        return preempt_for(resource, claim->task, claim->place.rank, claim->number);
    if (claim->task) {
        tac__grant(claim);
        return true;
    }
    leave_line(resource, claim);
    tac__resource_hand_over(claim);
    notify(resource, claim, TAC_OK);
    return true;
}

static void serve(tac__resource *resource) {
    if (resource->core.is_serving || !resource->core.takers.first)
        return;
    resource->core.is_serving = true;
    while (serve_first(resource))
        continue;
    resource->core.is_serving = false;
}

void tac__resource_left(tac__resource *resource) {
    tac_counter_add(&resource->withdrawals, 1);
    serve(resource);
}

void tac__set_capacity(tac__port *resource, uint64_t units) {
    if (!tac__require_own(resource, "set the capacity of"))
        return;
    ((tac__resource *)resource)->capacity = units;
    serve((tac__resource *)resource);
}

void tac__evict(tac__port *port) {
    tac__resource *resource = (tac__resource *)port;
    if (!tac__require_own(port, "evict from"))
        return;
    if (resource->core.is_serving) {
        tac__report(port->model, TAC_ERR_STATE, "cannot evict from %s while it is serving",
                    tac__path_of(port).text);
        return;
    }
    resource->core.is_serving = true;
    while (resource->in_use > resource->capacity && resource->core.givers.first)
        preempt_weakest(resource);
    resource->core.is_serving = false;
    serve(resource);
}

/* Tasks. */

static bool find_room(tac__resource *resource, const tac__task *task, uint64_t units) {
    while (tac__would_be_first(&resource->core.takers, task->priority)) {
        if (has_room(resource, resource->in_use, units))
            return true;
        if (!preempt_for(resource, task, task->priority, units))
            return false;
    }
    return false;
}

bool tac__resource_try(tac__resource *resource, tac__task *task, uint64_t units) {
    bool was_serving = resource->core.is_serving;
    resource->core.is_serving = true;
    bool is_granted = find_room(resource, task, units);
    const tac__choice choice = {TAC__TO_ACQUIRE, &resource->core.port, .number = units};
    tac__claim *claim = is_granted ? tac__claim_add(task, &choice, task->priority, 0) : NULL;
    if (claim) {
        task->claims = claim->next;
        tac__claim_delist(claim);
        tac__resource_hand_over(claim);
    }
    resource->core.is_serving = was_serving;
    serve(resource);
    return is_granted;
}

tac_status tac__acquire(tac__port *resource, uint64_t units, tac_time timeout, bool is_flat) {
    tac__task *task = tac__require_own(resource, "acquire")
                          ? tac__require_task(resource->model, "tac_acquire, unlike tac_claim,")
                          : NULL;
    if (!task)
        return tac__wait_fails(TAC_ERR_STATE, is_flat);
    if (tac__resource_try((tac__resource *)resource, task, units))
        return TAC_OK;
    return tac__wait(&(tac__choice){TAC__TO_ACQUIRE, resource, .number = units}, timeout, is_flat);
}

void tac__resource_give_back(tac__claim *claim) {
    tac__resource *resource = (tac__resource *)claim->port;
    let_go(resource, claim);
    tac__claim_free(claim);
    serve(resource);
}

bool tac__release(tac__port *resource) {
    tac__task *task = tac__require_own(resource, "release")
                          ? tac__require_task(resource->model, "tac_release")
                          : NULL;
    if (!task)
        return false;
    tac__claim *claim = task->holdings;
    while (claim && claim->port != resource)
        claim = claim->next;
    if (claim)
        tac__resource_give_back(claim);
    else if (task->was_ever_preempted) /* which is no longer news to it */
        task->news &= (uint8_t)~TAC__IS_PREEMPTED;
    else
        tac__report(resource->model, TAC_ERR_STATE, "%s cannot release %s, which it does not hold",
                    tac__task_name(task).text, tac__path_of(resource).text);
    return claim != NULL;
}

/* Plain handlers. */

tac__claim *tac__resource_claim_new(tac__resource *resource, tac_ticket ticket, int64_t priority,
                                    const void *value) {
    tac__port *port = &resource->core.port;
    tac__claim *claim = tac__member_new(port, value);
    if (!claim)
        return NULL;
    *claim = (tac__claim){.place = {.rank = priority, .order = ticket},
                          .port = port,
                          .number = 1,
                          .ticket.number = ticket,
                          .want = TAC__TO_ACQUIRE};
    if (tac__index_add(&resource->core.index, tac__pool_of(port->model), &claim->ticket))
        return claim;
    tac__member_free(port, claim, NULL);
    tac__report_memory(port->model);
    return NULL;
}

tac_ticket tac__claim_unit(tac__port *port, int64_t priority, const void *value) {
    tac__resource *resource = (tac__resource *)port;
    if (!tac__require_own(port, "claim"))
        return 0;
    if (!tac__member_of(port)->handler.exchange) {
        tac__report(port->model, TAC_ERR_PORT, "cannot claim %s, which has no TAC_CLAIM_HANDLER",
                    tac__path_of(port).text);
        return 0;
    }
    tac_ticket ticket = ++resource->core.last_number;
    tac__claim *claim = tac__resource_claim_new(resource, ticket, priority, value);
    if (!claim)
        return 0;
    join_line(resource, claim);
    serve(resource);
    return ticket;
}

static tac__claim *find_claim(tac__port *port, tac_ticket ticket) {
    if (!tac__require_own(port, "look for a claim on"))
        return NULL;
    tac__numbered *found = tac__index_find(&((tac__waitable *)port)->index, ticket);
    return found ? TAC__CONTAINER(found, tac__claim, ticket) : NULL;
}

bool tac__unclaim(tac__port *port, tac_ticket ticket) {
    tac__resource *resource = (tac__resource *)port;
    tac__claim *claim = find_claim(port, ticket);
    if (!claim)
        return false;
    if (tac__is_held(claim)) {
        let_go(resource, claim);
    } else {
        leave_line(resource, claim);
        tac_counter_add(&resource->withdrawals, 1);
    }
    tac__index_remove(&resource->core.index, &claim->ticket);
    tac__member_free(port, claim, NULL);
    serve(resource);
    return true;
}

bool tac__is_in_line(tac__port *resource, tac_ticket ticket) {
    const tac__claim *claim = find_claim(resource, ticket);
    return claim && !tac__is_held(claim);
}

void *tac__claimed(tac__port *resource, tac_ticket ticket) {
    tac__claim *claim = find_claim(resource, ticket);
    return claim ? tac__member_value(resource, claim) : NULL;
}
