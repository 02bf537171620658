#include "interleavings/scheduler.h"

#include <ucontext.h>
#include <uv.h>

enum { MOST_THREADS = 4, MOST_STEPS = 4000, STACK_SIZE = 256 << 10, NOBODY = MOST_THREADS };

typedef struct {
    ucontext_t context;
    void (*run)(void *argument);
    void *argument;
    const bool *condition; /* it cannot run until this is `wanted` */
    bool wanted;
    const uv_cond_t *sleeps_on;
    bool is_woken, is_done;
} thread;

/* A point at which there was more than one thread to choose from. */
typedef struct {
    unsigned taken, count;
} choice;

static thread threads[MOST_THREADS];
static unsigned thread_count, current, preemptions_left;
static choice choices[MOST_STEPS];
static size_t known_choices, made_choices, steps, orders;
static ucontext_t explorer;
static const char *fault;
static bool has_rung;

/* Choosing. */

static bool can_run(const thread *each) {
    return !each->is_done && (!each->condition || *each->condition == each->wanted);
}

/* Repeats the choices of the last order as far as they are known, and then takes the first. */
static unsigned choose(unsigned count) {
    if (count == 1)
        return 0;
    if (made_choices == known_choices)
        choices[known_choices++] = (choice){0, count};
    require(choices[made_choices].count == count, "the scenario is not repeatable");
    return choices[made_choices++].taken;
}

static bool next_order(void) {
    while (known_choices &&
           choices[known_choices - 1].taken + 1 == choices[known_choices - 1].count)
        known_choices--;
    if (known_choices)
        choices[known_choices - 1].taken++;
    return known_choices > 0;
}

static void switch_threads(bool gives_way) {
    require(++steps < MOST_STEPS, "it never ends");
    unsigned from = current;
    unsigned candidates[MOST_THREADS];
    unsigned count = 0;
    bool may_stay = can_run(&threads[from]) && !gives_way;
    if (may_stay)
        candidates[count++] = from;
    for (unsigned i = 1; i < thread_count && (!may_stay || preemptions_left); i++)
        if (can_run(&threads[(from + i) % thread_count]))
            candidates[count++] = (from + i) % thread_count;
    if (count == 0 && can_run(&threads[from]))
        return;
    require(count > 0, "deadlock");
    current = candidates[gives_way ? 0 : choose(count)];
    if (current == from)
        return;
    preemptions_left -= may_stay;
    swapcontext(&threads[from].context, &threads[current].context);
}

/* Threads. */

void require(bool is_true, const char *what) {
    if (is_true)
        return;
    fault = what;
    setcontext(&explorer);
}

void maybe_switch(void) {
    if (current != NOBODY)
        switch_threads(false);
}

void give_way(void) {
    switch_threads(true);
}

static void wait_until(const bool *condition, bool wanted) {
    thread *self = &threads[current];
    self->condition = condition;
    self->wanted = wanted;
    maybe_switch();
    self->condition = NULL;
}

void await(const bool *condition) {
    wait_until(condition, true);
}

void join(unsigned number) {
    await(&threads[number].is_done);
}

static void run_thread(void) {
    thread *self = &threads[current];
    self->run(self->argument);
    self->is_done = true;
    if (current != 0)
        maybe_switch();
}

unsigned spawn(void (*run)(void *argument), void *argument) {
    static _Alignas(16) char stacks[MOST_THREADS][STACK_SIZE];
    thread *made = &threads[thread_count];
    *made = (thread){.run = run, .argument = argument};
    getcontext(&made->context);
    made->context.uc_stack = (stack_t){.ss_sp = stacks[thread_count], .ss_size = STACK_SIZE};
    made->context.uc_link = &explorer;
    makecontext(&made->context, run_thread, 0);
    return thread_count++;
}

static void run_once(void (*scenario)(void *unused), unsigned most_preemptions) {
    thread_count = 0;
    made_choices = steps = 0;
    preemptions_left = most_preemptions;
    has_rung = false;
    current = spawn(scenario, NULL);
    swapcontext(&explorer, &threads[0].context);
    current = NOBODY;
    orders++;
}

const char *explore(void (*scenario)(void *unused), unsigned most_preemptions) {
    fault = NULL;
    known_choices = orders = 0;
    do
        run_once(scenario, most_preemptions);
    while (!fault && next_order());
    return fault ? fault : "";
}

size_t orders_tried(void) {
    return orders;
}

/* What the linker puts in the place of libuv. A mutex is its first byte, and there is one bell. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)

int __wrap_tac__thread_start(uv_thread_t *started, uv_thread_cb run, void *argument) {
    *started = spawn(run, argument);
    return 0;
}

int __wrap_uv_thread_join(const uv_thread_t *started) {
    join((unsigned)*started);
    return 0;
}

void __wrap_uv_sleep(unsigned milliseconds) {
    (void)milliseconds;
    give_way();
}

void __wrap_uv_mutex_lock(bool *is_held) {
    wait_until(is_held, false);
    *is_held = true;
}

void __wrap_uv_mutex_unlock(bool *is_held) {
    *is_held = false;
}

void __wrap_uv_cond_wait(const uv_cond_t *condition, bool *is_held) {
    thread *self = &threads[current];
    maybe_switch();
    self->sleeps_on = condition;
    self->is_woken = false;
    *is_held = false;
    await(&self->is_woken);
    __wrap_uv_mutex_lock(is_held);
}

void __wrap_uv_cond_broadcast(const uv_cond_t *condition) {
    maybe_switch();
    for (unsigned i = 0; i < thread_count; i++)
        threads[i].is_woken |= threads[i].sleeps_on == condition;
}

int __wrap_uv_async_send(const uv_async_t *bell) {
    maybe_switch();
    require(!uv_is_closing((const uv_handle_t *)bell), "a bell was rung after it was closed");
    has_rung = true;
    return 0;
}

int __real_uv_run(uv_loop_t *loop, uv_run_mode mode);

int __wrap_uv_run(uv_loop_t *loop, uv_run_mode mode) {
    if (mode != UV_RUN_ONCE)
        return __real_uv_run(loop, mode);
    await(&has_rung);
    has_rung = false;
    return 1;
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,misc-use-internal-linkage)
