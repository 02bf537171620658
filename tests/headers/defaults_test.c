/* A type's defaults, and the names that a type may have. */
#include "check.h"

#include <tactus/tactus.h>

typedef struct {
    double p, i;
} Gains;
TAC_STRUCT(Gains, p, i);

typedef struct {
    int count, counter;
    tac_time period;
    char label[8];
    Gains gains, limits;
    int built_with;
} Pump;

TAC_BUILD(Pump) {
    self->built_with = self->count;
}

TAC_MODEL(Pump, TAC_PARAMETERS((count, 3, "how many"), (counter, 4, ""),
                               ((period, tac_duration), TAC_MS(5), ""), (label, "pump", ""),
                               (gains, {0.5, 0.25}, ""), (limits, {.p = 1, .i = 2}, "")));

TEST(members_that_are_not_named_get_their_defaults) {
    tac_sim *sim = tac_sim_new(NULL);
    Pump *pump = tac_add(sim, Pump, "pump");
    assert_int_equal(pump->built_with, 3);
    assert_int_equal(pump->period, TAC_MS(5));
    assert_string_equal(pump->label, "pump");
    assert_true(pump->gains.p == 0.5 && pump->limits.i == 2);
    assert_int_equal(tac_sim_finish(sim), 0);
}

#define IDLE .count = 0, .period = TAC_SECONDS(0)

TEST(a_zero_that_is_given_stays_zero) {
    tac_sim *sim = tac_sim_new(NULL);
    for (int i = 0; i < 3; i++) {
        Pump *pump = tac_add(sim, Pump, TAC_INDEXED("pump", i), .counter = i, .gains.i = 0);
        assert_int_equal(pump->counter, i);
        assert_int_equal(pump->count, 3);
        assert_true(pump->gains.p == 0.5 && pump->gains.i == 0);
    }
    Pump *idle = tac_add(sim, Pump, "idle", IDLE, .gains = {.p = 0}, .label = "");
    assert_true(idle->built_with == 0 && idle->period == 0 && idle->counter == 4);
    assert_true(idle->gains.p == 0 && idle->gains.i == 0 && idle->label[0] == '\0');
    assert_int_equal(tac_sim_finish(sim), 0);
}

TEST(only_designators_name_a_member) {
    tac_sim *sim = tac_sim_new(NULL);
    Pump *pump = tac_add(sim, Pump, "pump", .label = {'"', '(', '\''},
                         .built_with = (int)strlen("\", .count = "),
                         .period = (Pump){.period = 0, .count = 0}.count, .counter = 0);
    assert_true(pump->count == 3 && pump->counter == 0 && pump->period == 0);
    assert_int_equal(tac_sim_finish(sim), 0);
}

TEST(a_value_with_no_name_is_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Pump, "pump", .count = 1, 2);
    assert_string_equal(tac_sim_error(sim),
                        "at 0 s in pump: Pump has defaults, so tac_add takes only .member = value");
    tac_sim_free(sim);
}

#define MODEL_NAMED(Name)    \
    typedef struct {         \
        TAC_OUTPUT(int) out; \
        int kept, set;       \
    } Name;                  \
    TAC_MODEL(Name, TAC_PORTS(out), TAC_STATE(kept), TAC_FIXED(set), TAC_PARAMETERS((kept, 1, "")))

MODEL_NAMED(port);
MODEL_NAMED(state);
MODEL_NAMED(model);
MODEL_NAMED(fixed);

TEST(a_type_may_be_named_as_the_library_names_things) {
    tac_sim *sim = tac_sim_new(NULL);
    assert_string_equal(tac_model_type(tac_add(sim, port, "a")), "port");
    assert_string_equal(tac_model_type(tac_add(sim, state, "b")), "state");
    assert_string_equal(tac_model_type(tac_add(sim, model, "c")), "model");
    assert_string_equal(tac_model_type(tac_add(sim, fixed, "d")), "fixed");
    assert_int_equal(tac_sim_finish(sim), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_that_are_not_named_get_their_defaults),
        cmocka_unit_test(a_zero_that_is_given_stays_zero),
        cmocka_unit_test(only_designators_name_a_member),
        cmocka_unit_test(a_value_with_no_name_is_refused),
        cmocka_unit_test(a_type_may_be_named_as_the_library_names_things),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
