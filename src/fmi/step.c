/* When an FMU steps, takes its inputs and sends its outputs.
 *
 * A step starts at a communication point, with the inputs as they are once that instant is over.
 * The host may add to an instant, so it is over only when the model sees a later time.
 *
 * Most FMUs are stepped when the step ends, which takes one event. One that may end a step early,
 * or has an event mode, runs ahead: it is stepped one unit of time after the step starts, and its
 * outputs are left in it until the time that it has reached.
 */
#include "base/resolution.h"
#include "base/time.h"
#include "fmi/model.h"
#include "fmi/seconds.h"
#include "model/envelope.h"

#include <math.h>

enum { MOST_STALLS = 1000 };

typedef enum { AWAIT_INPUTS, START, ARRIVE, REACT } due;
TAC_ENUM(due, (AWAIT_INPUTS, "await inputs"), (START, "start"), (ARRIVE, "arrive"),
         (REACT, "react"));

const tac_type *const tac__fmu_due_type = TAC_TYPE(due);

static void schedule(tac__fmu *self, tac_time delay, due what) {
    if (delay)
        tac__schedule_small(&self->due, delay, tac__pack(&what, sizeof what));
    else
        tac__schedule_fully(&self->due, tac_in_phase(tac_phase(self), tac_after(0)), &what, NULL);
}

static void pass_on_log(tac__fmu *self) {
    if (TAC__UNLIKELY(atomic_load_explicit(&self->instance->has_spoken, memory_order_relaxed)))
        tac__fmi_pass_on_log(self->instance, self);
}

static void fix_inputs(tac__fmu *self) {
    if (!self->progress.has_inputs)
        tac__fmu_set_inputs(self);
    self->progress.has_inputs = true;
}

/* Steps. */

static void note_early_return(tac__fmu *self, double from, double reached) {
    tac__fmu_progress *progress = &self->progress;
    progress->stalls = reached > from ? 0 : progress->stalls + 1;
    if (isnan(reached) || tac__fmi_time(reached) < tac__fmi_time(from))
        tac__fmi_fail(self->instance, "the FMU's step from %.12g s returned at %.12g s", from,
                      reached);
    else if (progress->stalls > MOST_STALLS)
        tac__fmi_fail(self->instance, "%d steps in a row have taken no time", MOST_STALLS);
    progress->seconds = TAC__MIN(reached, progress->seconds);
    progress->is_off_grid = true;
}

/* The resolution may be finer than a double, so times that differ can be one and the same to an
 * FMU. */
static tac_time time_reached(const tac__fmu *self) {
    const tac__fmu_progress *progress = &self->progress;
    if (!progress->is_off_grid || self->instance->failure.status ||
        progress->seconds >= tac__fmi_seconds(progress->grid))
        return progress->grid;
    return TAC__MIN(tac__fmi_time(progress->seconds), progress->grid);
}

/* A step takes a unit of time at least, so an FMU with shorter ones falls behind. */
static void check_lag(tac__fmu *self, double length) {
    if (!self->progress.stalls &&
        tac_now(self) - time_reached(self) > TAC__MAX(self->plan->step / 100, 1))
        tac__fmi_fail(self->instance, "the FMU falls behind, since its events are %g s apart: %s",
                      length, tac__advise_resolution(length));
}

/* Steps to the grid, or to an event before it. Returns the time that the FMU has reached. */
static tac_time step(tac__fmu *self) {
    const tac__fmu_plan *plan = self->plan;
    tac__fmu_progress *progress = &self->progress;
    fix_inputs(self);
    double from = progress->seconds;
    bool is_cut = progress->next_event < INFINITY && plan->archive->description.has_variable_step &&
                  tac__fmi_time(progress->next_event) <= progress->grid;
    progress->seconds = is_cut ? progress->next_event : tac__fmi_seconds(progress->grid);
    double length = is_cut || progress->is_off_grid ? progress->seconds - from : plan->step_seconds;
    progress->is_off_grid = is_cut;

    tac__fmi_outcome outcome;
    tac__fmi_step(self->instance, from, length, &outcome);
    progress->has_event = outcome.has_event;
    progress->ends = outcome.ends;
    if (plan->runs_ahead && (outcome.is_early || (outcome.ends && outcome.reached > from)))
        note_early_return(self, from, outcome.reached);
    else
        progress->stalls = 0;
    if (progress->is_off_grid)
        check_lag(self, progress->seconds - from);
    return time_reached(self);
}

/* Communication points. */

/* In event mode, which it leaves. A next event that is not in the future is no reason to stop. */
static void settle(tac__fmu *self, tac__fmu_sending sending) {
    tac__fmu_progress *progress = &self->progress;
    double next = tac__fmi_settle(self->instance, &progress->ends);
    progress->next_event = next > progress->seconds ? next : INFINITY;
    tac__fmu_send_outputs(self, sending);
    if (!progress->ends)
        tac__fmi_enter_step_mode(self->instance);
}

