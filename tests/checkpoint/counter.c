/* A counter that ticks each second, and adds up random numbers. */
#include <inttypes.h>
#include <stdio.h>
#include <tactus/main.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(double) out;
    TAC_INPUT(double) echo;
    uint64_t inits, ticks;
    double sum;
} Counter;

TAC_INIT(Counter) {
    self->inits++;
}

TAC_HANDLER(Counter, tick) {
    self->ticks++;
    tac_send(&self->out, tac_normal(self, 0, 1));
}

TAC_HANDLER(Counter, echo, double value) {
    self->sum += value;
}

TAC_MODEL(Counter, TAC_PORTS(tick, out, echo), TAC_STATE(inits, ticks, sum));

typedef struct {
    const Counter *counter;
} Count;

TAC_BENCH(Count) {
    Counter *counter = tac_add(sim, Counter, "counter");
    tac_set_latency(tac_connect(&counter->out, &counter->echo), TAC_MS(500));
    tac_schedule(&counter->tick, tac_every(TAC_SECONDS(1)));
    self->counter = counter;
}

TAC_SUMMARY(Count) {
    printf("inits=%" PRIu64 " ticks=%" PRIu64 "\nsum=%a\n", self->counter->inits,
           self->counter->ticks, self->counter->sum);
}

TAC_PROGRAM(Count);

int main(int argc, char **argv) {
    return tac_main(argc, argv, Count, .about = "Counts seconds.");
}
