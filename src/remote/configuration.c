/* The configuration of Build: null, a map or an array of parameters, or the only parameter. */
#include "codec/decode.h"
#include "remote/argument.h"
#include "type/type.h"

#include <math.h>

typedef struct {
    tac__cbor_reader reader;
    const tac_field *fields;
    size_t count;
    char *parameters;
} configuration_parser;

static bool is_nan(const tac_type *type, const void *value) {
    if (type->kind == TAC_KIND_OPTIONAL) {
        const tac_field *live = tac__live_field(type, value);
        return live && is_nan(live->type, tac__field_of(live, value));
    }
    if (type->kind != TAC_KIND_FLOAT)
        return false;
    if (type->size == sizeof(float))
        return isnan(*(const float *)value);
    return isnan(*(const double *)value);
}

/* NaN is refused, as on the command line, because it would slip through a bench's range checks. */
static bool read_parameter(configuration_parser *self, const tac_field *field) {
    const uint8_t *start = self->reader.at;
    if (!tac__cbor_skip(&self->reader))
        return false;
    void *value = self->parameters + field->offset;
    size_t size = (size_t)(self->reader.at - start);
    tac_error error;
    if (tac__cbor_decode_payload(start, size, field->type, value, NULL, &error))
        return tac__cbor_fail(&self->reader, error.status, "%s: %s", field->name, error.message);
    if (is_nan(field->type, value))
        return tac__cbor_fail(&self->reader, TAC_ERR_RANGE, "%s is not a number", field->name);
    return true;
}

static bool read_by_name(configuration_parser *self, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tac__span name;
        if (!tac__cbor_get_span(&self->reader, &name))
            return false;
        const tac_field *field = tac__field_named(self->fields, self->count, name);
        if (!field)
            return tac__cbor_fail(&self->reader, TAC_ERR_NAME, "there is no parameter \"%s\"",
                                  tac__span_text(name).text);
        if (!read_parameter(self, field))
            return false;
    }
    return true;
}

static bool read_in_order(configuration_parser *self) {
    for (size_t i = 0; i < self->count; i++)
        if (!read_parameter(self, &self->fields[i]))
            return false;
    return true;
}

/* Whether the configuration is the value of the program's only parameter, with no name. A time or
 * an enum is itself a map, so a map is taken for that value unless its first key is the name. */
static bool is_bare_value(const configuration_parser *self, const tac__cbor_item *head) {
    if (self->count != 1)
        return false;
    if (head->kind != TAC__CBOR_MAP)
        return true;
    tac_kind kind = self->fields[0].type->kind;
    if (kind == TAC_KIND_INTEGER || kind == TAC_KIND_FLOAT || head->number == 0)
        return false;
    tac__cbor_reader ahead = self->reader;
    tac__span key;
    return tac__cbor_get_span(&ahead, &key) && !tac__field_named(self->fields, self->count, key);
}

static bool read_any(configuration_parser *self) {
    tac__cbor_reader from_start = self->reader;
    tac__cbor_item head;
    if (!tac__cbor_next(&self->reader, &head))
        return false;
    if (head.kind == TAC__CBOR_NULL)
        return true;
    if (head.kind == TAC__CBOR_ARRAY && head.number == self->count)
        return read_in_order(self);
    if (is_bare_value(self, &head)) {
        self->reader = from_start;
        return read_in_order(self);
    }
    if (head.kind == TAC__CBOR_MAP)
        return read_by_name(self, head.number);
    const char *expected = self->count ? "a map of parameters, or an array of them all" : "null";
    return tac__cbor_mismatch(&self->reader, expected, &head);
}

bool tac__read_configuration(ProtobufCBinaryData configuration, const tac_type *type,
                             void *parameters, tac__refusal *why) {
    tac_error error;
    configuration_parser self = {.reader =
                                     tac__cbor_open(configuration.data, configuration.len, &error),
                                 .fields = type ? type->fields : NULL,
                                 .count = type ? type->count : 0,
                                 .parameters = parameters};
    if (!read_any(&self) || !tac__cbor_finish(&self.reader))
        return tac__refuse(why, TAC__CODE(INVALID_MESSAGE), "bad configuration: %s", error.message);
    return true;
}
