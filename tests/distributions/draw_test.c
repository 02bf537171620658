#include "measures.h"

typedef struct {
    TAC_INPUT(void) draw;
    const void *stream_of; /* itself, if NULL */
    uint64_t drawn;
} Gambler;

TAC_HANDLER(Gambler, draw) {
    self->drawn = tac_random_bits(self->stream_of ? self->stream_of : self);
}

TAC_MODEL(Gambler, TAC_PORTS(draw));

static uint64_t first_draw(tac_config config, const char *name, bool has_company) {
    tac_sim *sim = tac_sim_new(&config);
    if (has_company)
        tac_schedule(&tac_add(sim, Gambler, "company")->draw, tac_at(0));
    Gambler *gambler = tac_add(sim, Gambler, name);
    assert_int_equal(tac_process(&gambler->draw), TAC_OK);
    uint64_t drawn = gambler->drawn;
    tac_sim_free(sim);
    return drawn;
}

TEST(a_stream_follows_from_the_seed_the_replication_and_the_path_alone) {
    const tac_config config = {.seed = 1, .replication = 2};
    uint64_t drawn = first_draw(config, "a", false);
    assert_int_equal(first_draw(config, "a", true), drawn);
    assert_int_not_equal(first_draw(config, "b", false), drawn);
    assert_int_not_equal(first_draw((tac_config){.seed = 3, .replication = 2}, "a", false), drawn);
    assert_int_not_equal(first_draw((tac_config){.seed = 1, .replication = 3}, "a", false), drawn);
    assert_int_not_equal(first_draw((tac_config){.seed = 2, .replication = 1}, "a", false), drawn);
}

/* From the state {1, 2, 3, 4}, by the generator's definition. */
TEST(the_generator_is_xoshiro256_plus_plus) {
    tac__stream stream = {{1, 2, 3, 4}};
    assert_int_equal(tac__stream_next(&stream), 41943041);
    assert_int_equal(tac__stream_next(&stream), 58720359);
    assert_int_equal(tac__stream_next(&stream), 3588806011781223);
    assert_int_equal(tac__stream_next(&stream), 3591011842654386);
}

TEST(a_model_may_not_draw_from_anothers_stream) {
    tac_sim *sim = seeded(0);
    Gambler *owner = tac_add(sim, Gambler, "owner");
    Gambler *thief = tac_add(sim, Gambler, "thief", .stream_of = owner);
    assert_int_equal(tac_process(&owner->draw), TAC_OK);
    assert_null(tac__model_of(thief)->stream);
    assert_int_equal(tac_process(&thief->draw), TAC_ERR_STATE);
    assert_contains(tac_sim_error(sim), "in thief: cannot draw from the stream of owner");
    tac_sim_free(sim);
}

static void assert_refused(tac_distribution distribution) {
    tac_sim *sim = seeded(0);
    tac_draw(sim, distribution);
    if (tac_start(sim) != TAC_ERR_ARGUMENT)
        fail_msg("family %d took %g, %g, %g", distribution.family, distribution.parameters[0],
                 distribution.parameters[1], distribution.parameters[2]);
    assert_contains(tac_sim_error(sim), "cannot draw from");
    tac_sim_free(sim);
}

TEST(a_bad_parameter_is_an_error) {
    const tac_distribution bad[] = {
        TAC_DISTRIBUTION(UNIFORM, 2, 1),       TAC_DISTRIBUTION(UNIFORM_INT, 2, 1),
        TAC_DISTRIBUTION(UNIFORM_INT, 0.5, 2), TAC_DISTRIBUTION(BERNOULLI, 1.5),
        TAC_DISTRIBUTION(EXPONENTIAL, 0),      TAC_DISTRIBUTION(NORMAL, 0, -1),
        TAC_DISTRIBUTION(LOGNORMAL, 0, -1),    TAC_DISTRIBUTION(GAMMA, 0, 1),
        TAC_DISTRIBUTION(ERLANG, 0, 1),        TAC_DISTRIBUTION(BETA, 1, -1),
        TAC_DISTRIBUTION(WEIBULL, 1, 0),       TAC_DISTRIBUTION(TRIANGULAR, 0, 2, 1),
        TAC_DISTRIBUTION(PARETO, 1, 0),        TAC_DISTRIBUTION(POISSON, -1),
        TAC_DISTRIBUTION(POISSON, 2e15),       TAC_DISTRIBUTION(BINOMIAL, -1, 0.5),
        TAC_DISTRIBUTION(BINOMIAL, 5, 2),      TAC_DISTRIBUTION(GEOMETRIC, 0),
        {(tac_family)99, .parameters = {1}},
    };
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_refused(bad[i]);
    for (tac_family family = 0; family <= TAC_FAMILY_GEOMETRIC; family++) {
        assert_refused((tac_distribution){family, .parameters = {NAN, 1, 1}});
        assert_refused((tac_distribution){family, .parameters = {INFINITY, 1, 1}});
    }
}

