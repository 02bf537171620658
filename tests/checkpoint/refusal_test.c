/* What cannot be saved in full, or does not fit the bench, is refused with its cause. */
#include "archive/archive.h"
#include "model/hooks.h"
#include "saved.h"
#include "shop.h"

#include <stdlib.h>

static tac_sim *sim;

static int open_sim(__attribute__((unused)) void **fixture) {
    sim = tac_sim_new(NULL);
    return 0;
}

static int close_sim(__attribute__((unused)) void **fixture) {
    tac_sim_free(sim);
    return 0;
}

/* The bench must still run afterwards. */
static void assert_unsavable(tac_status status, const char *cause) {
    tac_bytes checkpoint;
    assert_refused(sim, tac_save_bytes(sim, &checkpoint), status, cause);
    assert_int_equal(checkpoint.size, 0);
    assert_int_equal(tac_run(sim), TAC_IDLE);
}

static void assert_undescribed(const char *cause) {
    assert_refused(sim, tac_check_savable(sim, NULL), TAC_ERR_TYPE, cause);
    assert_refused(sim, tac_restore_bytes(sim, NULL, 0), TAC_ERR_TYPE, cause);
    assert_unsavable(TAC_ERR_TYPE, cause);
}

/* Missing descriptions. */

typedef struct {
    double kept, forgotten;
} Partial;
TAC_MODEL(Partial, TAC_STATE(kept));

TEST(a_member_that_is_not_described) {
    tac_add(sim, Partial, "first");
    tac_add(sim, Partial, "second");
    assert_undescribed(
        "first, a Partial, has a member that is not described, at byte 8, after kept:");
}

typedef struct {
    TAC_OUTPUT(int) out;
    int count;
} Bare;
TAC_MODEL(Bare, TAC_PORTS(out));

TEST(a_model_with_no_state_described) {
    tac_add(sim, Bare, "bare");
    assert_undescribed("bare, a Bare, has a member that is not described, at byte 32, after out:");
}

typedef struct {
    int forgotten, last;
} Hollow;
TAC_MODEL(Hollow, TAC_STATE(last));

TEST(a_member_before_those_that_are_described) {
    tac_add(sim, Hollow, "hollow");
    assert_undescribed("hollow, a Hollow, has a member that is not described, at byte 0:");
}

typedef struct {
    double wide;
    int kept;
    bool forgotten;
} Snug;
TAC_MODEL(Snug, TAC_STATE(wide, kept));

/* It is refused once it has changed, which is when there is something to lose. */
static void assert_refused_once_changed(bool *forgotten, const char *cause) {
    tac_bytes checkpoint;
    assert_int_equal(tac_save_bytes(sim, &checkpoint), TAC_OK);
    assert_int_equal(tac_restore_bytes(sim, checkpoint.data, checkpoint.size), TAC_OK);
    assert_true(*forgotten);

    *forgotten = false;
    assert_refused(sim, tac_restore_bytes(sim, checkpoint.data, checkpoint.size), TAC_ERR_TYPE,
                   cause);
    assert_unsavable(TAC_ERR_TYPE, cause);
    tac_bytes_release(&checkpoint);
}

TEST(a_member_that_could_pass_for_padding) {
    Snug *snug = tac_add(sim, Snug, "snug", .forgotten = true);
    assert_refused_once_changed(
        &snug->forgotten,
        "snug: this model, a Snug, has a member that is not described, at byte 12");
}

/* After a long array of structs, gcc 12 takes members for padding and padding for members. */

typedef struct {
    int id;
    double at;
} Job;
TAC_STRUCT(Job, id, at);

typedef struct {
    Job jobs[8];
    int count;
    double total;
} Backlog;
TAC_STRUCT(Backlog, (jobs, Job), count, total);

typedef struct {
    TAC_OUTPUT(Backlog) out[8];
    Backlog backlog;
    int count;
} Hub;
TAC_MODEL(Hub, TAC_PORTS((out, Backlog)), TAC_STATE((backlog, Backlog), count));

TEST(padding_after_a_long_array_is_no_member) {
    Hub *hub = tac_add(sim, Hub, "hub", .count = 1);
    tac_bytes checkpoint;
    assert_int_equal(tac_save_bytes(sim, &checkpoint), TAC_OK);
    hub->count = 2;
    assert_int_equal(tac_restore_bytes(sim, checkpoint.data, checkpoint.size), TAC_OK);
    assert_int_equal(hub->count, 1);
    tac_bytes_release(&checkpoint);
}

typedef struct {
    Job up[8];
    int count;
    bool forgotten;
    Job down[8];
} Lift;
TAC_MODEL(Lift, TAC_STATE((up, Job), count, (down, Job)));

