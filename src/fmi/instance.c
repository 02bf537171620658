#include "fmi/instance.h"

#include "base/error.h"
#include "os/path.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <tactus/log.h>

enum { MOST_ITERATIONS = 100000 };

/* Its log. */

static void hear(void *environment, tac__fmi_status status, const char *category,
                 const char *message) {
    (void)category;
    tac__fmi_instance *self = environment;
    if (!self || !message)
        return;
    size_t length = strlen(message);
    while (length && isspace((unsigned char)message[length - 1]))
        length--;
    uv_mutex_lock(&self->lock);
    char *line = tac__buffer_room(&self->lines, length + 2);
    if (line) {
        line[0] = (char)TAC__MIN(status, TAC__FMI_FATAL);
        memcpy(line + 1, message, length);
        line[length + 1] = '\0';
        self->lines.size += length + 2;
    }
    self->has_spoken = true;
    uv_mutex_unlock(&self->lock);
}

TAC__PRINTF(5, 6)
static void hear_formatted(void *environment, const char *name, tac__fmi_status status,
                           const char *category, const char *format, ...) {
    (void)name;
    char *message;
    va_list arguments;
    va_start(arguments, format);
    if (format && vasprintf(&message, format, arguments) >= 0) {
        hear(environment, status, category, message);
        free(message);
    }
    va_end(arguments);
}

static size_t line_after(const tac__buffer *lines, size_t at) {
    return at + strlen(lines->data + at + 1) + 2;
}

/* Complaints are quoted from the first, which has the cause; of plain lines, only the last. */
void tac__fmi_quote(tac__fmi_instance *self, char *message, size_t room) {
    uv_mutex_lock(&self->lock);
    const tac__buffer *lines = &self->lines;
    char gravest = TAC__FMI_OK;
    for (size_t at = 0; at < lines->size; at = line_after(lines, at))
        gravest = (char)TAC__MAX(gravest, TAC__MIN(lines->data[at], TAC__FMI_ERROR));
    const char *separator = ": ";
    for (size_t at = 0; at < lines->size; at = line_after(lines, at)) {
        if (gravest ? lines->data[at] < gravest : line_after(lines, at) < lines->size)
            continue;
        size_t used = strlen(message);
        snprintf(message + used, room - used, "%s%s", separator, lines->data + at + 1);
        separator = "; ";
    }
    uv_mutex_unlock(&self->lock);
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = ' ';
}

void tac__fmi_pass_on_log(tac__fmi_instance *self, const void *model) {
    static const tac_log_level levels[] = {TAC_LOG_INFO, TAC_LOG_WARNING, TAC_LOG_WARNING,
                                           TAC_LOG_ERROR, TAC_LOG_ERROR};
    uv_mutex_lock(&self->lock);
    const tac__buffer *lines = &self->lines;
    for (size_t at = 0; model && at < lines->size; at = line_after(lines, at))
        tac_log(model, levels[(unsigned char)lines->data[at]], "%s", lines->data + at + 1);
    self->lines.size = 0;
    self->has_spoken = false;
    uv_mutex_unlock(&self->lock);
}

/* Failures. */

void tac__fmi_fail(tac__fmi_instance *self, const char *format, ...) {
    tac_error *failure = &self->failure;
    if (failure->status)
        return;
    failure->status = TAC_ERR_MODEL;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    tac__fmi_quote(self, failure->message, sizeof failure->message);
}

static void check(tac__fmi_instance *self, const char *function, tac__fmi_status status) {
    if (TAC__LIKELY(status <= TAC__FMI_WARNING))
        return;
    self->is_beyond_freeing |= status == TAC__FMI_FATAL;
    tac__fmi_fail(self, "%s %s", function,
                  status == TAC__FMI_DISCARD ? "was discarded"
                  : status == TAC__FMI_ERROR ? "failed"
                  : status == TAC__FMI_FATAL ? "failed fatally"
                                             : "has not finished");
}

static bool may_call(tac__fmi_instance *self, bool is_exported, const char *function) {
    if (TAC__UNLIKELY(!is_exported))
        tac__fmi_fail(self, "its code has no %s", function);
    return !self->failure.status;
}

