/* Sampling and changing a continuous state, and making events of its crossings. */
#include "parts/integrator.h"

#include "base/memory.h"

typedef TAC_TIMER(void) timer;
typedef TAC_INPUT(void) input;

static tac__plant plant_of(void *self, const tac__dynamics *dynamics) {
    const size_t n = dynamics->size;
    double *value = (double *)((char *)self + dynamics->member);
    tac_solver *solver = (tac_solver *)(value + n);
    tac__course *course = (tac__course *)(solver + 1);
    double *terms = (double *)(course + 1);
    return (tac__plant){self,   dynamics, n,         value,         solver,
                        course, terms,    terms + n, terms + 2 * n, terms + 3 * n};
}

static void wake_at(const tac__plant *plant, tac_time time) {
    timer *wake = (timer *)((char *)plant->self + plant->dynamics->timer);
    plant->course->due = time;
    if (time < TAC_TIME_MAX)
        tac_arm(wake, tac_in_phase(time == tac_now(plant->self) ? tac_phase(plant->self) : 0,
                                   tac_at(time)));
}

/* Bringing the state up to date. */

static bool is_of_doubles(const tac_type *type) {
    if (type->kind == TAC_KIND_ARRAY)
        return is_of_doubles(type->element);
    if (type->kind != TAC_KIND_STRUCT)
        return type->kind == TAC_KIND_FLOAT && type->size == sizeof(double);
    for (size_t i = 0; i < type->count; i++)
        if (!is_of_doubles(type->fields[i].type))
            return false;
    return true;
}

static bool start(const tac__plant *plant) {
    const tac_type *state = plant->dynamics->type->fields[0].type;
    const tac_solver *solver = plant->solver;
    if (state->kind != TAC_KIND_STRUCT || !is_of_doubles(state))
        tac_fail(plant->self, "a continuous state is a struct of doubles, which %s is not",
                 state->name);
    else if (!(solver->relative >= 0 && solver->absolute >= 0) || solver->max_step < 0)
        tac_fail(plant->self, "a setting of its solver is negative or NaN");
    else
        plant->course->has_started = true;
    plant->course->next_step = 1e-3;
    return plant->course->has_started;
}

static uint64_t digest_of_value(const tac__plant *plant) {
    uint64_t digest = 0;
    for (size_t i = 0; i < plant->size; i++)
        digest = digest * TAC__GOLDEN_RATIO + tac__eight_bytes(&plant->value[i], sizeof(double), 0);
    return digest;
}

/* Otherwise a new state would be lost, and a new input would be taken to have held since the latest
 * step, or not at all. */
static bool is_as_it_was_left(const tac__plant *plant) {
    double rates[TAC_CONTINUOUS_MAX];
    plant->dynamics->derive(plant->self, plant->last, rates);
    bool has_same_rates = memcmp(rates, plant->rates, plant->size * sizeof(double)) == 0;
    if (has_same_rates && digest_of_value(plant) == plant->course->digest)
        return true;
    tac_fail(plant->self,
             "%s has changed unannounced: call the model's _change() function before setting it",
             has_same_rates ? "its continuous state" : "something that its derivative reads");
    return false;
}

static bool catch_up(const tac__plant *plant) {
    tac__course *course = plant->course;
    const tac_time now = tac_now(plant->self);
    if (course->is_changed)
        return true;
    if (course->start < 0 || course->end < course->start) {
        tac_fail(plant->self, "the times of its continuous state are damaged");
        return false;
    }
    if (!is_as_it_was_left(plant))
        return false;
    while (course->end < now)
        if (!tac__integrator_step(plant))
            return false;
    tac__integrator_state_at(plant, now, plant->value);
    course->digest = digest_of_value(plant);
    return true;
}

void tac__continuous_sample(void *self, const tac__dynamics *dynamics) {
    const tac__plant plant = plant_of(self, dynamics);
    if (plant.course->has_started)
        catch_up(&plant);
    else
        tac_fail(self, "its continuous state has not started: call its _change() in TAC_INIT");
}

/* Crossings. */

