/* The code of every FMU in these tests, for FMI 2 and 3 at once. toy.h has its variables.
 *
 * It integrates `gain * u`, does what its parameters say, and fails any call that the standard does
 * not allow just then.
 */
#include "fmi/standard.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32 /* whose fopen() takes no UTF-8 */
#include "os/libc.h"
#define fopen(path, mode) tac__fopen(path, false)
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter, bugprone-macro-*) */

TAC__FMI2_FUNCTIONS(TAC__FMI2_PROTOTYPE)
TAC__FMI3_FUNCTIONS(TAC__FMI3_PROTOTYPE)

// clang-format off
enum {
    TIME, U, Y, GAIN, STEPS, FROM, LENGTH, EARLY_AT, PERIOD, EVENTS, TROUBLE_AT, TROUBLE, LEVEL,
    ECHO, N, VECTOR, DOUBLED, RESOURCES, NOTE, NUMBERS,
    FIRST_PASSED = 100, /* an even reference is an input, and the next gives it back */
};
// clang-format on
enum { FAILS = 1, DISCARDS, ENDS, DIES, STALLS, NEVER_SETTLES, SAVES_ADDRESS, CANNOT_SAVE };
enum { NEW = 1, CONFIGURING = 2, INITIALISING = 4, IN_EVENT = 8, STEPPING = 16, OVER = 32 };

typedef struct {
    double numbers[NUMBERS], vector[4];
    struct {
        char bytes[64];
        size_t size;
    } passed[16];
    double next_event;
    const void *address;
    int is_set; /* since the last step, so that nothing may be got */
} state;

typedef struct {
    state now;
    unsigned mode;
    bool uses_events, may_return_early;
    char resources[1024], note[32];
    void *environment;
    tac__fmi3_logger *logger;
    const tac__fmi2_callbacks *callbacks;
} toy;

static int instances, steps; /* the globals that two models must not share */

static tac__fmi_status say(const toy *self, tac__fmi_status status, const char *text) {
    if (self->callbacks)
        self->callbacks->log(self->callbacks->environment, "", status, "", "%s at %d%%", text, 100);
    else
        self->logger(self->environment, status, "", text);
    return status;
}

static tac__fmi_status go(toy *self, unsigned from, unsigned to) {
    if (!(self->mode & from))
        return say(self, TAC__FMI_ERROR, "illegal call");
    self->mode = to ? to : self->mode;
    return TAC__FMI_OK;
}

static toy *toy_new(const char *token, const char *resources) {
    toy *self = strcmp(token, "toy") == 0 && instances == 0 ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    instances++;
    self->mode = NEW;
    self->now.numbers[GAIN] = 1;
    self->now.numbers[N] = 2;
    snprintf(self->resources, sizeof self->resources, "%s", resources);
    return self;
}

static tac__fmi_status make_trouble(toy *self, bool *ends) {
    switch ((int)self->now.numbers[TROUBLE]) {
    case FAILS:
        self->mode = 0;
        return say(self, TAC__FMI_ERROR, "the solver\ndiverged");
    case DISCARDS:
        return say(self, TAC__FMI_DISCARD, "too long a step");
    case ENDS:
        *ends = true;
        return say(self, TAC__FMI_OK, "the tank is empty");
    case DIES:
        self->mode = OVER | NEW;
        return say(self, TAC__FMI_FATAL, "all is lost");
    default:
        return TAC__FMI_OK;
    }
}

tac__fmi_status fmi3DoStep(void *instance, double from, double length, bool never_goes_back,
                           bool *has_event, bool *ends, bool *is_early, double *reached) {
    toy *self = instance;
    double *numbers = self->now.numbers;
    if (go(self, STEPPING, 0) || !(length > 0) || fabs(from - numbers[TIME]) > 1e-12 * (1 + from))
        return say(self, TAC__FMI_ERROR, "illegal step");
    if (self->now.next_event > 0 && from + length > self->now.next_event + 1e-12)
        return say(self, TAC__FMI_ERROR, "an event was missed");
    *is_early =
        self->may_return_early && from < numbers[EARLY_AT] && numbers[EARLY_AT] < from + length;
    *reached = *is_early ? numbers[EARLY_AT] : from + length;
    *has_event = *is_early && self->uses_events;
    *ends = false;
    if (numbers[TROUBLE] == STALLS) {
        *is_early = true;
        *reached = from;
    }
    numbers[Y] += numbers[GAIN] * numbers[U] * (*is_early ? *reached - from : length);
    numbers[FROM] = from;
    numbers[LENGTH] = length;
    numbers[TIME] = *reached;
    numbers[ECHO] = numbers[LEVEL];
    self->now.is_set = false;
    steps++;
    return *reached >= numbers[TROUBLE_AT] ? make_trouble(self, ends) : TAC__FMI_OK;
}

