/* Built into two shared libraries, with another GAIN and ENTRY: each has its own Controller. */
#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(int) in;
    int result;
} Controller;

TAC_HANDLER(Controller, in, int value) {
    self->result = GAIN * value;
}

TAC_MODEL(Controller, TAC_PORTS(in));

const int *ENTRY(tac_sim *sim, const char *name) {
    Controller *controller = tac_add(sim, Controller, name);
    tac_schedule(&controller->in, tac_after(TAC_SECONDS(1)), 10);
    return &controller->result;
}