TEST(a_member_after_a_long_array_is_no_padding) {
    Lift *lift = tac_add(sim, Lift, "lift", .forgotten = true);
    assert_refused_once_changed(&lift->forgotten,
                                "a Lift, has a member that is not described, at byte 132");
}

/* Clang refuses this description as it compiles. */
#ifndef __clang__

typedef enum { BY_RATE } Manner;
TAC_ENUM(Manner, BY_RATE);

typedef struct {
    Manner manner;
    int forgotten;
    union {
        double rate;
    };
} Pace;
TAC_UNION(Pace, (manner, Manner), (BY_RATE, rate));

typedef struct {
    Pace paces[2];
} Shelf;
TAC_MODEL(Shelf, TAC_STATE((paces, Pace)));

typedef struct {
    TAC_OUTPUT(Pace) out;
} Pacer;
TAC_MODEL(Pacer, TAC_PORTS((out, Pace)));

typedef struct {
    Pace pace;
} Walker;

TAC_SAVE(Walker) {
    tac_save_value(archive, "pace", Pace, &self->pace);
}

TAC_LOAD(Walker) {
    tac_load_value(archive, "pace", Pace, &self->pace);
}

TAC_MODEL(Walker);

TEST(a_description_with_a_member_that_passes_for_padding) {
    tac_add(sim, Shelf, "shelf");
    assert_undescribed("shelf.paces: the description of Pace leaves out a member, at byte 4");
    close_sim(NULL);
    open_sim(NULL);
    tac_add(sim, Pacer, "pacer");
    assert_undescribed("pacer.out: the description of Pace leaves out a member, at byte 4");
    close_sim(NULL);
    open_sim(NULL);
    tac_add(sim, Walker, "walker");
    assert_unsavable(TAC_ERR_TYPE, "\"pace\": the description of Pace leaves out a member");
}

#else

TEST(a_description_with_a_member_that_passes_for_padding) {
    skip();
}

#endif

typedef struct {
    tac_bytes text;
} Borrower;
TAC_MODEL(Borrower, TAC_STATE(text));

TEST(bytes_that_nothing_would_release) {
    tac_add(sim, Borrower, "borrower", .text = tac_bytes_printf(sim, "lent"));
    assert_undescribed("borrower.text holds bytes, so the model must retain them and release");
}

typedef struct {
    const char *name;
} Named;

TAC_SAVE(Named) {
    tac_bytes name = tac_bytes_printf(self, "%s", self->name);
    tac_save_value(archive, "name", tac_bytes, &name);
}

TAC_LOAD(Named) {}

TAC_MODEL(Named);

TEST(temporaries_of_hooks_and_of_an_idle_host_do_not_pile_up) {
    tac_add(sim, Named, "named", .name = "Ada");
    tac_start(sim);
    const tac__outbox *host = &tac__bench_of(tac__model_of(sim))->host;
    tac_bytes hosts = tac_bytes_printf(sim, "kept");
    tac_bytes checkpoint;
    assert_int_equal(tac_save_bytes(sim, &checkpoint), TAC_OK);
    tac_bytes_release(&checkpoint);
    assert_int_equal(host->temporaries.count, 1);
    assert_string_equal(tac_bytes_text(hosts), "kept");
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(host->temporaries.count, 0);
}

typedef struct {
    int a, b;
} Pair;
TAC_PLAIN(Pair);

typedef struct {
    TAC_OUTPUT(Pair) out;
} Sender;
TAC_MODEL(Sender, TAC_PORTS(out));

TEST(a_port_that_is_not_described) {
    tac_add(sim, Sender, "sender");
    assert_undescribed("sender.out carries a type that is not described");
}

typedef struct {
    Pair pair;
} Holder;
TAC_MODEL(Holder, TAC_STATE((pair, Pair)));

TEST(a_member_that_is_only_plain) {
    tac_add(sim, Holder, "holder");
    assert_undescribed("holder.pair: Pair is only TAC_PLAIN");
}

typedef struct {
    int *heap;
} OneWay;
TAC_SAVE(OneWay) {}
TAC_MODEL(OneWay);

TEST(a_hook_without_its_partner) {
    tac_add(sim, OneWay, "way");
    assert_undescribed("way, a OneWay, has TAC_SAVE but no TAC_LOAD");
}

/* Hooks and handlers that misbehave. */

typedef enum { BEHAVES, REFUSES, REPEATS, STEPS, GOES_BACKWARDS, SKIPS, INVENTS, IS_PLAIN } Vice;

typedef struct {
    TAC_INPUT(void) poke;
    Vice vice;
    int *heap;
    size_t count;
} Hooked;

TAC_BUILD(Hooked) {
    self->heap = calloc(self->count = 2, sizeof(int));
}

TAC_DROP(Hooked) {
    free(self->heap);
}

TAC_HANDLER(Hooked, poke) {
    tac_bytes checkpoint;
    tac_save_bytes(sim, &checkpoint);
}

