#include "rig.h"

#include <signal.h>
#include <sys/resource.h>

static void open_with_injector(Rig *rig, const tac_config *config) {
    rig_open(rig, config);
    rig->injector = tac_injector_open(rig->sim);
    tac_injector_keep_alive(rig->injector, false);
}

/* Runs the simulation here, and `other` on a thread of its own. */
static tac_status run_beside(Rig *rig, void (*other)(void *rig)) {
    uv_thread_t thread;
    assert_int_equal(uv_thread_create(&thread, other, rig), 0);
    tac_status status = tac_run(rig->sim);
    uv_thread_join(&thread);
    return status;
}

static void send_late_and_close(void *context) {
    Rig *rig = context;
    uv_sleep(50);
    tac_inject(rig->injector, &rig->probe->in, 7);
    tac_injector_close(rig->injector);
    rig->injector = NULL;
}

TEST(a_run_waits_for_an_open_injector) {
    Rig rig;
    rig_open(&rig, NULL);
    rig.injector = tac_injector_open(rig.sim);
    assert_int_equal(tac_run_for(rig.sim, TAC_SECONDS(1)), TAC_DEADLINE);
    tac_injector_halt(rig.injector);
    assert_int_equal(tac_run(rig.sim), TAC_HALTED);
    assert_int_equal(run_beside(&rig, send_late_and_close), TAC_IDLE);
    assert_int_equal(rig.probe->count, 1);
    assert_int_equal(rig.probe->notes[0].time, TAC_SECONDS(1) + 1);
    rig_close(&rig);
}

static void echo_then_halt(void *context) {
    Rig *rig = context;
    int echo = 0;
    uv_sleep(10);
    tac_inject(rig->injector, &rig->probe->in, 7);
    while (echo != 7)
        tac_injector_take(rig->injector, &rig->echoes, &echo, TAC_TIME_MAX);
    uv_sleep(10);
    tac_injector_halt(rig->injector);
}

TEST(input_and_a_halt_wake_a_sleeping_executor) {
    Rig rig;
    open_with_injector(&rig, NULL);
    tac_set_pacing(rig.sim, &(tac_pacing){0});
    tac_schedule(&rig.probe->in, tac_at(TAC_HOURS(1)), 0);
    assert_int_equal(run_beside(&rig, echo_then_halt), TAC_HALTED);
    assert_int_equal(rig.probe->count, 1);
    rig_close(&rig);
}

static void watch_time_pass(void *context) {
    Rig *rig = context;
    for (tac_time time = 0; time < 1000;)
        tac_injector_time(rig->injector, &time);
    echo_then_halt(rig);
}

TEST(input_interrupts_islands_that_run_ahead) {
    Rig rig;
    open_with_injector(&rig, &(tac_config){.threads = 2, .always_share = true});
    for (size_t i = 0; i < 4; i++) {
        Probe *busy = tac_add(rig.sim, Probe, TAC_INDEXED("busy", i));
        tac_schedule(&busy->dawdle, tac_every(1), 0);
    }
    assert_int_equal(run_beside(&rig, watch_time_pass), TAC_HALTED);
    assert_int_equal(rig.probe->count, 1);
    assert_true(rig.probe->notes[0].time > 1000);
    assert_in_range(tac_sim_usage(rig.sim).shared_windows, 1, tac_now(rig.sim) / 2);
    rig_close(&rig);
}

static tac_sim *signalled;

static void halt_on_signal(int number) {
    (void)number;
    tac_halt(signalled); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is safe there */
}

static void raise_late(void *unused) {
    (void)unused;
    uv_sleep(10);
    raise(SIGUSR1);
}

TEST(a_signal_handler_wakes_it_too) {
    Rig rig;
    rig_open(&rig, NULL);
    rig.injector = tac_injector_open(rig.sim);
    signalled = rig.sim;
    signal(SIGUSR1, halt_on_signal);
    assert_int_equal(run_beside(&rig, raise_late), TAC_HALTED);
    rig_close(&rig);
}

TAC_CALLBACK(inject_again, Rig, rig, int, value) {
    if (value == 0)
        tac_inject(rig->injector, &rig->probe->in, 0);
    else
        tac_halt(rig->sim);
}

TEST(endless_input_does_not_keep_time_from_passing) {
    Rig rig;
    open_with_injector(&rig, NULL);
    tac_notify(&rig.echoes, inject_again, &rig);
    tac_schedule(&rig.probe->in, tac_at(TAC_HOURS(1)), 1);
    tac_inject(rig.injector, &rig.probe->in, 0);
    assert_int_equal(tac_run(rig.sim), TAC_HALTED);
    assert_int_equal(tac_now(rig.sim), TAC_HOURS(1));
    rig_close(&rig);
}

