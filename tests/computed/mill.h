/* A model that takes computed values, and a function that a test can watch and hold up. */
#ifndef TESTS_COMPUTED_MILL_H
#define TESTS_COMPUTED_MILL_H

#include "check.h"

#include <stdatomic.h>
#include <tactus/tactus.h>
#include <uv.h>

enum { HELD = -7, PATIENCE_MS = 60000 };

static atomic_int calls;
static atomic_bool is_released;

/* It does not return the square of HELD until the test lets it. */
TAC_COMPUTATION(square, int, number, int) {
    calls++;
    for (int waited = 0; number == HELD && !is_released && waited < PATIENCE_MS; waited++)
        uv_sleep(1);
    return number * number;
}

static inline void await_calls(int count) {
    for (int waited = 0; calls < count && waited < PATIENCE_MS; waited++)
        uv_sleep(1);
    assert_int_equal(calls, count);
}

typedef struct Mill {
    TAC_INPUT(void) start;
    TAC_INPUT(int) in;
    TAC_INPUT(tac_bytes) text;
    TAC_TIMER(int) timer;
    TAC_OUTPUT(int) out;
    void (*script)(struct Mill *self);
    int64_t sum;
    size_t letters;
    tac_time latest;
} Mill;

TAC_HANDLER(Mill, start) {
    self->script(self);
}

TAC_HANDLER(Mill, in, int value) {
    self->sum += value;
    self->latest = tac_now(self);
}

TAC_HANDLER(Mill, timer, int value) {
    self->sum += value;
}

TAC_HANDLER(Mill, text, tac_bytes text) {
    self->letters += strlen(tac_bytes_text(text));
}

TAC_MODEL(Mill, TAC_PORTS(start, in, text, timer, out), TAC_STATE(sum, letters, latest),
          TAC_FIXED(script));

static tac_sim *sim;

/* With several threads, every value is offered to them, however cheap. */
static inline Mill *open_with(tac_config config, void (*script)(Mill *self)) {
    calls = 0;
    is_released = false;
    config.always_share = config.threads > 1;
    sim = tac_sim_new(&config);
    Mill *mill = tac_add(sim, Mill, "mill", .script = script);
    tac_connect(&mill->out, &mill->in);
    return mill;
}

static inline Mill *open_mill(unsigned threads, void (*script)(Mill *self)) {
    return open_with((tac_config){.threads = threads}, script);
}

static inline tac_when at_second(int second) {
    return tac_at(TAC_SECONDS(second));
}

#endif
