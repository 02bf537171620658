/* Damage to the checkpoint of tasks that wait. */
#include "changes.h"

typedef struct {
    int kind, item;
} Job;
TAC_STRUCT(Job, kind, item);

typedef struct {
    tac_task foreman;
    TAC_TASKS(Job) worker;
    tac_resource lathe;
    TAC_STORE(int) shelf;
    tac_container tank;
    tac_task_id latest;
} Yard;

TAC_FLAT_TASK(Yard, foreman) {
    for (;;) {
        for (int kind = 0; kind < 4; kind++)
            self->latest = tac_spawn(&self->worker, (Job){kind, kind});
        TAC_WAIT(tac_join(self, self->latest, TAC_SECONDS(1)));
        TAC_WAIT(tac_sleep(self, TAC_SECONDS(1)));
    }
}
TAC_END;

TAC_FLAT_TASK(Yard, worker, Job *my) {
    tac_set_priority(self, my->kind);
    if (my->kind == 0)
        TAC_WAIT(tac_select(self, NULL, TAC_SECONDS(3), tac_draining(&self->tank, 3),
                            tac_seeing(self->shelf.count > 1)));
    if (my->kind < 3)
        TAC_WAIT(tac_put_within(&self->shelf, TAC_SECONDS(2), my->item));
    TAC_WAIT(tac_acquire(&self->lathe));
    TAC_WAIT(tac_sleep(self, TAC_SECONDS(2)));
    TAC_WAIT(tac_get(&self->shelf, &my->item));
    TAC_WAIT(tac_fill(&self->tank, 1));
}
TAC_END;

TAC_MODEL(Yard, TAC_PORTS(foreman, (worker, Job), lathe, shelf, tank), TAC_STATE(latest));

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1, .max_rounds = 1000});
    tac_add(sim, Yard, "yard", .lathe.capacity = 2, .lathe.is_preemptive = true,
            .shelf.capacity = 1);
    tac_run_until(sim, TAC_SECONDS(4));
    restore_changed(sim, data, size, 12);
    return 0;
}