TEST(a_full_inbox_tells_the_sender) {
    Rig rig;
    open_with_injector(&rig, &(tac_config){.max_inbox_bytes = 1000});
    int accepted = 0;
    while (tac_inject(rig.injector, &rig.probe->in, accepted) == TAC_OK)
        accepted++;
    assert_int_equal(tac_inject(rig.injector, &rig.probe->in, 0), TAC_ERR_FULL);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    assert_in_range(accepted, 10, 250);
    assert_int_equal(rig.probe->count, accepted);
    for (int i = 0; i < accepted; i++)
        assert_int_equal(rig.probe->notes[i].value, i);

    static const char zeros[1000];
    tac_bytes large = tac_bytes_of(rig.sim, zeros, 600);
    assert_int_equal(tac_inject(rig.injector, &rig.probe->blob, large), TAC_OK);
    assert_int_equal(tac_inject(rig.injector, &rig.probe->blob, large), TAC_ERR_FULL);
    tac_bytes huge = tac_bytes_of(rig.sim, zeros, 1000);
    assert_int_equal(tac_inject(rig.injector, &rig.probe->blob, huge), TAC_ERR_LIMIT);
    rig_close(&rig);
}

TEST(only_a_wait_needs_a_descriptor) {
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    Rig rig;
    rig_open(&rig, NULL);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    rig.injector = tac_injector_open(rig.sim);
    tac_inject(rig.injector, &rig.probe->in, 1);
    tac_status stepped = tac_step(rig.sim);
    tac_status waited = tac_step(rig.sim);
    setrlimit(RLIMIT_NOFILE, &usual);
    assert_int_equal(stepped, TAC_OK);
    assert_int_equal(waited, TAC_ERR_IO);
    assert_contains(tac_sim_error(rig.sim), "too many open files");
    tac_set_pacing(rig.sim, &(tac_pacing){0});
    assert_int_equal(tac_run_for(rig.sim, TAC_MS(1)), TAC_DEADLINE);
    rig_close(&rig);
}

TEST(the_default_inbox_holds_16_mib) {
    enum { INBOX = 16 << 20, SMALL_LETTER = 32 };
    Rig rig;
    open_with_injector(&rig, NULL);
    for (int i = 0; i < INBOX / SMALL_LETTER; i++)
        assert_int_equal(tac_inject(rig.injector, &rig.probe->in, i), TAC_OK);
    assert_int_equal(tac_inject(rig.injector, &rig.probe->in, 0), TAC_ERR_FULL);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    assert_int_equal(rig.probe->count, INBOX / SMALL_LETTER);

    static char zeros[INBOX];
    tac_bytes too_large = tac_bytes_of(rig.sim, zeros, INBOX - SMALL_LETTER + 1);
    assert_int_equal(tac_inject(rig.injector, &rig.probe->blob, too_large), TAC_ERR_LIMIT);
    tac_bytes largest = tac_bytes_of(rig.sim, zeros, INBOX - SMALL_LETTER);
    assert_int_equal(tac_inject(rig.injector, &rig.probe->blob, largest), TAC_OK);
    rig_close(&rig);
}

TEST(events_are_scheduled_and_cancelled_from_outside) {
    Rig rig;
    open_with_injector(&rig, NULL);
    tac_key once;
    tac_key never;
    tac_key periodic;
    tac_inject_keyed(rig.injector, &once, &rig.probe->in, tac_after(15), 1);
    tac_inject_keyed(rig.injector, &never, &rig.probe->in, tac_at(16), 2);
    tac_inject_keyed(rig.injector, &periodic, &rig.probe->in, tac_every(10), 3);
    assert_int_equal(tac_injector_cancel(rig.injector, never), TAC_OK);
    assert_int_equal(tac_injector_cancel(rig.injector, never), TAC_ERR_ARGUMENT);
    tac_run_until(rig.sim, 25);
    assert_int_equal(tac_injector_cancel(rig.injector, once), TAC_ERR_ARGUMENT);
    assert_int_equal(tac_injector_cancel(rig.injector, periodic), TAC_OK);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    assert_int_equal(rig.probe->count, 3);
    assert_int_equal(rig.probe->notes[1].time, 15);
    assert_int_equal(rig.probe->notes[2].time, 20);
    rig_close(&rig);
}

