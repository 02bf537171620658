/* The textbook simulator of tasks: their turns, and the main loop. */
#include "random/tasks_textbook.h"

/* Starting and ending. */

static void spawn(Yard *yard) {
    Task *task = yard->tasks;
    while (task->state != DEAD)
        task++;
    *task = (Task){.id = ++yard->last_id, .is_new = true, .item_from = -1};
    wake(yard, task, WOKEN, TAC_OK);
    after_spawn(&yard->temper, task->id);
}

static void end(Yard *yard, Task *task) {
    task->state = RUNNING;
    cancel_wake_up(yard, task);
    withdraw(yard, task);
    if (task->item_from >= 0)
        give_back(yard, task->item_from, task->item);
    after_end(&yard->temper, world.now, task->id);
    while (release(yard, task, -1))
        continue;
    for (Claim *first; (first = first_for(yard, (Wish){JOIN, .number = task->id}));) {
        meet(MET_A_JOIN, true);
        grant(yard, first);
    }
    task->state = DEAD;
}

/* Steps. */

static bool interrupt(Yard *yard, Task *target, int reason) {
    if (!target || target->is_interrupted)
        return false;
    target->is_interrupted = true;
    target->reason = reason;
    bring_news(yard, target);
    return true;
}

static bool kill_task(Yard *yard, Task *victim) {
    meet(MET_A_KILL, victim != NULL);
    if (victim && victim->state == RUNNING)
        victim->is_killed = true;
    else if (victim)
        end(yard, victim);
    return victim != NULL;
}

static void resize(Yard *yard, int crane, uint64_t capacity, bool evicts) {
    yard->capacities[crane] = capacity;
    serve_crane(yard, crane);
    yard->is_serving[crane] = true;
    while (evicts && in_use(&yard->holding, crane) > capacity)
        preempt(yard, crane);
    yard->is_serving[crane] = false;
    serve_crane(yard, crane);
}

static uint64_t act(Yard *yard, Task *task, const Step *step) {
    uint64_t number = step->first.number;
    assert(task || step->kind >= POST);
    switch (step->kind) {
    case RELEASE:
        task->worker.held[step->first.crane]--;
        if (release(yard, task, step->first.crane))
            return true;
        return task->is_preempted = false;
    case RANK:
        task->priority = (int)number - 1;
        return 0;
    case POST:
        post((Event){TO_DELIVER, &world.yards[yard->plan->neighbour], .word = yard->temper.digest,
                     .lane = yard->plan->latency ? 1 + yard->index : 0},
             yard->plan->latency);
        return 0;
    case SPAWN:
        spawn(yard);
        return 0;
    case INTERRUPT:
        return interrupt(yard, find(yard, number), 1 + step->first.kind);
    case KILL:
        return kill_task(yard, find(yard, number));
    case RESIZE:
    case EVICT:
        resize(yard, step->first.crane, number + (step->kind == RESIZE), step->kind == EVICT);
        return 0;
    default:
        return yard->temper.mood = number;
    }
}

static bool try_now(Yard *yard, const Claim *claim) {
    switch (claim->wish.kind) {
    case RECEIVE:
    case GET:
        return take(yard, claim->wish.kind, &claim->task->item);
    case PUT:
        if (!shelf_has_room(yard))
            return false;
        if (!hand_over(yard, GET, claim->wish.number))
            PUSH(yard->shelf, claim->wish.number);
        return true;
    case ACQUIRE:
        return acquire(yard, claim);
    case JOIN:
        return !find(yard, claim->wish.number);
    case SEE:
        return yard->temper.mood == claim->wish.number;
    default:
        if (!is_ahead(yard, claim) || !pour(yard, claim->wish))
            return false;
        serve_tank(yard);
        return true;
    }
}

static void end_wait(Yard *yard, Task *task, tac_status status) {
    if (status == TAC_INTERRUPTED) {
        meet(MET_AN_INTERRUPT, task->is_interrupted);
        meet(MET_BOTH_NEWS, task->is_interrupted && task->is_preempted);
        status = task->is_preempted ? TAC_PREEMPTED : TAC_INTERRUPTED;
        tac_time left = task->deadline == TAC_FOREVER ? TAC_FOREVER : task->deadline - world.now;
        task->item = (uint64_t)(task->is_interrupted ? task->reason : 0) + 16 * (uint64_t)left;
        task->is_interrupted = task->is_preempted = false;
    }
    after_wait(&yard->temper, &task->worker, world.now, status, status ? 0 : task->chosen,
               task->item);
    task->item_from = -1;
}

static void wait_until_deadline(Yard *yard, Task *task, tac_status status) {
    task->state = WAITING;
    task->status = status;
    if (task->deadline != TAC_FOREVER)
        post((Event){TO_WAKE, yard, .task = task->id}, task->deadline - world.now);
}

/* False if the task goes straight on. */
static bool begin_wait(Yard *yard, Task *task, const Step *step) {
    Claim claims[] = {{task, step->first, 0, task->priority, ++yard->last_order},
                      {task, step->second, 1, task->priority, ++yard->last_order}};
    size_t count = step->kind == SLEEP ? 0 : step->kind == CHOOSE ? 2 : 1;
    tac_status status = count && !step->span ? TAC_TIMED_OUT : TAC_INTERRUPTED;
    for (size_t i = 0; i < count && status; i++) {
        task->chosen = i;
        status = try_now(yard, &claims[i]) ? TAC_OK : status;
    }
    if (status == TAC_INTERRUPTED) {
        if (task->is_killed)
            return true;
        task->deadline = step->span == TAC_FOREVER ? TAC_FOREVER : world.now + step->span;
        if (!task->is_interrupted && !task->is_preempted) {
            for (size_t i = 0; i < count; i++)
                PUSH(yard->waiting, claims[i]);
            wait_until_deadline(yard, task, count ? TAC_TIMED_OUT : TAC_OK);
            return true;
        }
        meet(MET_KEPT_NEWS, true);
    }
    end_wait(yard, task, status);
    return false;
}