TAC_SAVE(Hooked) {
    Pair pair = {0};
    tac_save_list(archive, "heap", int, self->heap, self->count);
    if (self->vice == REFUSES)
        tac_refuse(archive, "not %s", "today");
    else if (self->vice == REPEATS)
        tac_save_value(archive, "heap", int, self->heap);
    else if (self->vice == STEPS)
        tac_step(sim);
    else if (self->vice == GOES_BACKWARDS)
        tac_load_value(archive, "heap", int, self->heap);
    else if (self->vice == IS_PLAIN)
        tac_save_value(archive, "pair", Pair, &pair);
}

TAC_LOAD(Hooked) {
    int other = 0;
    if (built->vice != SKIPS)
        tac_load_list(archive, "heap", int, &self->heap, &self->count);
    if (built->vice == REFUSES)
        tac_refuse(archive, "not %s", "today");
    else if (built->vice == INVENTS)
        tac_load_value(archive, "other", int, &other);
    else if (built->vice == STEPS)
        tac_step(sim);
}

TAC_MODEL(Hooked, TAC_PORTS(poke));

TEST(a_save_hook_that_misbehaves) {
    Hooked *hooked = tac_add(sim, Hooked, "hooked", .vice = REFUSES);
    assert_unsavable(TAC_ERR_MODEL, "cannot save a checkpoint: hooked: not today");
    hooked->vice = REPEATS;
    assert_unsavable(TAC_ERR_NAME, "hooked: two values are named \"heap\"");
    hooked->vice = STEPS;
    assert_unsavable(TAC_ERR_STATE, "cannot step");
    hooked->vice = GOES_BACKWARDS;
    assert_unsavable(TAC_ERR_STATE, "hooked: a TAC_SAVE hook cannot load");
    hooked->vice = IS_PLAIN;
    assert_unsavable(TAC_ERR_TYPE, "hooked: the value \"pair\": Pair is only TAC_PLAIN");
}

TEST(a_load_hook_that_misbehaves) {
    Hooked *hooked = tac_add(sim, Hooked, "hooked");
    const int *heap = hooked->heap;
    tac_bytes checkpoint = saved(sim);
    hooked->vice = REFUSES;
    assert_refused(sim, restore(sim, checkpoint), TAC_ERR_MODEL, "hooked: not today");
    hooked->vice = SKIPS;
    assert_refused(sim, restore(sim, checkpoint), TAC_ERR_NAME, "no TAC_LOAD asks for it");
    hooked->vice = INVENTS;
    assert_refused(sim, restore(sim, checkpoint), TAC_ERR_NAME, "\"other\", which was not saved");
    hooked->vice = STEPS;
    assert_refused(sim, restore(sim, checkpoint), TAC_ERR_STATE, "cannot step");
    assert_ptr_equal(hooked->heap, heap);
    assert_int_equal(hooked->vice, STEPS);
    tac_bytes_release(&checkpoint);
}

TEST(saving_from_a_handler) {
    Hooked *hooked = tac_add(sim, Hooked, "hooked");
    tac_schedule(&hooked->poke, tac_after(TAC_SECONDS(5)));
    assert_refused(sim, tac_run(sim), TAC_ERR_STATE,
                   "at 5 s in hooked: cannot save from a handler");
    tac_bytes checkpoint;
    assert_refused(sim, tac_save_bytes(sim, &checkpoint), TAC_ERR_STATE, "from a handler");
}

TEST(a_bench_that_was_built_wrongly) {
    tac_add(sim, Hooked, "twin");
    tac_bytes checkpoint = saved(sim);
    tac_sim_free(sim);
    sim = tac_sim_new(NULL);
    tac_add(sim, Hooked, "twin");
    tac_add(sim, Hooked, "twin");
    assert_refused(sim, restore(sim, checkpoint), TAC_ERR_NAME, "duplicate name");
    assert_refused(sim, tac_run(sim), TAC_ERR_NAME, "duplicate name");
    tac_bytes_release(&checkpoint);
}

/* Another bench. After the refusal it runs from the start as if nothing had happened. */

static void assert_misfit(Shop shop, ShopPlan saved_with, tac_status status, const char *cause) {
    tac_bytes checkpoint = shop_saved_at(saved_with, SHOP_SAVED_AT);
    assert_refused(shop.sim, restore(shop.sim, checkpoint), status, cause);
    assert_int_equal(tac_now(shop.sim), 0);
    assert_int_equal(shop_digest(&shop), 0);
    assert_int_equal(tac_run_until(shop.sim, TAC_SECONDS(2)), TAC_DEADLINE);
    assert_int_equal(tac_sink_count(&shop.answers), 1);
    tac_bytes_release(&checkpoint);
    tac_sim_free(shop.sim);
}

