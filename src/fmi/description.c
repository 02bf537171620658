#include "fmi/description.h"

#include "base/buffer.h"
#include "base/error.h"
#include "codec/parse.h"

#include <expat.h>
#include <stdarg.h>
#include <stdlib.h>
#include <tactus/fmi.h>

enum { MOST_DEPTH = 256 };

/* What a variable may name as its declared type. */
typedef struct {
    const char *name, *unit;
    const tac_type *enumeration;
} definition;

typedef struct {
    XML_Parser parser;
    tac__fmi_description *description;
    tac_error *error;
    int depth;
    enum { ELSEWHERE, IN_TYPES, IN_VARIABLES } section;
    const char *element, **attributes; /* of the element that has just begun */

    TAC__VECTOR(definition) definitions; /* sorted, once their section is over */

    /* Of the definition or the variable that is being read. */
    definition definition;
    TAC__VECTOR(tac_field) items;
    tac__fmi_variable variable;
    tac__fmi_dimension dimensions[TAC__FMI_RANK_MAX];
    tac__buffer starts;
    TAC__VECTOR(const char *) aliases;
} reader;

TAC__PRINTF(3, 4) static void fail(reader *self, tac_status status, const char *format, ...) {
    if (self->error->status)
        return;
    self->error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->error->message, sizeof self->error->message, format, arguments);
    va_end(arguments);
    tac__error_within(self->error, "line %lu", XML_GetCurrentLineNumber(self->parser));
    XML_StopParser(self->parser, false);
}

static void need_memory(reader *self, bool has_memory) {
    if (!has_memory)
        fail(self, TAC_ERR_MEMORY, "out of memory");
}

static void *keep(reader *self, const void *data, size_t size, size_t alignment) {
    void *copy = size ? tac__arena_take(&self->description->arena, size, alignment) : NULL;
    need_memory(self, copy || !size);
    return copy ? memcpy(copy, data, size) : NULL;
}

/* Attributes. */

static bool is_at(const reader *self, const char *element) {
    return strcmp(self->element, element) == 0;
}

static const char *attribute(const reader *self, const char *name) {
    for (const char **pair = self->attributes; *pair; pair += 2)
        if (strcmp(*pair, name) == 0)
            return pair[1];
    return NULL;
}

static bool require(reader *self, const char *name) {
    if (!attribute(self, name))
        fail(self, TAC_ERR_FORMAT, "<%.80s> has no %s", self->element, name);
    return attribute(self, name);
}

/* A copy that lasts, or NULL if there is no such attribute. */
static const char *text_of(reader *self, const char *name) {
    const char *text = attribute(self, name);
    return text ? keep(self, text, strlen(text) + 1, 1) : NULL;
}

static const char *name_of(reader *self, const char *name) {
    const char *text = require(self, name) ? text_of(self, name) : NULL;
    const char *end = text ? text : "";
    while ((unsigned char)*end >= ' ' && *end != '\x7F')
        end++;
    if (end == text || *end)
        fail(self, TAC_ERR_FORMAT, "the %s is empty, or has a control character", name);
    return text;
}

/* Leaves `value` as it is if there is no such attribute. */
static void read_value(reader *self, const char *name, const tac_type *type, void *value) {
    const char *text = attribute(self, name);
    tac_error fault;
    if (text && tac__value_parse(type, text, value, &fault))
        fail(self, TAC_ERR_FORMAT, "%s: %s", name, fault.message);
}

static bool is_set(reader *self, const char *name) {
    bool value = false;
    read_value(self, name, TAC_TYPE(bool), &value);
    return value;
}

/* The place of a word in a list, or of the NULL that ends it. */
static unsigned place_of(const char *word, const char *const *words) {
    unsigned place = 0;
    while (words[place] && strcmp(words[place], word) != 0)
        place++;
    return place;
}

static unsigned choice_of(reader *self, const char *name, const char *const *words,
                          unsigned otherwise) {
    const char *word = attribute(self, name);
    if (word && !words[place_of(word, words)])
        fail(self, TAC_ERR_FORMAT, "\"%.80s\" is not a %s", word, name);
    return word ? place_of(word, words) : otherwise;
}

