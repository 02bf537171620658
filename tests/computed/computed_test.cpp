// The macros of computed values, as C++.
#include "check.h"

#include <tactus/tactus.h>

struct Order {
    tac_bytes text;
    int copies;
};
TAC_STRUCT(Order, text, copies);

TAC_COMPUTATION(letters_in, Order, order, size_t) {
    return order.text.size * static_cast<size_t>(order.copies);
}

struct Printer {
    TAC_TIMER(size_t) in;
    TAC_OUTPUT(size_t) out;
    size_t total;
};

TAC_INIT(Printer) {
    tac_key key;
    tac_bytes text = tac_bytes_printf(self, "abc");
    tac_schedule_computed(&self->in, tac_after(1), letters_in, Order{text, 1});
    tac_schedule_computed_keyed(&key, &self->in, tac_after(2), letters_in, Order{text, 10});
    tac_arm_computed(&self->in, tac_after(3), letters_in, Order{text, 100});
    tac_send_computed(&self->out, 4, letters_in, Order{text, 1000});
}

TAC_HANDLER(Printer, in, size_t letters) {
    self->total += letters;
}

TAC_MODEL(Printer, TAC_PORTS(in, out));

TEST(every_call_delivers_its_value) {
    tac_sim *sim = tac_sim_new(nullptr);
    Printer *printer = tac_add(sim, Printer, "printer");
    tac_connect(&printer->out, &printer->in);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(printer->total, 3333);
    tac_sim_free(sim);
}

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(every_call_delivers_its_value)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
