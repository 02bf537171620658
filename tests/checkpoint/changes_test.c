/* Restoring into a bench that has changed, and with or without the saved faults. */
#include "saved.h"

#include <stdlib.h>
#include <tactus/tactus.h>

/* Yesterday's model. */

typedef enum { SLOW, FAST } OldGear;
TAC_ENUM(OldGear, SLOW, FAST);

typedef struct {
    double x, yaw;
} OldPose;
TAC_STRUCT(OldPose, x, yaw);

typedef struct {
    TAC_INPUT(OldPose) clock;
    TAC_OBSERVABLE(int) shown;
    int64_t n;
    int32_t recent[3];
    OldGear gear;
    OldPose pose;
    double spare;
} Cart;

TAC_HANDLER(Cart, clock, OldPose step) {
    self->n++;
    self->recent[self->n % 3] = (int32_t)self->n;
    self->gear = FAST;
    self->pose.yaw += step.yaw;
    self->spare = 7;
    tac_set(&self->shown, (int)self->n);
}

TAC_MODEL(Cart, TAC_PORTS(clock, shown), TAC_STATE(n, recent, gear, pose, spare));

static tac_bytes old_checkpoint(void) {
    tac_sim *sim = tac_sim_new(NULL);
    Cart *cart = tac_add(sim, Cart, "cart");
    tac_schedule(&cart->clock, tac_every(TAC_SECONDS(1)), ((OldPose){0, 0.5}));
    tac_run_until(sim, TAC_SECONDS(4));
    tac_bytes checkpoint = saved(sim);
    tac_sim_free(sim);
    return checkpoint;
}

/* Today's, which says what it was. */

typedef enum { CRAWL, RUSH } Gear;
TAC_ENUM(Gear, CRAWL, RUSH);

typedef struct {
    double x, heading, z;
} Pose;
TAC_STRUCT(Pose, x, heading, z);

typedef struct {
    TAC_INPUT(Pose) tick;
    TAC_OBSERVABLE(int) display;
    int64_t count, laps;
    int32_t recent[3];
    Gear gear;
    Pose pose;
    double reserve;
} Rover;

TAC_HANDLER(Rover, tick, Pose step) {
    self->count++;
    self->pose.heading += step.heading;
}

TAC_SAVE(Rover) {
    tac_save_value(archive, "reserve", double, &self->reserve);
}

TAC_LOAD(Rover) {
    bool is_old = tac_archive_has(archive, "spare");
    tac_load_value(archive, is_old ? "spare" : "reserve", double, &self->reserve);
    self->reserve *= is_old ? 1000 : 1;
}

TAC_MODEL(Rover, TAC_PORTS(tick, display), TAC_STATE(count, laps, recent, gear, pose),
          TAC_FORMERLY((Rover, "Cart"), (tick, "clock"), (display, "shown"), (count, "n"),
                       (heading, "yaw"), (RUSH, "FAST"), (laps, NULL), (z, NULL)));

TEST(former_names_need_no_leave) {
    tac_bytes checkpoint = old_checkpoint();
    tac_sim *sim = tac_sim_new(NULL);
    Rover *rover = tac_add(sim, Rover, "cart", .laps = 9, .pose.z = 2);
    assert_done(sim, restore(sim, checkpoint));
    assert_done(sim, tac_run_until(sim, TAC_SECONDS(6)));
    assert_int_equal(rover->count, 6);
    assert_int_equal(rover->laps, 9);
    assert_int_equal(rover->gear, RUSH);
    assert_true(rover->pose.heading == 3 && rover->pose.z == 2 && rover->reserve == 7000);
    tac_bytes again = saved(sim);
    assert_done(sim, restore(sim, again));
    assert_true(rover->reserve == 7000);
    tac_sim_free(sim);
    tac_bytes_release(&again);
    tac_bytes_release(&checkpoint);
}

/* One that says nothing but its type's name. */

typedef struct {
    TAC_INPUT(void) beat;
    TAC_TIMER(void) alarm;
    int64_t n, resets, inits;
    int32_t recent[4];
    OldGear gear;
    Pose pose;
} Wagon;

TAC_INIT(Wagon) {
    self->inits = 100 + tac_now(self) / TAC_SECONDS(1);
}

TAC_HANDLER(Wagon, beat) {
    self->n++;
}

TAC_HANDLER(Wagon, alarm) {}

TAC_MODEL(Wagon, TAC_PORTS(beat, alarm), TAC_STATE(n, resets, inits, recent, gear, pose),
          TAC_FORMERLY((Wagon, "Cart")));

/* Returns the list of changes, to be freed. */
static char *restore_changed(tac_sim *sim, tac_status status, const char *cause) {
    tac_bytes checkpoint = old_checkpoint();
    assert_refused(sim, restore(sim, checkpoint), status, cause);
    char *list = NULL;
    size_t size = 0;
    tac_restore_options options = {.allows_changes = true, .changes = open_memstream(&list, &size)};
    assert_done(sim, tac_restore_bytes_with(sim, checkpoint.data, checkpoint.size, &options));
    fclose(options.changes);
    tac_bytes_release(&checkpoint);
    return list;
}

