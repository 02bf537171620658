/* The bench that bench/race/server.py calls, like that of peers/rust/src/bin/nexosim-server.rs. */
#include <tactus/library.h>

typedef struct {
    TAC_INPUT(uint64_t) add, emit;
    TAC_OUTPUT(uint64_t) events;
    TAC_REPLIER(void, uint64_t) report;
    uint64_t total;
    bool ticks;
} Counter;

TAC_INIT(Counter) {
    if (self->ticks)
        tac_schedule(&self->add, tac_every(TAC_SECONDS(1)), 1);
}

TAC_HANDLER(Counter, add, uint64_t amount) {
    self->total += amount;
}

TAC_HANDLER(Counter, emit, uint64_t count) {
    for (uint64_t value = 0; value < count; value++)
        tac_send(&self->events, value);
}

TAC_ANSWER(Counter, report) {
    return self->total;
}

TAC_MODEL(Counter, TAC_PORTS(add, emit, events, report), TAC_STATE(total, ticks));

typedef struct {
    bool ticks;
} Served;

TAC_BENCH(Served) {
    Counter *counter = tac_add(sim, Counter, "counter", .ticks = self->ticks);
    tac_serve(&counter->add, "add");
    tac_serve(&counter->emit, "emit");
    tac_serve(&counter->events, "events");
    tac_serve(&counter->report, "total");
}

TAC_PROGRAM(Served, TAC_PARAMETERS((ticks, true, "Whether it adds 1 every second")));

TAC_LIBRARY("For race/in_process.py.", TAC_EXPORT_BENCH(Served, .about = "A counter."));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Served, .about = "A counter, for timing remote calls.");
}
