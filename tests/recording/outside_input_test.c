/* Input from other threads, while a run is recorded, saved and restored. */
#include "recording/replaying.h"

#include <tactus/checkpoint.h>
#include <uv.h>

/* Eight threads inject, while the host halts, resumes and saves. */

enum { SENDERS = 8, EACH = 125000 };

typedef struct {
    TAC_INPUT(uint32_t) in;
    uint32_t next;
    uint64_t times;
} Counter;

TAC_HANDLER(Counter, in, uint32_t number) {
    if (number != self->next++)
        tac_fail(self, "%u is out of order", number);
    self->times += (uint64_t)tac_now(self);
}

TAC_MODEL(Counter, TAC_PORTS(in), TAC_STATE(next, times));

typedef struct {
    tac_injector *injector;
    Counter *counter;
    uint32_t count;
    uv_thread_t thread;
} Sender;

static void send_all(void *context) {
    Sender *sender = context;
    for (uint32_t number = 0; number < sender->count; number++) {
        while (tac_inject(sender->injector, &sender->counter->in, number) == TAC_ERR_FULL)
            uv_sleep(1);
        if (number % (sender->count / 10) == 0)
            tac_injector_halt(sender->injector);
    }
    tac_injector_close(sender->injector);
}

static tac_sim *add_counters(Sender *senders, unsigned threads) {
    tac_sim *sim = tac_sim_new(
        &(tac_config){.threads = threads, .always_share = true, .max_inbox_bytes = 1 << 18});
    for (size_t i = 0; i < SENDERS; i++)
        senders[i].counter = tac_add(sim, Counter, TAC_INDEXED("counter", i));
    return sim;
}

static void run_under_fire(tac_sim *sim, Sender *senders, uint32_t count) {
    for (Sender *sender = senders; sender < senders + SENDERS; sender++) {
        sender->injector = tac_injector_open(sim);
        sender->count = count;
        uv_thread_create(&sender->thread, send_all, sender);
    }
    tac_status status;
    size_t halts = 0;
    for (tac_bytes saved; (status = tac_run(sim)) == TAC_HALTED; halts++) {
        assert_int_equal(tac_save_bytes(sim, &saved), TAC_OK);
        tac_bytes_release(&saved);
        tac_set_pacing(sim, halts % 2 ? NULL : &(tac_pacing){0});
    }
    assert_string_equal(tac_sim_error(sim), "");
    assert_int_equal(status, TAC_IDLE);
    assert_true(halts > 0);
    for (size_t i = 0; i < SENDERS; i++) {
        uv_thread_join(&senders[i].thread);
        assert_int_equal(senders[i].counter->next, count);
    }
}

TEST(a_million_injections_each_arrive_once_and_in_order) {
    Sender senders[SENDERS];
    tac_sim *sim = add_counters(senders, 2);
    run_under_fire(sim, senders, EACH);
    tac_sim_free(sim);
}

TEST(a_race_between_senders_replays_on_any_threads) {
    Sender senders[SENDERS];
    tac_sim *sim = add_counters(senders, 2);
    tac_record(sim, PATH);
    run_under_fire(sim, senders, 2000);
    assert_int_equal(tac_record_finish(sim), TAC_OK);
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        Sender again[SENDERS];
        tac_sim *copy = add_counters(again, threads);
        assert_int_equal(tac_replay(copy, PATH, TAC_TIME_MAX, NULL), TAC_OK);
        for (size_t i = 0; i < SENDERS; i++)
            assert_int_equal(again[i].counter->times, senders[i].counter->times);
        tac_sim_free(copy);
    }
    tac_sim_free(sim);
}

TEST(a_checkpoint_has_the_input_that_was_accepted) {
    Sender senders[SENDERS];
    tac_sim *sim = add_counters(senders, 1);
    tac_injector *injector = tac_injector_open(sim);
    tac_inject(injector, &senders[0].counter->in, 0);
    tac_injector_close(injector);
    tac_bytes saved;
    assert_int_equal(tac_save_bytes(sim, &saved), TAC_OK);
    tac_sim_free(sim);
    sim = add_counters(senders, 1);
    assert_int_equal(tac_restore_bytes(sim, saved.data, saved.size), TAC_OK);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(senders[0].counter->next, 1);
    tac_bytes_release(&saved);
    tac_sim_free(sim);
}

TEST(a_key_from_before_a_restore_cancels_nothing) {
    Books books = open_books(NULL);
    tac_injector *injector = tac_injector_open(books.sim);
    tac_bytes saved;
    tac_key outsiders;
    tac_key hosts;
    tac_save_bytes(books.sim, &saved);
    tac_inject_keyed(injector, &outsiders, &books.first->add[0], tac_at(50), 1);
    tac_run_for(books.sim, 0);
    assert_int_equal(tac_restore_bytes(books.sim, saved.data, saved.size), TAC_OK);
    tac_schedule_keyed(&hosts, &books.first->add[0], tac_at(60), 2);
    tac_injector_cancel(injector, outsiders);
    tac_run_for(books.sim, 0);
    assert_true(tac_cancel(books.sim, hosts));
    tac_injector_close(injector);
    tac_bytes_release(&saved);
    tac_sim_free(books.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_million_injections_each_arrive_once_and_in_order),
        cmocka_unit_test(a_race_between_senders_replays_on_any_threads),
        cmocka_unit_test(a_checkpoint_has_the_input_that_was_accepted),
        cmocka_unit_test(a_key_from_before_a_restore_cancels_nothing),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