/* The root, and what is straight within it. */

static void read_root(reader *self) {
    tac__fmi_description *description = self->description;
    if (!is_at(self, "fmiModelDescription"))
        fail(self, TAC_ERR_FORMAT, "<%.80s> is not <fmiModelDescription>", self->element);
    if (!require(self, "fmiVersion"))
        return;
    /* The drafts of a version, such as 3.0-beta.2, have other functions. */
    const char *version = attribute(self, "fmiVersion");
    if ((*version != '2' && *version != '3') || version[1] != '.' || strchr(version, '-'))
        fail(self, TAC_ERR_FORMAT, "it is for FMI %.40s, and not for 2.0 or 3.0", version);
    description->version = *version - '0';
    description->name = name_of(self, "modelName");
    const char *token = description->version == 2 ? "guid" : "instantiationToken";
    description->token = require(self, token) ? text_of(self, token) : NULL;
    description->help = text_of(self, "description");
    description->tool = text_of(self, "generationTool");
}

static void read_co_simulation(reader *self) {
    tac__fmi_description *description = self->description;
    description->identifier = name_of(self, "modelIdentifier");
    if (description->identifier && strpbrk(description->identifier, "/\\:"))
        fail(self, TAC_ERR_FORMAT, "the modelIdentifier is a path");
    description->has_variable_step = is_set(self, "canHandleVariableCommunicationStepSize");
    if (description->version == 2) {
        description->can_serialise = is_set(self, "canSerializeFMUstate");
        return;
    }
    description->can_serialise = is_set(self, "canSerializeFMUState");
    if (description->step == 0) /* that of a default experiment is preferred */
        read_value(self, "fixedInternalStepSize", TAC_TYPE(double), &description->step);
    description->has_event_mode = is_set(self, "hasEventMode");
    description->may_return_early =
        description->has_variable_step && (is_set(self, "mightReturnEarlyFromDoStep") ||
                                           is_set(self, "canReturnEarlyAfterIntermediateUpdate"));
}

static void begin_section(reader *self) {
    tac__fmi_description *description = self->description;
    description->has_model_exchange |= is_at(self, "ModelExchange");
    description->has_scheduled_execution |= is_at(self, "ScheduledExecution");
    if (is_at(self, "CoSimulation")) {
        read_co_simulation(self);
    } else if (is_at(self, "DefaultExperiment")) {
        read_value(self, "stepSize", TAC_TYPE(double), &description->step);
        read_value(self, "tolerance", TAC_TYPE(double), &description->tolerance);
    } else if (is_at(self, "TypeDefinitions")) {
        if (self->definitions.count)
            fail(self, TAC_ERR_FORMAT, "there is a second <TypeDefinitions>");
        self->section = IN_TYPES;
    } else if (is_at(self, "ModelVariables")) {
        self->section = IN_VARIABLES;
    }
}

/* Definitions of types. FMI 2 has one more element around a unit and around items. */

static void read_in_definition(reader *self) {
    if (self->depth == 3) {
        self->definition = (definition){.name = name_of(self, "name")};
        self->items.count = 0;
    }
    if (self->depth <= 4 && attribute(self, "unit"))
        self->definition.unit = text_of(self, "unit");
    if (self->depth != (self->description->version == 2 ? 5 : 4) || !is_at(self, "Item"))
        return;
    tac_field item = {.name = name_of(self, "name")};
    if (require(self, "value"))
        read_value(self, "value", TAC_TYPE(int64_t), &item.value);
    need_memory(self, tac__vector_push(NULL, &self->items, item));
}

