/* The fmi3 functions for an instance's life and its steps. */
#include "fmi/export/unit.h"

#include "base/error.h"
#include "fmi/seconds.h"

#include <stdarg.h>
#include <stdlib.h>

/* The log. Errors are written even while it is off, since nothing else would give their cause. */

static void write_log(const tac__fmu_unit *self, tac__fmi_status status, const char *message) {
    const char *category = status == TAC__FMI_OK        ? "logEvents"
                           : status == TAC__FMI_WARNING ? "logStatusWarning"
                                                        : "logStatusError";
    if (self->logger)
        self->logger(self->environment, status, category, message);
}

static void pass_on(const tac_log_line *line, void *context) {
    char *message;
    if (asprintf(&message, "[%s] %s%s%s", tac_time_text(line->time).text, line->path,
                 *line->path ? ": " : "", line->text) < 0)
        return;
    write_log(context, line->level < TAC_LOG_WARNING ? TAC__FMI_OK : TAC__FMI_WARNING, message);
    free(message);
}

tac__fmi_status tac__fmu_report(tac__fmu_unit *self) {
    write_log(self, TAC__FMI_ERROR, self->error.message);
    self->mode = TAC__FMU_TERMINATED;
    return TAC__FMI_ERROR;
}

tac__fmi_status tac__fmu_refuse(tac__fmu_unit *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->error.message, sizeof self->error.message, format, arguments);
    va_end(arguments);
    return tac__fmu_report(self);
}

bool tac__fmu_allows(tac__fmu_unit *self, unsigned modes, const char *function) {
    static const char *const states[] = {"before initialization", "in initialization mode",
                                         "in event mode", "in step mode", "once the run is over"};
    if (!self || (self->mode & modes))
        return self;
    tac__fmu_refuse(self, "%s is not allowed %s", function, states[__builtin_ctz(self->mode)]);
    return false;
}

/* Of the categories, only logEvents has the bench's plain lines. */
tac__fmi_status fmi3SetDebugLogging(void *instance, bool logs, size_t count,
                                    const char *const *categories) {
    tac__fmu_unit *self = instance;
    if (!self)
        return TAC__FMI_ERROR;
    bool has_events = count == 0;
    for (size_t i = 0; i < count; i++)
        has_events |= strcmp(categories[i], "logEvents") == 0;
    self->threshold = !logs ? TAC_LOG_OFF : has_events ? TAC_LOG_INFO : TAC_LOG_WARNING;
    tac_set_logger(self->bench->sim, self->threshold, pass_on, self);
    return TAC__FMI_OK;
}

/* Life. */

const char *fmi3GetVersion(void) {
    return "3.0";
}

void tac__fmu_adopt(tac__fmu_unit *self, tac__fmu_bench *bench) {
    tac__fmu_bench_free(self->bench);
    self->bench = bench;
    tac_set_logger(bench->sim, self->threshold, pass_on, self);
}

tac__fmi_status fmi3Reset(void *instance) {
    tac__fmu_unit *self = instance;
    tac__fmu_bench *bench = self ? tac__fmu_bench_new(NULL, NULL, &self->error) : NULL;
    if (!bench)
        return self ? tac__fmu_report(self) : TAC__FMI_ERROR;
    tac__fmu_adopt(self, bench);
    self->mode = TAC__FMU_INSTANTIATED;
    self->origin = 0;
    self->is_started = false;
    return TAC__FMI_OK;
}

void fmi3FreeInstance(void *instance) {
    tac__fmu_unit *self = instance;
    if (self)
        tac__fmu_bench_free(self->bench);
    free(self);
}

void *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources,
                                  bool is_visible, bool logs, bool uses_events,
                                  bool may_return_early, const uint32_t *intermediates,
                                  size_t intermediate_count, void *environment,
                                  tac__fmi3_logger *logger, tac__fmi3_updater *updater) {
    (void)name, (void)resources, (void)is_visible, (void)intermediates, (void)intermediate_count;
    (void)updater;
    tac__fmu_unit *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (tac__fmu_unit){.uses_events = uses_events,
                            .may_return_early = may_return_early,
                            .threshold = logs ? TAC_LOG_INFO : TAC_LOG_OFF,
                            .logger = logger,
                            .environment = environment};
    tac__fmi_status status = fmi3Reset(self);
    if (!status && (!token || strcmp(token, self->bench->interface.token.text) != 0))
        status = tac__fmu_refuse(self, "the instantiation token is not that of this FMU");
    if (!status)
        return self;
    fmi3FreeInstance(self);
    return NULL;
}

tac__fmi_status tac__fmu_start(tac__fmu_unit *self) {
    if (self->is_started)
        return TAC__FMI_OK;
    tac__fmu_bench *bench =
        tac__fmu_bench_new(&self->bench->interface, self->bench->values, &self->error);
    if (!bench)
        return tac__fmu_report(self);
    tac__fmu_adopt(self, bench);
    self->is_started = true;
    return tac__fmu_bench_send(bench, &self->error) ? tac__fmu_report(self) : TAC__FMI_OK;
}

/* Modes. */

static tac__fmi_status change_mode(tac__fmu_unit *self, unsigned from, tac__fmu_mode to,
                                   const char *function) {
    if (!tac__fmu_allows(self, from, function))
        return TAC__FMI_ERROR;
    self->mode = to;
    return TAC__FMI_OK;
}