TEST(parameters_at_their_limits_are_taken) {
    tac_sim *sim = seeded(0);
    tac_tally huge = {0};
    for (int i = 0; i < 1000; i++) {
        assert_true(tac_uniform(sim, 3, 3) == 3 && tac_normal(sim, 4, 0) == 4);
        assert_true(tac_triangular(sim, 5, 5, 5) == 5 && tac_uniform_int(sim, -6, -6) == -6);
        assert_true(tac_bernoulli(sim, 1) && !tac_bernoulli(sim, 0));
        assert_true(tac_poisson(sim, 0) == 0 && tac_geometric(sim, 1) == 1);
        assert_true(tac_binomial(sim, 999, 1) == 999 && tac_binomial(sim, 999, 0) == 0);
        assert_near(tac_beta(sim, 1e-5, 1e-5), 0.5, 0.5);
        assert_near(tac_beta(sim, 1e-320, 1e-320), 0.5, 0.5);
        assert_int_not_equal(tac_uniform_int(sim, INT64_MIN, INT64_MAX), 0);
        tac_tally_add(&huge, (double)tac_poisson(sim, 1e15));
    }
    assert_near(huge.mean, 1e15, 4e6);
    assert_near(huge.squares / 1000, 1e15, 2e14);
    assert_string_equal(tac_sim_error(sim), "");
    tac_sim_free(sim);
}

TEST(a_binomial_is_as_fine_near_certainty_as_near_zero) {
    const int64_t trials = 1000000000000000;
    tac_sim *hopeful = seeded(1);
    tac_sim *hopeless = seeded(1);
    for (int i = 0; i < 100; i++)
        assert_int_equal(trials - tac_binomial(hopeful, trials, 1 - 0x1p-53),
                         tac_binomial(hopeless, trials, 0x1p-53));
    tac_sim_free(hopeful);
    tac_sim_free(hopeless);
}

TEST(choices_follow_their_weights) {
    const double weights[] = {0, 1, 0, 3, 0};
    int chosen[LENGTH(weights)] = {0};
    tac_sim *sim = seeded(0);
    tac_start(sim);
    for (int i = 0; i < 100000; i++)
        chosen[tac_choose(sim, weights)]++;
    assert_near(chosen[1], 25000, 500);
    assert_int_equal(chosen[1] + chosen[3], 100000);
    assert_int_equal(tac_sim_status(sim), TAC_OK);
    assert_int_equal(tac_choose_among(sim, (double[]){-1, 2}, 2), 0);
    assert_int_equal(tac_sim_status(sim), TAC_ERR_ARGUMENT);
    assert_int_equal(tac_choose_among(sim, NULL, 0), 0);
    tac_sim_free(sim);
}

TEST(a_duration_is_drawn_once_and_is_not_negative) {
    tac_sim *sim = seeded(7);
    tac_sim *twin = seeded(7);
    for (int i = 0; i < 3; i++)
        assert_int_equal(TAC_SECONDS(tac_gamma(sim, 2, 3)),
                         tac_draw_duration(twin, (tac_distribution)TAC_DISTRIBUTION(GAMMA, 2, 3)));
    assert_int_equal(tac_draw_duration(sim, (tac_distribution)TAC_DISTRIBUTION(CONSTANT, -2)), 0);
    assert_contains(tac_sim_error(sim), "drew -2 s");
    tac_sim_free(sim);
    tac_sim_free(twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_follows_from_the_seed_the_replication_and_the_path_alone),
        cmocka_unit_test(the_generator_is_xoshiro256_plus_plus),
        cmocka_unit_test(a_model_may_not_draw_from_anothers_stream),
        cmocka_unit_test(a_bad_parameter_is_an_error),
        cmocka_unit_test(parameters_at_their_limits_are_taken),
        cmocka_unit_test(a_binomial_is_as_fine_near_certainty_as_near_zero),
        cmocka_unit_test(choices_follow_their_weights),
        cmocka_unit_test(a_duration_is_drawn_once_and_is_not_negative),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
