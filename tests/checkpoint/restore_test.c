/* A restored run cannot be told from one that was never interrupted. */
#include "model/wire.h"
#include "saved.h"
#include "shop.h"

static const ShopPlan usual = {0};

static Shop restored(ShopPlan plan, tac_bytes checkpoint) {
    Shop shop = shop_new(plan);
    assert_done(shop.sim, restore(shop.sim, checkpoint));
    return shop;
}

TEST(any_time_and_any_threads_give_the_same_bytes) {
    tac_bytes last = shop_saved_at(usual, SHOP_CLOSES_AT);
    for (unsigned i = 0; i < 16; i++) {
        tac_bytes first = shop_saved_at(usual, TAC_MS(500) * i);
        Shop shared = shop_at((ShopPlan){.threads = 2 + i % 2}, TAC_MS(500) * i);
        assert_saves_as(shared.sim, first);
        Shop shop = restored((ShopPlan){.threads = 1 + i % 3}, first);
        assert_saves_as(shop.sim, first);
        assert_int_equal(tac_run_until(shop.sim, SHOP_CLOSES_AT), TAC_DEADLINE);
        assert_saves_as(shop.sim, last);
        tac_sim_free(shop.sim);
        tac_sim_free(shared.sim);
        tac_bytes_release(&first);
    }
    tac_bytes_release(&last);
}

TEST(a_simulation_that_has_run_goes_back_and_forth) {
    tac_bytes early = shop_saved_at(usual, SHOP_SAVED_AT);
    tac_bytes late = shop_saved_at(usual, SHOP_CLOSES_AT);
    Shop shop = shop_at((ShopPlan){.threads = 2}, TAC_SECONDS(7));
    for (int lap = 0; lap < 3; lap++) {
        assert_done(shop.sim, restore(shop.sim, late));
        assert_done(shop.sim, restore(shop.sim, early));
        assert_int_equal(tac_now(shop.sim), SHOP_SAVED_AT);
        assert_done(shop.sim, tac_run_until(shop.sim, SHOP_CLOSES_AT));
        assert_saves_as(shop.sim, late);
    }
    tac_sim_free(shop.sim);
    tac_bytes_release(&early);
    tac_bytes_release(&late);
}

/* Restores the usual shop into this one, which must then end as the usual one does. */
static Shop finished_as(ShopPlan plan) {
    tac_bytes checkpoint = shop_saved_at(usual, SHOP_SAVED_AT);
    Shop whole = shop_at(usual, SHOP_CLOSES_AT);
    Shop shop = restored(plan, checkpoint);
    assert_done(shop.sim, tac_run_until(shop.sim, SHOP_CLOSES_AT));
    assert_int_equal(shop_digest(&shop), shop_digest(&whole));
    if (shop.ledger)
        assert_int_equal(shop_ledger_digest(&shop), shop_ledger_digest(&whole));
    tac_sim_free(whole.sim);
    tac_bytes_release(&checkpoint);
    return shop;
}

TEST(models_keys_and_causes_are_matched_by_name) {
    tac_sim_free(finished_as((ShopPlan){.is_reversed = true}).sim);
}

TEST(a_feature_that_is_off_now_is_left_out) {
    tac_sim_free(finished_as((ShopPlan){.has_no_ledger = true}).sim);
}

TEST(a_feature_that_was_off_starts_afresh) {
    tac_bytes checkpoint = shop_saved_at((ShopPlan){.has_no_ledger = true}, SHOP_SAVED_AT);
    Shop shop = restored(usual, checkpoint);
    assert_int_equal(shop_ledger_digest(&shop), 0);
    assert_int_equal(tac_step(shop.sim), TAC_OK);
    assert_int_not_equal(shop_ledger_digest(&shop), 0);
    tac_sim_free(shop.sim);
    tac_bytes_release(&checkpoint);
}

TEST(the_epoch_is_the_checkpoints) {
    Shop shop = finished_as((ShopPlan){.has_no_epoch = true});
    tac_date date;
    assert_int_equal(tac_date_at(shop.sim, 0, &date), TAC_OK);
    assert_int_equal(date.seconds, -5);
    assert_int_equal(date.nanoseconds, 7);
    tac_bytes undated = shop_saved_at((ShopPlan){.has_no_epoch = true}, 0);
    assert_done(shop.sim, restore(shop.sim, undated));
    assert_int_equal(tac_date_at(shop.sim, 0, &date), TAC_ERR_STATE);
    tac_sim_free(shop.sim);
    tac_bytes_release(&undated);
}

TEST(a_message_in_flight_outlives_its_latency) {
    tac_bytes checkpoint = shop_saved_at(usual, SHOP_SAVED_AT);
    Shop shop = restored((ShopPlan){.has_no_latency = true}, checkpoint);
    tac_bytes again = saved(shop.sim);
    Shop back = restored(usual, again);
    assert_saves_as(back.sim, checkpoint);

    uint64_t sacks = 0;
    assert_done(shop.sim, tac_run_until(shop.sim, TAC_SECONDS(4)));
    assert_true(tac_take(&shop.answers, &sacks));
    assert_int_equal(sacks, 12); /* three of each of four grindings */
    tac_sim_free(shop.sim);
    tac_sim_free(back.sim);
    tac_bytes_release(&again);
    tac_bytes_release(&checkpoint);
}

