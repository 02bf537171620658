/* The known types and benches, as text for people. */
#include "library/add.h"
#include "library/paths.h"
#include "library/value.h"
#include "model/members.h"
#include "model/report.h"
#include "type/walk.h"

enum { MOST_LISTED_TYPES = 256 };

typedef struct {
    FILE *file;
    bool lacks_memory;
    /* The enums and structs that have been named, whose values and fields are given at the end. */
    const tac_type *named[MOST_LISTED_TYPES];
    size_t named_count;
} listing;

static void print_type(listing *self, const tac_type *type) {
    fputs(tac__type_name(type).text, self->file);
    while (type && !type->name)
        type = type->element;
    if (!type || !(type->fields || type->element) || strncmp(type->name, "tac_", 4) == 0)
        return;
    for (size_t i = 0; i < self->named_count; i++)
        if (strcmp(self->named[i]->name, type->name) == 0)
            return;
    if (self->named_count < MOST_LISTED_TYPES)
        self->named[self->named_count++] = type;
}

static void print_value(listing *self, const tac_type *type, const void *value) {
    tac__buffer text = {0};
    tac__setting_add_text(&text, type, value);
    self->lacks_memory |= text.status == TAC_ERR_MEMORY;
    if (tac__buffer_text(&text) && text.size)
        fprintf(self->file, " = %s", text.data);
    tac__buffer_free(&text);
}

static bool is_zero(const unsigned char *value, size_t size) {
    return value[0] == 0 && memcmp(value, value + 1, size - 1) == 0;
}

/* A member with no help is not one of TAC_PARAMETERS, though it too can be set. */
static void print_parameter(listing *self, const tac_field *field, const void *value,
                            const char *help) {
    fprintf(self->file, "    %-10s %s: ", help ? "parameter" : "member", field->name);
    print_type(self, field->type);
    if ((help && !tac__type_has_parts(field->type)) || !is_zero(value, field->type->size))
        print_value(self, field->type, value);
    fprintf(self->file, "%s%s\n", help && *help ? "  # " : "", help ? help : "");
}

static void print_port(listing *self, const tac__port_info *port) {
    fprintf(self->file, "    %-10s %s", tac__port_kind_name(port->kind), port->name);
    if (port->is_array && port->count)
        fprintf(self->file, "[%zu]", port->count);
    fputs(port->is_array && !port->count ? "[]: " : ": ", self->file);
    print_type(self, port->value.type);
    if (port->kind & (TAC__REQUESTS | TAC_PORT_REPLIER)) {
        fputs(" -> ", self->file);
        print_type(self, port->reply.type);
    }
    putc('\n', self->file);
}

static void print_class(listing *self, const tac__class *class_) {
    void *initial = class_ ? tac__initial_new(class_) : NULL;
    if (!initial) {
        self->lacks_memory = true;
        return;
    }
    for (const tac__port_info *port = class_->ports; port; port = port->next)
        print_port(self, port);
    size_t parameter_count = class_->parameters ? class_->parameters->count : 0;
    for (size_t i = 0; i < class_->members->count; i++) {
        const tac_field *field = &class_->members->fields[i];
        print_parameter(self, field, tac__field_of(field, initial),
                        i < parameter_count ? class_->defaults->help[i] : NULL);
    }
    tac__value_free(class_->members, initial);
}

static void print_settings(listing *self, const tac__settings *settings) {
    for (size_t i = 0; settings->type && i < settings->type->count; i++)
        print_parameter(self, &settings->type->fields[i], settings->items[i].initial,
                        *settings->items[i].help);
}

static void print_export(listing *self, tac__bench *scratch, tac__offering entry) {
    const tac__export *export = entry.export;
    const char *about = export->program.about;
    fprintf(self->file, "\n  %s %s%s%s%s\n", export->bench ? "bench" : "model", export->name,
            export->has_globals ? ", with globals" : "", about && *about ? ": " : "",
            about ? about : "");
    if (!export->bench) {
        print_class(self, tac__class_of_offering(scratch, entry));
        return;
    }
    tac__program_spec spec = export->bench();
    print_settings(self, &spec.parameters);
    print_settings(self, &spec.options);
    if (export->program.until)
        fprintf(self->file, "    %-10s %s\n", "until",
                tac__time_as_typed(export->program.until).text);
}

static void print_definition(listing *self, const tac_type *type) {
    fprintf(self->file, "  type %s: ", type->name);
    if (type->kind == TAC_KIND_LIST || type->kind == TAC_KIND_OPTIONAL) {
        fputs(type->element ? "list of " : "optional ", self->file);
        print_type(self, type->element ? type->element : type->fields[1].type);
    } else {
        for (size_t i = 0; i < type->count; i++) {
            const tac_field *field = &type->fields[i];
            const char *separator = type->kind == TAC_KIND_ENUM ? " | " : ", ";
            fprintf(self->file, "%s%s%s", i ? separator : "", field->name, field->type ? ": " : "");
            if (field->type)
                print_type(self, field->type);
        }
    }
    putc('\n', self->file);
}

static void print_library(listing *self, tac__bench *scratch, const tac__library *library) {
    const char *about = library->exports.about;
    fprintf(self->file, "%s%s%s\n", *library->name ? library->name : "this program",
            about && *about ? ": " : "", about ? about : "");
    self->named_count = 0;
    for (size_t i = 0; i < library->exports.count; i++)
        print_export(self, scratch, (tac__offering){library, &library->exports.items[i]});
    if (self->named_count)
        putc('\n', self->file);
    for (size_t i = 0; i < self->named_count; i++)
        print_definition(self, self->named[i]);
}

/* The classes are made in a simulation of their own, since a checkpoint examines every class. */
tac_status tac_describe(tac_sim *sim, FILE *file) {
    const tac__model *root = tac__model_of(sim);
    tac_sim *scratch = tac_sim_new(&(tac_config){.threads = 1});
    listing self = {.file = file, .lacks_memory = !scratch};
    const tac__library *first = scratch ? tac__libraries_of(tac__bench_of(root)) : NULL;
    for (const tac__library *each = first; each; each = each->next) {
        if (each != first)
            putc('\n', file);
        print_library(&self, tac__bench_of(tac__model_of(scratch)), each);
    }
    tac_sim_free(scratch);
    if (self.lacks_memory)
        return tac__report_memory(root);
    if (fflush(file) || ferror(file))
        return tac__report(root, TAC_ERR_IO, "cannot write the description");
    return TAC_OK;
}
