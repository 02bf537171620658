/* A model whose tasks each run a function that the test gives, so that a test is only those. */
#ifndef TESTS_TASK_SCRIPT_H
#define TESTS_TASK_SCRIPT_H

#include "task/diary.h"

typedef struct Stage Stage;
typedef void Script(Stage *self);

typedef struct {
    Script *script;
} Role;

enum { MOST_ROLES = 5 };

struct Stage {
    TAC_TASKS(Role) actor;
    TAC_INPUT(int) set;
    TAC_INPUT(Role) handle;
    TAC_MAILBOX(int) left, right;
    TAC_MAILBOX(tac_bytes) letters;
    TAC_STORE(int) shelf;
    tac_container tank;
    tac_resource desk, phone;
    TAC_SINGLE_REQUEST(int, int) ask;
    TAC_REQUEST(void, int) poll;
    TAC_OUTPUT(int) out;
    Script *scripts[MOST_ROLES];
    tac_task_id ids[MOST_ROLES];
    int value;
    int *cleanups;
};

TAC_TASK(Stage, actor, Role role) {
    role.script(self);
}

TAC_CLEANUP(Stage, actor, Role role) {
    if (self->cleanups)
        ++*self->cleanups;
}

TAC_HANDLER(Stage, set, int value) {
    self->value = value;
}

TAC_HANDLER(Stage, handle, Role role) {
    role.script(self);
}

TAC_INIT(Stage) {
    for (size_t i = 0; i < MOST_ROLES && self->scripts[i]; i++)
        self->ids[i] = tac_spawn(&self->actor, (Role){self->scripts[i]});
}

TAC_MODEL(Stage, TAC_PORTS(actor, set, handle, left, right, letters, shelf, tank, desk, phone, ask,
                           poll, out));

typedef struct {
    TAC_REPLIER(int, int) twice;
    TAC_REPLIER(void, int) own;
    int number;
} Oracle;

TAC_ANSWER(Oracle, twice, int number) {
    return 2 * number;
}

TAC_ANSWER(Oracle, own) {
    return self->number;
}

TAC_MODEL(Oracle, TAC_PORTS(twice, own));

static tac_sim *sim;

static inline Stage *add_stage(const char *name, Script *const scripts[MOST_ROLES]) {
    Stage *stage = tac_add(sim, Stage, name, .desk.capacity = 1, .phone.capacity = 1);
    memcpy((void *)stage->scripts, (const void *)scripts, sizeof stage->scripts);
    Oracle *oracle = tac_add(stage, Oracle, "oracle", .number = 7);
    tac_connect(&stage->ask, &oracle->twice);
    tac_connect(&stage->poll, &oracle->own);
    return stage;
}

#define SCRIPT(name) static void name(__attribute__((unused)) Stage *self)
#define ADD_STAGE(name, ...) add_stage(name, (Script *[MOST_ROLES]){__VA_ARGS__})

/* Makes `sim`, with a Stage whose tasks run these scripts. */
#define STAGE(...) (sim = sim_new(), ADD_STAGE("stage", __VA_ARGS__))

/* Has a plain handler run the script. */
#define HANDLE_AT(stage, seconds, script) \
    tac_schedule(&(stage)->handle, tac_at(SECONDS(seconds)), (Role){script})

#endif