static void run(Yard *yard, Task *task) {
    const Step *step = &task->worker.step;
    for (bool stops = false; !stops;) {
        task->worker.step = next_step(&yard->temper, &task->worker);
        task->item = task->chosen = 0;
        stops = step->kind == QUIT || step->kind == CALL;
        if (step->kind == CALL && !task->is_killed) {
            task->state = CALLING;
            post((Event){TO_ANSWER, &world.yards[yard->plan->replier], task->id, step->first.number,
                         .asker = yard},
                 0);
        } else if (step->kind < CALL) {
            stops = begin_wait(yard, task, step);
        } else if (!stops) {
            uint64_t result = act(yard, task, step);
            observe(&yard->temper, world.now, task->id, result);
        }
    }
    if (task->state == RUNNING)
        end(yard, task);
}

/* Conditions. */

static const Claim *condition_met(const Yard *yard, const Task *task, State state) {
    const Claim *first = NULL;
    for (size_t i = 0; i < yard->waiting.count; i++) {
        const Claim *each = &yard->waiting.items[i];
        if (each->wish.kind == SEE && each->wish.number == yard->temper.mood &&
            each->task->state == state && (!task || each->task == task) &&
            (!first || each->priority > first->priority))
            first = each;
    }
    return first;
}

static void test_conditions(Yard *yard) {
    for (const Claim *met; (met = condition_met(yard, NULL, WAITING));)
        wake(yard, met->task, RECHECKING, TAC_TIMED_OUT);
}

static void resume(Yard *yard, Task *task) {
    if (task->state == RECHECKING) {
        const Claim *met = condition_met(yard, task, RECHECKING);
        meet(met ? MET_A_CONDITION : MET_A_LAPSED_CONDITION, true);
        if (!met && task->deadline > world.now) {
            wait_until_deadline(yard, task, TAC_TIMED_OUT);
            return;
        }
        task->status = met ? TAC_OK : TAC_TIMED_OUT;
        task->chosen = met ? met->choice : 0;
    }
    meet(MET_A_TIMEOUT, task->status == TAC_TIMED_OUT);
    task->state = RUNNING;
    withdraw(yard, task);
    if (!task->is_new)
        end_wait(yard, task, task->status);
    task->is_new = false;
    run(yard, task);
}

/* Events. */

static void handle(const Event *event) {
    Yard *yard = event->yard;
    Task *task = find(yard, event->task);
    if (event->purpose == TO_START) {
        for (int i = 0; i < KNOWN_TASKS; i++)
            spawn(yard);
    } else if (event->purpose == TO_POKE) {
        Step step = next_step(&yard->temper, NULL);
        uint64_t result = act(yard, NULL, &step);
        observe(&yard->temper, world.now, 0, result);
    } else if (event->purpose == TO_DELIVER) {
        if (!hand_over(yard, RECEIVE, event->word))
            PUSH(yard->mail, event->word);
    } else if (event->purpose == TO_ANSWER) {
        yard->temper.mood = event->word;
        uint64_t reply = observe(&yard->temper, world.now, event->word, 1);
        test_conditions(yard); /* the reply leaves once the handler is over */
        post((Event){TO_REPLY, event->asker, event->task, .word = reply}, 0);
    } else if (task) {
        task->item = event->purpose == TO_REPLY ? event->word : task->item;
        task->status = event->purpose == TO_REPLY ? TAC_OK : task->status;
        resume(yard, task);
    }
    meet(MET_A_DEAD_CALLER, event->purpose == TO_REPLY && !task);
    test_conditions(yard);
}

static bool precedes(const Event *a, const Event *b) {
    if (a->time != b->time)
        return a->time < b->time;
    return a->round != b->round ? a->round < b->round : a->lane < b->lane;
}

Outcome tasks_by_textbook(const TaskPlan *plan, uint64_t sights[TASK_SIGHT_COUNT]) {
    memset(&world, 0, sizeof world);
    world.sights = sights;
    for (size_t i = 0; i < plan->count; i++) {
        Yard *yard = &world.yards[i];
        yard->plan = &plan->yards[i];
        yard->index = i;
        yard->temper = yard->plan->temper;
        yard->capacities[0] = yard->capacities[1] = 2;
        PUSH(world.events, (Event){TO_START, .yard = yard});
        for (size_t k = 0; k < POKES; k++)
            post((Event){TO_POKE, .yard = yard}, yard->plan->pokes[k]);
    }
    while (world.events.count) {
        size_t next = 0;
        for (size_t i = 1; i < world.events.count; i++)
            next = precedes(&world.events.items[i], &world.events.items[next]) ? i : next;
        Event event = world.events.items[next];
        ERASE(world.events, next);
        world.now = event.time;
        world.round = event.round;
        handle(&event);
    }
    Outcome outcome = {.end = world.now};
    for (size_t i = 0; i < plan->count; i++) {
        Yard *yard = &world.yards[i];
        observe(&yard->temper, 0, yard->mail.count, yard->shelf.count);
        observe(&yard->temper, 0, yard->amount, 0);
        outcome.digests[i] =
            observe(&yard->temper, 0, in_use(&yard->holding, 0), in_use(&yard->holding, 1));
    }
    return outcome;
}
