/* The textbook simulator of tasks: its events and its lines. */
#include "random/tasks_textbook.h"

TaskWorld world;

void meet(int sight, bool has_met) {
    world.sights[sight] += has_met;
}

void post(Event event, tac_time delay) {
    event.time = world.now + delay;
    event.round = delay ? 0 : world.round + 1;
    PUSH(world.events, event);
}

Task *find(Yard *yard, uint64_t id) {
    for (Task *task = yard->tasks; task < yard->tasks + MOST_WORKERS; task++)
        if (task->state != DEAD && task->id == id)
            return task;
    return NULL;
}

void cancel_wake_up(const Yard *yard, const Task *task) {
    for (size_t i = world.events.count; i-- > 0;) {
        const Event *event = &world.events.items[i];
        if (event->purpose == TO_WAKE && event->yard == yard && event->task == task->id) {
            meet(MET_A_TIE, event->time == world.now && event->round == 0);
            ERASE(world.events, i);
        }
    }
}

void wake(Yard *yard, Task *task, State state, tac_status status) {
    cancel_wake_up(yard, task);
    task->state = state;
    task->status = status;
    post((Event){TO_WAKE, yard, .task = task->id}, 0);
}

/* Lines. */

static bool is_same_line(const Wish *a, const Wish *b) {
    return a->kind == b->kind && (a->kind != ACQUIRE || a->crane == b->crane) &&
           (a->kind != JOIN || a->number == b->number);
}

Claim *first_for(Yard *yard, Wish wish) {
    Claim *first = NULL;
    for (Claim *each = yard->waiting.items; each < yard->waiting.items + yard->waiting.count;
         each++)
        if (is_same_line(&each->wish, &wish) && (!first || each->priority > first->priority))
            first = each;
    return first;
}

/* Takes a task out of all lines, and then serves them, from that of its last choice. */
void withdraw(Yard *yard, const Task *task) {
    ARRAY(Wish, 2) left = {0};
    for (size_t i = yard->waiting.count; i-- > 0;) {
        if (yard->waiting.items[i].task == task) {
            PUSH(left, yard->waiting.items[i].wish);
            ERASE(yard->waiting, i);
        }
    }
    for (size_t i = 0; i < left.count; i++) {
        if (left.items[i].kind == ACQUIRE)
            serve_crane(yard, left.items[i].crane);
        if (left.items[i].kind == DRAIN || left.items[i].kind == FILL)
            serve_tank(yard);
    }
}

void grant(Yard *yard, const Claim *first) {
    Claim claim = *first;
    size_t at = (size_t)(first - yard->waiting.items);
    ERASE(yard->waiting, at);
    if (claim.wish.kind == ACQUIRE)
        PUSH(yard->holding, claim);
    claim.task->chosen = claim.choice;
    meet(MET_A_GRANT, true);
    meet(MET_A_LOSER, claim.task->worker.step.kind == CHOOSE);
    wake(yard, claim.task, WOKEN, TAC_OK);
    withdraw(yard, claim.task);
}

void bring_news(Yard *yard, Task *task) {
    if (task->state != WAITING && task->state != RECHECKING)
        return;
    wake(yard, task, WOKEN, TAC_INTERRUPTED);
    withdraw(yard, task);
}

/* The mailbox and the shelf. */

bool hand_over(Yard *yard, int kind, uint64_t item) {
    Claim *first = first_for(yard, (Wish){.kind = kind});
    if (!first)
        return false;
    first->task->item = item;
    first->task->item_from = kind;
    grant(yard, first);
    return true;
}

bool shelf_has_room(const Yard *yard) {
    return !yard->plan->shelf_capacity || yard->shelf.count < yard->plan->shelf_capacity;
}

bool take(Yard *yard, int kind, uint64_t *item) {
    Items *items = kind == GET ? &yard->shelf : &yard->mail;
    if (!items->count)
        return false;
    *item = items->items[0];
    ERASE(*items, 0);
    Claim *putter = kind == GET ? first_for(yard, (Wish){.kind = PUT}) : NULL;
    if (putter && shelf_has_room(yard)) {
        PUSH(yard->shelf, putter->wish.number);
        grant(yard, putter);
    }
    return true;
}

void give_back(Yard *yard, int kind, uint64_t item) {
    meet(MET_AN_ITEM_RETURNED, true);
    if (hand_over(yard, kind, item))
        return;
    Items *items = kind == GET ? &yard->shelf : &yard->mail;
    memmove(items->items + 1, items->items, items->count++ * sizeof item);
    items->items[0] = item;
}

