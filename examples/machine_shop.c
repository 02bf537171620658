/* Ten machines make parts, and break down. One mechanic mends them, and drops his chores to do so.
 *
 *     machine_shop --runs 20
 */
#include <math.h>
#include <tactus/main.h>

enum { MACHINES = 10 };

static const tac_distribution part_time = TAC_TRUNCATED(0, INFINITY, NORMAL, 10 * 60, 2 * 60);
static const tac_distribution time_to_failure = TAC_DISTRIBUTION(EXPONENTIAL, 300 * 60);

typedef struct {
    TAC_TASKS(int) machine, wear;
    tac_task chores;
    tac_resource mechanic;
    tac_task_id ids[MACHINES];
    bool is_broken[MACHINES];
    tac_counter parts, chores_done;
} Shop;

TAC_TASK(Shop, machine, int number) {
    tac_set_priority(self, 1);
    for (;;) {
        tac_time left = tac_draw_duration(self, part_time);
        while (tac_sleep(self, left) == TAC_INTERRUPTED) {
            left = tac_time_left(self);
            self->is_broken[number] = true;
            tac_acquire(&self->mechanic);
            tac_sleep(self, TAC_MINUTES(30));
            tac_release(&self->mechanic);
            self->is_broken[number] = false;
        }
        tac_counter_add(&self->parts, 1);
    }
}

TAC_TASK(Shop, wear, int number) {
    for (;;) {
        tac_sleep(self, tac_draw_duration(self, time_to_failure));
        if (!self->is_broken[number])
            tac_interrupt(self, self->ids[number], 0);
    }
}

TAC_TASK(Shop, chores) {
    for (;;) {
        for (tac_time left = TAC_MINUTES(30); left > 0; left = tac_time_left(self)) {
            tac_acquire(&self->mechanic);
            tac_sleep(self, left);
            tac_release(&self->mechanic);
        }
        tac_counter_add(&self->chores_done, 1);
    }
}

TAC_INIT(Shop) {
    for (int number = 0; number < MACHINES; number++) {
        self->ids[number] = tac_spawn(&self->machine, number);
        tac_spawn(&self->wear, number);
    }
}

TAC_MODEL(Shop, TAC_PORTS(machine, wear, chores, mechanic),
          TAC_STATE(ids, is_broken, parts, chores_done));

typedef struct {
    uint64_t mechanics;
} Study;

TAC_BENCH(Study) {
    tac_add(sim, Shop, "shop", .mechanic.capacity = self->mechanics,
            .mechanic.is_preemptive = true);
}

TAC_PROGRAM(Study, TAC_PARAMETERS((mechanics, 1, "How many can work at once")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Study, .about = "Machines that break down.", .until = TAC_DAYS(28));
}
