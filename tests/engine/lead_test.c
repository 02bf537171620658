/* No island gets so far ahead that a halt or an injection waits long for the others. */
#include "engine/stage.h"

enum { ISLANDS = 64, SAMPLES = 100000 };

#define BURST TAC_SECONDS(40000)

/* A few thousand messages on each thread; milliseconds of work would be ten times as long. */
#define LONGEST_WAIT TAC_SECONDS(500)

static tac_injector *injector;
static tac_time answered_at;

SCRIPT(idle) {}

/* 0 is a tick, 1 the start of the burst, 2 a sample, and 3 the injection. */
SCRIPT(sample) {
    if (value == 1)
        tac_schedule(&self->cue, tac_every(TAC_MS(1)), 2);
    if (value == 3)
        answered_at = tac_now(self);
    if (value == 3 || (value == 2 && ++self->number == SAMPLES && !injector))
        tac_halt(sim);
    else if (value == 2 && self->number == SAMPLES)
        tac_inject(injector, &self->cue, 3);
}

static void run_into_a_burst(bool injects) {
    restart((tac_config){.threads = 2});
    for (size_t i = 0; i < ISLANDS; i++) {
        Actor *station = actor(TAC_INDEXED("station", i), i ? idle : sample);
        tac_schedule(&station->cue, tac_every(TAC_SECONDS(1)), 0);
        if (i == 0)
            tac_schedule(&station->cue, tac_at(BURST), 1);
    }
    injector = injects ? tac_injector_open(sim) : NULL;
    assert_status(tac_run_until(sim, 2 * BURST), TAC_HALTED);
}

TEST(a_halt_is_answered_soon_when_one_island_turns_busy) {
    run_into_a_burst(false);
    assert_in_range(tac_now(sim), BURST, BURST + LONGEST_WAIT);
}

TEST(so_is_an_injection) {
    run_into_a_burst(true);
    tac_injector_close(injector);
    assert_in_range(answered_at, BURST, BURST + LONGEST_WAIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_halt_is_answered_soon_when_one_island_turns_busy),
        STAGED(so_is_an_injection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
