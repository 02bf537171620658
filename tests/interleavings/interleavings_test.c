/* The thread pool and the inbox, in every order of their threads. */
#include "base/thread_pool.h"
#include "check.h"
#include "interleavings/scheduler.h"

#include <tactus/tactus.h>

static void assert_sound(void (*scenario)(void *unused), unsigned most_preemptions) {
    assert_string_equal(explore(scenario, most_preemptions), "");
    print_message("%zu orders\n", orders_tried());
    assert_true(orders_tried() > 100);
}

/* The scheduler itself. */

static int total;

static void add_carelessly(void *unused) {
    (void)unused;
    int seen = total;
    maybe_switch();
    total = seen + 1;
}

static void race(void *unused) {
    total = 0;
    unsigned other = spawn(add_carelessly, unused);
    add_carelessly(unused);
    join(other);
    require(total == 2, "an addition was lost");
}

static void wait_for_ever(void *unused) {
    (void)unused;
    await(&(bool){false});
}

TEST(the_scheduler_finds_a_race_and_a_deadlock) {
    assert_string_equal(explore(race, 0), "");
    assert_string_equal(explore(race, 1), "an addition was lost");
    assert_string_equal(explore(wait_for_ever, 0), "deadlock");
}

/* The thread pool. A job's pieces wait for each other, so it ends only if help comes. */

static tac__thread_pool pool;

typedef struct chore {
    tac__job job;
    unsigned pieces, claimed, done;
    bool are_all_claimed, is_over;
    struct chore *subjob; /* offered by its last piece */
} chore;

static void perform(chore *self, unsigned worker);

static void work(tac__job *job, unsigned worker) {
    chore *self = TAC__CONTAINER(job, chore, job);
    maybe_switch();
    require(!self->is_over, "a helper joined a job that was over");
    while (self->claimed < self->pieces) {
        bool is_last = ++self->claimed == self->pieces;
        self->are_all_claimed = is_last;
        await(&self->are_all_claimed);
        if (is_last && self->subjob)
            perform(self->subjob, worker);
        self->done++;
    }
}

static void perform(chore *self, unsigned worker) {
    self->job = (tac__job){.work = work, .has_subjobs = self->subjob != NULL};
    tac__thread_pool_run(&pool, &self->job, worker);
    self->is_over = true;
    require(self->done == self->pieces, "a job returned before its pieces were done");
}

static void run_chores(unsigned threads, chore *chores, size_t count) {
    tac__thread_pool_init(&pool, threads, false);
    for (size_t i = 0; i < count; i++)
        perform(&chores[i], 0);
    tac__thread_pool_free(&pool);
}

static void jobs_in_a_row(void *unused) {
    (void)unused;
    run_chores(2, (chore[]){{.pieces = 2}, {.pieces = 1}, {.pieces = 2}}, 3);
}

static void one_job_for_three(void *unused) {
    (void)unused;
    run_chores(3, &(chore){.pieces = 2}, 1);
}

static void a_job_within_a_job(void *unused) {
    (void)unused;
    run_chores(2, &(chore){.pieces = 2, .subjob = &(chore){.pieces = 2}}, 1);
}

TEST(workers_come_to_each_job_and_leave_before_it_ends) {
    assert_sound(jobs_in_a_row, 3);
    assert_sound(one_job_for_three, 2);
}

TEST(the_owner_of_a_job_helps_with_the_jobs_within_it) {
    assert_sound(a_job_within_a_job, 3);
}

/* The inbox. The sender waits for each letter to arrive, and then ends the run. */

enum { LETTERS = 2 };

typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(int) in;
    bool has_arrived[LETTERS];
} Desk;

TAC_HANDLER(Desk, tick) {
    give_way();
}

TAC_HANDLER(Desk, in, int letter) {
    self->has_arrived[letter] = true;
}

TAC_MODEL(Desk, TAC_PORTS(tick, in));

typedef struct {
    bool is_busy, halts;
    tac_sim *sim;
    Desk *desk;
    tac_injector *injector;
} office;

static void send_letters(void *argument) {
    office *self = argument;
    for (int letter = 0; letter < LETTERS; letter++) {
        require(tac_inject(self->injector, &self->desk->in, letter) == TAC_OK, "it was refused");
        await(&self->desk->has_arrived[letter]);
    }
    if (self->halts)
        tac_halt(self->sim);
    else
        tac_injector_close(self->injector);
}

static void run_office(office self) {
    self.sim = tac_sim_new(&(tac_config){.threads = 1});
    self.desk = tac_add(self.sim, Desk, "desk");
    self.injector = tac_injector_open(self.sim);
    if (self.is_busy)
        tac_schedule(&self.desk->tick, tac_every(1));
    tac_start(self.sim);
    unsigned sender = spawn(send_letters, &self);
    require(tac_run(self.sim) == (self.halts ? TAC_HALTED : TAC_IDLE), "the run ended wrongly");
    join(sender);
    if (self.halts)
        tac_injector_close(self.injector);
    tac_sim_free(self.sim);
}

static void asleep_until_closed(void *unused) {
    (void)unused;
    run_office((office){0});
}

static void asleep_until_halted(void *unused) {
    (void)unused;
    run_office((office){.halts = true});
}

static void busy_until_halted(void *unused) {
    (void)unused;
    run_office((office){.is_busy = true, .halts = true});
}

TEST(a_sleeping_run_is_woken_by_a_letter_a_halt_or_the_last_sender_leaving) {
    assert_sound(asleep_until_closed, 3);
    assert_sound(asleep_until_halted, 3);
}

TEST(a_busy_run_is_interrupted_by_a_letter_or_a_halt) {
    assert_sound(busy_until_halted, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scheduler_finds_a_race_and_a_deadlock),
        cmocka_unit_test(workers_come_to_each_job_and_leave_before_it_ends),
        cmocka_unit_test(the_owner_of_a_job_helps_with_the_jobs_within_it),
        cmocka_unit_test(a_sleeping_run_is_woken_by_a_letter_a_halt_or_the_last_sender_leaving),
        cmocka_unit_test(a_busy_run_is_interrupted_by_a_letter_or_a_halt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
