/* The C functions of FMI 2.0 and 3.0. tests/fmi checks them against the standard's headers.
 *
 * Each list has `X(result, name, (parameters))`, and a name lacks its prefix, fmi2 or fmi3.
 */
#ifndef TACTUS_FMI_STANDARD_H
#define TACTUS_FMI_STANDARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned tac__fmi_status;
enum { TAC__FMI_OK, TAC__FMI_WARNING, TAC__FMI_DISCARD, TAC__FMI_ERROR, TAC__FMI_FATAL };

/* FMI 2. Its booleans are ints. */

enum { TAC__FMI2_CO_SIMULATION = 1 }; /* a type of FMU */
enum { TAC__FMI2_TERMINATED = 3 };    /* a kind of status */

typedef struct tac__fmi2_callbacks {
    void (*log)(void *environment, const char *instance_name, tac__fmi_status status,
                const char *category, const char *format, ...);
    void *(*allocate)(size_t count, size_t size);
    void (*free)(void *memory);
    void (*step_finished)(void *environment, tac__fmi_status status);
    void *environment;
} tac__fmi2_callbacks;

// clang-format off
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TAC__FMI2_ACCESSORS(X, Name, T)                                                            \
    X(tac__fmi_status, Get##Name, (void *instance, const unsigned *references, size_t count,       \
                                   T *values))                                                     \
    X(tac__fmi_status, Set##Name, (void *instance, const unsigned *references, size_t count,       \
                                   T const *values))

#define TAC__FMI2_FUNCTIONS(X)                                                                     \
    X(void *, Instantiate, (const char *name, unsigned type, const char *guid,                     \
                            const char *resources, const tac__fmi2_callbacks *callbacks,           \
                            int is_visible, int logs))                                             \
    X(void, FreeInstance, (void *instance))                                                        \
    X(tac__fmi_status, SetupExperiment, (void *instance, int has_tolerance, double tolerance,      \
                                         double start, int has_stop, double stop))                 \
    X(tac__fmi_status, EnterInitializationMode, (void *instance))                                  \
    X(tac__fmi_status, ExitInitializationMode, (void *instance))                                   \
    X(tac__fmi_status, Terminate, (void *instance))                                                \
    X(tac__fmi_status, DoStep, (void *instance, double from, double length, int never_goes_back))  \
    X(tac__fmi_status, GetBooleanStatus, (void *instance, unsigned kind, int *value))              \
    X(tac__fmi_status, GetFMUstate, (void *instance, void **state))                                \
    X(tac__fmi_status, SetFMUstate, (void *instance, void *state))                                 \
    X(tac__fmi_status, FreeFMUstate, (void *instance, void **state))                               \
    X(tac__fmi_status, SerializedFMUstateSize, (void *instance, void *state, size_t *size))        \
    X(tac__fmi_status, SerializeFMUstate, (void *instance, void *state, char *bytes, size_t size)) \
    X(tac__fmi_status, DeSerializeFMUstate, (void *instance, const char *bytes, size_t size,       \
                                             void **state))                                        \
    TAC__FMI2_ACCESSORS(X, Real, double)                                                           \
    TAC__FMI2_ACCESSORS(X, Integer, int)                                                           \
    TAC__FMI2_ACCESSORS(X, Boolean, int)                                                           \
    TAC__FMI2_ACCESSORS(X, String, const char *)

/* FMI 3. */

typedef void tac__fmi3_logger(void *environment, tac__fmi_status status, const char *category,
                              const char *message);
typedef void tac__fmi3_updater(void *environment, double time, bool wants_inputs, bool has_outputs,
                               bool is_final, bool can_return, bool *should_return,
                               double *return_time);

/* The types of value that are passed as they are, as `X(argument, KIND, Name, T)`. */
#define TAC__FMI3_PLAIN_TYPES(X, argument)    \
    X(argument, FLOAT32, Float32, float)      \
    X(argument, FLOAT64, Float64, double)     \
    X(argument, INT8, Int8, int8_t)           \
    X(argument, UINT8, UInt8, uint8_t)        \
    X(argument, INT16, Int16, int16_t)        \
    X(argument, UINT16, UInt16, uint16_t)     \
    X(argument, INT32, Int32, int32_t)        \
    X(argument, UINT32, UInt32, uint32_t)     \
    X(argument, INT64, Int64, int64_t)        \
    X(argument, UINT64, UInt64, uint64_t)     \
    X(argument, BOOLEAN, Boolean, bool)

