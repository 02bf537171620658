#include "random/conduct.h"
#include "random/tasks.h"

static uint64_t below(uint64_t *dice, uint64_t limit) {
    *dice = mix(*dice, 1);
    return (*dice >> 16) % limit;
}

TaskPlan task_plan_of(uint64_t seed, tac_duration unit) {
    uint64_t dice = seed;
    TaskPlan plan = {.count = 1 + below(&dice, MOST_YARDS)};
    bool has_islands = below(&dice, 2);
    for (size_t i = 0; i < plan.count; i++) {
        YardPlan *yard = &plan.yards[i];
        yard->temper = (Temper){.digest = dice, .unit = unit, .fuel = 20 + (int)below(&dice, 200)};
        yard->neighbour = below(&dice, plan.count);
        yard->replier = has_islands ? i : below(&dice, plan.count);
        yard->latency = unit * ((tac_time)below(&dice, 3) + has_islands);
        yard->shelf_capacity = below(&dice, 3);
        yard->tank_capacity = (double)(3 + below(&dice, 4));
        for (size_t k = 0; k < CRANES; k++)
            yard->is_preemptive[k] = below(&dice, 3);
        for (size_t k = 0; k < POKES; k++)
            yard->pokes[k] = unit * (1 + (tac_time)below(&dice, 30));
    }
    return plan;
}

uint64_t observe(Temper *temper, tac_time now, uint64_t a, uint64_t b) {
    return temper->digest = mix(mix(temper->digest, (uint64_t)now), mix(a, b));
}

static Wish make_wish(Temper *temper) {
    uint64_t *dice = &temper->digest;
    Wish wish = {.kind = (int)below(dice, WISH_KINDS + 3)};
    wish.kind = wish.kind < WISH_KINDS ? wish.kind : ACQUIRE;
    wish.crane = (int)below(dice, CRANES);
    wish.number = below(dice, 3);
    if (wish.kind == PUT)
        wish.number = *dice;
    if (wish.kind == JOIN)
        wish.number = temper->known[below(dice, KNOWN_TASKS)];
    if (wish.kind == ACQUIRE)
        wish.number = 1 + (wish.number == 0);
    if (wish.kind == DRAIN || wish.kind == FILL)
        wish.number++;
    return wish;
}

static int kind_of_step(Temper *temper, const Worker *worker) {
    static const int kinds[] = {WAIT,  WAIT,      WAIT,    WAIT,    WAIT,   CHOOSE, CHOOSE, SLEEP,
                                SLEEP, CALL,      RELEASE, RELEASE, RANK,   POST,   SPAWN,  SPAWN,
                                KILL,  INTERRUPT, BROOD,   BROOD,   RESIZE, EVICT,  POST};
    enum { COUNT = sizeof kinds / sizeof *kinds };
    if (temper->fuel == 0)
        return worker ? QUIT : BROOD;
    temper->fuel--;
    if (!worker)
        return POST + (int)below(&temper->digest, STEP_KINDS - POST);
    return below(&temper->digest, 60) ? kinds[below(&temper->digest, COUNT)] : QUIT;
}

Step next_step(Temper *temper, const Worker *worker) {
    Step step = {.kind = kind_of_step(temper, worker)};
    step.first = make_wish(temper);
    step.second = make_wish(temper);
    step.span = (tac_time)below(&temper->digest, 7);
    step.span = step.span == 6 ? TAC_FOREVER : step.span * temper->unit;
    if ((step.kind == RELEASE && !(worker && worker->held[step.first.crane])) ||
        (step.kind == SPAWN && temper->workers == MOST_WORKERS))
        step.kind = BROOD;
    if (step.kind == INTERRUPT || step.kind == KILL)
        step.first.number = temper->known[below(&temper->digest, KNOWN_TASKS)];
    else if (step.kind != WAIT && step.kind != CHOOSE)
        step.first.number = below(&temper->digest, 3);
    return step;
}

void after_wait(Temper *temper, Worker *worker, tac_time now, tac_status status, size_t chosen,
                uint64_t item) {
    const Wish *won = chosen ? &worker->step.second : &worker->step.first;
    bool has_won = status == TAC_OK && (worker->step.kind == WAIT || worker->step.kind == CHOOSE);
    if (has_won && won->kind == ACQUIRE)
        worker->held[won->crane]++;
    observe(temper, now, mix((uint64_t)status, chosen), item);
}

void after_spawn(Temper *temper, uint64_t id) {
    temper->known[temper->spawned++ % KNOWN_TASKS] = id;
    temper->workers++;
}

void after_end(Temper *temper, tac_time now, uint64_t id) {
    temper->workers--;
    observe(temper, now, id, 0);
}