TEST(keys_stay_live_and_stale_ones_stale) {
    tac_bytes live = shop_saved_at(usual, SHOP_SAVED_AT);
    Shop shop = restored(usual, live);
    assert_true(shop_cancel_order(&shop));
    tac_bytes stale = saved(shop.sim);
    assert_true(stale.size < live.size);
    assert_done(shop.sim, restore(shop.sim, stale));
    assert_false(shop_cancel_order(&shop));
    tac_sim_free(shop.sim);
    tac_bytes_release(&live);
    tac_bytes_release(&stale);
}

TEST(saving_leaves_sinks_alone_and_restoring_empties_them) {
    Shop shop = shop_at(usual, TAC_SECONDS(4));
    tac_bytes checkpoint = saved(shop.sim);
    assert_int_equal(tac_sink_count(&shop.answers), 2);
    assert_done(shop.sim, restore(shop.sim, checkpoint));
    assert_int_equal(tac_sink_count(&shop.answers), 0);
    assert_done(shop.sim, tac_run_until(shop.sim, TAC_SECONDS(6)));
    assert_int_equal(tac_sink_count(&shop.answers), 1);
    tac_sim_free(shop.sim);
    tac_bytes_release(&checkpoint);
}

TEST(saving_starts_the_simulation) {
    tac_bytes started = shop_saved_at(usual, 0);
    Shop shop = shop_new(usual);
    assert_saves_as(shop.sim, started);
    tac_sim_free(shop.sim);
    tac_bytes_release(&started);
}

typedef struct {
    TAC_INPUT(void) tick;
    int64_t ticks;
    tac_time last;
} Metronome;

TAC_HANDLER(Metronome, tick) {
    self->ticks++;
    self->last = tac_now(self);
}

TAC_MODEL(Metronome, TAC_PORTS(tick), TAC_STATE(ticks, (last, tac_time)));

TEST(a_rate_does_not_drift_over_many_restores) {
    tac_sim *sim = tac_sim_new(NULL);
    Metronome *metronome = tac_add(sim, Metronome, "metronome");
    tac_schedule(&metronome->tick, tac_every_hz(3));
    for (int i = 0; i < 300; i++) {
        tac_bytes checkpoint = saved(sim);
        assert_done(sim, restore(sim, checkpoint));
        tac_bytes_release(&checkpoint);
        assert_int_equal(tac_step(sim), TAC_OK);
    }
    assert_int_equal(metronome->ticks, 300);
    assert_int_equal(metronome->last, TAC_SECONDS(100));
    tac_sim_free(sim);
}

typedef struct {
    TAC_OUTPUT(int) first;
    TAC_OUTPUT(int) second;
} Relay;

TAC_MODEL(Relay, TAC_PORTS(first, second));

static tac__fate delay_by_a_second(tac__interceptor *fault, tac_time now, void *value) {
    (void)fault, (void)now, (void)value;
    return (tac__fate){.copies = 1, .delay = TAC_SECONDS(1)};
}

TEST(a_message_may_be_on_its_way_to_an_output) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = tac_add(sim, Relay, "relay");
    TAC_SLOT(int) arrived;
    tac__interceptor fault = {delay_by_a_second};
    tac__link_for(tac_forward(&relay->first, &relay->second))->interceptor = &fault;
    tac_watch(&relay->second, &arrived);
    tac_process(&relay->first, 7);
    tac_bytes checkpoint = saved(sim);
    assert_done(sim, restore(sim, checkpoint));
    assert_int_equal(tac_step(sim), TAC_OK);
    int value = 0;
    assert_true(tac_take(&arrived, &value));
    assert_int_equal(value, 7);
    tac_sim_free(sim);
    tac_bytes_release(&checkpoint);
}

TEST(an_empty_bench_keeps_its_time) {
    tac_sim *first = tac_sim_new(NULL);
    tac_sim *second = tac_sim_new(NULL);
    tac_run_until(first, TAC_TIME_MAX);
    tac_bytes checkpoint = saved(first);
    assert_done(second, restore(second, checkpoint));
    assert_int_equal(tac_now(second), TAC_TIME_MAX);
    assert_int_equal(tac_run(second), TAC_IDLE);
    tac_sim_free(first);
    tac_sim_free(second);
    tac_bytes_release(&checkpoint);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_time_and_any_threads_give_the_same_bytes),
        cmocka_unit_test(a_simulation_that_has_run_goes_back_and_forth),
        cmocka_unit_test(models_keys_and_causes_are_matched_by_name),
        cmocka_unit_test(a_feature_that_is_off_now_is_left_out),
        cmocka_unit_test(a_feature_that_was_off_starts_afresh),
        cmocka_unit_test(the_epoch_is_the_checkpoints),
        cmocka_unit_test(a_message_in_flight_outlives_its_latency),
        cmocka_unit_test(keys_stay_live_and_stale_ones_stale),
        cmocka_unit_test(saving_leaves_sinks_alone_and_restoring_empties_them),
        cmocka_unit_test(saving_starts_the_simulation),
        cmocka_unit_test(a_rate_does_not_drift_over_many_restores),
        cmocka_unit_test(a_message_may_be_on_its_way_to_an_output),
        cmocka_unit_test(an_empty_bench_keeps_its_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