tac__fmi_status fmi3EnterInitializationMode(void *instance, bool has_tolerance, double tolerance,
                                            double start, bool has_stop, double stop) {
    (void)has_tolerance, (void)tolerance, (void)has_stop, (void)stop;
    tac__fmu_unit *self = instance;
    if (change_mode(self, TAC__FMU_INSTANTIATED, TAC__FMU_INITIALISATION_MODE, __func__))
        return TAC__FMI_ERROR;
    self->origin = tac__fmi_time(start);
    return self->origin == TAC_TIME_INVALID || self->origin == TAC_TIME_NEVER
               ? tac__fmu_refuse(self, "a start time of %g s is out of range", start)
               : TAC__FMI_OK;
}

tac__fmi_status fmi3ExitInitializationMode(void *instance) {
    tac__fmu_unit *self = instance;
    if (!tac__fmu_allows(self, TAC__FMU_INITIALISATION_MODE, __func__))
        return TAC__FMI_ERROR;
    self->mode = self->uses_events ? TAC__FMU_EVENT_MODE : TAC__FMU_STEP_MODE;
    return tac__fmu_start(self);
}

tac__fmi_status fmi3EnterEventMode(void *instance) {
    return change_mode(instance, TAC__FMU_STEP_MODE, TAC__FMU_EVENT_MODE, __func__);
}

tac__fmi_status fmi3EnterStepMode(void *instance) {
    return change_mode(instance, TAC__FMU_EVENT_MODE, TAC__FMU_STEP_MODE, __func__);
}

tac__fmi_status fmi3Terminate(void *instance) {
    return change_mode(instance, TAC__FMU_RUNNING | TAC__FMU_TERMINATED, TAC__FMU_TERMINATED,
                       __func__);
}

/* Running. */

/* The importer is told once, and may go on. */
static bool take_stop(tac__fmu_bench *bench) {
    bool has_stopped = bench->has_stopped;
    bench->has_stopped = false;
    return has_stopped;
}

/* The bench's own events are not the importer's concern, so it is told of no next one. */
tac__fmi_status fmi3UpdateDiscreteStates(void *instance, bool *needs_more, bool *ends,
                                         bool *has_new_nominals, bool *has_new_states,
                                         bool *has_next_event, double *next_event) {
    tac__fmu_unit *self = instance;
    if (!tac__fmu_allows(self, TAC__FMU_EVENT_MODE, __func__))
        return TAC__FMI_ERROR;
    if (tac__fmu_bench_send(self->bench, &self->error))
        return tac__fmu_report(self);
    *needs_more = *has_new_nominals = *has_new_states = *has_next_event = false;
    *ends = take_stop(self->bench);
    *next_event = 0;
    return TAC__FMI_OK;
}

tac__fmi_status fmi3DoStep(void *instance, double from, double length, bool never_goes_back,
                           bool *has_event, bool *ends, bool *is_early, double *reached) {
    (void)never_goes_back;
    tac__fmu_unit *self = instance;
    if (!tac__fmu_allows(self, TAC__FMU_STEP_MODE, __func__))
        return TAC__FMI_ERROR;
    tac__fmu_bench *bench = self->bench;
    tac_time end;
    if (!(length > 0) || __builtin_sub_overflow(tac__fmi_time(from + length), self->origin, &end) ||
        end < tac_now(bench->sim))
        return tac__fmu_refuse(self, "a step of %g s from %g s does not go forward", length, from);
    bench->has_new_output = false;
    if (tac__fmu_bench_send(bench, &self->error) ||
        tac__fmu_bench_run(bench, end, self->may_return_early, &self->error))
        return tac__fmu_report(self);
    tac_time now = tac_now(bench->sim);
    *has_event = self->uses_events && self->may_return_early && bench->has_new_output;
    *ends = take_stop(bench);
    *is_early = self->may_return_early && now < end;
    *reached = now < end ? tac__fmi_seconds(self->origin + now) : from + length;
    return TAC__FMI_OK;
}

/* What it cannot do. */

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

#define UNSUPPORTED(Result, name, parameters)                                         \
    Result fmi3##name parameters {                                                    \
        return instance ? tac__fmu_refuse(instance, "fmi3" #name " is not supported") \
                        : TAC__FMI_ERROR;                                             \
    }

TAC__FMI3_UNSUPPORTED_FUNCTIONS(UNSUPPORTED)
UNSUPPORTED(tac__fmi_status, EnterConfigurationMode, (void *instance))
UNSUPPORTED(tac__fmi_status, ExitConfigurationMode, (void *instance))

static void *refuse_interface(tac__fmi3_logger *logger, void *environment) {
    if (logger)
        logger(environment, TAC__FMI_ERROR, "logStatusError", "this FMU is for co-simulation only");
    return NULL;
}

void *fmi3InstantiateModelExchange(const char *name, const char *token, const char *resources,
                                   bool is_visible, bool logs, void *environment,
                                   tac__fmi3_logger *logger) {
    return refuse_interface(logger, environment);
}

void *fmi3InstantiateScheduledExecution(const char *name, const char *token, const char *resources,
                                        bool is_visible, bool logs, void *environment,
                                        tac__fmi3_logger *logger,
                                        void (*update_clocks)(void *environment),
                                        void (*lock)(void), void (*unlock)(void)) {
    return refuse_interface(logger, environment);
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