TEST(a_bench_with_another_model) {
    Shop shop = shop_new((ShopPlan){0});
    tac_add(shop.sim, Hooked, "extra");
    assert_misfit(shop, (ShopPlan){0}, TAC_ERR_NAME, "it lacks this bench's model \"extra\"");
}

TEST(a_bench_without_a_connection_that_is_in_use) {
    assert_misfit(shop_new((ShopPlan){.has_no_wire = true}), (ShopPlan){0}, TAC_ERR_PORT,
                  "on its way from mill.sacks to störe.doors[1], by a connection that this bench");
}

TEST(a_feature_that_cannot_do_without_its_state) {
    Shop shop = shop_new((ShopPlan){0});
    tac__checkpoint_hook hook = {.name = "needy", .if_missing = "it was saved without me"};
    tac__add_checkpoint_hook(tac__bench_of(tac__model_of(shop.sim)), &hook);
    assert_misfit(shop, (ShopPlan){0}, TAC_ERR_STATE, "it was saved without me");
}

typedef struct {
    TAC_TIMER(int) *timers;
} Alarms;
TAC_HANDLER(Alarms, timers, int unused) {
    (void)unused;
}
TAC_MODEL(Alarms, TAC_PORTS(timers));

static Alarms *rebuild_alarms(size_t count, size_t max_pending_bytes) {
    tac_sim_free(sim);
    sim = tac_sim_new(&(tac_config){.max_pending_bytes = max_pending_bytes});
    Alarms *alarms = tac_add(sim, Alarms, "alarms");
    tac_make_ports(alarms, &alarms->timers, count);
    return alarms;
}

TEST(other_numbers_of_ports_and_too_many_events) {
    enum { TIMERS = 20000 };
    Alarms *alarms = rebuild_alarms(TIMERS, 0);
    for (int i = 0; i < TIMERS; i++)
        tac_arm(&alarms->timers[i], tac_after(1 + i), i);
    tac_bytes checkpoint = saved(sim);
    rebuild_alarms(3, 0);
    assert_refused(sim, restore(sim, checkpoint), TAC_ERR_TYPE,
                   "alarms: the port timers: it was saved with 20000 ports, and has 3 here");
    rebuild_alarms(TIMERS, 1 << 20);
    assert_refused(sim, restore(sim, checkpoint), TAC_ERR_LIMIT, "max_pending_bytes");
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), 0);
    tac_bytes_release(&checkpoint);
}

TEST(paths_that_will_not_do) {
    assert_refused(sim, tac_save(sim, NULL), TAC_ERR_ARGUMENT, "the path is NULL");
    assert_refused(sim, tac_restore(sim, NULL), TAC_ERR_ARGUMENT, "the path is NULL");
    assert_refused(sim, tac_restore_bytes(sim, NULL, 1), TAC_ERR_ARGUMENT, "the data is NULL");
    assert_refused(sim, tac_save(sim, ""), TAC_ERR_IO, "no such file");
    assert_refused(sim, tac_save(sim, "."), TAC_ERR_IO, "directory");
    assert_refused(sim, tac_check_savable(sim, "no/folder"), TAC_ERR_IO,
                   "cannot save no/folder: no such file");
    assert_refused(sim, tac_restore(sim, "no/file"), TAC_ERR_IO, "cannot restore no/file: no such");
    assert_refused(sim, tac_restore(sim, "."), TAC_ERR_IO, "directory");
}

#define WITH_SIM(test) cmocka_unit_test_setup_teardown(test, open_sim, close_sim)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SIM(a_member_that_is_not_described),
        WITH_SIM(a_member_before_those_that_are_described),
        WITH_SIM(a_model_with_no_state_described),
        WITH_SIM(a_member_that_could_pass_for_padding),
        WITH_SIM(padding_after_a_long_array_is_no_member),
        WITH_SIM(a_member_after_a_long_array_is_no_padding),
        WITH_SIM(a_description_with_a_member_that_passes_for_padding),
        WITH_SIM(bytes_that_nothing_would_release),
        WITH_SIM(temporaries_of_hooks_and_of_an_idle_host_do_not_pile_up),
        WITH_SIM(a_port_that_is_not_described),
        WITH_SIM(a_member_that_is_only_plain),
        WITH_SIM(a_hook_without_its_partner),
        WITH_SIM(a_save_hook_that_misbehaves),
        WITH_SIM(a_load_hook_that_misbehaves),
        WITH_SIM(saving_from_a_handler),
        WITH_SIM(a_bench_that_was_built_wrongly),
        WITH_SIM(a_bench_with_another_model),
        WITH_SIM(a_bench_without_a_connection_that_is_in_use),
        WITH_SIM(a_feature_that_cannot_do_without_its_state),
        WITH_SIM(other_numbers_of_ports_and_too_many_events),
        WITH_SIM(paths_that_will_not_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