/* It is laid out as the same enum would be in C, so that the two can be connected. */
static const tac_type *enumeration_new(reader *self) {
    bool is_wide = false;
    bool is_negative = false;
    for (size_t i = 0; i < self->items.count; i++) {
        is_wide |= self->items.items[i].value != (int32_t)self->items.items[i].value;
        is_negative |= self->items.items[i].value < 0;
    }
    size_t size = is_wide ? sizeof(int64_t) : sizeof(int32_t);
    tac_type type = {.name = self->definition.name,
                     .kind = TAC_KIND_ENUM,
                     .is_signed = is_wide || is_negative,
                     .size = size,
                     .alignment = size,
                     .count = self->items.count,
                     .fields = keep(self, self->items.items, self->items.count * sizeof(tac_field),
                                    alignof(tac_field))};
    return keep(self, &type, sizeof type, alignof(tac_type));
}

static void end_definition(reader *self) {
    if (self->items.count)
        self->definition.enumeration = enumeration_new(self);
    need_memory(self, tac__vector_push(NULL, &self->definitions, self->definition));
}

static int compare_definitions(const void *a, const void *b) {
    return strcmp(((const definition *)a)->name, ((const definition *)b)->name);
}

static definition declared_type(const reader *self) {
    definition key = {.name = attribute(self, "declaredType")};
    const definition *found = key.name && self->definitions.count
                                  ? bsearch(&key, self->definitions.items, self->definitions.count,
                                            sizeof key, compare_definitions)
                                  : NULL;
    return found ? *found : key;
}

/* Variables. In FMI 2 the type is an element within the variable; in FMI 3 they are one. */

static void add_start(reader *self, const char *text, size_t length) {
    tac__buffer_add(&self->starts, text, length);
    tac__buffer_add_char(&self->starts, '\0');
    self->variable.start_count++;
}

static void read_starts(reader *self, const char *text) {
    static const char spaces[] = " \t\r\n";
    if (self->variable.kind == TAC__FMI_STRING) {
        add_start(self, text, strlen(text));
        return;
    }
    while (*(text += strspn(text, spaces))) {
        add_start(self, text, strcspn(text, spaces));
        text += strcspn(text, spaces);
    }
}

static void read_type(reader *self) {
    tac__fmi_variable *variable = &self->variable;
    tac__fmi_kind kind = is_at(self, "Real")      ? TAC__FMI_FLOAT64
                         : is_at(self, "Integer") ? TAC__FMI_INT32
                                                  : place_of(self->element, tac__fmi_kinds);
    if (kind == TAC__FMI_KIND_COUNT)
        return;
    definition declared = declared_type(self);
    variable->kind = kind;
    variable->element =
        kind == TAC__FMI_ENUMERATION ? declared.enumeration : tac__fmi_element_of(kind);
    variable->unit = attribute(self, "unit") ? text_of(self, "unit") : declared.unit;
    if (variable->variability == TAC__FMI_CONTINUOUS && kind > TAC__FMI_FLOAT64)
        variable->variability = TAC__FMI_DISCRETE;
    if (attribute(self, "start"))
        read_starts(self, attribute(self, "start"));
}

static void begin_variable(reader *self) {
    tac__fmi_variable *variable = &self->variable;
    *variable = (tac__fmi_variable){.name = name_of(self, "name")};
    variable->help = text_of(self, "description");
    if (require(self, "valueReference"))
        read_value(self, "valueReference", TAC_TYPE(uint32_t), &variable->reference);
    variable->causality = choice_of(self, "causality", tac__fmi_causalities, TAC__FMI_LOCAL);
    bool is_parameter = variable->causality >= TAC__FMI_PARAMETER &&
                        variable->causality <= TAC__FMI_STRUCTURAL_PARAMETER;
    variable->variability = choice_of(self, "variability", tac__fmi_variabilities,
                                      is_parameter ? TAC__FMI_FIXED : TAC__FMI_CONTINUOUS);
    self->starts.size = self->aliases.count = 0;
    if (self->description->version == 3)
        read_type(self);
}

static void read_dimension(reader *self) {
    tac__fmi_dimension dimension = {.has_source = !attribute(self, "start")};
    const char *name = dimension.has_source ? "valueReference" : "start";
    if (require(self, name))
        read_value(self, name, TAC_TYPE(uint64_t), &dimension.size);
    if (self->variable.rank == TAC__FMI_RANK_MAX)
        fail(self, TAC_ERR_LIMIT, "an array has over %d dimensions", TAC__FMI_RANK_MAX);
    else
        self->dimensions[self->variable.rank++] = dimension;
}

