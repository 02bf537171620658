#include "fmi/export/interface.h"

#include "base/error.h"
#include "codec/number_text.h"
#include "codec/value.h"
#include "library/endpoint.h"
#include "library/value.h"
#include "model/wire.h"
#include "names/names.h"
#include "type/walk.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct {
    tac__fmu_interface *interface;
    tac__fmi_causality causality;
    const char *help;
    tac__buffer name;
    tac__names names; /* those that are taken */
    tac_error *error;
} lister;

static void *checked(lister *self, void *memory) {
    if (!memory && !self->error->status)
        tac__error_no_memory(self->error);
    return memory;
}

/* Names, in the standard's structured convention. */

static void add_identifier(lister *self, const char *text, size_t length) {
    if (self->name.size)
        tac__buffer_add_char(&self->name, '.');
    if (isdigit((unsigned char)*text))
        tac__buffer_add_char(&self->name, '_');
    for (size_t i = 0; i < length; i++) {
        bool is_allowed = (unsigned char)text[i] < 0x80 && isalnum((unsigned char)text[i]);
        tac__buffer_add(&self->name, is_allowed ? &text[i] : "_", 1);
    }
}

static void add_path(lister *self, const char *path) {
    for (size_t length; *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        add_identifier(self, path, length);
    }
}

/* An input and an output may be served under one name, so a name that is taken gets a number. */
static const char *take_name(lister *self) {
    size_t size = self->name.size;
    const char *name = checked(self, (void *)tac__buffer_text(&self->name));
    for (unsigned number = 2; name && tac__names_find(&self->names, name); number++) {
        self->name.size = size;
        tac__buffer_add_char(&self->name, '_');
        tac__text_add_unsigned(&self->name, number);
        name = checked(self, (void *)tac__buffer_text(&self->name));
    }
    char *kept = checked(self, tac__arena_take(&self->interface->arena, self->name.size + 1, 1));
    if (name && kept &&
        !tac__names_add(&self->names, memcpy(kept, name, self->name.size + 1), kept))
        checked(self, NULL);
    return kept;
}

/* Signals. */

static tac__fmi_kind kind_of(const lister *self, const tac_type *type) {
    switch (type->kind) {
    case TAC_KIND_BOOL:
        return TAC__FMI_BOOLEAN;
    case TAC_KIND_INTEGER:
        return TAC__FMI_INT8 + 2U * (unsigned)__builtin_ctzll(type->size) + !type->is_signed;
    case TAC_KIND_FLOAT:
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        return type->size == sizeof(float) ? TAC__FMI_FLOAT32 : TAC__FMI_FLOAT64;
    case TAC_KIND_ENUM:
        return TAC__FMI_ENUMERATION;
    case TAC_KIND_BYTES: /* a parameter's are typed, and so are text */
        return self->causality == TAC__FMI_PARAMETER ? TAC__FMI_STRING : TAC__FMI_BINARY;
    default:
        return TAC__FMI_STRING;
    }
}

static void add_signal(lister *self, tac__leaf leaf) {
    tac__fmu_interface *interface = self->interface;
    const tac_type *scalar = tac__fmi_innermost(leaf.type);
    tac__fmi_variable variable = {.name = take_name(self),
                                  .help = self->help,
                                  .reference = (uint32_t)interface->signals.count,
                                  .kind = kind_of(self, scalar),
                                  .causality = self->causality};
    variable.element =
        tac__fmi_element_of(scalar->kind == TAC_KIND_ENUM ? TAC__FMI_INT64 : variable.kind);
    if (scalar->kind == TAC_KIND_TIME || scalar->kind == TAC_KIND_DURATION)
        variable.unit = "s";
    variable.variability = self->causality == TAC__FMI_PARAMETER     ? TAC__FMI_FIXED
                           : self->causality == TAC__FMI_INDEPENDENT ? TAC__FMI_CONTINUOUS
                                                                     : TAC__FMI_DISCRETE;
    if (scalar->kind == TAC_KIND_LIST && self->causality != TAC__FMI_OUTPUT && !self->error->status)
        tac__error_set(self->error, TAC_ERR_TYPE, "%s is a list, which only an output can be",
                       variable.name);
    tac__fmu_signal signal = {variable, leaf, leaf.type->size / scalar->size};
    if (!tac__vector_push(NULL, &interface->signals, signal))
        checked(self, NULL);
}