/* `CALL(fmi3, Terminate, (self->handle))`. */
#define MAY_CALL(version, name) may_call(self, self->version.name, #version #name)
#define CALL(version, name, arguments) \
    (MAY_CALL(version, name) ? check(self, #version #name, self->version.name arguments) : (void)0)

/* Loading. */

/* Each instance after the first loads a copy of the file, so no two share globals. The copy lies
 * beside the original, since an FMU may look for other files from there. */
static tac__shared_object *load_privately(tac__fmi_archive *archive, tac_error *error) {
    bool is_first = archive->loads++ == 0;
    char *copy = NULL;
    if (!is_first && asprintf(&copy, "%s.%u", archive->code, archive->loads) < 0) {
        tac__error_no_memory(error);
        return NULL;
    }
    uv_fs_t request = {0};
    int code = is_first ? 0 : uv_fs_copyfile(NULL, &request, archive->code, copy, 0, NULL);
    uv_fs_req_cleanup(&request);
    tac__load_fault fault;
    tac__shared_object *object =
        code ? NULL : tac__shared_object_open(is_first ? archive->code : copy, &fault);
    if (!object)
        tac__error_set(error, TAC_ERR_IO, "cannot load its code: %s",
                       code ? uv_strerror(code) : fault.text);
    if (copy) {
        uv_fs_unlink(NULL, &request, copy, NULL);
        uv_fs_req_cleanup(&request);
    }
    free(copy);
    return object;
}

static void find(const tac__fmi_instance *self, const char *name, void *pointer) {
    void *address = tac__shared_object_find(self->code, name);
    memcpy(pointer, (const void *)&address, sizeof address);
}

#define FIND_FMI2(Result, name, parameters) find(self, "fmi2" #name, (void *)&self->fmi2.name);
#define FIND_FMI3(Result, name, parameters) find(self, "fmi3" #name, (void *)&self->fmi3.name);

static bool find_functions(tac__fmi_instance *self) {
    if (self->is_old) {
        TAC__FMI2_FUNCTIONS(FIND_FMI2)
        return MAY_CALL(fmi2, Instantiate) && MAY_CALL(fmi2, DoStep) &&
               MAY_CALL(fmi2, FreeInstance);
    }
    TAC__FMI3_FUNCTIONS(FIND_FMI3)
    return MAY_CALL(fmi3, InstantiateCoSimulation) && MAY_CALL(fmi3, DoStep) &&
           MAY_CALL(fmi3, FreeInstance);
}

tac__fmi_instance *tac__fmi_load(tac__fmi_archive *archive, tac_error *error) {
    tac__fmi_instance *self = tac__block_new(NULL, sizeof *self);
    if (self)
        *self =
            (tac__fmi_instance){.archive = archive, .is_old = archive->description.version == 2};
    if (!self || uv_mutex_init(&self->lock) != 0) {
        tac__block_free(NULL, self, sizeof *self);
        tac__error_no_memory(error);
        return NULL;
    }
    self->code = load_privately(archive, error);
    if (self->code && find_functions(self))
        return self;
    if (self->code)
        tac__error_set(error, TAC_ERR_FORMAT, "%s", self->failure.message);
    tac__fmi_free(self);
    return NULL;
}

void tac__fmi_free(tac__fmi_instance *self) {
    if (!self)
        return;
    if (self->is_initialised)
        self->is_old ? CALL(fmi2, Terminate, (self->handle))
                     : CALL(fmi3, Terminate, (self->handle));
    if (self->handle && !self->is_beyond_freeing)
        (self->is_old ? self->fmi2.FreeInstance : self->fmi3.FreeInstance)(self->handle);
    tac__shared_object_close(self->code);
    uv_mutex_destroy(&self->lock);
    tac__buffer_free(&self->lines);
    tac__buffer_free(&self->resources);
    tac__block_free(NULL, self, sizeof *self);
}

/* Starting. */

/* FMI 2 wants a URI, and FMI 3 a path that ends with a separator. */
static const char *name_resources(tac__fmi_instance *self) {
    tac__buffer *name = &self->resources;
    if (!self->is_old) {
        tac__buffer_add_text(name, self->archive->folder.path);
        tac__buffer_add_text(name, "/resources/");
        return tac__buffer_text(name);
    }
    char folder[PATH_MAX];
    tac__path_for_uri(folder, sizeof folder, self->archive->folder.path);
    tac__buffer_add_text(name, "file://");
    for (const char *at = folder; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        bool is_plain = (byte < 0x80 && isalnum(byte)) || strchr("/-._~:", byte);
        char text[sizeof "%FF"];
        snprintf(text, sizeof text, is_plain ? "%c" : "%%%02X", byte);
        tac__buffer_add_text(name, text);
    }
    tac__buffer_add_text(name, "/resources");
    return tac__buffer_text(name);
}

static void *instantiate_fmi3(tac__fmi_instance *self, const char *name, const char *resources) {
    const tac__fmi_description *description = &self->archive->description;
    return self->fmi3.InstantiateCoSimulation(name, description->token, resources, false, true,
                                              self->uses_events, description->may_return_early,
                                              NULL, 0, self, hear, NULL);
}

/* Logging is always on, since an FMU need not otherwise say why it has failed. */
void tac__fmi_instantiate(tac__fmi_instance *self, const char *name) {
    const tac__fmi_description *description = &self->archive->description;
    const char *resources = name_resources(self);
    self->uses_events = description->has_event_mode;
    if (resources && self->is_old) {
        self->callbacks = (tac__fmi2_callbacks){hear_formatted, calloc, free, NULL, self};
        self->handle = self->fmi2.Instantiate(name, TAC__FMI2_CO_SIMULATION, description->token,
                                              resources, &self->callbacks, false, true);
    } else if (resources) {
        self->handle = instantiate_fmi3(self, name, resources);
    }
    if (resources && !self->handle && self->uses_events) {
        /* Some claim an event mode that they lack, which tools that never use one do not notice. */
        tac__fmi_pass_on_log(self, NULL);
        self->uses_events = false;
        self->handle = instantiate_fmi3(self, name, resources);
    }
    if (!self->handle)
        tac__fmi_fail(self, "the FMU could not be instantiated");
}

void tac__fmi_configure(tac__fmi_instance *self, bool enters) {
    if (self->is_old)
        return;
    enters ? CALL(fmi3, EnterConfigurationMode, (self->handle))
           : CALL(fmi3, ExitConfigurationMode, (self->handle));
}

void tac__fmi_enter_initialisation(tac__fmi_instance *self, double time) {
    double tolerance = self->archive->description.tolerance;
    if (self->is_old) {
        CALL(fmi2, SetupExperiment, (self->handle, tolerance > 0, tolerance, time, false, 0));
        CALL(fmi2, EnterInitializationMode, (self->handle));
    } else {
        CALL(fmi3, EnterInitializationMode,
             (self->handle, tolerance > 0, tolerance, time, false, 0));
    }
}

void tac__fmi_exit_initialisation(tac__fmi_instance *self) {
    self->is_old ? CALL(fmi2, ExitInitializationMode, (self->handle))
                 : CALL(fmi3, ExitInitializationMode, (self->handle));
    self->is_initialised = !self->failure.status;
}

/* Events and steps. */

void tac__fmi_enter_event_mode(tac__fmi_instance *self) {
    CALL(fmi3, EnterEventMode, (self->handle));
}

void tac__fmi_enter_step_mode(tac__fmi_instance *self) {
    CALL(fmi3, EnterStepMode, (self->handle));
}

double tac__fmi_settle(tac__fmi_instance *self, bool *ends) {
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        bool needs_more = false;
        bool has_next = false;
        bool unused[2];
        double next = INFINITY;
        CALL(fmi3, UpdateDiscreteStates,
             (self->handle, &needs_more, ends, &unused[0], &unused[1], &has_next, &next));
        if (!needs_more || *ends || self->failure.status)
            return has_next ? next : INFINITY;
    }
    tac__fmi_fail(self, "its event has not settled after %d iterations", MOST_ITERATIONS);
    return INFINITY;
}

static bool has_terminated(const tac__fmi_instance *self) {
    int answer = false;
    return self->fmi2.GetBooleanStatus &&
           self->fmi2.GetBooleanStatus(self->handle, TAC__FMI2_TERMINATED, &answer) <=
               TAC__FMI_WARNING &&
           answer;
}

/* A discard is also how an FMU asks to end. A restore makes a new instance, so none goes back. */
void tac__fmi_step(tac__fmi_instance *self, double from, double length, tac__fmi_outcome *outcome) {
    *outcome = (tac__fmi_outcome){.reached = from + length};
    if (self->failure.status)
        return;
    tac__fmi_status status =
        self->is_old ? self->fmi2.DoStep(self->handle, from, length, true)
                     : self->fmi3.DoStep(self->handle, from, length, true, &outcome->has_event,
                                         &outcome->ends, &outcome->is_early, &outcome->reached);
    if (TAC__LIKELY(status <= TAC__FMI_WARNING))
        return;
    if (self->is_old && status == TAC__FMI_DISCARD)
        outcome->ends = has_terminated(self);
    if (status == TAC__FMI_DISCARD && outcome->ends)
        return;
    char step[64];
    snprintf(step, sizeof step, "the FMU's step from %.12g s", from);
    check(self, step, status);
}

/* Values. */

#define OLD(values) (self->handle, (values)->references, (values)->reference_count, (values)->data)
#define NEW(values, ...) \
    (self->handle, (values)->references, (values)->reference_count, __VA_ARGS__, (values)->count)
#define CASE(verb, KIND, Name, T)                          \
    case TAC__FMI_##KIND:                                  \
        CALL(fmi3, verb##Name, NEW(values, values->data)); \
        break;

/* The body of a function that gets or sets. */
#define ACCESS(verb)                                                                \
    if (self->is_old) {                                                             \
        values->kind == TAC__FMI_FLOAT64   ? CALL(fmi2, verb##Real, OLD(values))    \
        : values->kind == TAC__FMI_BOOLEAN ? CALL(fmi2, verb##Boolean, OLD(values)) \
        : values->kind == TAC__FMI_STRING  ? CALL(fmi2, verb##String, OLD(values))  \
                                           : CALL(fmi2, verb##Integer, OLD(values)); \
        return;                                                                     \
    }                                                                               \
    switch (values->kind) {                                                         \
        TAC__FMI3_PLAIN_TYPES(CASE, verb)                                           \
        CASE(verb, STRING, String, ~)                                               \
        CASE(verb, ENUMERATION, Int64, ~)                                           \
    default:                                                                        \
        CALL(fmi3, verb##Binary, NEW(values, values->sizes, values->data));         \
    }

void tac__fmi_get(tac__fmi_instance *self, const tac__fmi_values *values) {
    ACCESS(Get)
}

void tac__fmi_set(tac__fmi_instance *self, const tac__fmi_values *values) {
    ACCESS(Set)
}

/* State. */

/* The same call, which the two versions spell differently. */
#define CALL_EITHER(old, new, arguments) \
    (self->is_old ? CALL(fmi2, old, arguments) : CALL(fmi3, new, arguments))

/* After a failure too, so that nothing leaks. */
static void free_state(tac__fmi_instance *self, void *state) {
    tac__fmi_status (*function)(void *instance, void **state) =
        self->is_old ? self->fmi2.FreeFMUstate : self->fmi3.FreeFMUState;
    if (state && function && !self->is_beyond_freeing)
        function(self->handle, &state);
}

tac_bytes tac__fmi_save(tac__fmi_instance *self) {
    void *state = NULL;
    size_t size = 0;
    CALL_EITHER(GetFMUstate, GetFMUState, (self->handle, &state));
    CALL_EITHER(SerializedFMUstateSize, SerializedFMUStateSize, (self->handle, state, &size));
    void *data = calloc(TAC__MAX(size, 1), 1);
    if (data)
        CALL_EITHER(SerializeFMUstate, SerializeFMUState, (self->handle, state, data, size));
    tac_bytes bytes = {0};
    if (!data || tac_bytes_new(&bytes, data, size))
        tac__fmi_fail(self, "there is no memory for its state");
    free(data);
    free_state(self, state);
    return bytes;
}

void tac__fmi_restore(tac__fmi_instance *self, tac_bytes state) {
    void *made = NULL;
    const void *data = tac_bytes_text(state);
    CALL_EITHER(DeSerializeFMUstate, DeserializeFMUState, (self->handle, data, state.size, &made));
    CALL_EITHER(SetFMUstate, SetFMUState, (self->handle, made));
    free_state(self, made);
}
