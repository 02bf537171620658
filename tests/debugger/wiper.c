/* A handler that wipes its model where an optimising compiler cannot be sure of it. */
#include <tactus/main.h>

typedef struct {
    TAC_INPUT(void) tick;
    int ticks;
} Counter;

TAC_HANDLER(Counter, tick) {
    if (++self->ticks == 3)
        *self = (Counter){.ticks = 0};
}

TAC_MODEL(Counter, TAC_PORTS(tick));

typedef struct {
    int unused;
} Program;

TAC_BENCH(Program) {
    Counter *counter = tac_add(sim, Counter, "counter");
    tac_schedule(&counter->tick, tac_every(TAC_SECONDS(1)));
}

TAC_PROGRAM(Program);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Program, .until = TAC_SECONDS(10));
}