#define TAC__FMI3_VARIABLES void *instance, const uint32_t *references, size_t count

#define TAC__FMI3_ACCESSORS(X, KIND, Name, T)                                                      \
    X(tac__fmi_status, Get##Name, (TAC__FMI3_VARIABLES, T *values, size_t value_count))            \
    X(tac__fmi_status, Set##Name, (TAC__FMI3_VARIABLES, T const *values, size_t value_count))

/* Those that we both call and offer. */
#define TAC__FMI3_FUNCTIONS(X)                                                                     \
    X(void *, InstantiateCoSimulation,                                                             \
      (const char *name, const char *token, const char *resources, bool is_visible, bool logs,     \
       bool uses_events, bool may_return_early, const uint32_t *intermediates,                     \
       size_t intermediate_count, void *environment, tac__fmi3_logger *logger,                     \
       tac__fmi3_updater *updater))                                                                \
    X(void, FreeInstance, (void *instance))                                                        \
    X(tac__fmi_status, EnterConfigurationMode, (void *instance))                                   \
    X(tac__fmi_status, ExitConfigurationMode, (void *instance))                                    \
    X(tac__fmi_status, EnterInitializationMode, (void *instance, bool has_tolerance,               \
                                                 double tolerance, double start, bool has_stop,    \
                                                 double stop))                                     \
    X(tac__fmi_status, ExitInitializationMode, (void *instance))                                   \
    X(tac__fmi_status, EnterEventMode, (void *instance))                                           \
    X(tac__fmi_status, UpdateDiscreteStates, (void *instance, bool *needs_more, bool *ends,        \
                                              bool *has_new_nominals, bool *has_new_states,        \
                                              bool *has_next_event, double *next_event))           \
    X(tac__fmi_status, EnterStepMode, (void *instance))                                            \
    X(tac__fmi_status, DoStep, (void *instance, double from, double length, bool never_goes_back,  \
                                bool *has_event, bool *ends, bool *is_early, double *reached))     \
    X(tac__fmi_status, Terminate, (void *instance))                                                \
    X(tac__fmi_status, GetFMUState, (void *instance, void **state))                                \
    X(tac__fmi_status, SetFMUState, (void *instance, void *state))                                 \
    X(tac__fmi_status, FreeFMUState, (void *instance, void **state))                               \
    X(tac__fmi_status, SerializedFMUStateSize, (void *instance, void *state, size_t *size))        \
    X(tac__fmi_status, SerializeFMUState, (void *instance, void *state, uint8_t *bytes,            \
                                           size_t size))                                           \
    X(tac__fmi_status, DeserializeFMUState, (void *instance, const uint8_t *bytes, size_t size,    \
                                             void **state))                                        \
    TAC__FMI3_PLAIN_TYPES(TAC__FMI3_ACCESSORS, X)                                                  \
    TAC__FMI3_ACCESSORS(X, STRING, String, const char *)                                           \
    X(tac__fmi_status, GetBinary, (TAC__FMI3_VARIABLES, size_t *sizes, const uint8_t **values,     \
                                   size_t value_count))                                            \
    X(tac__fmi_status, SetBinary, (TAC__FMI3_VARIABLES, const size_t *sizes,                       \
                                   const uint8_t *const *values, size_t value_count))

/* Those that we only offer. */
#define TAC__FMI3_OTHER_FUNCTIONS(X)                                                               \
    X(const char *, GetVersion, (void))                                                            \
    X(tac__fmi_status, SetDebugLogging, (void *instance, bool logs, size_t count,                  \
                                         const char *const *categories))                           \
    X(tac__fmi_status, Reset, (void *instance))                                                    \
    X(void *, InstantiateModelExchange,                                                            \
      (const char *name, const char *token, const char *resources, bool is_visible, bool logs,     \
       void *environment, tac__fmi3_logger *logger))                                               \
    X(void *, InstantiateScheduledExecution,                                                       \
      (const char *name, const char *token, const char *resources, bool is_visible, bool logs,     \
       void *environment, tac__fmi3_logger *logger, void (*update_clocks)(void *environment),      \
       void (*lock)(void), void (*unlock)(void)))

/* Those that an FMU must export, although ours has not the capabilities that they are for. */
#define TAC__FMI3_UNSUPPORTED_FUNCTIONS(X)                                                         \
    X(tac__fmi_status, GetClock, (TAC__FMI3_VARIABLES, bool *values))                              \
    X(tac__fmi_status, SetClock, (TAC__FMI3_VARIABLES, const bool *values))                        \
    X(tac__fmi_status, GetIntervalDecimal, (TAC__FMI3_VARIABLES, double *values, unsigned *kinds)) \
    X(tac__fmi_status, GetIntervalFraction, (TAC__FMI3_VARIABLES, uint64_t *numerators,            \
                                             uint64_t *denominators, unsigned *kinds))             \
    X(tac__fmi_status, GetShiftDecimal, (TAC__FMI3_VARIABLES, double *values))                     \
    X(tac__fmi_status, GetShiftFraction, (TAC__FMI3_VARIABLES, uint64_t *numerators,               \
                                          uint64_t *denominators))                                 \
    X(tac__fmi_status, SetIntervalDecimal, (TAC__FMI3_VARIABLES, const double *values))            \
    X(tac__fmi_status, SetIntervalFraction, (TAC__FMI3_VARIABLES, const uint64_t *numerators,      \
                                             const uint64_t *denominators))                        \
    X(tac__fmi_status, SetShiftDecimal, (TAC__FMI3_VARIABLES, const double *values))               \
    X(tac__fmi_status, SetShiftFraction, (TAC__FMI3_VARIABLES, const uint64_t *numerators,         \
                                          const uint64_t *denominators))                           \
    X(tac__fmi_status, EvaluateDiscreteStates, (void *instance))                                   \
    X(tac__fmi_status, GetNumberOfVariableDependencies, (void *instance, uint32_t reference,       \
                                                         size_t *count))                           \
    X(tac__fmi_status, GetVariableDependencies,                                                    \
      (void *instance, uint32_t reference, size_t *own_elements, uint32_t *others,                 \
       size_t *other_elements, unsigned *kinds, size_t count))                                     \
    X(tac__fmi_status, GetDirectionalDerivative, (TAC__FMI3_DERIVATIVE))                           \
    X(tac__fmi_status, GetAdjointDerivative, (TAC__FMI3_DERIVATIVE))                               \
    X(tac__fmi_status, GetOutputDerivatives, (TAC__FMI3_VARIABLES, const int32_t *orders,          \
                                              double *values, size_t value_count))                 \
    X(tac__fmi_status, EnterContinuousTimeMode, (void *instance))                                  \
    X(tac__fmi_status, CompletedIntegratorStep, (void *instance, bool never_goes_back,             \
                                                 bool *has_event, bool *ends))                     \
    X(tac__fmi_status, SetTime, (void *instance, double time))                                     \
    X(tac__fmi_status, SetContinuousStates, (void *instance, const double *values, size_t count))  \
    X(tac__fmi_status, GetContinuousStates, (void *instance, double *values, size_t count))        \
    X(tac__fmi_status, GetContinuousStateDerivatives, (void *instance, double *values,             \
                                                       size_t count))                              \
    X(tac__fmi_status, GetEventIndicators, (void *instance, double *values, size_t count))         \
    X(tac__fmi_status, GetNominalsOfContinuousStates, (void *instance, double *values,             \
                                                       size_t count))                              \
    X(tac__fmi_status, GetNumberOfEventIndicators, (void *instance, size_t *count))                \
    X(tac__fmi_status, GetNumberOfContinuousStates, (void *instance, size_t *count))               \
    X(tac__fmi_status, ActivateModelPartition, (void *instance, uint32_t clock, double time))

#define TAC__FMI3_DERIVATIVE                                                                       \
    TAC__FMI3_VARIABLES, const uint32_t *knowns, size_t known_count, const double *seeds,          \
    size_t seed_count, double *results, size_t result_count

/* For an X of the lists. */
#define TAC__FMI_POINTER(Result, name, parameters) Result (*name) parameters;
#define TAC__FMI2_PROTOTYPE(Result, name, parameters) Result fmi2##name parameters;
#define TAC__FMI3_PROTOTYPE(Result, name, parameters) Result fmi3##name parameters;
/* NOLINTEND(bugprone-macro-parentheses) */
// clang-format on

#endif
