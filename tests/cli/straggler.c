/* One island fails. Another, which one thread would not run any further, is by then in a handler
 * that never returns. */
#include <stdatomic.h>
#include <stdlib.h>
#include <tactus/main.h>
#include <tactus/tactus.h>
#include <uv.h>

static atomic_bool is_trapped;

typedef struct {
    TAC_INPUT(void) tick, dawdle, fail, trap;
    bool aborts;
} Island;

TAC_HANDLER(Island, tick) {}

/* Long enough for its window to be ended before the failure. */
TAC_HANDLER(Island, dawdle) {
    while (!is_trapped)
        uv_sleep(1);
    uv_sleep(200);
}

TAC_HANDLER(Island, fail) {
    while (!is_trapped)
        uv_sleep(1);
    tac_log(self, TAC_LOG_WARNING, "last words");
    tac_fail(self, "limit exceeded");
}

TAC_HANDLER(Island, trap) {
    tac_log(self, TAC_LOG_WARNING, "too late");
    is_trapped = true;
    if (self->aborts)
        abort();
    for (;;)
        uv_sleep(1000);
}

TAC_MODEL(Island, TAC_PORTS(tick, dawdle, fail, trap));

typedef struct {
    bool aborts, is_slow;
} Pair;

TAC_BENCH(Pair) {
    Island *failing = tac_add(sim, Island, "failing");
    Island *ahead = tac_add(sim, Island, "ahead", .aborts = self->aborts);
    tac_schedule(&failing->tick, tac_every(TAC_SECONDS(1)));
    tac_schedule(&ahead->tick, tac_every(TAC_SECONDS(1)));
    if (self->is_slow)
        tac_schedule(&failing->dawdle, tac_at(TAC_MS(10500) - 1));
    tac_schedule(&failing->fail, tac_at(TAC_MS(10500)));
    tac_schedule(&ahead->trap, tac_at(TAC_MS(10500) + 1));
}

TAC_PROGRAM(Pair, TAC_PARAMETERS((aborts, false, "Whether it crashes, rather than hangs"),
                                 (is_slow, false, "The failing island lags")));

int main(int argc, char **argv) {
    return tac_main(argc, argv, Pair, .until = TAC_SECONDS(20));
}
