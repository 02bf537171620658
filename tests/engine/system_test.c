/* Workers behave as the host's thread does, whatever the process has been through. */
#include "engine/stage.h"
#include "os/maths.h"
#include "os/thread.h"

#include <dlfcn.h>
#include <fenv.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_uint arrivals;

/* Two handlers of one round wait for each other, so that a worker is sure to run one. */
static void meet(void) {
    atomic_fetch_add(&arrivals, 1);
    while (atomic_load(&arrivals) % 2)
        uv_sleep(1);
}

static Actor *pair[2];

static void start_pair(Script *script) {
    restart((tac_config){.threads = 2, .always_share = true});
    for (size_t i = 0; i < 2; i++) {
        pair[i] = actor(TAC_INDEXED("m", i), script);
        tac_schedule(&pair[i]->cue, tac_every(1), 0);
    }
    tac_connect(&pair[0]->out, &pair[1]->in);
}

SCRIPT(note_rounding) {
    meet();
    self->number = fegetround();
}

TEST(workers_round_as_the_host_does) {
    start_pair(note_rounding);
    assert_status(tac_step(sim), TAC_OK);
    fesetround(FE_UPWARD);
    tac_step(sim);
    fesetround(FE_TONEAREST);
    assert_int_equal(pair[0]->number, FE_UPWARD);
    assert_int_equal(pair[1]->number, FE_UPWARD);
}

TEST(the_probe_tells_when_maths_rounds_differently) {
    uint64_t usual = tac__maths_probe();
    fesetround(FE_UPWARD);
    uint64_t upward = tac__maths_probe();
    fesetround(FE_TONEAREST);
    assert_int_not_equal(upward, usual);
    assert_int_equal(tac__maths_probe(), usual);
}

SCRIPT(use_a_large_stack) {
    volatile uint8_t table[24 << 20];
    meet();
    for (size_t i = sizeof table; i > 0; i -= 4096)
        table[i - 1] = 1;
    self->number = table[sizeof table - 1];
}

static void step_once(void *unused) {
    (void)unused;
    tac_step(sim);
}

static void assert_large_stacks_on_a_thread_with(size_t stack_size) {
    uv_thread_t host;
    start_pair(use_a_large_stack);
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, stack_size};
    assert_int_equal(stack_size ? uv_thread_create_ex(&host, &options, step_once, NULL)
                                : tac__thread_start(&host, step_once, NULL),
                     0);
    uv_thread_join(&host);
    assert_int_equal(pair[0]->number + pair[1]->number, 2);
}

TEST(workers_have_the_stack_of_the_hosts_thread) {
    assert_large_stacks_on_a_thread_with(32 << 20);
}

TEST(workers_have_a_large_stack_when_there_is_no_limit) {
    struct rlimit usual;
    getrlimit(RLIMIT_STACK, &usual);
    if (setrlimit(RLIMIT_STACK, &(struct rlimit){RLIM_INFINITY, usual.rlim_max}) != 0)
        skip();
    assert_large_stacks_on_a_thread_with(0);
    setrlimit(RLIMIT_STACK, &usual);
}

SCRIPT(count_in_pairs) {
    meet();
    self->number++;
}

TEST(the_child_of_a_fork_runs_on_and_frees_its_copy) {
    start_pair(count_in_pairs);
    assert_status(tac_step(sim), TAC_OK);
    /* ThreadSanitizer cannot follow a child that starts a thread. */
    int most_steps = dlsym(RTLD_DEFAULT, "__tsan_init") ? 0 : 1;
    for (int steps = 0; steps <= most_steps; steps++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            bool is_right = tac_run_for(sim, steps) == TAC_DEADLINE && pair[1]->number == 1 + steps;
            tac_sim_free(sim);
            _exit(!is_right);
        }
        int status;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(workers_round_as_the_host_does),
        STAGED(the_probe_tells_when_maths_rounds_differently),
        STAGED(workers_have_the_stack_of_the_hosts_thread),
        STAGED(workers_have_a_large_stack_when_there_is_no_limit),
        STAGED(the_child_of_a_fork_runs_on_and_frees_its_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