tac__fmi_status fmi3UpdateDiscreteStates(void *instance, bool *needs_more, bool *ends,
                                         bool *has_new_nominals, bool *has_new_states,
                                         bool *has_next_event, double *next_event) {
    toy *self = instance;
    double *numbers = self->now.numbers;
    /* The echo takes two iterations, so that an importer that stops at one is found out. */
    *needs_more = numbers[ECHO] != numbers[LEVEL] || numbers[TROUBLE] == NEVER_SETTLES;
    numbers[ECHO] = numbers[ECHO] == -1 || !*needs_more ? numbers[LEVEL] : -1;
    if (numbers[PERIOD] > 0 && numbers[TIME] >= self->now.next_event - 1e-12)
        self->now.next_event += numbers[PERIOD];
    numbers[EVENTS] += !*needs_more && numbers[TIME] > 0;
    *ends = *has_new_nominals = *has_new_states = false;
    *has_next_event = numbers[PERIOD] != 0;
    *next_event = self->now.next_event;
    self->now.is_set = false;
    return go(self, IN_EVENT, 0);
}

/* Values. */

static size_t count_of(const toy *self, uint32_t reference) {
    return reference == VECTOR || reference == DOUBLED ? (size_t)self->now.numbers[N] : 1;
}

static tac__fmi_status check(toy *self, const uint32_t *references, size_t count, size_t values,
                             bool sets) {
    for (size_t i = 0; i < count; i++) {
        values -= count_of(self, references[i]);
        bool is_input = references[i] == U || references[i] == GAIN || references[i] == VECTOR;
        bool is_discrete = references[i] == LEVEL || references[i] >= FIRST_PASSED;
        unsigned running = is_discrete && self->uses_events ? IN_EVENT : IN_EVENT | STEPPING;
        unsigned modes = references[i] == N        ? CONFIGURING
                         : is_input || is_discrete ? NEW | INITIALISING | running
                                                   : NEW;
        if (go(self, sets || references[i] == VECTOR ? modes : IN_EVENT | STEPPING, 0))
            return TAC__FMI_ERROR;
    }
    self->now.is_set |= sets && self->mode == STEPPING;
    if (values || (!sets && self->now.is_set))
        return say(self, TAC__FMI_ERROR, "illegal access");
    return TAC__FMI_OK;
}

static double *number_at(toy *self, uint32_t reference, size_t index) {
    self->now.numbers[STEPS] = steps;
    if (reference == DOUBLED)
        self->now.numbers[DOUBLED] = 2 * self->now.vector[index];
    return reference == VECTOR ? &self->now.vector[index] : &self->now.numbers[reference];
}

#define PASSED(self, reference) (&((toy *)(self))->now.passed[((reference)-FIRST_PASSED) / 2])

#define ACCESSORS(unused, KIND, Name, T)                                                      \
    tac__fmi_status fmi3Get##Name(TAC__FMI3_VARIABLES, T *values, size_t value_count) {       \
        tac__fmi_status status = check(instance, references, count, value_count, false);      \
        for (size_t i = 0; !status && i < count; i++)                                         \
            for (size_t k = 0; k < count_of(instance, references[i]); k++, values++)          \
                if (references[i] >= FIRST_PASSED)                                            \
                    memcpy(values, PASSED(instance, references[i])->bytes, sizeof(T));        \
                else                                                                          \
                    *values = (T)*number_at(instance, references[i], k);                      \
        return status;                                                                        \
    }                                                                                         \
    tac__fmi_status fmi3Set##Name(TAC__FMI3_VARIABLES, T const *values, size_t value_count) { \
        tac__fmi_status status = check(instance, references, count, value_count, true);       \
        for (size_t i = 0; !status && i < count; i++)                                         \
            for (size_t k = 0; k < count_of(instance, references[i]); k++, values++)          \
                if (references[i] >= FIRST_PASSED)                                            \
                    memcpy(PASSED(instance, references[i])->bytes, values, sizeof(T));        \
                else                                                                          \
                    *number_at(instance, references[i], k) = (double)*values;                 \
        return status;                                                                        \
    }

