/* The event queue with no models: first on its own, then under a loop that keeps the time. */
#include <stdio.h>
#include <tactus/agenda.h>

static bool plan_the_valve(void) {
    TAC_QUEUE(double, const char *) plan = {0};
    tac_queue_id purge = tac_queue_schedule(&plan, 3, "purge");
    bool is_planned = purge > 0 && tac_queue_schedule(&plan, 5, "open") > 0 &&
                      tac_queue_schedule(&plan, 2, "sense") > 0 &&
                      tac_queue_schedule(&plan, 5, "close") > 0 &&
                      tac_queue_schedule(&plan, 1, "reset") > 0 && tac_queue_cancel(&plan, purge);

    double time;
    const char *action;
    while (is_planned && tac_queue_pop(&plan, &time, &action))
        printf("%g s: %s\n", time, action);
    tac_queue_free(&plan);
    return is_planned;
}

typedef struct {
    int level;
} Signal;

typedef TAC_AGENDA(double, int) Changes;

static void change(Changes *changes, Signal *signal, int step) {
    signal->level += step;
    printf("%g s: the signal is %d\n", changes->now, signal->level);
}

static tac_status drive_the_signal(void) {
    Changes changes = {0};
    tac_agenda_at(&changes, 5, +10);
    tac_agenda_at(&changes, 2, +1);
    tac_agenda_at(&changes, 4, +3);

    Signal signal = {.level = 0};
    tac_status status = tac_agenda_run(&changes, &signal, change);
    tac_agenda_free(&changes);
    return status;
}

int main(void) {
    return plan_the_valve() && drive_the_signal() == TAC_IDLE ? 0 : 1;
}
