/* The program that writes the modelDescription.xml of the bench that it is linked with. */
#include "base/error.h"
#include "codec/json.h"
#include "codec/number_text.h"
#include "codec/value.h"
#include "fmi/export/bench.h"
#include "fmi/seconds.h"
#include "os/libc.h"
#include "type/equal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <tactus/checkpoint.h>

/* XML has no way to write most control characters. */
static void put_escaped(tac__buffer *out, const char *text) {
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (strchr("<>&\"\t\n\r", byte)) {
            tac__buffer_add_text(out, "&#");
            tac__text_add_unsigned(out, byte);
            tac__buffer_add_char(out, ';');
        } else {
            tac__buffer_add(out, byte < ' ' ? " " : text, 1);
        }
    }
}

static void open_attribute(tac__buffer *out, const char *name) {
    tac__buffer_add_char(out, ' ');
    tac__buffer_add_text(out, name);
    tac__buffer_add_text(out, "=\"");
}

/* Nothing, if `text` is NULL. */
static void put_attribute(tac__buffer *out, const char *name, const char *text) {
    if (!text)
        return;
    open_attribute(out, name);
    put_escaped(out, text);
    tac__buffer_add_char(out, '"');
}

static void put_integer(tac__buffer *out, const char *name, int64_t number) {
    open_attribute(out, name);
    tac__text_add_signed(out, number);
    tac__buffer_add_char(out, '"');
}

static void put_numbers(tac__buffer *out, const char *name, const tac_type *type,
                        const void *numbers, size_t count) {
    open_attribute(out, name);
    for (size_t i = 0; i < count; i++) {
        const void *number = (const char *)numbers + i * type->size;
        double real = type->kind != TAC_KIND_FLOAT  ? 0
                      : type->size == sizeof(float) ? *(const float *)number
                                                    : *(const double *)number;
        tac__buffer_add_text(out, i ? " " : "");
        if (isfinite(real))
            tac__text_add_leaf(out, type, number);
        else
            tac__buffer_add_text(out, isnan(real) ? "NaN" : real > 0 ? "INF" : "-INF");
    }
    tac__buffer_add_char(out, '"');
}

/* Enumerations. */

static const tac_type *enum_of(const tac__fmu_signal *signal) {
    return signal->variable.kind == TAC__FMI_ENUMERATION ? tac__fmi_innermost(signal->leaf.type)
                                                         : NULL;
}

/* The first signal whose enum is the same, which is the one that defines it. */
static const tac__fmu_signal *definer_of(const tac__fmu_interface *interface,
                                         const tac__fmu_signal *signal) {
    const tac__fmu_signal *first = interface->signals.items;
    while (!tac__type_same(enum_of(first), enum_of(signal)))
        first++;
    return first;
}

/* Two enums that differ may have one name, in different source files. */
static void put_type_name(tac__buffer *out, const char *attribute,
                          const tac__fmu_interface *interface, const tac__fmu_signal *definer) {
    const char *name = enum_of(definer)->name;
    const tac__fmu_signal *first = interface->signals.items;
    while (!enum_of(first) || strcmp(enum_of(first)->name, name) != 0)
        first++;
    open_attribute(out, attribute);
    put_escaped(out, name);
    if (first != definer) {
        tac__buffer_add_char(out, '_');
        tac__text_add_unsigned(out, definer->variable.reference);
    }
    tac__buffer_add_char(out, '"');
}

static void put_items(tac__buffer *out, const tac_type *type) {
    for (const tac_field *item = type->fields; item < type->fields + type->count; item++) {
        if (tac__enum_name(type, item->value) != item->name) /* a second name for a value */
            continue;
        tac__buffer_add_text(out, "      <Item");
        put_attribute(out, "name", item->name);
        put_integer(out, "value", item->value);
        tac__buffer_add_text(out, "/>\n");
    }
}

static void put_types(tac__buffer *out, const tac__fmu_interface *interface) {
    bool has_any = false;
    for (size_t i = 0; i < interface->signals.count; i++) {
        const tac__fmu_signal *signal = &interface->signals.items[i];
        if (!enum_of(signal) || definer_of(interface, signal) != signal)
            continue;
        tac__buffer_add_text(out, has_any ? "" : "  <TypeDefinitions>\n");
        has_any = true;
        tac__buffer_add_text(out, "    <EnumerationType");
        put_type_name(out, "name", interface, signal);
        tac__buffer_add_text(out, ">\n");
        put_items(out, enum_of(signal));
        tac__buffer_add_text(out, "    </EnumerationType>\n");
    }
    tac__buffer_add_text(out, has_any ? "  </TypeDefinitions>\n" : "");
}

/* Variables. */

static void put_start(tac__buffer *out, tac__fmi_kind kind, const tac_bytes *start) {
    tac__buffer_add_text(out, "<Start value=\"");
    if (kind == TAC__FMI_STRING)
        put_escaped(out, tac_bytes_text(*start));
    else
        tac__text_add_leaf(out, TAC_TYPE(tac_bytes), start);
    tac__buffer_add_text(out, "\"/>");
}