/* The tank. */

bool pour(Yard *yard, Wish wish) {
    uint64_t room = (uint64_t)yard->plan->tank_capacity - yard->amount;
    if (wish.number > (wish.kind == FILL ? room : yard->amount))
        return false;
    yard->amount = wish.kind == FILL ? yard->amount + wish.number : yard->amount - wish.number;
    return true;
}

void serve_tank(Yard *yard) {
    if (yard->is_serving[CRANES])
        return;
    yard->is_serving[CRANES] = true;
    for (Claim *first;;) {
        first = first_for(yard, (Wish){.kind = DRAIN});
        if (!first || !pour(yard, first->wish)) {
            first = first_for(yard, (Wish){.kind = FILL});
            if (!first || !pour(yard, first->wish))
                break;
        }
        grant(yard, first);
    }
    yard->is_serving[CRANES] = false;
}

/* The cranes. */

uint64_t in_use(const Claims *holding, int crane) {
    uint64_t units = 0;
    for (size_t i = 0; i < holding->count; i++)
        units += holding->items[i].wish.crane == crane ? holding->items[i].wish.number : 0;
    return units;
}

static bool fits(const Yard *yard, const Claims *holding, Wish wish) {
    return in_use(holding, wish.crane) + wish.number <= yard->capacities[wish.crane];
}

/* SIZE_MAX if none is held. */
static size_t weakest_of(const Claims *holding, int crane) {
    const Claim *weakest = NULL;
    for (const Claim *each = holding->items; each < holding->items + holding->count; each++)
        if (each->wish.crane == crane &&
            (!weakest || each->priority < weakest->priority ||
             (each->priority == weakest->priority && each->order > weakest->order)))
            weakest = each;
    return weakest ? (size_t)(weakest - holding->items) : SIZE_MAX;
}

void preempt(Yard *yard, int crane) {
    size_t at = weakest_of(&yard->holding, crane);
    Task *victim = yard->holding.items[at].task;
    ERASE(yard->holding, at);
    meet(MET_A_PREEMPTION, true);
    victim->is_preempted = true;
    bring_news(yard, victim);
}

static bool preempt_for(Yard *yard, const Claim *claim) {
    Claims rest = yard->holding;
    while (!fits(yard, &rest, claim->wish)) {
        size_t at = weakest_of(&rest, claim->wish.crane);
        if (!yard->plan->is_preemptive[claim->wish.crane] || at == SIZE_MAX ||
            rest.items[at].priority >= claim->priority || rest.items[at].task == claim->task)
            return false;
        ERASE(rest, at);
    }
    preempt(yard, claim->wish.crane);
    return true;
}

void serve_crane(Yard *yard, int crane) {
    if (yard->is_serving[crane])
        return;
    yard->is_serving[crane] = true;
    for (Claim *first; (first = first_for(yard, (Wish){ACQUIRE, .crane = crane}));) {
        if (fits(yard, &yard->holding, first->wish))
            grant(yard, first);
        else if (!preempt_for(yard, first))
            break;
    }
    yard->is_serving[crane] = false;
}

bool is_ahead(Yard *yard, const Claim *claim) {
    const Claim *first = first_for(yard, claim->wish);
    meet(MET_A_HELD_UP_LINE, first && first->priority >= claim->priority);
    return !first || first->priority < claim->priority;
}

bool acquire(Yard *yard, const Claim *claim) {
    bool has_it = false;
    yard->is_serving[claim->wish.crane] = true;
    while (!has_it && is_ahead(yard, claim)) {
        has_it = fits(yard, &yard->holding, claim->wish);
        if (!has_it && !preempt_for(yard, claim))
            break;
    }
    if (has_it)
        PUSH(yard->holding, *claim);
    yard->is_serving[claim->wish.crane] = false;
    serve_crane(yard, claim->wish.crane);
    return has_it;
}

/* Gives back the task's latest holding of a crane, or for -1 of any. */
bool release(Yard *yard, const Task *task, int crane) {
    for (size_t i = yard->holding.count; i-- > 0;) {
        Claim held = yard->holding.items[i];
        if (held.task == task && (crane < 0 || held.wish.crane == crane)) {
            ERASE(yard->holding, i);
            serve_crane(yard, held.wish.crane);
            return true;
        }
    }
    return false;
}
