/* A random bench of tasks on the engine. */
#include "random/tasks.h"

typedef struct {
    TAC_TASKS(Worker) flat, stacked;
    TAC_INPUT(void) poke;
    TAC_MAILBOX(uint64_t) in;
    TAC_OUTPUT(uint64_t) out;
    TAC_SINGLE_REQUEST(uint64_t, uint64_t) ask;
    TAC_REPLIER(uint64_t, uint64_t) answer;
    TAC_STORE(uint64_t) shelf;
    tac_container tank;
    tac_resource cranes[CRANES];
    Temper temper;
    int forms;
} Yard;

static void spawn(Yard *self) {
    bool is_flat = self->forms == BOTH_FORMS ? self->temper.spawned % 2 : self->forms == ALL_FLAT;
    const Worker fresh = {0};
    after_spawn(&self->temper,
                is_flat ? tac_spawn(&self->flat, fresh) : tac_spawn(&self->stacked, fresh));
}

static uint64_t act(Yard *self, Worker *my, const Step *step) {
    uint64_t number = step->first.number;
    tac_resource *crane = &self->cranes[step->first.crane];
    switch (step->kind) {
    case RELEASE:
        assert(my);
        my->held[step->first.crane]--;
        return tac_release(crane);
    case RANK:
        tac_set_priority(self, (int)number - 1);
        return 0;
    case POST:
        tac_send(&self->out, self->temper.digest);
        return 0;
    case SPAWN:
        spawn(self);
        return 0;
    case INTERRUPT:
        return tac_interrupt(self, number, 1 + step->first.kind);
    case KILL:
        return tac_kill(self, number);
    case RESIZE:
        tac_set_capacity(crane, number + 1);
        return 0;
    case EVICT:
        tac_set_capacity(crane, number);
        tac_evict(crane);
        return 0;
    default:
        return self->temper.mood = number;
    }
}

static void end_wait(Yard *self, Worker *my, tac_status status, size_t chosen, uint64_t item) {
    if (status == TAC_INTERRUPTED || status == TAC_PREEMPTED)
        item = (uint64_t)tac_interrupt_reason(self) + 16 * (uint64_t)tac_time_left(self);
    after_wait(&self->temper, my, tac_now(self), status, chosen, item);
}

// clang-format off
#define CHOICE(wish)                                                                    \
    ((wish).kind == RECEIVE   ? tac_receiving(&self->in, &item)                         \
     : (wish).kind == GET     ? tac_getting(&self->shelf, &item)                        \
     : (wish).kind == PUT     ? tac_putting(&self->shelf, &(wish).number)               \
     : (wish).kind == ACQUIRE ? tac_acquiring(&self->cranes[(wish).crane], (wish).number) \
     : (wish).kind == DRAIN   ? tac_draining(&self->tank, (double)(wish).number)        \
     : (wish).kind == FILL    ? tac_filling(&self->tank, (double)(wish).number)         \
     : (wish).kind == JOIN    ? tac_joining((wish).number)                              \
                              : tac_seeing(self->temper.mood == (wish).number))

#define FIRST (my->step.first)
#define SPAN (my->step.span)

/* `STEP(condition, wait)` makes the wait if the condition holds, in either form of task. */
#define WORK(STEP)                                                                               \
    while ((my->step = next_step(&self->temper, my)).kind != QUIT) {                             \
        STEP(my->step.kind == SLEEP, tac_sleep(self, SPAN))                                      \
        STEP(my->step.kind == CALL, tac_call(&self->ask, &item, FIRST.number))                   \
        STEP(my->step.kind == CHOOSE,                                                            \
             tac_select(self, &chosen, SPAN, CHOICE(FIRST), CHOICE(my->step.second)))            \
        if (my->step.kind != WAIT) {                                                             \
            observe(&self->temper, tac_now(self), tac_this_task(self), act(self, my, &my->step)); \
            continue;                                                                            \
        }                                                                                        \
        STEP(FIRST.kind == RECEIVE, tac_receive(&self->in, &item, SPAN))                         \
        STEP(FIRST.kind == GET, tac_get(&self->shelf, &item, SPAN))                              \
        STEP(FIRST.kind == PUT, tac_put_within(&self->shelf, SPAN, FIRST.number))                \
        STEP(FIRST.kind == ACQUIRE,                                                              \
             tac_acquire_units(&self->cranes[FIRST.crane], FIRST.number, SPAN))                  \
        STEP(FIRST.kind == DRAIN, tac_drain(&self->tank, (double)FIRST.number, SPAN))            \
        STEP(FIRST.kind == FILL, tac_fill(&self->tank, (double)FIRST.number, SPAN))              \
        STEP(FIRST.kind == JOIN, tac_join(self, FIRST.number, SPAN))                             \
        STEP(FIRST.kind == SEE, tac_wait_for(self, self->temper.mood == FIRST.number, SPAN))     \
    }

