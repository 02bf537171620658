/* A program for gdb to look into. */
#include <tactus/main.h>

typedef struct {
    double p, i;
} Gains;

typedef struct {
    Gains gains;
    TAC_INPUT(void) tick;
    TAC_INPUT(tac_bytes) in;
    TAC_OUTPUT(tac_bytes) one, many, none;
    TAC_OBSERVABLE(int) ticks;
    TAC_REPLIER(void, double) gain;
    tac_duration period;
} Pump;

TAC_INIT(Pump) {
    tac_schedule(&self->tick, tac_every(self->period));
}

TAC_HANDLER(Pump, tick) {
    tac_set(&self->ticks, self->ticks.value + 1);
    tac_send(&self->one, tac_bytes_printf(self, "hello"));
}

TAC_HANDLER(Pump, in, tac_bytes text) {
    tac_log(self, TAC_LOG_DEBUG, "%s", tac_bytes_text(text));
}

TAC_ANSWER(Pump, gain) {
    return self->gains.p;
}

TAC_MODEL(Pump, TAC_PORTS(tick, in, one, many, none, ticks, gain));

typedef struct {
    int unused;
} Plant;

TAC_BENCH(Plant) {
    Pump *a = tac_add(sim, Pump, "a", .gains.p = 2, .period = TAC_MS(500));
    Pump *b = tac_add(sim, Pump, "b", .period = TAC_SECONDS(4));
    tac_connect(&a->one, &b->in);
    tac_connect(&a->many, &a->in);
    tac_connect(&a->many, &b->in);
}

TAC_PROGRAM(Plant);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Plant, .until = TAC_SECONDS(10));
}