TAC__FMI3_PLAIN_TYPES(ACCESSORS, ~)

/* What resources/note.txt has, if the path is plain. */
static const char *note_of(toy *self) {
    char path[sizeof self->resources + 16];
    snprintf(path, sizeof path, "%snote.txt", self->resources);
    FILE *file = fopen(path, "r");
    const char *note = file ? fgets(self->note, sizeof self->note, file) : NULL;
    if (file)
        fclose(file);
    return note;
}

tac__fmi_status fmi3GetString(TAC__FMI3_VARIABLES, const char **values, size_t value_count) {
    toy *self = instance;
    for (size_t i = 0; i < count; i++)
        values[i] = references[i] == RESOURCES ? self->resources
                    : references[i] == NOTE    ? note_of(self)
                                               : PASSED(self, references[i])->bytes;
    return check(self, references, count, value_count, false);
}

tac__fmi_status fmi3SetString(TAC__FMI3_VARIABLES, const char *const *values, size_t value_count) {
    for (size_t i = 0; i < count; i++)
        snprintf(PASSED(instance, references[i])->bytes, 64, "%s", values[i]);
    return check(instance, references, count, value_count, true);
}

tac__fmi_status fmi3GetBinary(TAC__FMI3_VARIABLES, size_t *sizes, const uint8_t **values,
                              size_t value_count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = (const uint8_t *)PASSED(instance, references[i])->bytes;
        sizes[i] = PASSED(instance, references[i])->size;
    }
    return check(instance, references, count, value_count, false);
}

tac__fmi_status fmi3SetBinary(TAC__FMI3_VARIABLES, const size_t *sizes,
                              const uint8_t *const *values, size_t value_count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(PASSED(instance, references[i])->bytes, values[i], sizes[i]);
        PASSED(instance, references[i])->size = sizes[i];
    }
    return check(instance, references, count, value_count, true);
}

/* Life. */

void *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources,
                                  bool is_visible, bool logs, bool uses_events,
                                  bool may_return_early, const uint32_t *intermediates,
                                  size_t intermediate_count, void *environment,
                                  tac__fmi3_logger *logger, tac__fmi3_updater *updater) {
    bool is_boaster = strcmp(name, "boaster") == 0; /* which has no event mode after all */
    toy *self = is_boaster && uses_events ? NULL : toy_new(token, resources);
    if (!self) {
        logger(environment, TAC__FMI_ERROR, "", "not like that");
        return NULL;
    }
    self->now.vector[3] = 9; /* beyond the start value in its description */
    self->uses_events = uses_events;
    self->may_return_early = may_return_early;
    self->environment = environment;
    self->logger = logger;
    return self;
}

void fmi3FreeInstance(void *instance) {
    if (((toy *)instance)->mode == (OVER | NEW))
        abort(); /* nothing may follow a fatal error */
    instances--;
    free(instance);
}

#define CHANGE(Name, from, to)                   \
    tac__fmi_status fmi3##Name(void *instance) { \
        return go(instance, from, to);           \
    }

CHANGE(EnterConfigurationMode, NEW, CONFIGURING)
CHANGE(ExitConfigurationMode, CONFIGURING, NEW)
CHANGE(ExitInitializationMode, INITIALISING, ((toy *)instance)->uses_events ? IN_EVENT : STEPPING)
CHANGE(EnterEventMode, ((toy *)instance)->uses_events ? STEPPING : 0, IN_EVENT)
CHANGE(EnterStepMode, IN_EVENT, STEPPING)
CHANGE(Terminate, IN_EVENT | STEPPING, OVER)

tac__fmi_status fmi3EnterInitializationMode(void *instance, bool has_tolerance, double tolerance,
                                            double start, bool has_stop, double stop) {
    ((toy *)instance)->now.numbers[TIME] = start;
    return go(instance, NEW, INITIALISING);
}

/* State. */

tac__fmi_status fmi3DeserializeFMUState(void *instance, const uint8_t *bytes, size_t size,
                                        void **made) {
    *made = size == sizeof(state) ? malloc(size) : NULL;
    if (*made)
        memcpy(*made, bytes, size);
    return *made ? TAC__FMI_OK : TAC__FMI_ERROR;
}