TEST(a_key_outlasts_thousands_that_expire) {
    Rig rig;
    open_with_injector(&rig, NULL);
    tac_key lasting;
    tac_inject_keyed(rig.injector, &lasting, &rig.probe->in, tac_at(TAC_HOURS(1)), 0);
    for (int i = 0; i < 5000; i++) {
        tac_key brief;
        tac_inject_keyed(rig.injector, &brief, &rig.probe->dawdle, tac_after(1), 0);
        tac_step(rig.sim);
    }
    assert_int_equal(tac_injector_cancel(rig.injector, lasting), TAC_OK);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    assert_int_equal(rig.probe->count, 0);
    rig_close(&rig);
}

TEST(mistakes_are_refused_at_once) {
    Rig rig;
    Rig other;
    open_with_injector(&rig, NULL);
    rig_open(&other, NULL);
    tac_run_until(rig.sim, 100);
    tac_injector *injector = rig.injector;
    assert_int_equal(tac_inject_at(injector, &rig.probe->in, tac_at(100), 0), TAC_ERR_PAST);
    assert_int_equal(tac_inject_at(injector, &rig.probe->in, tac_after(0), 0), TAC_ERR_PAST);
    assert_int_equal(tac_inject_at(injector, &rig.probe->in, tac_every(0), 0), TAC_ERR_RANGE);
    assert_int_equal(tac_inject_at(injector, &rig.probe->in, tac_after(TAC_TIME_INVALID), 0),
                     TAC_ERR_RANGE);
    assert_int_equal(tac_inject(injector, &other.probe->in, 0), TAC_ERR_PORT);
    assert_int_equal(tac_injector_take(injector, &other.echoes, NULL, 0), TAC_ERR_PORT);
    assert_int_equal(tac_injector_cancel(injector, (tac_key){0, 1}), TAC_ERR_ARGUMENT);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    rig_close(&other);
    rig_close(&rig);
}

TEST(a_sink_is_usable_after_a_timeout) {
    Rig rig;
    open_with_injector(&rig, NULL);
    int value;
    uint64_t start = uv_hrtime();
    assert_int_equal(tac_injector_take(rig.injector, &rig.echoes, &value, TAC_MS(5)),
                     TAC_ERR_TIMEOUT);
    assert_true(uv_hrtime() - start >= TAC_MS(5));
    tac_injector_enable(rig.injector, &rig.echoes, false);
    tac_process(&rig.probe->in, 1);
    tac_injector_enable(rig.injector, &rig.echoes, true);
    tac_process(&rig.probe->in, 2);
    assert_int_equal(tac_injector_take(rig.injector, &rig.echoes, &value, 0), TAC_OK);
    assert_int_equal(value, 2);
    rig_close(&rig);
}

static void free_late(void *sim) {
    uv_sleep(10);
    tac_sim_free(sim);
}

TEST(an_injector_outlives_its_simulation) {
    Rig rig;
    open_with_injector(&rig, NULL);
    uv_thread_t thread;
    uv_thread_create(&thread, free_late, rig.sim);
    assert_int_equal(tac_injector_take(rig.injector, &rig.echoes, NULL, TAC_TIME_MAX),
                     TAC_ERR_CLOSED);
    uv_thread_join(&thread);
    tac_time time;
    assert_int_equal(tac_inject(rig.injector, &rig.probe->in, 0), TAC_ERR_CLOSED);
    assert_int_equal(tac_inject_at(rig.injector, &rig.probe->in, tac_at(9), 0), TAC_ERR_CLOSED);
    assert_int_equal(tac_injector_cancel(rig.injector, (tac_key){0}), TAC_ERR_CLOSED);
    assert_int_equal(tac_injector_time(rig.injector, &time), TAC_ERR_CLOSED);
    assert_int_equal(tac_injector_halt(rig.injector), TAC_ERR_CLOSED);
    assert_int_equal(tac_injector_enable(rig.injector, &rig.echoes, true), TAC_ERR_CLOSED);
    tac_injector_close(rig.injector);
}

int test_injectors(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_waits_for_an_open_injector),
        cmocka_unit_test(input_and_a_halt_wake_a_sleeping_executor),
        cmocka_unit_test(input_interrupts_islands_that_run_ahead),
        cmocka_unit_test(a_signal_handler_wakes_it_too),
        cmocka_unit_test(endless_input_does_not_keep_time_from_passing),
        cmocka_unit_test(a_full_inbox_tells_the_sender),
        cmocka_unit_test(only_a_wait_needs_a_descriptor),
        cmocka_unit_test(the_default_inbox_holds_16_mib),
        cmocka_unit_test(events_are_scheduled_and_cancelled_from_outside),
        cmocka_unit_test(a_key_outlasts_thousands_that_expire),
        cmocka_unit_test(mistakes_are_refused_at_once),
        cmocka_unit_test(a_sink_is_usable_after_a_timeout),
        cmocka_unit_test(an_injector_outlives_its_simulation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
