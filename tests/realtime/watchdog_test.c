#include "rig.h"

typedef struct {
    TAC_INPUT(void) hang; /* until the watchdog has reported it */
    TAC_INPUT(void) spin;
    uv_sem_t reported;
    char message[TAC_MESSAGE_SIZE];
} Sloth;

TAC_HANDLER(Sloth, hang) {
    uv_sem_wait(&self->reported);
}

TAC_HANDLER(Sloth, spin) {
    tac_schedule(&self->spin, tac_after(0));
}

TAC_BUILD(Sloth) {
    uv_sem_init(&self->reported, 0);
}

TAC_MODEL(Sloth, TAC_PORTS(hang, spin));

static void release(const char *message, void *context) {
    Sloth *sloth = context;
    memcpy(sloth->message, message, strlen(message) + 1);
    uv_sem_post(&sloth->reported);
}

TEST(a_stuck_handler_is_named_while_it_is_stuck) {
    for (unsigned threads = 1; threads <= 3; threads++) {
        Rig rig;
        rig_open(&rig, &(tac_config){.threads = threads, .always_share = true});
        Sloth *sloth = tac_add(rig.sim, Sloth, "sloth");
        assert_int_equal(tac_set_watchdog(rig.sim, TAC_MS(100), release, sloth), TAC_OK);
        tac_schedule(&rig.probe->in, tac_every(TAC_SECONDS(1)), 0);
        tac_schedule(&sloth->hang, tac_at(TAC_SECONDS(3)));
        assert_int_equal(tac_run_for(rig.sim, TAC_SECONDS(9)), TAC_ERR_TIMEOUT);
        assert_contains(sloth->message, "at 3 s in sloth: a handler is stuck");
        assert_string_equal(tac_sim_error(rig.sim), sloth->message);
        rig_close(&rig);
    }
}

TEST(an_instant_that_never_ends_is_stopped) {
    Rig rig;
    rig_open(&rig, &(tac_config){.max_rounds = UINT64_MAX});
    Sloth *sloth = tac_add(rig.sim, Sloth, "sloth");
    tac_start(rig.sim);
    tac_set_watchdog(rig.sim, TAC_MS(20), NULL, NULL);
    assert_int_equal(tac_process(&sloth->spin), TAC_ERR_TIMEOUT);
    assert_contains(tac_sim_error(rig.sim), "in sloth");
    rig_close(&rig);
}

TEST(the_shortest_limit_is_a_millisecond) {
    Rig rig;
    rig_open(&rig, NULL);
    Sloth *sloth = tac_add(rig.sim, Sloth, "sloth");
    tac_start(rig.sim);
    assert_int_equal(tac_set_watchdog(rig.sim, TAC_MS(1) - 1, release, sloth), TAC_ERR_RANGE);
    assert_int_equal(tac_set_watchdog(rig.sim, TAC_MS(1), release, sloth), TAC_OK);
    assert_int_equal(tac_process(&sloth->hang), TAC_ERR_TIMEOUT);
    assert_contains(sloth->message, "more than 1 ms");
    rig_close(&rig);
}

TEST(waiting_and_making_progress_do_not_count) {
    Rig rig;
    rig_open(&rig, NULL);
    tac_start(rig.sim);
    assert_int_equal(tac_set_watchdog(rig.sim, TAC_MS(200), NULL, NULL), TAC_OK);
    assert_int_equal(tac_set_watchdog(rig.sim, TAC_MS(200), NULL, NULL), TAC_ERR_STATE);
    for (uint64_t start = uv_hrtime(); uv_hrtime() - start < TAC_MS(300); uv_sleep(1))
        assert_int_equal(tac_process(&rig.probe->dawdle, 0), TAC_OK);
    tac_set_pacing(rig.sim, &(tac_pacing){0});
    tac_schedule(&rig.probe->in, tac_after(TAC_MS(300)), 0);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    rig_close(&rig);
}

int test_watchdog(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stuck_handler_is_named_while_it_is_stuck),
        cmocka_unit_test(an_instant_that_never_ends_is_stopped),
        cmocka_unit_test(the_shortest_limit_is_a_millisecond),
        cmocka_unit_test(waiting_and_making_progress_do_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