tac__fmi_status fmi3GetFMUState(void *instance, void **made) {
    toy *self = instance;
    if (self->now.numbers[TROUBLE] == CANNOT_SAVE)
        return say(self, TAC__FMI_ERROR, "it has no state to give");
    if (self->now.numbers[TROUBLE] == SAVES_ADDRESS)
        self->now.address = self;
    self->now.numbers[STEPS] = steps;
    return fmi3DeserializeFMUState(self, (const uint8_t *)&self->now, sizeof self->now, made);
}

tac__fmi_status fmi3SetFMUState(void *instance, void *saved) {
    toy *self = instance;
    memcpy(&self->now, saved, sizeof self->now);
    steps = (int)self->now.numbers[STEPS];
    return TAC__FMI_OK;
}

tac__fmi_status fmi3FreeFMUState(void *instance, void **saved) {
    free(*saved);
    return TAC__FMI_OK;
}

tac__fmi_status fmi3SerializedFMUStateSize(void *instance, void *saved, size_t *size) {
    *size = sizeof(state);
    return TAC__FMI_OK;
}

tac__fmi_status fmi3SerializeFMUState(void *instance, void *saved, uint8_t *bytes, size_t size) {
    memcpy(bytes, saved, size);
    return TAC__FMI_OK;
}

/* FMI 2, in terms of the above. */

void *fmi2Instantiate(const char *name, unsigned type, const char *guid, const char *resources,
                      const tac__fmi2_callbacks *callbacks, int is_visible, int logs) {
    toy *self = type == TAC__FMI2_CO_SIMULATION ? toy_new(guid, resources) : NULL;
    if (self)
        self->callbacks = callbacks;
    return self;
}

void fmi2FreeInstance(void *instance) {
    fmi3FreeInstance(instance);
}

tac__fmi_status fmi2DoStep(void *instance, double from, double length, int never_goes_back) {
    bool flags[3] = {0};
    double reached;
    tac__fmi_status status =
        fmi3DoStep(instance, from, length, true, &flags[0], &flags[1], &flags[2], &reached);
    return flags[1] ? TAC__FMI_DISCARD : status;
}

tac__fmi_status fmi2GetBooleanStatus(void *instance, unsigned kind, int *value) {
    *value = kind == TAC__FMI2_TERMINATED && ((toy *)instance)->now.numbers[TROUBLE] == ENDS;
    return TAC__FMI_OK;
}

#define AS(Name, parameters, call)          \
    tac__fmi_status fmi2##Name parameters { \
        return call;                        \
    }
#define OLD_ACCESSORS(Name, NewName, T)                                                    \
    AS(Get##Name, (void *self, const unsigned *references, size_t count, T *values),       \
       fmi3Get##NewName(self, references, count, values, count))                           \
    AS(Set##Name, (void *self, const unsigned *references, size_t count, T const *values), \
       fmi3Set##NewName(self, references, count, values, count))

// clang-format off
OLD_ACCESSORS(Real, Float64, double)
OLD_ACCESSORS(Integer, Int32, int)
OLD_ACCESSORS(Boolean, Int32, int)
OLD_ACCESSORS(String, String, const char *)
AS(SetupExperiment, (void *self, int a, double b, double start, int c, double d),
   (((toy *)self)->now.numbers[TIME] = start, go(self, NEW, 0)))
AS(EnterInitializationMode, (void *self), go(self, NEW, INITIALISING))
AS(ExitInitializationMode, (void *self), go(self, INITIALISING, STEPPING))
AS(Terminate, (void *self), fmi3Terminate(self))
AS(GetFMUstate, (void *self, void **made), fmi3GetFMUState(self, made))
AS(SetFMUstate, (void *self, void *saved), fmi3SetFMUState(self, saved))
AS(FreeFMUstate, (void *self, void **saved), fmi3FreeFMUState(self, saved))
AS(SerializedFMUstateSize, (void *self, void *saved, size_t *size),
   fmi3SerializedFMUStateSize(self, saved, size))
AS(SerializeFMUstate, (void *self, void *saved, char *bytes, size_t size),
   fmi3SerializeFMUState(self, saved, (uint8_t *)bytes, size))
AS(DeSerializeFMUstate, (void *self, const char *bytes, size_t size, void **made),
   fmi3DeserializeFMUState(self, (const uint8_t *)bytes, size, made))
// clang-format on

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter, bugprone-macro-*) */
