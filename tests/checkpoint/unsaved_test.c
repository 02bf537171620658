/* A save is refused if it would lose a change to bytes that it does not hold. */
#include "saved.h"

#include <tactus/tactus.h>

static void assert_unsavable(tac_sim *sim, tac_status status, const char *cause) {
    tac_bytes checkpoint;
    assert_refused(sim, tac_save_bytes(sim, &checkpoint), status, cause);
}

typedef struct {
    TAC_INPUT(int) poke;
    int64_t changes;
    double table[40];
    float gain;
    bool is_on;
} Amp;

TAC_HANDLER(Amp, poke, int which) {
    if (which == 0)
        self->changes++;
    else if (which == 1)
        self->table[17] = -self->table[17];
    else
        self->gain = 3;
}

TAC_MODEL(Amp, TAC_PORTS(poke), TAC_FIXED(changes, table, is_on),
          TAC_PARAMETERS((gain, 1.0F, "The gain")));

TEST(a_fixed_member_or_parameter_that_has_changed) {
    const char *const causes[] = {"amp: changes has changed since the bench was built",
                                  "amp: table has changed", "amp: gain has changed"};
    for (int which = 0; which < 3; which++) {
        tac_sim *sim = tac_sim_new(NULL);
        Amp *amp = tac_add(sim, Amp, "amp");
        amp->table[17] = 2; /* which is still building */
        amp->is_on = true;
        tac_bytes before = saved(sim);
        tac_process(&amp->poke, which);
        assert_unsavable(sim, TAC_ERR_STATE, causes[which]);
        assert_refused(sim, restore(sim, before), TAC_ERR_STATE, causes[which]);
        tac_bytes_release(&before);
        tac_sim_free(sim);
    }
}

TAC_QUEUEING(Shop, int);

TEST(a_parameter_of_a_model_with_hooks_that_has_changed) {
    tac_sim *sim = tac_sim_new(NULL);
    ShopServers *desk = tac_add(sim, ShopServers, "desk");
    desk->count = 2;
    tac_bytes before = saved(sim);
    desk->count = 5;
    assert_unsavable(sim, TAC_ERR_STATE, "desk: count has changed");
    tac_bytes_release(&before);
    tac_sim_free(sim);
}

typedef enum { ONE, TWO } Shape;
TAC_ENUM(Shape, ONE, TWO);

typedef struct {
    Shape shape;
    union {
        double rate;
        struct {
            float low, high;
        };
    };
} FirstHalf;
TAC_UNION(FirstHalf, (shape, Shape), (ONE, rate), (TWO, low));

typedef struct {
    FirstHalf band;
} Lower;
TAC_MODEL(Lower, TAC_STATE(band));

typedef struct {
    Shape shape;
    union {
        double rate;
        struct {
            float low, high;
        };
    };
} SecondHalf;

TAC_UNION(SecondHalf, (shape, Shape), (ONE, rate), (TWO, high));

typedef struct {
    SecondHalf band;
} Upper;
TAC_MODEL(Upper, TAC_STATE(band));

typedef struct {
    union {
        double rate;
        char name[8];
        struct {
            float low, high;
        } pair;
    } as;
    Shape shape;
} Whole;
TAC_UNION(Whole, (shape, Shape), (ONE, as.rate), (TWO, as.name));

typedef struct {
    Whole whole;
} Keeper;
TAC_MODEL(Keeper, TAC_STATE(whole));

TEST(half_of_a_variant) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Keeper, "keeper");
    assert_int_equal(tac_check_savable(sim, NULL), TAC_OK);
    tac_add(sim, Upper, "upper");
    assert_unsavable(sim, TAC_ERR_TYPE,
                     "upper.band: the description of SecondHalf leaves out a member, next to high");
    tac_sim_free(sim);
    sim = tac_sim_new(NULL);
    tac_add(sim, Lower, "lower");
    assert_unsavable(sim, TAC_ERR_TYPE,
                     "lower.band: the description of FirstHalf leaves out a member, next to low");
    tac_sim_free(sim);
}

/* Each resource adds a field to the state, far beyond the length of any list in TAC_MODEL. */
typedef struct {
    tac_resource berths[400];
    int tide;
} Harbour;
TAC_MODEL(Harbour, TAC_PORTS(berths), TAC_FIXED(tide));

TEST(a_long_array_of_resources) {
    tac_sim *sim = tac_sim_new(NULL);
    Harbour *harbour = tac_add(sim, Harbour, "harbour");
    tac_bytes checkpoint = saved(sim);
    harbour->tide++;
    assert_unsavable(sim, TAC_ERR_STATE, "harbour: tide has changed");
    tac_bytes_release(&checkpoint);
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fixed_member_or_parameter_that_has_changed),
        cmocka_unit_test(a_parameter_of_a_model_with_hooks_that_has_changed),
        cmocka_unit_test(half_of_a_variant),
        cmocka_unit_test(a_long_array_of_resources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
