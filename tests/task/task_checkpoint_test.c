/* What checkpoints refuse of tasks, and what they keep of lines and claims. The random benches
 * save and restore every kind of wait. */
#include "checkpoint/format.h"
#include "model/class.h"
#include "task/diary.h"

#include <tactus/checkpoint.h>

typedef struct {
    int laps;
    tac_bytes name;
} Runner;

TAC_STRUCT(Runner, laps, name);

#define TRACK(Track, lap)                                                        \
    typedef struct {                                                             \
        TAC_TASKS(Runner) runner;                                                \
        TAC_TASKS(void) judge;                                                   \
        TAC_INPUT(void) start_judge;                                             \
        tac_resource lane;                                                       \
    } Track;                                                                     \
    TAC_FLAT_TASK(Track, runner, Runner *my) {                                   \
        for (; my->laps > 0; my->laps--) {                                       \
            TAC_WAIT(tac_acquire(&self->lane));                                  \
            TAC_WAIT(lap);                                                       \
            tac_release(&self->lane);                                            \
            note(self, "%.*s", (int)my->name.size, (const char *)my->name.data); \
        }                                                                        \
    }                                                                            \
    TAC_END;                                                                     \
    TAC_TASK(Track, judge) {                                                     \
        tac_sleep(self, SECONDS(1));                                             \
    }                                                                            \
    TAC_HANDLER(Track, start_judge) {                                            \
        tac_spawn(&self->judge);                                                 \
    }                                                                            \
    TAC_INIT(Track) {                                                            \
        tac_spawn(&self->runner, (Runner){2, tac_bytes_printf(self, "Ann")});    \
        tac_spawn(&self->runner, (Runner){1, tac_bytes_printf(self, "Bob")});    \
    }                                                                            \
    TAC_MODEL(Track, TAC_PORTS(runner, judge, start_judge, lane))

TRACK(Track, tac_sleep(self, SECONDS(2)));
TRACK(Trail, tac_sleep_until(self, tac_now(self) + SECONDS(2)));

static tac_bytes save_at(tac_sim *sim, tac_time time) {
    tac_bytes saved;
    tac_run_until(sim, time);
    if (tac_save_bytes(sim, &saved))
        fail_msg("%s", tac_sim_error(sim));
    return saved;
}

static void restore(tac_sim *sim, tac_bytes saved) {
    if (tac_restore_bytes(sim, saved.data, saved.size))
        fail_msg("%s", tac_sim_error(sim));
}

TEST(flat_tasks_go_on_from_a_checkpoint_in_a_new_or_a_running_simulation) {
    tac_sim *sim = sim_new();
    tac_add(sim, Track, "track", .lane.capacity = 1);
    tac_bytes saved = save_at(sim, SECONDS(1));
    tac_run_until(sim, SECONDS(3));
    restore(sim, saved);
    assert_story(sim, "2 Ann; 2 Ann; 4 Bob; 6 Ann");

    Track *track = tac_add(sim = sim_new(), Track, "track");
    restore(sim, saved);
    assert_int_equal(track->lane.in_use, 1);
    assert_runs(sim);
    assert_true(track->lane.wait.count == 3 && track->lane.busy.past.mean == 1);
    assert_story(sim, "2 Ann; 4 Bob; 6 Ann");
    tac_bytes_release(&saved);
}

TEST(a_task_with_a_stack_is_refused_by_name_while_it_lives) {
    tac_sim *sim = sim_new();
    Track *track = tac_add(sim, Track, "track", .lane.capacity = 1);
    tac_bytes before = save_at(sim, 0);
    tac_process(&track->start_judge);
    tac_bytes saved;
    assert_int_equal(tac_save_bytes(sim, &saved), TAC_ERR_MODEL);
    assert_contains(tac_sim_error(sim), "the task track.judge #3 has a stack");
    assert_int_equal(tac_restore_bytes(sim, before.data, before.size), TAC_ERR_STATE);
    assert_contains(tac_sim_error(sim), "the task track.judge #3 has a stack");
    saved = save_at(sim, SECONDS(1));
    assert_story(sim, "2 Ann; 4 Bob; 6 Ann");
    tac_bytes_release(&before);
    tac_bytes_release(&saved);
}