static void put_variable(tac__buffer *out, const tac__fmu_interface *interface,
                         const tac__fmu_signal *signal) {
    const tac__fmi_variable *variable = &signal->variable;
    const void *start = tac__fmu_cell(interface, interface->starts, variable->reference);
    bool has_start = tac__fmi_is_settable(variable);
    bool is_bytes = variable->element->kind == TAC_KIND_BYTES;
    tac__buffer_add_text(out, "    <");
    tac__buffer_add_text(out, tac__fmi_kinds[variable->kind]);
    put_attribute(out, "name", variable->name);
    put_integer(out, "valueReference", variable->reference);
    put_attribute(out, "description", variable->help);
    put_attribute(out, "causality", tac__fmi_causalities[variable->causality]);
    put_attribute(out, "variability", tac__fmi_variabilities[variable->variability]);
    put_attribute(out, "unit", variable->unit);
    if (enum_of(signal))
        put_type_name(out, "declaredType", interface, definer_of(interface, signal));
    if (has_start && !is_bytes)
        put_numbers(out, "start", variable->element, start, signal->count);
    tac__buffer_add_char(out, '>');
    for (const tac_type *type = signal->leaf.type; type->kind == TAC_KIND_ARRAY;
         type = type->element) {
        tac__buffer_add_text(out, "<Dimension");
        put_integer(out, "start", (int64_t)type->count);
        tac__buffer_add_text(out, "/>");
    }
    for (size_t i = 0; has_start && is_bytes && i < signal->count; i++)
        put_start(out, variable->kind, (const tac_bytes *)start + i);
    tac__buffer_add_text(out, "</");
    tac__buffer_add_text(out, tac__fmi_kinds[variable->kind]);
    tac__buffer_add_text(out, ">\n");
}

static void put_outputs(tac__buffer *out, const tac__fmu_interface *interface, const char *tag) {
    for (size_t i = 0; i < interface->signals.count; i++) {
        if (interface->signals.items[i].variable.causality != TAC__FMI_OUTPUT)
            continue;
        tac__buffer_add_text(out, tag);
        put_integer(out, "valueReference", (int64_t)i);
        tac__buffer_add_text(out, "/>\n");
    }
}

/* The whole. */

static void put_head(tac__buffer *out, const tac__fmu_bench *bench, const tac_program *program,
                     const char *name) {
    const char *is_savable = tac_check_savable(bench->sim, NULL) ? "false" : "true";
    tac__buffer_add_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                              "<fmiModelDescription fmiVersion=\"3.0\"");
    put_attribute(out, "modelName", name);
    put_attribute(out, "description", program->about);
    put_attribute(out, "instantiationToken", bench->interface.token.text);
    tac__buffer_add_text(out, " generationTool=\"Tactus " TAC_VERSION "\""
                              " variableNamingConvention=\"structured\">\n  <CoSimulation");
    put_attribute(out, "modelIdentifier", name);
    put_attribute(out, "canGetAndSetFMUState", is_savable);
    put_attribute(out, "canSerializeFMUState", is_savable);
    tac__buffer_add_text(out, " canHandleVariableCommunicationStepSize=\"true\""
                              " hasEventMode=\"true\" mightReturnEarlyFromDoStep=\"true\"/>\n"
                              "  <UnitDefinitions><Unit name=\"s\"><BaseUnit s=\"1\"/></Unit>"
                              "</UnitDefinitions>\n");
}

static void put_description(tac__buffer *out, const tac__fmu_bench *bench,
                            const tac_program *program, const char *name) {
    const tac__fmu_interface *interface = &bench->interface;
    put_head(out, bench, program, name);
    put_types(out, interface);
    tac__buffer_add_text(out, "  <LogCategories>\n"
                              "    <Category name=\"logEvents\"/>\n"
                              "    <Category name=\"logStatusWarning\"/>\n"
                              "    <Category name=\"logStatusError\"/>\n"
                              "  </LogCategories>\n"
                              "  <DefaultExperiment startTime=\"0\"");
    if (program->until)
        put_numbers(out, "stopTime", TAC_TYPE(double), &(double){tac__fmi_seconds(program->until)},
                    1);
    tac__buffer_add_text(out, "/>\n  <ModelVariables>\n");
    for (size_t i = 0; i < interface->signals.count; i++)
        put_variable(out, interface, &interface->signals.items[i]);
    tac__buffer_add_text(out, "  </ModelVariables>\n  <ModelStructure>\n");
    put_outputs(out, interface, "    <Output");
    put_outputs(out, interface, "    <InitialUnknown");
    tac__buffer_add_text(out, "  </ModelStructure>\n</fmiModelDescription>\n");
}

/* Its main(). The one argument is the FMU's name, and it writes to the working folder. */
int tac__fmu_write_description(int argc, char **argv);

int tac__fmu_write_description(int argc, char **argv) {
    const char *name = argv[argc - 1];
    tac_error error = {0};
    tac__buffer text = {0};
    tac__fmu_bench *bench = tac__fmu_bench_new(NULL, NULL, &error);
    if (bench)
        put_description(&text, bench, &tac__fmu_export(&error)->program, name);
    FILE *file = bench && !text.status ? tac__fopen("modelDescription.xml", true) : NULL;
    bool is_written = file && fwrite(text.data, 1, text.size, file) == text.size;
    if ((file && fclose(file) != 0) || (bench && !is_written))
        tac__error_set(&error, TAC_ERR_IO, "%s", tac__system_error(errno));
    if (error.status)
        fprintf(stderr, "cannot make %s.fmu: %s\n", name, error.message);
    tac__fmu_bench_free(bench);
    tac__buffer_free(&text);
    return error.status ? EXIT_FAILURE : EXIT_SUCCESS;
}
