/* A program whose one handler never returns. */
#include <tactus/main.h>
#include <tactus/tactus.h>
#include <uv.h>

typedef struct {
    TAC_INPUT(void) lie_down;
} Sleeper;

TAC_HANDLER(Sleeper, lie_down) {
    for (;;)
        uv_sleep(1000);
}

TAC_MODEL(Sleeper, TAC_PORTS(lie_down));

typedef struct {
    Sleeper *sleeper;
} Night;

TAC_BENCH(Night) {
    self->sleeper = tac_add(sim, Sleeper, "sleeper");
    tac_schedule(&self->sleeper->lie_down, tac_at(TAC_SECONDS(1)));
}

TAC_PROGRAM(Night);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Night, .about = "Never ends.");
}
