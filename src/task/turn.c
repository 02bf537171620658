/* Giving a task its turn, on its stack or by calling its flat body. */
#include "os/stack.h"
#include "task/wait.h"
#include "task/wake_up.h"

_Thread_local tac__task *tac__current TAC__FAST_TLS;

static _Thread_local bool watches_stacks TAC__FAST_TLS;

static bool name_overflow(const void *address, const char *parts[TAC__OVERFLOW_PARTS]) {
    const tac__task *task = tac__current;
    if (!task || !task->stack ||
        (uintptr_t)task->stack->fiber.bottom - 1 - (uintptr_t)address >= TAC__GUARD_SIZE)
        return false;
    parts[0] = "tactus: the task ";
    parts[1] = tac__task_model(task)->path;
    parts[2] = ".";
    parts[3] = tac__task_kind(task)->info->name;
    parts[4] = " has overflowed its stack: raise its stack_size\n";
    return true;
}

static void run_body(void *argument) {
    tac__task *task = argument;
    tac__task_kind(task)->spec.body(tac__self_of(tac__task_model(task)), tac__task_argument(task));
    tac__fiber_leave(&task->stack->fiber);
}

static bool give_stack(tac__task *task) {
    tac__model *model = tac__task_model(task);
    size_t size = ((const tac__task_member *)tac__task_member_port(task))->stack_size;
    if (size > TAC_STACK_SIZE_MAX) {
        tac__report(model, TAC_ERR_LIMIT, "the stack_size of %s is over %d bytes",
                    tac__task_name(task).text, TAC_STACK_SIZE_MAX);
        return false;
    }
    tac__class_tasks *class_ = model->class_->extension;
    task->stack = tac__stacks_take(&class_->of_bench->stacks, size ? size : TAC_STACK_SIZE);
    if (!task->stack) {
        tac__report(model, TAC_ERR_MEMORY,
                    "out of memory, or of mappings, for the stack of %s: flat tasks need none",
                    tac__task_name(task).text);
        return false;
    }
    task->stack->exceptions = (tac__exceptions){0};
    tac__fiber_open(&task->stack->fiber, run_body, task);
    return true;
}

TAC__INLINE bool is_ready_to_enter(const tac__task *task) {
    return TAC__LIKELY(task->stack && watches_stacks);
}

/* C++ keeps the exceptions that are being handled with the thread. But a task may wait within a
 * `catch`, and must then have its own back, and not those of another task. */
static void swap_exceptions(tac__task *task) {
    void *(*find)(void) = tac__task_kind(task)->spec.find_exceptions;
    if (!find)
        return;
    tac__exceptions *of_thread = find();
    tac__exceptions of_task = task->stack->exceptions;
    task->stack->exceptions = *of_thread;
    *of_thread = of_task;
}

static void enter_stack(tac__task *task) {
    if (!task->stack && !give_stack(task))
        return;
    if (!watches_stacks)
        tac__stacks_watch(name_overflow);
    watches_stacks = true;
    swap_exceptions(task);
    tac__fiber_enter(&task->stack->fiber, task->status);
    swap_exceptions(task);
}

TAC__INLINE tac__pause call_flat_body(tac__model *model, tac__task *task, const tac__member *kind,
                                      tac_status status) {
    tac__pause pause = kind->spec.flat_body(tac__self_of(model), (char *)task + kind->value_offset,
                                            task->point, status, NULL);
    task->point = (int16_t)pause.point;
    return pause;
}

/* A sleep that news ends at once has the body go straight on. */
static void take_pause(tac__task *task, tac__pause pause) {
    tac__model *model = tac__task_model(task);
    while (pause.sleeps) {
        tac_status status = tac__sleep_slowly(model, pause.delay, true);
        if (status != TAC_INTERRUPTED && status != TAC_PREEMPTED)
            return;
        pause = call_flat_body(model, task, tac__task_kind(task), status);
    }
    if (pause.point == TAC__NO_SUCH_WAIT)
        tac__report(model, TAC_ERR_MODEL,
                    "%s has a TAC_WAIT within a switch, where it cannot go on: use if and else",
                    tac__task_name(task).text);
}

/* A task may run a simulation of its own, and so be the outer one here. */
static void enter(tac__task *task) {
    tac__task *outer = tac__current;
    tac__current = task;
    if (tac__task_kind(task)->spec.flat_body)
        take_pause(task, call_flat_body(tac__task_model(task), task, tac__task_kind(task),
                                        (tac_status)task->status));
    else
        enter_stack(task);
    tac__current = outer;
}