static uint8_t above_zero(const tac__plant *plant) {
    unsigned above = 0;
    for (size_t i = 0; i < plant->dynamics->crossing_count; i++)
        if (tac__crossing_distance(plant, &plant->dynamics->crossings[i], plant->value) > 0)
            above |= 1U << i;
    return (uint8_t)above;
}

/* At this rate the next would be too close to tell from this one, and would be missed. */
static bool piles_up(tac__course *course, size_t index, tac_time now) {
    enum { CLOSE = 100000, TOO_CLOSE = 32 };
    tac_duration before = course->gaps[index];
    tac_duration gap = course->gaps[index] = now - course->crossed[index];
    course->crossed[index] = now;
    return before > 0 && before < CLOSE && gap < CLOSE &&
           gap * gap < TOO_CLOSE * (before > gap ? before : gap);
}

static void announce(const tac__plant *plant, unsigned crossed, bool is_by_change) {
    const tac_time now = tac_now(plant->self);
    for (size_t i = 0; crossed >> i; i++) {
        const tac__crossing *crossing = &plant->dynamics->crossings[i];
        if (!(crossed >> i & 1))
            continue;
        if (!is_by_change && piles_up(plant->course, i, now))
            tac_fail(plant->self,
                     "the crossings of %s come ever closer together, or too close for the "
                     "resolution: give the model a state of "
                     "rest or some hysteresis, or choose a finer TAC_RESOLUTION",
                     crossing->name);
        tac_schedule((input *)((char *)plant->self + crossing->input),
                     tac_in_phase(tac_phase(plant->self), tac_after(0)));
    }
}

/* Those that are due now have come, even if a change gets in before the timer. */
static void announce_due(const tac__plant *plant) {
    tac__course *course = plant->course;
    if (course->due == tac_now(plant->self))
        announce(plant, course->coming, false);
    course->coming = 0;
}

static void plan(const tac__plant *plant, bool follows_change) {
    tac__course *course = plant->course;
    const tac_time now = tac_now(plant->self);
    if (course->end == now && !tac__integrator_step(plant))
        return;
    tac_time due = course->end;
    for (size_t i = 0; i < plant->dynamics->crossing_count && due != TAC_TIME_NEVER; i++) {
        tac_time time =
            tac__crossing_find(plant, &plant->dynamics->crossings[i], now, follows_change);
        if (time < due)
            course->coming = 0;
        if (time <= due) {
            course->coming |= (uint8_t)(1U << i);
            due = time;
        }
    }
    wake_at(plant, due);
}

/* Steps that are always cut short would otherwise grow until the part that is used is imprecise. */
static void cut_step(tac__course *course, tac_time now) {
    if (now < course->end) {
        double used = tac_to_seconds(now - course->start);
        double whole = tac_to_seconds(course->end - course->start);
        double most = 5 * used > whole / 5 ? 5 * used : whole / 5;
        course->next_step = most < course->next_step ? most : course->next_step;
    }
    course->start = course->end = now;
    course->is_changed = true;
}

/* The handler has yet to make its change, so the timer takes it up in the next round. */
void tac__continuous_change(void *self, const tac__dynamics *dynamics) {
    const tac__plant plant = plant_of(self, dynamics);
    tac__course *course = plant.course;
    const tac_time now = tac_now(self);
    const bool is_first = !course->has_started;
    if (course->is_changed || !(is_first ? start(&plant) : catch_up(&plant)))
        return;
    cut_step(course, now);
    announce_due(&plant);
    course->above = is_first ? 0 : above_zero(&plant);
    wake_at(&plant, now);
}

void tac__continuous_wake(void *self, const tac__dynamics *dynamics) {
    const tac__plant plant = plant_of(self, dynamics);
    tac__course *course = plant.course;
    const bool follows_change = course->is_changed;
    if (follows_change) {
        tac__integrator_restart(&plant);
        course->digest = digest_of_value(&plant);
    }
    if (!dynamics->crossing_count || !(follows_change || catch_up(&plant)))
        return;
    uint8_t above = above_zero(&plant);
    if (follows_change)
        announce(&plant, course->above & ~(unsigned)above, true);
    else
        announce_due(&plant);
    plan(&plant, follows_change);
}