static void add_signals(lister *self, tac__leaf whole);

/* An element of an element is `[1,2]`. */
static void add_elements(lister *self, tac__leaf whole, const char *opening) {
    const tac_type *element = whole.type->element;
    size_t name_size = self->name.size;
    for (size_t i = 0; i < whole.type->count && !self->error->status; i++) {
        self->name.size = name_size;
        tac__buffer_add_text(&self->name, opening);
        tac__text_add_unsigned(&self->name, i);
        tac__leaf part = {NULL, element, whole.offset + i * element->size, whole.guard};
        if (element->kind == TAC_KIND_ARRAY) {
            add_elements(self, part, ",");
        } else {
            tac__buffer_add_char(&self->name, ']');
            add_signals(self, part);
        }
    }
}

static void add_fields(lister *self, tac__leaf whole) {
    size_t name_size = self->name.size;
    for (tac__part part = tac__possible_parts(whole.type); tac__next_part(&part);) {
        self->name.size = name_size;
        add_identifier(self, part.field->name, strlen(part.field->name));
        tac__leaf leaf = {NULL, part.type, whole.offset + part.field->offset, whole.guard};
        if (tac__type_is_choice(whole.type) && part.index > 0) {
            tac__guard *guard = checked(self, tac__arena_new(&self->interface->arena, tac__guard));
            if (guard)
                *guard = (tac__guard){whole.guard, whole.type, whole.offset, part.field};
            leaf.guard = guard;
        }
        add_signals(self, leaf);
    }
}

static void add_signals(lister *self, tac__leaf whole) {
    const tac_type *inner = tac__fmi_innermost(whole.type);
    if (inner->kind == TAC_KIND_NOTHING)
        return;
    if (!tac__type_has_members(inner))
        add_signal(self, whole);
    else if (whole.type->kind == TAC_KIND_ARRAY)
        add_elements(self, whole, "[");
    else
        add_fields(self, whole);
}

/* Channels. */

static void begin(lister *self, tac__fmi_causality causality, const char *name, const char *help) {
    self->causality = causality;
    self->help = help;
    self->name.size = 0;
    add_path(self, name);
}

static void add_channel(lister *self, const char *name, const tac_type *type, tac__port *port) {
    tac__fmu_interface *interface = self->interface;
    if (!tac__type_is_described(type) && !self->error->status)
        tac__error_set(self->error, TAC_ERR_TYPE, "the type of %s is not described", name);
    if (self->error->status)
        return;
    size_t name_size = self->name.size;
    size_t first = interface->signals.count;
    add_signals(self, (tac__leaf){.type = type});
    tac__fmu_channel channel = {self->causality, name, type, port, first, interface->signals.count};
    if (!tac__vector_push(NULL, &interface->channels, channel))
        checked(self, NULL);
    if (!port)
        return;
    self->name.size = name_size;
    tac__buffer_add_text(&self->name, channel.end > first ? "_count" : "");
    self->help = self->causality == TAC__FMI_INPUT ? "A message is sent each time that this rises"
                                                   : "How many messages there have been";
    add_signal(self, (tac__leaf){.type = TAC_TYPE(uint32_t)});
}

static void add_endpoint(lister *self, const tac__endpoint *endpoint) {
    const tac__port_info *info = endpoint->port->info;
    bool is_query = endpoint->role == TAC__QUERY_SOURCE;
    begin(self, endpoint->role == TAC__EVENT_SINK ? TAC__FMI_OUTPUT : TAC__FMI_INPUT,
          endpoint->name, NULL);
    add_path(self, is_query ? "request" : "");
    add_channel(self, endpoint->name, info->value.type, endpoint->port);
    if (!is_query)
        return;
    begin(self, TAC__FMI_OUTPUT, endpoint->name, NULL);
    add_path(self, "reply");
    add_channel(self, endpoint->name, info->reply.type, endpoint->port);
}