void tac__task_run(tac__task *task) {
    task->state = TAC__ACTIVE;
    enter(task);
    if (task->state == TAC__ACTIVE)
        tac__task_end(task);
}

tac_status tac__task_take_news(tac__task *task) {
    tac_status status = task->news & TAC__IS_PREEMPTED ? TAC_PREEMPTED : TAC_INTERRUPTED;
    if (!(task->news & TAC__IS_INTERRUPTED))
        task->reason = 0;
    task->news = 0;
    return status;
}

/* Withdrawing may call a handler of claims, which may kill the task; so that counts as running. */
__attribute__((noinline)) static void resume_slowly(tac__model *model, tac__task *task) {
    const tac__member *kind = tac__task_kind(task);
    if (task->status == TAC_INTERRUPTED)
        task->status = (int8_t)tac__task_take_news(task);
    if (task->status == TAC_TIMED_OUT)
        tac__withdraw(task);
    if (task->news & TAC__IS_KILLED)
        tac__task_end(task);
    else
        tac__task_run(task);
    tac__after_turn(model, kind);
}

static int end_turn(void *turn_taker, void *outer) {
    tac__task *task = turn_taker;
    tac__model *model = tac__task_model(task);
    const tac__member *kind = tac__task_kind(task);
    tac__current = outer;
    if (TAC__UNLIKELY(task->state == TAC__ACTIVE))
        tac__task_end(task);
    tac__after_turn(model, kind);
    return 0;
}

void tac__task_resume_on_stack(tac__model *model, const tac__envelope *envelope) {
    tac__task *task = tac__woken_by(envelope);
    task->wake_up = NULL;
    task->state = TAC__ACTIVE;
    if (TAC__UNLIKELY(task->status != TAC_OK) || !is_ready_to_enter(task)) {
        resume_slowly(model, task);
        return;
    }
    /* Its innermost frames are most likely just below, and would be missed one after another. */
    for (size_t line = 1; line <= 3; line++)
        __builtin_prefetch((char *)task->stack - line * TAC__CACHE_LINE);
    tac__task *outer = tac__current;
    tac__current = task;
    tac__fiber_enter_then(&task->stack->fiber, TAC_OK, end_turn, task, outer);
}

void tac__task_resume_with_exceptions(tac__model *model, const tac__envelope *envelope) {
    tac__task *task = tac__woken_by(envelope);
    task->wake_up = NULL;
    task->state = TAC__ACTIVE;
    resume_slowly(model, task);
}

__attribute__((noinline)) static void end_flat_turn(tac__task *task, tac__pause pause) {
    take_pause(task, pause);
    end_turn(task, NULL);
}

/* Most turns of most flat tasks end in a sleep, with no condition to test. */
void tac__task_resume_flat(tac__model *model, const tac__envelope *envelope) {
    tac__task *task = tac__woken_by(envelope);
    task->wake_up = NULL;
    task->state = TAC__ACTIVE;
    if (TAC__UNLIKELY(task->status != TAC_OK || tac__current)) {
        resume_slowly(model, task);
        return;
    }
    const tac__member *kind = tac__member_of(envelope->to);
    tac__current = task;
    tac__pause pause = call_flat_body(model, task, kind, TAC_OK);
    if (TAC__UNLIKELY(!pause.sleeps || !tac__is_plain_sleep(model, task, pause.delay) ||
                      tac__has_watchers(model, kind))) {
        end_flat_turn(task, pause);
        return;
    }
    tac__current = NULL;
    tac__start_plain_sleep(model, task, pause.delay);
}

void tac__test_conditions(tac__model_tasks *shared) {
    tac__waitlist_sort(&shared->watchers);
    for (tac__place *place = shared->watchers.first; place; place = place->child) {
        tac__task *task = tac__claim_at(place)->task;
        if (task->state != TAC__WAITING)
            continue;
        task->state = TAC__TESTING;
        enter(task);
        if (task->state == TAC__TESTED) {
            task->state = TAC__WAITING;
            continue;
        }
        if (task->state != TAC__RETESTING) { /* it has run on, and may have freed `place` */
            tac__report(tac__task_model(task), TAC_ERR_STATE,
                        "%s was restored at a wait that has no condition",
                        tac__task_name(task).text);
            return;
        }
        task->status = TAC__AGAIN;
        if (task->wake_up)
            tac__wake_up_cancel(task);
        tac__wake_up_now(task);
    }
}

void *tac__task_self(tac__declaration *declare) {
    tac__model *model = tac__current ? tac__task_model(tac__current) : NULL;
    return model && model->class_->declare == declare ? tac__self_of(model) : NULL;
}
