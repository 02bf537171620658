/* A computation crashes on a worker, while the handler that scheduled it is still running. */
#include <stdlib.h>
#include <tactus/main.h>
#include <tactus/tactus.h>
#include <uv.h>

TAC_COMPUTATION(give_up, int, unused, int) {
    abort();
}

typedef struct {
    TAC_OUTPUT(int) out;
} Sleeper;

TAC_INIT(Sleeper) {
    tac_send_computed(&self->out, TAC_SECONDS(1), give_up, 0);
    uv_sleep(60000);
}

TAC_MODEL(Sleeper, TAC_PORTS(out));

typedef struct {
    Sleeper *sleeper;
} Night;

TAC_BENCH(Night) {
    self->sleeper = tac_add(sim, Sleeper, "sleeper");
}

TAC_PROGRAM(Night);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Night, .about = "Crashes.");
}
