/* An FMU's description, as text for people. */
#include "base/error.h"
#include "codec/value.h"
#include "fmi/archive.h"
#include "library/value.h"

#include <inttypes.h>
#include <stdlib.h>
#include <tactus/fmi.h>

enum { MOST_SHOWN_VALUES = 16 };

/* The text is a stranger's, and must not drive the terminal. */
static void print_text(FILE *file, const char *before, const char *text) {
    if (!text || !*text)
        return;
    fputs(before, file);
    for (; *text; text++)
        putc((unsigned char)*text < ' ' || *text == '\x7F' ? ' ' : *text, file);
}

static void print_head(FILE *file, const tac__fmi_archive *archive) {
    const tac__fmi_description *description = &archive->description;
    print_text(file, "", description->name);
    print_text(file, ": ", description->help);
    fprintf(file, "\n  FMI %d", description->version);
    print_text(file, ", made by ", description->tool);
    putc('\n', file);
    tac_error fault;
    if (tac__fmi_archive_check(archive, &fault))
        print_text(file, "  it cannot be imported: ", fault.message);
    else
        fprintf(file, "  co-simulation with a %s step%s%s%s",
                description->has_variable_step ? "variable" : "fixed",
                description->has_event_mode ? ", event mode" : "",
                description->may_return_early ? ", early return" : "",
                description->can_serialise ? ", checkpoints" : "");
    if (description->step > 0)
        fprintf(file, "\n  it suggests a step of %g s", description->step);
    fputs("\n\n", file);
}

static const char *role_of(const tac__fmi_variable *variable) {
    static const char *const roles[] = {"local",      "input",      "output", "parameter",
                                        "calculated", "structural", "time"};
    bool is_tunable = variable->causality == TAC__FMI_PARAMETER && tac__fmi_is_input(variable);
    return is_tunable ? "tunable" : roles[variable->causality];
}

static void print_type(FILE *file, const tac__fmi_variable *variable) {
    print_text(file, ": ",
               variable->kind == TAC__FMI_STRING   ? "string"
               : variable->kind == TAC__FMI_BINARY ? "binary"
               : variable->kind == TAC__FMI_CLOCK  ? "clock"
                                                   : tac__type_name(variable->element).text);
    for (size_t i = 0; i < variable->rank; i++) {
        const tac__fmi_dimension *dimension = &variable->dimensions[i];
        if (dimension->source)
            fprintf(file, "[%s]", dimension->source->name);
        else
            fprintf(file, "[%" PRIu64 "]", dimension->size);
    }
}

static void print_start(FILE *file, const tac__fmi_variable *variable) {
    const char *quote = variable->kind == TAC__FMI_STRING ? "\"" : "";
    const char *text = variable->starts;
    for (size_t i = 0; i < TAC__MIN(variable->start_count, MOST_SHOWN_VALUES); i++) {
        const char *name = variable->kind == TAC__FMI_ENUMERATION
                               ? tac__enum_name(variable->element, strtoll(text, NULL, 10))
                               : NULL;
        fprintf(file, "%s%s", i ? " " : " = ", quote);
        print_text(file, "", name ? name : text);
        fputs(quote, file);
        text += strlen(text) + 1;
    }
    fputs(variable->start_count > MOST_SHOWN_VALUES ? " ..." : "", file);
}

static void print_variable(FILE *file, const tac__fmi_variable *variable) {
    fprintf(file, "    %-10s %s", role_of(variable), variable->name);
    print_type(file, variable);
    print_start(file, variable);
    print_text(file, " in ", variable->unit);
    print_text(file, "  # ", variable->help);
    const tac_type *type = variable->element;
    for (size_t i = 0; type->kind == TAC_KIND_ENUM && i < TAC__MIN(type->count, MOST_SHOWN_VALUES);
         i++)
        print_text(file, i ? " | " : "\n               ", type->fields[i].name);
    fputs(type->kind == TAC_KIND_ENUM && type->count > MOST_SHOWN_VALUES ? " | ...\n" : "\n", file);
}

tac_status tac_describe_fmu(const char *file, FILE *output, tac_error *error) {
    tac_error own;
    error = error ? error : &own;
    tac__fmi_archive archive = {0};
    tac_status status = tac__fmi_archive_open(&archive, file, error);
    if (status) {
        tac__error_within(error, "cannot read %.400s", file);
    } else {
        print_head(output, &archive);
        for (size_t i = 0; i < archive.description.variables.count; i++)
            print_variable(output, &archive.description.variables.items[i]);
        if (fflush(output) || ferror(output))
            status = tac__error_set(error, TAC_ERR_IO, "cannot write the description");
    }
    tac__fmi_archive_close(&archive);
    return status;
}
