/* Making time pass, with the GIL released and Ctrl-C answered. */
#include "core.h"
#include "executor/control.h"

#include <signal.h>

/* Python's own handler only takes a note, for when its main thread next runs Python. So during a
 * run on that thread, ours stands before it, and halts the simulation. */

static unsigned long main_thread;
static _Atomic(PyOS_sighandler_t) python_handler;
static _Atomic(tac_sim *) interruptible;
static atomic_int handlers_running; /* a signal may come to any thread */

PyObject *set_main_thread(PyObject *module, PyObject *args) {
    (void)module;
    return PyArg_ParseTuple(args, "k", &main_thread) ? Py_NewRef(Py_None) : NULL;
}

static void interrupt(int number) {
    handlers_running++;
    python_handler(number);
    tac_sim *sim = interruptible;
    if (sim)
        tac_halt(sim);
    handlers_running--;
}

static bool catch_interrupts(tac_sim *sim) {
    if (PyThread_get_thread_ident() != main_thread || interruptible)
        return false;
    PyOS_sighandler_t handler = PyOS_getsig(SIGINT);
    if (handler == SIG_DFL || handler == SIG_IGN || handler == SIG_ERR || handler == interrupt)
        return false;
    python_handler = handler;
    interruptible = sim;
    PyOS_setsig(SIGINT, interrupt);
    return true;
}

static void release_interrupts(void) {
    PyOS_sighandler_t handler = PyOS_setsig(SIGINT, python_handler);
    if (handler != interrupt) /* the logger has set another */
        PyOS_setsig(SIGINT, handler);
    interruptible = NULL;
    while (handlers_running)
        continue;
}

typedef struct {
    enum { STEP, RUN, RUN_UNTIL, WAIT } kind;
    tac_time deadline;
    const tac__port *sink;
    size_t count;
} Goal;

static tac_status pursue(tac_sim *sim, const Goal *goal) {
    switch (goal->kind) {
    case STEP:
        return tac_step(sim);
    case RUN:
        return tac_run(sim);
    case RUN_UNTIL:
        return tac_run_until(sim, goal->deadline);
    default:
        return tac__run_until_held(goal->sink, goal->count, goal->deadline);
    }
}

/* Within a call. It goes on after a signal whose handler raises nothing. */
static PyObject *advance(Engine *self, Goal goal) {
    bool may_last = goal.kind != STEP || self->is_paced;
    bool catches = may_last && catch_interrupts(self->sim);
    tac_status status = TAC_HALTED;
    self->is_running = true;
    while (status == TAC_HALTED && !self->raised[0] && PyErr_CheckSignals() == 0) {
        PyThreadState *thread = PyEval_SaveThread();
        status = pursue(self->sim, &goal);
        PyEval_RestoreThread(thread);
        if (status == TAC_HALTED && self->wants_halt) {
            self->wants_halt = false;
            break;
        }
    }
    self->is_running = false;
    if (catches)
        release_interrupts();
    return leave(self, status) ? PyLong_FromLong(status) : NULL;
}

METHOD(step) {
    (void)args;
    return enter(self) ? advance(self, (Goal){.kind = STEP}) : NULL;
}

METHOD(run) {
    (void)args;
    return enter(self) ? advance(self, (Goal){.kind = RUN}) : NULL;
}

METHOD(run_until) {
    long long deadline;
    if (!PyArg_ParseTuple(args, "L", &deadline) || !enter(self))
        return NULL;
    return advance(self, (Goal){RUN_UNTIL, .deadline = deadline});
}

METHOD(wait) {
    Py_ssize_t watch;
    Py_ssize_t count;
    long long deadline;
    if (!PyArg_ParseTuple(args, "nnL", &watch, &count, &deadline) || !enter(self))
        return NULL;
    const tac__port *sink = watch_at(self, watch);
    return sink ? advance(self, (Goal){WAIT, deadline, sink, (size_t)count})
                : leave_with(self, TAC_OK, NULL);
}

METHOD(halt) {
    (void)args;
    if (!require_open(self))
        return NULL;
    self->wants_halt = true;
    tac_halt(self->sim);
    if (self->study)
        halt_study(self->study);
    Py_RETURN_NONE;
}

METHOD(now) {
    (void)args;
    if (!require_open(self))
        return NULL;
    return PyLong_FromLongLong(self->is_running ? tac__sim_glimpse(self->sim) : tac_now(self->sim));
}

METHOD(next_time) {
    (void)args;
    if (!enter(self))
        return NULL;
    tac_time time;
    PyThreadState *thread = release_gil(self);
    bool has_next = tac_next_time(self->sim, &time);
    take_gil(self, thread);
    if (has_next)
        return leave_with(self, TAC_OK, PyLong_FromLongLong(time));
    return leave_with_none(self, tac__failure_of(self->sim));
}

METHOD(pace) {
    int is_on;
    tac_pacing pacing = {0};
    int overrun;
    long long tolerance;
    if (!PyArg_ParseTuple(args, "pdiL", &is_on, &pacing.scale, &overrun, &tolerance) ||
        !enter(self))
        return NULL;
    pacing.overrun = (tac_overrun)overrun;
    pacing.tolerance = tolerance;
    tac_status status = tac_set_pacing(self->sim, is_on ? &pacing : NULL);
    if (!status)
        self->is_paced = is_on;
    return leave_with_none(self, status);
}