#define MAKE(wait) {                                    \
        uint64_t item TAC__UNUSED = 0;                  \
        size_t chosen TAC__UNUSED = 0;                  \
        tac_status status = wait;                       \
        if (status != TAC__SUSPENDED)                   \
            end_wait(self, my, status, chosen, item);   \
    }
// clang-format on

#define FLAT_STEP(condition, wait) \
    if (condition) {               \
        TAC_WAIT(MAKE(wait));      \
        continue;                  \
    }

#define STACKED_STEP(condition, wait) \
    if (condition) {                  \
        MAKE(wait)                    \
        continue;                     \
    }

TAC_FLAT_TASK(Yard, flat, Worker *my){WORK(FLAT_STEP)} TAC_END;

TAC_TASK(Yard, stacked, Worker *my){WORK(STACKED_STEP)}

TAC_CLEANUP(Yard, flat, Worker *my) {
    after_end(&self->temper, tac_now(self), tac_this_task(self));
}

TAC_CLEANUP(Yard, stacked, Worker *my) {
    after_end(&self->temper, tac_now(self), tac_this_task(self));
}

TAC_INIT(Yard) {
    for (int i = 0; i < KNOWN_TASKS; i++)
        spawn(self);
}

TAC_HANDLER(Yard, poke) {
    Step step = next_step(&self->temper, NULL);
    observe(&self->temper, tac_now(self), 0, act(self, NULL, &step));
}

TAC_ANSWER(Yard, answer, uint64_t mood) {
    self->temper.mood = mood;
    return observe(&self->temper, tac_now(self), mood, 1);
}

TAC_MODEL(Yard, TAC_PORTS(flat, stacked, poke, in, out, ask, answer, shelf, tank, cranes),
          TAC_STATE(temper), TAC_FIXED(forms));

void tasks_build(tac_sim *sim, const TaskPlan *plan, Forms forms) {
    Yard *yards[MOST_YARDS];
    for (size_t i = 0; i < plan->count; i++) {
        const YardPlan *own = &plan->yards[i];
        yards[i] =
            tac_add(sim, Yard, TAC_INDEXED("yard", i), .temper = own->temper, .forms = (int)forms,
                    .shelf.capacity = own->shelf_capacity, .tank.capacity = own->tank_capacity);
        for (size_t k = 0; k < CRANES; k++) {
            yards[i]->cranes[k].capacity = 2;
            yards[i]->cranes[k].is_preemptive = own->is_preemptive[k];
        }
        for (size_t k = 0; k < POKES; k++)
            tac_schedule(&yards[i]->poke, tac_at(own->pokes[k]));
    }
    for (size_t i = 0; i < plan->count; i++) {
        const YardPlan *own = &plan->yards[i];
        tac_set_latency(tac_connect(&yards[i]->out, &yards[own->neighbour]->in), own->latency);
        tac_connect(&yards[i]->ask, &yards[own->replier]->answer);
    }
}

Outcome tasks_outcome(tac_sim *sim, const TaskPlan *plan) {
    Outcome outcome = {.end = tac_now(sim)};
    for (size_t i = 0; i < plan->count; i++) {
        Yard *yard = tac_find(sim, Yard, TAC_INDEXED("yard", i));
        Temper temper = yard->temper;
        observe(&temper, 0, yard->in.count, yard->shelf.count);
        observe(&temper, 0, (uint64_t)yard->tank.amount, 0);
        outcome.digests[i] = observe(&temper, 0, yard->cranes[0].in_use, yard->cranes[1].in_use);
    }
    return outcome;
}