static void read_in_variable(reader *self) {
    static const char *const old_types[] = {"Real",   "Integer",     "Boolean",
                                            "String", "Enumeration", NULL};
    if (self->description->version == 2) {
        if (old_types[place_of(self->element, old_types)] && !self->variable.element)
            read_type(self);
    } else if (is_at(self, "Dimension")) {
        read_dimension(self);
    } else if (is_at(self, "Start") && require(self, "value")) {
        add_start(self, attribute(self, "value"), strlen(attribute(self, "value")));
    } else if (is_at(self, "Alias")) {
        need_memory(self, tac__vector_push(NULL, &self->aliases, name_of(self, "name")));
    }
}

static void end_variable(reader *self) {
    tac__fmi_variable variable = self->variable;
    if (!variable.element)
        fail(self, TAC_ERR_FORMAT, "%.200s has no known type", variable.name);
    need_memory(self, !self->starts.status);
    variable.starts = keep(self, self->starts.data, self->starts.size, 1);
    variable.dimensions = keep(self, self->dimensions, variable.rank * sizeof *self->dimensions,
                               alignof(tac__fmi_dimension));
    need_memory(self, tac__vector_push(NULL, &self->description->variables, variable));
    /* An alias is one more way to read the value, which is set under its own name. */
    if (variable.causality != TAC__FMI_OUTPUT)
        variable.causality = TAC__FMI_LOCAL;
    variable.start_count = 0;
    for (size_t i = 0; i < self->aliases.count; i++) {
        variable.name = self->aliases.items[i];
        need_memory(self, tac__vector_push(NULL, &self->description->variables, variable));
    }
}

/* The parser's calls, a few of which may still come after a failure. */

static void on_begin(void *context, const char *element, const char **attributes) {
    reader *self = context;
    self->element = element;
    self->attributes = attributes;
    if (++self->depth > MOST_DEPTH)
        fail(self, TAC_ERR_LIMIT, "elements nest over %d deep", MOST_DEPTH);
    if (self->error->status)
        return;
    if (self->depth == 1)
        read_root(self);
    else if (self->depth == 2)
        begin_section(self);
    else if (self->section == IN_TYPES)
        read_in_definition(self);
    else if (self->section == IN_VARIABLES && self->depth == 3)
        begin_variable(self);
    else if (self->section == IN_VARIABLES && self->depth == 4)
        read_in_variable(self);
}

static void on_end(void *context, const char *element) {
    (void)element;
    reader *self = context;
    if (self->error->status)
        return;
    if (self->depth == 3 && self->section == IN_TYPES)
        end_definition(self);
    if (self->depth == 3 && self->section == IN_VARIABLES)
        end_variable(self);
    if (self->depth == 2 && self->section == IN_TYPES && self->definitions.count)
        qsort(self->definitions.items, self->definitions.count, sizeof(definition),
              compare_definitions);
    if (self->depth-- == 2)
        self->section = ELSEWHERE;
}

/* Only a DOCTYPE can declare entities, and the standard has no use for one. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    fail(context, TAC_ERR_FORMAT, "a DOCTYPE is not allowed, since it could declare entities");
}

/* Checks of the whole. */

typedef const tac__fmi_variable *variable_pointer;

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const variable_pointer *)a)->name, (*(const variable_pointer *)b)->name);
}

static int compare_references(const void *a, const void *b) {
    uint32_t first = (*(const variable_pointer *)a)->reference;
    uint32_t second = (*(const variable_pointer *)b)->reference;
    return (first > second) - (first < second);
}

static bool can_size_arrays(const tac__fmi_variable *variable) {
    return variable->element->kind == TAC_KIND_INTEGER && !variable->rank &&
           variable->start_count &&
           (variable->causality == TAC__FMI_STRUCTURAL_PARAMETER ||
            variable->variability == TAC__FMI_CONSTANT);
}

