/* The typed skin of <tactus/continuous.h>. To the library, a state is an array of doubles. */
#ifndef TACTUS_DETAIL_CONTINUOUS_H
#define TACTUS_DETAIL_CONTINUOUS_H

#include <tactus/model.h>
#include <tactus/schedule.h>

TAC__BEGIN_API

#define TAC__CROSSINGS_MAX 8
#define TAC__TERMS 6

/* The settings of a TAC_CONTINUOUS. Zero stands for the default. */
typedef struct tac_solver {
    double relative, absolute;
    tac_duration max_step;
    uint64_t max_stiff_steps;
} tac_solver;

/* How far the integration has come. */
typedef struct tac__course {
    tac_time start, end; /* of the latest step */
    double next_step;    /* in seconds */
    uint64_t stiff_steps;
    uint64_t digest;                       /* of `value`, as the library left it */
    tac_time crossed[TAC__CROSSINGS_MAX];  /* when each crossing last came */
    tac_duration gaps[TAC__CROSSINGS_MAX]; /* and how long after the one before */
    tac_time due;                          /* when the timer is */
    uint8_t coming;                        /* a bit for each crossing that comes then */
    uint8_t above;                         /* and for each that was above zero before a change */
    bool has_started;
    bool is_changed; /* `value` is the state at `start`, and no step has been taken from there */
} tac__course;

typedef struct tac__crossing {
    const char *name;
    double (*distance)(const void *self, const double *state);
    size_t input; /* its offset in the model */
} tac__crossing;

typedef struct tac__dynamics {
    void (*derive)(const void *self, const double *state, double *rates);
    const tac_type *type; /* of the member */
    size_t member, timer; /* their offsets in the model */
    size_t size;          /* how many numbers the state has */
    const tac__crossing *crossings;
    size_t crossing_count;
} tac__dynamics;

void tac__continuous_sample(void *self, const tac__dynamics *dynamics);
void tac__continuous_change(void *self, const tac__dynamics *dynamics);
void tac__continuous_wake(void *self, const tac__dynamics *dynamics);

TAC__END_API

TAC_STRUCT(tac_solver, relative, absolute, (max_step, tac_duration), max_stiff_steps);
TAC_STRUCT(tac__course, (start, tac_time), (end, tac_time), next_step, stiff_steps, digest,
           (crossed, tac_time), (gaps, tac_duration), (due, tac_time), coming, above, has_started,
           is_changed);

#define TAC__STATE_OF(Model, member) __typeof__(TAC__MEMBER(Model, member).value)

#define TAC__DYNAMICS_ONE(Model, member, timer) TAC__DYNAMICS(Model, member, timer, NULL, 0)

#define TAC__DYNAMICS_MANY(Model, member, timer, ...)                                           \
    static_assert(TAC__COUNT(__VA_ARGS__) <= TAC__CROSSINGS_MAX, "there are over 8 crossings"); \
    typedef TAC__STATE_OF(Model, member) tac__State_##Model;                                    \
    TAC__EACH(TAC__DEFINE_DISTANCE, Model, __VA_ARGS__)                                         \
    static const tac__crossing tac__crossings_##Model[] = {                                     \
        TAC__EACH(TAC__LIST_CROSSING, Model, __VA_ARGS__)};                                     \
    TAC__DYNAMICS(Model, member, timer, tac__crossings_##Model, TAC__COUNT(__VA_ARGS__))

#define TAC__DEFINE_DISTANCE(Model, input)                                                   \
    static_assert(TAC__IS(&TAC__MEMBER(Model, input), TAC__INPUTS) &&                        \
                      TAC__SAME(TAC__VALUE_OF(&TAC__MEMBER(Model, input)), tac_nothing),     \
                  #input " is not a TAC_INPUT(void)");                                       \
    static double tac__distance_##Model##_##input(const void *self, const double *numbers) { \
        tac__State_##Model state;                                                            \
        memcpy(&state, numbers, sizeof state);                                               \
        return Model##_crossing_##input((const Model *)self, state);                         \
    }
#define TAC__LIST_CROSSING(Model, input) \
    {#input, tac__distance_##Model##_##input, offsetof(Model, input)},

#define TAC__DYNAMICS(Model, member, timer, crossings, count)                                 \
    static void tac__derive_##Model(const void *self, const double *numbers, double *rates) { \
        TAC__STATE_OF(Model, member) state;                                                   \
        memcpy(&state, numbers, sizeof state);                                                \
        state = Model##_derivative((const Model *)self, state);                               \
        memcpy(rates, &state, sizeof state);                                                  \
    }                                                                                         \
    static inline const tac__dynamics *tac__dynamics_##Model(tac__dynamics *dynamics) {       \
        typedef __typeof__(TAC__MEMBER(Model, member)) tac__Member;                           \
        const tac__dynamics filled = {tac__derive_##Model,                                    \
                                      TAC__TYPE_OF(tac__Member),                              \
                                      offsetof(Model, member),                                \
                                      offsetof(Model, timer),                                 \
                                      sizeof(TAC__STATE_OF(Model, member)) / sizeof(double),  \
                                      crossings,                                              \
                                      count};                                                 \
        *dynamics = filled;                                                                   \
        return dynamics;                                                                      \
    }                                                                                         \
    TAC__UNUSED static TAC__STATE_OF(Model, member) Model##_sample(Model *self) {             \
        tac__dynamics dynamics;                                                               \
        tac__continuous_sample(self, tac__dynamics_##Model(&dynamics));                       \
        return self->member.value;                                                            \
    }                                                                                         \
    TAC__UNUSED static TAC__STATE_OF(Model, member) * Model##_change(Model *self) {           \
        tac__dynamics dynamics;                                                               \
        tac__continuous_change(self, tac__dynamics_##Model(&dynamics));                       \
        return &self->member.value;                                                           \
    }                                                                                         \
    TAC_HANDLER(Model, timer) {                                                               \
        tac__dynamics dynamics;                                                               \
        tac__continuous_wake(self, tac__dynamics_##Model(&dynamics));                         \
    }                                                                                         \
    static_assert(TAC__IS(&TAC__MEMBER(Model, timer), TAC_PORT_TIMER),                        \
                  #timer " is not a TAC_TIMER(void)")

#endif