static void handle_event(tac__fmu *self, tac__fmu_sending sending) {
    tac__fmi_enter_event_mode(self->instance);
    tac__fmu_set_inputs(self);
    settle(self, sending);
}

TAC__COLD static void report_end(tac__fmu *self) {
    const tac_error *failure = &self->instance->failure;
    char message[TAC_MESSAGE_SIZE] = "the FMU asks to end the run";
    tac__fmi_quote(self->instance, message, sizeof message);
    pass_on_log(self);
    if (failure->status) {
        tac_fail(self, "%s", failure->message);
    } else {
        tac_log(self, TAC_LOG_WARNING, "%s", message);
        tac__stop(&self->stopper);
    }
}

static bool goes_on(tac__fmu *self) {
    if (TAC__UNLIKELY(self->progress.ends || self->instance->failure.status)) {
        report_end(self);
        return false;
    }
    pass_on_log(self);
    return true;
}

static void leave_point(tac__fmu *self) {
    tac__fmu_progress *progress = &self->progress;
    tac_time now = tac_now(self);
    progress->point = now;
    progress->has_inputs = false;
    if (progress->grid <= now)
        progress->grid = tac__time_after(progress->grid, self->plan->step);
    if (!goes_on(self))
        return;
    if (self->plan->runs_ahead)
        tac__schedule_small(&self->ahead, 1, (tac__parcel){0});
    else
        schedule(self, progress->grid - now, ARRIVE);
}

static void start(tac__fmu *self) {
    tac_time now = tac_now(self);
    self->progress =
        (tac__fmu_progress){.grid = now, .seconds = tac__fmi_seconds(now), .next_event = INFINITY};
    tac__fmu_initialise(self, self->progress.seconds, true);
    if (self->instance->uses_events)
        settle(self, TAC__FMU_ALL);
    else
        tac__fmu_send_outputs(self, TAC__FMU_ALL);
    leave_point(self);
}

static bool has_event(tac__fmu *self) {
    const tac__fmu_progress *progress = &self->progress;
    return progress->has_event || progress->next_event <= progress->seconds ||
           tac__fmi_time(progress->next_event) <= tac_now(self) || tac__fmu_has_input_event(self);
}

static void arrive(tac__fmu *self) {
    if (!self->plan->runs_ahead)
        step(self);
    if (self->instance->uses_events && !self->progress.ends && has_event(self))
        handle_event(self, TAC__FMU_SAMPLED);
    else
        tac__fmu_send_outputs(self, TAC__FMU_SAMPLED);
    leave_point(self);
}

/* To discrete inputs that have come at a communication point, after its outputs were sent. */
static void react(tac__fmu *self) {
    self->progress.will_react = false;
    if (!tac__fmu_has_input_event(self))
        return;
    handle_event(self, TAC__FMU_CHANGED);
    goes_on(self);
}

/* The handlers. */

void tac__fmu_on_init(void *model) {
    schedule(model, 0, AWAIT_INPUTS);
}

void tac__fmu_on_due(tac__model *model, const tac__envelope *envelope) {
    tac__fmu *self = tac__self_of(model);
    due what;
    memcpy(&what, &envelope->payload, sizeof what);
    if (what == ARRIVE)
        arrive(self);
    else if (what == REACT && !self->progress.ends)
        react(self);
    else if (what == AWAIT_INPUTS)
        schedule(self, 0, START);
    else if (what == START)
        start(self);
}

/* A failure waits for the end of the step, as outputs do, since the run may not go that far. */
void tac__fmu_on_ahead(tac__model *model, const tac__envelope *envelope) {
    (void)envelope;
    tac__fmu *self = tac__self_of(model);
    if (self->progress.ends)
        return;
    tac_time reached = step(self);
    if (!self->progress.ends)
        pass_on_log(self);
    schedule(self, TAC__MAX(reached - tac_now(self), 0), ARRIVE);
}

void tac__fmu_on_input(tac__model *model, const tac__envelope *envelope) {
    tac__fmu *self = tac__self_of(model);
    tac__fmu_progress *progress = &self->progress;
    const tac__fmu_slot *inputs = self->plan->inputs.items;
    size_t index = (size_t)(envelope->to - (tac__port *)tac__fmu_part(self, inputs->port));
    if (self->instance->is_initialised && !progress->ends) {
        if (tac_now(self) > progress->point) {
            fix_inputs(self);
            pass_on_log(self);
        } else if (self->instance->uses_events && !progress->will_react &&
                   inputs[index].variable->variability != TAC__FMI_CONTINUOUS) {
            progress->will_react = true;
            schedule(self, 0, REACT);
        }
    }
    const tac__value_info *info = &envelope->to->info->value;
    tac__fmu_store_input(self, index, info, tac__value_in(envelope, info));
    if (!info->is_small)
        tac__discard_box(model, envelope);
}