static bool find_sources(const tac__fmi_variable *variable, const variable_pointer *sorted,
                         size_t count) {
    for (size_t i = 0; i < variable->rank; i++) {
        tac__fmi_dimension *dimension = &variable->dimensions[i];
        if (!dimension->has_source)
            continue;
        variable_pointer key = &(tac__fmi_variable){.reference = (uint32_t)dimension->size};
        const variable_pointer *found =
            bsearch(&key, sorted, count, sizeof key, compare_references);
        if (!found)
            return false;
        dimension->source = *found;
    }
    return true;
}

/* `sorted` has room for a pointer to each variable. */
static tac_status link_variables(const tac__fmi_description *description, variable_pointer *sorted,
                                 tac_error *error) {
    const tac__fmi_variable *all = description->variables.items;
    size_t count = description->variables.count;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &all[i];
    qsort(sorted, count, sizeof(variable_pointer), compare_names);
    for (size_t i = 1; i < count; i++)
        if (compare_names(&sorted[i - 1], &sorted[i]) == 0)
            return tac__error_set(error, TAC_ERR_FORMAT, "two variables are named %.200s",
                                  sorted[i]->name);

    size_t source_count = 0;
    for (size_t i = 0; i < count; i++)
        if (can_size_arrays(&all[i]))
            sorted[source_count++] = &all[i];
    qsort(sorted, source_count, sizeof(variable_pointer), compare_references);
    for (size_t i = 0; i < count; i++)
        if (!find_sources(&all[i], sorted, source_count))
            return tac__error_set(error, TAC_ERR_FORMAT,
                                  "a dimension of %.200s is no structural parameter or constant",
                                  all[i].name);
    return TAC_OK;
}

tac_status tac__fmi_description_read(tac__fmi_description *description, const char *text,
                                     size_t size, tac_error *error) {
    if (size > TAC_FMU_DESCRIPTION_MAX)
        return tac__error_set(error, TAC_ERR_LIMIT, "it is over %d MiB",
                              TAC_FMU_DESCRIPTION_MAX >> 20);
    reader self = {.parser = XML_ParserCreate(NULL), .description = description, .error = error};
    if (!self.parser)
        return tac__error_no_memory(error);
    error->status = TAC_OK;
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, on_begin, on_end);
    XML_SetStartDoctypeDeclHandler(self.parser, on_doctype);
    if (XML_Parse(self.parser, text, (int)size, true) != XML_STATUS_OK)
        fail(&self, TAC_ERR_FORMAT, "%s", XML_ErrorString(XML_GetErrorCode(self.parser)));
    XML_ParserFree(self.parser);
    tac__vector_free(NULL, &self.definitions);
    tac__vector_free(NULL, &self.items);
    tac__vector_free(NULL, &self.aliases);
    tac__buffer_free(&self.starts);
    if (error->status)
        return error->status;

    variable_pointer *sorted = calloc(description->variables.count + 1, sizeof(variable_pointer));
    tac_status status =
        sorted ? link_variables(description, sorted, error) : tac__error_no_memory(error);
    free(sorted);
    return status;
}

void tac__fmi_description_free(tac__fmi_description *description) {
    tac__vector_free(NULL, &description->variables);
    tac__arena_free(&description->arena);
}

tac_status tac__fmi_require_importable(const tac__fmi_description *description, tac_error *error) {
    static const char *const interfaces[] = {"nothing", "model exchange", "scheduled execution",
                                             "model exchange and scheduled execution"};
    if (!description->identifier)
        return tac__error_set(
            error, TAC_ERR_FORMAT, "it is for %s, and not for co-simulation",
            interfaces[description->has_model_exchange + 2 * description->has_scheduled_execution]);
    for (size_t i = 0; i < description->variables.count; i++)
        if (description->variables.items[i].kind == TAC__FMI_CLOCK)
            return tac__error_set(error, TAC_ERR_FORMAT,
                                  "it has the clock %.200s, and clocks are not supported",
                                  description->variables.items[i].name);
    return TAC_OK;
}
