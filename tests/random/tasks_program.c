/* A random bench of tasks with the standard command line, for the tests of its options. */
#include "random/tasks.h"

#include <tactus/main.h>

typedef struct {
    uint64_t plan;
    bool is_flat;
} Yards;

TAC_BENCH(Yards) {
    const TaskPlan plan = task_plan_of(self->plan, 1);
    tasks_build(sim, &plan, self->is_flat ? ALL_FLAT : BOTH_FORMS);
}

TAC_PROGRAM(Yards, TAC_PARAMETERS((plan, 1, "Its seed"), (is_flat, false, "No task has a stack")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Yards);
}