static void add_all(lister *self, const tac__settings *parameters, const tac_sim *sim) {
    begin(self, TAC__FMI_INDEPENDENT, "time", NULL);
    add_signal(self, (tac__leaf){.type = TAC_TYPE(tac_time)});
    for (size_t i = 0; parameters->type && i < parameters->type->count; i++) {
        const tac_field *field = &parameters->type->fields[i];
        begin(self, TAC__FMI_PARAMETER, field->name, *parameters->items[i].help);
        add_channel(self, field->name, field->type, NULL);
    }
    tac__endpoints endpoints = tac__endpoints_of(tac__bench_of(tac__model_of(sim)));
    for (size_t i = 0; i < endpoints.count; i++)
        add_endpoint(self, &endpoints.items[i]);
    self->interface->seed = self->interface->signals.count;
    begin(self, TAC__FMI_PARAMETER, "seed", "Chooses every random stream");
    add_signal(self, (tac__leaf){.type = TAC_TYPE(uint64_t)});
}

/* The struct of values. */

static uint64_t mix(uint64_t hash, uint64_t word) {
    return (hash ^ hash >> 32 ^ word) * TAC__GOLDEN_RATIO;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = mix(hash, (unsigned char)*text);
    return mix(hash, 0);
}

static bool lay_out(tac__fmu_interface *self, const char *bench_name) {
    size_t count = self->signals.count;
    tac_field *fields = tac__arena_zeroed(&self->arena, count * sizeof *fields, alignof(tac_field));
    size_t size = 0;
    uint64_t hash = mix_text(0, bench_name);
    for (size_t i = 0; fields && i < count; i++) {
        const tac__fmu_signal *signal = &self->signals.items[i];
        const tac__fmi_variable *variable = &signal->variable;
        const tac_type *type = tac__fmi_array_of(&self->arena, variable->element, signal->count);
        if (!type)
            return false;
        fields[i] = (tac_field){variable->name, type, tac__round_up(size, type->alignment), 0};
        size = fields[i].offset + type->size;
        hash = mix(mix(mix_text(hash, variable->name), variable->kind), variable->causality);
        hash = mix(hash, signal->count);
    }
    self->values = (tac_type){.name = bench_name,
                              .kind = TAC_KIND_STRUCT,
                              .size = tac__round_up(size, alignof(tac_bytes)),
                              .alignment = alignof(tac_bytes),
                              .count = count,
                              .fields = fields};
    snprintf(self->token.text, sizeof self->token.text, "{tactus-%016" PRIx64 "}", hash);
    self->starts = fields ? tac__value_new(&self->values) : NULL;
    return self->starts;
}

/* An enumeration must start as one of its items, which zero may not be. */
static void start_enumerations(const tac__fmu_interface *self) {
    for (size_t i = 0; i < self->signals.count; i++) {
        const tac_type *scalar = tac__fmi_innermost(self->signals.items[i].leaf.type);
        if (scalar->kind != TAC_KIND_ENUM || tac__enum_name(scalar, 0))
            continue;
        int64_t *cell = tac__fmu_cell(self, self->starts, i);
        for (size_t k = 0; k < self->signals.items[i].count; k++)
            cell[k] = scalar->fields[0].value;
    }
}

/* The first channels are the parameters. */
static bool store_starts(tac__fmu_interface *self, const tac__settings *parameters, uint64_t seed) {
    start_enumerations(self);
    memcpy(tac__fmu_cell(self, self->starts, self->seed), &seed, sizeof seed);
    for (size_t i = 0; i < self->channels.count; i++) {
        const tac__fmu_channel *channel = &self->channels.items[i];
        const void *start = !channel->port ? parameters->items[i].initial
                            : channel->port->info->kind == TAC_PORT_OBSERVABLE
                                ? tac__observed_value(channel->port)
                                : NULL;
        if (start && tac__fmu_flatten(self, channel, start, self->starts))
            return false;
    }
    return true;
}

tac_status tac__fmu_interface_list(tac__fmu_interface *self, const tac__export *bench,
                                   const tac_sim *sim, tac_error *error) {
    tac__program_spec spec = bench->bench();
    lister listing = {.interface = self, .error = error};
    error->status = TAC_OK;
    add_all(&listing, &spec.parameters, sim);
    tac__names_free(&listing.names);
    tac__buffer_free(&listing.name);
    if (error->status)
        return error->status;
    return lay_out(self, bench->name) &&
                   store_starts(self, &spec.parameters, bench->program.config.seed)
               ? TAC_OK
               : tac__error_no_memory(error);
}

void tac__fmu_interface_free(tac__fmu_interface *self) {
    tac__value_free(&self->values, self->starts);
    tac__vector_free(NULL, &self->signals);
    tac__vector_free(NULL, &self->channels);
    tac__arena_free(&self->arena);
}