typedef struct {
    TAC_TASKS(Runner) runner;
    TAC_SINGLE_REQUEST(int, tac_bytes) ask;
    TAC_REPLIER(int, tac_bytes) name;
} Registry;

TAC_ANSWER(Registry, name, int laps) {
    return tac_bytes_printf(self, "runner of %d laps", laps);
}

TAC_FLAT_TASK(Registry, runner, Runner *my) {
    TAC_WAIT(tac_call(&self->ask, &my->name, my->laps));
    TAC_WAIT(tac_sleep(self, SECONDS(2)));
    note(self, "%s", tac_bytes_text(my->name));
}
TAC_END;

TAC_INIT(Registry) {
    tac_spawn(&self->runner, (Runner){.laps = 3});
}

TAC_MODEL(Registry, TAC_PORTS(runner, ask, name));

TEST(the_bytes_of_a_reply_outlast_a_wait_and_are_saved) {
    tac_sim *sim = sim_new();
    Registry *registry = tac_add(sim, Registry, "registry");
    tac_connect(&registry->ask, &registry->name);
    tac_bytes saved = save_at(sim, SECONDS(1));
    assert_runs(sim);
    restore(sim, saved);
    assert_story(sim, "2 runner of 3 laps; 2 runner of 3 laps");
    tac_bytes_release(&saved);
}

/* A Trail under the name of a Track is a Track whose source has been edited. */
TEST(a_checkpoint_from_a_body_whose_waits_have_changed_is_refused_and_changes_nothing) {
    tac_sim *sim = sim_new();
    tac_add(sim, Track, "track", .lane.capacity = 1);
    tac_bytes saved = save_at(sim, SECONDS(3));
    tac_sim_free(sim);

    Trail *trail = tac_add(sim = sim_new(), Trail, "track", .lane.capacity = 1);
    ((tac__class *)tac__model_of(trail)->class_)->spec.name = "Track";
    tac_run_until(sim, SECONDS(1));
    assert_int_equal(tac_restore_bytes(sim, saved.data, saved.size), TAC_ERR_MODEL);
    assert_contains(tac_sim_error(sim),
                    "track.runner was saved by a body whose waits have since changed");
    assert_story(sim, "2 Ann; 4 Bob; 6 Ann");
    tac_bytes_release(&saved);
}

typedef struct {
    TAC_INPUT(void) serve;
    TAC_LINE(int) line;
    TAC_RESOURCE(int) desks[2];
    bool migrates;
} Office;

TAC_INIT(Office) {
    for (int i = 1; i <= 3; i++) {
        tac_line_join(&self->line, i % 2, i);
        tac_claim(&self->desks[1], i, 10 * i);
    }
}

TAC_CLAIM_HANDLER(Office, desks, tac_ticket ticket, tac_status status, int *number) {
    note(self, "desk %d", (*number)++);
}

TAC_HANDLER(Office, serve) {
    for (int number; tac_line_take(&self->line, &number);)
        note(self, "%d", number);
    tac_unclaim(&self->desks[1], 1);
}

TAC_SAVE(Office) {}

TAC_LOAD(Office) {
    if (built->migrates)
        tac_line_rejoin(&self->line, 9, 0, 99);
}

TAC_MODEL(Office, TAC_PORTS(serve, line, desks));

TEST(lines_and_the_claims_of_handlers_are_saved_and_a_load_hook_can_add_to_a_line) {
    tac_sim *sim = sim_new();
    tac_add(sim, Office, "office", .desks[1].capacity = 1);
    tac_bytes saved = save_at(sim, 0);
    tac_sim_free(sim);

    Office *office = tac_add(sim = sim_new(), Office, "office", .migrates = true);
    restore(sim, saved);
    tac_process(&office->serve);
    assert_story(sim, "0 1; 0 3; 0 2; 0 99; 0 desk 30");
    tac_bytes_release(&saved);
}

