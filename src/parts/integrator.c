/* The Dormand-Prince pair, with its interpolant of order 4. Steps are whole units of time. */
#include "parts/integrator.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <tactus/time_text.h>

enum { STAGES = 7, NAME_SIZE = 128 };

/* The pair is stable up to 3.3 times the fastest time constant, and accurate only well below. */
#define STIFF_STEP 2.5

/* One attempt at a step. Each array is `size` numbers. */
typedef struct {
    double *k[STAGES];
    double *sixth, *end; /* the states at which the last two stages are taken */
    double seconds;
    double error; /* the mean square, in tolerances */
} trial;

static double or_default(double setting, double otherwise) {
    return setting > 0 ? setting : otherwise;
}

static void take_stages(const tac__plant *plant, const trial *step) {
    void (*derive)(const void *, const double *, double *) = plant->dynamics->derive;
    const double *y = plant->last;
    const double h = step->seconds;
    double *const *k = step->k;
    double *at = step->sixth;
    const size_t n = plant->size;
    for (size_t i = 0; i < n; i++)
        at[i] = y[i] + h / 5 * k[0][i];
    derive(plant->self, at, k[1]);
    for (size_t i = 0; i < n; i++)
        at[i] = y[i] + h * (3. / 40 * k[0][i] + 9. / 40 * k[1][i]);
    derive(plant->self, at, k[2]);
    for (size_t i = 0; i < n; i++)
        at[i] = y[i] + h * (44. / 45 * k[0][i] - 56. / 15 * k[1][i] + 32. / 9 * k[2][i]);
    derive(plant->self, at, k[3]);
    for (size_t i = 0; i < n; i++)
        at[i] = y[i] + h * (19372. / 6561 * k[0][i] - 25360. / 2187 * k[1][i] +
                            64448. / 6561 * k[2][i] - 212. / 729 * k[3][i]);
    derive(plant->self, at, k[4]);
    for (size_t i = 0; i < n; i++)
        at[i] = y[i] + h * (9017. / 3168 * k[0][i] - 355. / 33 * k[1][i] + 46732. / 5247 * k[2][i] +
                            49. / 176 * k[3][i] - 5103. / 18656 * k[4][i]);
    derive(plant->self, at, k[5]);
    for (size_t i = 0; i < n; i++)
        step->end[i] =
            y[i] + h * (35. / 384 * k[0][i] + 500. / 1113 * k[2][i] + 125. / 192 * k[3][i] -
                        2187. / 6784 * k[4][i] + 11. / 84 * k[5][i]);
    derive(plant->self, step->end, k[6]);
}

/* In tolerances. It is NaN if the step has left the finite numbers. */
static inline double error_of(const tac__plant *plant, const trial *step, size_t i) {
    double *const *k = step->k;
    double error = 71. / 57600 * k[0][i] - 71. / 16695 * k[2][i] + 71. / 1920 * k[3][i] -
                   17253. / 339200 * k[4][i] + 22. / 525 * k[5][i] - 1. / 40 * k[6][i];
    double before = fabs(plant->last[i]);
    double after = fabs(step->end[i]);
    double allowed = or_default(plant->solver->absolute, 1e-10) +
                     or_default(plant->solver->relative, 1e-8) * (before > after ? before : after);
    return isfinite(after) ? step->seconds * error / allowed : NAN;
}

static void attempt(const tac__plant *plant, trial *step, tac_duration length) {
    step->seconds = tac_to_seconds(length);
    take_stages(plant, step);
    double sum = 0;
    for (size_t i = 0; i < plant->size; i++) {
        double error = error_of(plant, step, i);
        sum += error * error;
    }
    step->error = sum / (double)plant->size;
}

/* The eighth root of the square stands in for the tenth, and needs no call of pow(). */
static double growth_after(const trial *step) {
    double growth = 0.8 / sqrt(sqrt(sqrt(step->error)));
    return growth > 5 ? 5 : growth > 0.2 ? growth : 0.2;
}

static tac_duration next_length(const tac__plant *plant) {
    tac_duration length = TAC_SECONDS(plant->course->next_step);
    tac_duration longest = TAC_TIME_MAX - plant->course->end;
    if (plant->solver->max_step > 0 && plant->solver->max_step < longest)
        longest = plant->solver->max_step;
    return length < 1 ? 1 : length < longest ? length : longest;
}

/* Appends the path of the number at `offset`, such as ".position[2]". */
static void name_number(const tac_type *type, size_t offset, char name[NAME_SIZE]) {
    while (type->kind != TAC_KIND_FLOAT) {
        size_t used = strlen(name);
        if (type->kind == TAC_KIND_ARRAY) {
            type = type->element;
            snprintf(name + used, NAME_SIZE - used, "[%zu]", offset / type->size);
            offset %= type->size;
            continue;
        }
        const tac_field *field = &type->fields[type->count - 1];
        while (field->offset > offset)
            field--;
        snprintf(name + used, NAME_SIZE - used, ".%s", field->name);
        type = field->type;
        offset -= field->offset;
    }
}

/* The number that first left the finite ones, or else the one with the greatest error. */
static size_t culprit_of(const tac__plant *plant, const trial *step) {
    for (size_t stage = 0; stage < STAGES; stage++)
        for (size_t i = 0; i < plant->size; i++)
            if (!isfinite(plant->last[i]) || !isfinite(step->k[stage][i]))
                return i;
    size_t worst = 0;
    for (size_t i = 0; i < plant->size; i++)
        if (!(fabs(error_of(plant, step, i)) <= fabs(error_of(plant, step, worst))))
            worst = i;
    return worst;
}

