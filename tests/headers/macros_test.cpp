/* What only C++ can do with the macros, and then the tests that it shares with C. */
#include "check.h"

#include <tactus/library.h>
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

struct Works {
    int step = 7;
};

TAC_BENCH(Works) {
    tac_add_named(sim, "Counter", "named", {"step", TAC_VALUE(int, self->step)});
}

TAC_PROGRAM(Works);

// It cannot be made with no parameters.
struct Borrower {
    TAC_OUTPUT(int) out;
    struct Loan {
        explicit Loan(int) {}
    } loan;
};

TAC_MODEL(Borrower, TAC_PORTS(out));

void add_by_name(tac_sim *sim) {
    tac_offer(sim, TAC_EXPORT(Counter, ""), TAC_EXPORT_BENCH(Works, .about = ""));
    tac_add_bench(sim, "Works");
}

} // namespace plant

TEST(a_model_may_have_a_namespace_defaults_and_methods) {
    tac_sim *sim = tac_sim_new(nullptr);
    plant::Counter *plain = plant::add_counter(sim, true);
    plant::Counter *fast = plant::add_counter(sim, false);
    plant::add_by_name(sim);
    int named[2] = {};
    tac_read_path(sim, "named.count", int, &named[0]);
    tac_read_path(sim, "named.step", int, &named[1]);
    assert_true(named[0] == 40 && named[1] == 7);
    TAC_SLOT(int) counts;
    tac_watch(&plain->out, &counts);
    tac_process(&plain->mode, plant::Mode::busy);
    tac_process(&fast->mode, plant::Mode::busy);
    assert_true(plain->count == 41 && fast->count == 42);
    assert_true(tac_take(&counts, nullptr));
    tac_sim_free(sim);
}

#include "macros_test.c"
