/* What only C++ can do with the macros, and then the tests that it shares with C. */
#include "check.h"

#include <tactus/tactus.h>

namespace plant {

enum class Mode : uint8_t { idle, busy };

struct Counter {
    TAC_INPUT(Mode) mode;
    TAC_OUTPUT(int) out;
    int count = 40;
    int step = 1;

    int next() {
        return count += step;
    }
};

TAC_HANDLER(Counter, mode, Mode mode) {
    tac_send(&self->out, [&] { return mode == Mode::busy ? self->next() : 0; }());
}

TAC_MODEL(Counter, TAC_PORTS(mode, out), TAC_STATE(count, step));

Counter *add_counter(tac_sim *sim, bool is_plain) {
    return is_plain ? tac_add(sim, Counter, "plain") : tac_add(sim, Counter, "fast", .step = 2);
}

} // namespace plant

TEST(a_model_may_have_a_namespace_defaults_and_methods) {
    tac_sim *sim = tac_sim_new(nullptr);
    plant::Counter *plain = plant::add_counter(sim, true);
    plant::Counter *fast = plant::add_counter(sim, false);
    TAC_SLOT(int) counts;
    tac_watch(&plain->out, &counts);
    tac_process(&plain->mode, plant::Mode::busy);
    tac_process(&fast->mode, plant::Mode::busy);
    assert_true(plain->count == 41 && fast->count == 42);
    assert_true(tac_take(&counts, nullptr));
    tac_sim_free(sim);
}

#include "macros_test.c"