static bool give_up(const tac__plant *plant, const trial *step, const char *cause) {
    char name[NAME_SIZE] = "";
    size_t culprit = culprit_of(plant, step);
    name_number(plant->dynamics->type->fields[0].type, culprit * sizeof(double), name);
    tac_fail(plant->self, "cannot integrate past %s, where %s is %g: %s",
             tac_time_text(plant->course->end).text, name + 1, plant->last[culprit], cause);
    return false;
}

/* The last two stages are of one time, so they differ by the fastest rate of the system. */
static bool is_stiff(const tac__plant *plant, const trial *step) {
    double rates = 0;
    double states = 0;
    for (size_t i = 0; i < plant->size; i++) {
        rates += (step->k[6][i] - step->k[5][i]) * (step->k[6][i] - step->k[5][i]);
        states += (step->end[i] - step->sixth[i]) * (step->end[i] - step->sixth[i]);
    }
    return step->seconds * step->seconds * rates > STIFF_STEP * STIFF_STEP * states;
}

static bool bears_stiffness(const tac__plant *plant, const trial *step) {
    uint64_t most = plant->solver->max_stiff_steps ? plant->solver->max_stiff_steps : 10000000;
    if (!is_stiff(plant, step) || ++plant->course->stiff_steps <= most)
        return true;
    char cause[192];
    snprintf(cause, sizeof cause,
             "the system is stiff, and has taken %" PRIu64 " steps of about %.2g s; leave out its "
             "fastest part, or raise solver.max_stiff_steps",
             most, step->seconds);
    return give_up(plant, step, cause);
}

static void accept_step(const tac__plant *plant, const trial *step, tac_duration length) {
    double *const *k = step->k;
    const size_t n = plant->size;
    const double h = step->seconds;
    for (size_t i = 0; i < n; i++) {
        double rise = step->end[i] - plant->last[i];
        double bend = h * k[0][i] - rise;
        plant->bends[i] = bend;
        plant->bends[n + i] = rise - h * k[6][i] - bend;
        plant->bends[2 * n + i] =
            h * (-12715105075. / 11282082432 * k[0][i] + 87487479700. / 32700410799 * k[2][i] -
                 10690763975. / 1880347072 * k[3][i] + 701980252875. / 199316789632 * k[4][i] -
                 1453857185. / 822651844 * k[5][i] + 69997945. / 29380423 * k[6][i]);
        plant->first[i] = plant->last[i];
        plant->last[i] = step->end[i];
        plant->rates[i] = k[6][i];
    }
    plant->course->start = plant->course->end;
    plant->course->end += length;
}

void tac__integrator_restart(const tac__plant *plant) {
    memcpy(plant->last, plant->value, plant->size * sizeof(double));
    plant->dynamics->derive(plant->self, plant->last, plant->rates);
    plant->course->stiff_steps = 0;
    plant->course->is_changed = false;
}

/* A state whose rates are all zero stays as it is, so one step takes it to the end of time. */
static bool rests(const tac__plant *plant) {
    for (size_t i = 0; i < plant->size; i++)
        if (plant->rates[i] != 0 || !isfinite(plant->last[i]))
            return false;
    memcpy(plant->first, plant->last, plant->size * sizeof(double));
    memset(plant->bends, 0, 3 * plant->size * sizeof(double));
    plant->course->start = plant->course->end;
    plant->course->end = TAC_TIME_NEVER;
    return true;
}

bool tac__integrator_step(const tac__plant *plant) {
    if (rests(plant))
        return true;
    double room[(STAGES + 1) * TAC_CONTINUOUS_MAX];
    trial step = {.k = {plant->rates}, .sixth = room, .end = room + STAGES * plant->size};
    for (size_t stage = 1; stage < STAGES; stage++)
        step.k[stage] = room + stage * plant->size;
    for (;;) {
        tac_duration length = next_length(plant);
        attempt(plant, &step, length);
        plant->course->next_step = step.seconds * growth_after(&step);
        if (step.error <= 1) {
            if (!bears_stiffness(plant, &step))
                return false;
            accept_step(plant, &step, length);
            return true;
        }
        if (next_length(plant) == length) /* two units, shortened a little, round to two */
            plant->course->next_step = tac_to_seconds(length - 1);
        if (length == 1)
            return give_up(
                plant, &step,
                isnan(step.error)
                    ? "it or its rate is NaN or infinite"
                    : "it needs steps below the resolution of time, so TAC_RESOLUTION is "
                      "too coarse, the system is stiff, or its rate jumps or grows without bound");
    }
}

void tac__integrator_state_at(const tac__plant *plant, tac_time time, double *state) {
    const tac__course *course = plant->course;
    const size_t n = plant->size;
    if (time == course->end) {
        memcpy(state, plant->last, n * sizeof(double));
        return;
    }
    const double *bends = plant->bends;
    double gone = (double)(time - course->start) / (double)(course->end - course->start);
    double left = 1 - gone;
    for (size_t i = 0; i < n; i++) {
        double curve = bends[i] + gone * (bends[n + i] + left * bends[2 * n + i]);
        state[i] = plant->first[i] + gone * (plant->last[i] - plant->first[i] + left * curve);
    }
}