typedef struct {
    double weights[64];
} Crate;

TAC_STRUCT(Crate, weights);

typedef struct {
    tac_task clerk;
    TAC_STORE(char) slot_a;
    TAC_STORE(Crate) slot_b;
    TAC_INPUT(void) deliver;
    char letter;
    bool selects;
} Depot;

TAC_FLAT_TASK(Depot, clerk) {
    if (self->selects)
        TAC_WAIT(tac_select(self, NULL, TAC_FOREVER, tac_getting(&self->slot_a, &self->letter)));
    else
        TAC_WAIT(tac_get(&self->slot_a, &self->letter));
}
TAC_END;

TAC_HANDLER(Depot, deliver) {
    tac_put_within(&self->slot_b, 0, (Crate){{1}});
}

TAC_MODEL(Depot, TAC_PORTS(clerk, slot_a, slot_b, deliver), TAC_STATE(letter), TAC_FIXED(selects));

TEST(a_task_that_a_forged_checkpoint_moves_to_another_store_fails_the_run) {
    enum { CHECKSUM_SIZE = 9 };
    static const char key[] = "slot_a.claims";
    for (int selects = 0; selects < 2; selects++) {
        tac_sim *sim = sim_new();
        Depot *depot = tac_add(sim, Depot, "depot", .selects = selects);
        tac_bytes saved = save_at(sim, SECONDS(1));
        tac__buffer forged = {0};
        tac__buffer_add(&forged, saved.data, saved.size - CHECKSUM_SIZE);
        for (size_t at = 0; at + strlen(key) <= forged.size; at++)
            if (memcmp(forged.data + at, key, strlen(key)) == 0)
                forged.data[at + strlen("slot_")] = 'b';
        tac__frame_end(&forged);
        assert_int_equal(tac_restore_bytes(sim, forged.data, forged.size), TAC_OK);
        assert_int_equal(tac_process(&depot->deliver), TAC_ERR_FORMAT);
        assert_contains(tac_sim_error(sim), "the checkpoint is damaged");
        tac__buffer_free(&forged);
        tac_bytes_release(&saved);
        tac_sim_free(sim);
    }
}

typedef struct {
    tac_task sleeper;
    TAC_INPUT(int) ring;
} Bedroom;

TAC_FLAT_TASK(Bedroom, sleeper) {
    TAC_WAIT(tac_sleep(self, TAC_FOREVER));
    TAC_WAIT(tac_sleep(self, SECONDS(2)));
    note(self, "woken by %d", tac_interrupt_reason(self));
}
TAC_END;

TAC_HANDLER(Bedroom, ring, int reason) {
    tac_interrupt(self, self->sleeper.id, reason);
}

TAC_MODEL(Bedroom, TAC_PORTS(sleeper, ring));

TEST(the_reason_for_an_interrupt_is_saved) {
    tac_sim *sim = sim_new();
    tac_schedule(&tac_add(sim, Bedroom, "bedroom")->ring, tac_at(SECONDS(1)), 7);
    tac_bytes saved = save_at(sim, SECONDS(2));
    tac_sim_free(sim);
    tac_add(sim = sim_new(), Bedroom, "bedroom");
    restore(sim, saved);
    assert_story(sim, "3 woken by 7");
    tac_bytes_release(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flat_tasks_go_on_from_a_checkpoint_in_a_new_or_a_running_simulation),
        cmocka_unit_test(the_bytes_of_a_reply_outlast_a_wait_and_are_saved),
        cmocka_unit_test(a_task_with_a_stack_is_refused_by_name_while_it_lives),
        cmocka_unit_test(
            a_checkpoint_from_a_body_whose_waits_have_changed_is_refused_and_changes_nothing),
        cmocka_unit_test(
            lines_and_the_claims_of_handlers_are_saved_and_a_load_hook_can_add_to_a_line),
        cmocka_unit_test(a_task_that_a_forged_checkpoint_moves_to_another_store_fails_the_run),
        cmocka_unit_test(the_reason_for_an_interrupt_is_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
