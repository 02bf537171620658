#include "task/container.h"

#include <math.h>

static double limit_of(const tac__container *container) {
    return container->capacity == 0 ? INFINITY : container->capacity;
}

static void set_amount(tac__container *container, double amount) {
    container->amount = amount;
    tac_level_set(tac__self_of(container->core.port.model), &container->level, amount);
}

tac_status tac__container_check(const tac__container *container, double amount) {
    if (isfinite(amount) && amount >= 0 && amount <= limit_of(container))
        return TAC_OK;
    return tac__report(container->core.port.model, TAC_ERR_RANGE,
                       "an amount for %s must be from 0 to %g, and is %g",
                       tac__path_of(&container->core.port).text, limit_of(container), amount);
}

void tac__container_start(tac__container *container) {
    if (tac__container_check(container, container->amount) == TAC_OK)
        set_amount(container, container->amount);
}

/* The room is found as a user would find it, so that filling by `capacity - amount` always fits. */
static bool pour(tac__container *container, tac__want want, double amount) {
    bool fills = want == TAC__TO_FILL;
    if (amount > (fills ? limit_of(container) - container->amount : container->amount))
        return false;
    set_amount(container, fills ? fmin(container->amount + amount, limit_of(container))
                                : container->amount - amount);
    return true;
}

static bool serve_first(tac__container *container, const tac__waitlist *line) {
    tac__claim *claim = tac__claim_at(line->first);
    if (!claim || !pour(container, claim->want, claim->amount))
        return false;
    tac__grant(claim);
    return true;
}

void tac__container_serve(tac__container *container) {
    if (container->core.is_serving)
        return;
    container->core.is_serving = true;
    while (serve_first(container, &container->core.takers) ||
           serve_first(container, &container->core.givers))
        continue;
    container->core.is_serving = false;
}

bool tac__container_try(tac__container *container, const tac__choice *choice, int priority) {
    const tac__waitlist *line =
        choice->want == TAC__TO_FILL ? &container->core.givers : &container->core.takers;
    if (!tac__would_be_first(line, priority) || !pour(container, choice->want, choice->amount))
        return false;
    tac__container_serve(container);
    return true;
}

tac_status tac__pour(tac__port *container, tac__want want, double amount, tac_time timeout,
                     bool is_flat) {
    if (!tac__require_own(container, want == TAC__TO_FILL ? "fill" : "drain"))
        return tac__wait_fails(TAC_ERR_STATE, is_flat);
    if (tac__container_check((tac__container *)container, amount))
        return tac__wait_fails(TAC_ERR_RANGE, is_flat);
    const tac__task *task = tac__task_in(container->model);
    const tac__choice choice = {want, container, .amount = amount};
    if (tac__container_try((tac__container *)container, &choice, task ? task->priority : 0))
        return TAC_OK;
    return tac__wait(&choice, timeout, is_flat);
}