TEST(changed_members_are_refused_or_else_listed) {
    tac_sim *sim = tac_sim_new(NULL);
    Wagon *wagon = tac_add(sim, Wagon, "cart", .resets = 5, .recent[3] = 8, .pose.heading = 1);
    char *list = restore_changed(sim, TAC_ERR_TYPE, "cart: the member resets was not saved");
    assert_string_equal(list, "Wagon.resets is new, and starts as built\n"
                              "Wagon.inits is new, and starts as built\n"
                              "an array in recent had 3 elements, and has 4\n"
                              "Pose.heading is new, and starts as built\n"
                              "Pose.z is new, and starts as built\n"
                              "Pose.yaw is gone, and is dropped\n"
                              "Wagon.spare is gone, and is dropped\n"
                              "Wagon.alarm is new, and starts as built\n"
                              "Wagon.shown is gone, and is dropped\n"
                              "Wagon.clock is gone, and what was pending on it is dropped\n");
    assert_true(wagon->n == 4 && wagon->resets == 5 && wagon->inits == 0);
    assert_true(wagon->recent[1] == 4 && wagon->recent[3] == 8 && wagon->pose.heading == 1);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    free(list);
    tac_sim_free(sim);
}

TEST(a_new_model_starts_at_the_restored_time) {
    tac_sim *sim = tac_sim_new(NULL);
    Wagon *wagon = tac_add(sim, Wagon, "wagon");
    Cart *cart = tac_add(sim, Cart, "cart");
    tac_schedule(&wagon->beat, tac_every(TAC_MS(1500)));
    tac_schedule(&wagon->beat, tac_at(TAC_SECONDS(1)));
    tac_schedule(&wagon->beat, tac_at(TAC_SECONDS(5)));
    char *list = restore_changed(sim, TAC_ERR_NAME, "it lacks this bench's model \"wagon\"");
    assert_string_equal(list, "the model wagon is new, and starts as built\n"
                              "an event of wagon at 1 s is past, and is dropped\n");
    assert_int_equal(wagon->inits, 104);
    assert_done(sim, tac_run_until(sim, TAC_SECONDS(6)));
    assert_int_equal(wagon->n, 3); /* at 4.5, 5 and 6 s */
    assert_int_equal(cart->n, 6);
    free(list);
    tac_sim_free(sim);
}

TEST(a_model_that_is_gone_is_dropped) {
    tac_sim *sim = tac_sim_new(NULL);
    char *list = restore_changed(sim, TAC_ERR_NAME, "\"cart\", which this bench lacks");
    assert_string_equal(list, "the model cart is gone, and is dropped\n");
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), TAC_SECONDS(4));
    free(list);
    tac_sim_free(sim);
}

/* Faults. */

typedef struct {
    TAC_OUTPUT(int) out;
    TAC_INPUT(int) in;
    int64_t sum;
} Echo;

TAC_HANDLER(Echo, in, int value) {
    self->sum += value;
}

TAC_MODEL(Echo, TAC_PORTS(out, in), TAC_STATE(sum));

static Echo *add_echo(tac_sim *sim, const char *fault) {
    Echo *echo = tac_add(sim, Echo, "echo");
    tac_connect(&echo->out, &echo->in);
    if (fault)
        tac_add_fault(sim, "%s", fault);
    return echo;
}

/* What arrives of a 1 that is sent after the restore, which a spare model has refused. */
static int64_t arrives(const char *fault, bool omits_faults, bool has_spare) {
    tac_sim *sim = tac_sim_new(NULL);
    add_echo(sim, "override echo.out value=10");
    tac_start(sim);
    tac_add_fault(sim, "duplicate echo.out");
    tac_bytes checkpoint = saved(sim);
    tac_sim_free(sim);

    sim = tac_sim_new(NULL);
    Echo *echo = add_echo(sim, fault);
    if (has_spare)
        tac_add(sim, Echo, "spare");
    tac_restore_options options = {.omits_faults = omits_faults};
    assert_int_equal(tac_restore_bytes_with(sim, checkpoint.data, checkpoint.size, &options),
                     has_spare ? TAC_ERR_NAME : TAC_OK);
    tac_process(&echo->out, 1);
    int64_t sum = echo->sum;
    tac_sim_free(sim);
    tac_bytes_release(&checkpoint);
    return sum;
}

TEST(faults_go_on_unless_others_are_given) {
    assert_int_equal(arrives(NULL, false, false), 20);
    assert_int_equal(arrives("override echo.out value=10", false, false), 20);
    assert_int_equal(arrives("override echo.out value=3", false, false), 3);
    assert_int_equal(arrives(NULL, true, false), 1);
}

TEST(a_refusal_takes_the_faults_back) {
    assert_int_equal(arrives(NULL, false, true), 1);
    assert_int_equal(arrives("override echo.out value=10", false, true), 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(former_names_need_no_leave),
        cmocka_unit_test(changed_members_are_refused_or_else_listed),
        cmocka_unit_test(a_new_model_starts_at_the_restored_time),
        cmocka_unit_test(a_model_that_is_gone_is_dropped),
        cmocka_unit_test(faults_go_on_unless_others_are_given),
        cmocka_unit_test(a_refusal_takes_the_faults_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
