#include "library/value.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/distribution_text.h"
#include "codec/json.h"
#include "codec/parse.h"
#include "codec/value.h"
#include "type/equal.h"
#include "type/walk.h"

#include <inttypes.h>

void *tac__value_new(const tac_type *type) {
    void *value = tac__block_new(NULL, type->size);
    return value ? memset(value, 0, type->size) : NULL;
}

void tac__value_free(const tac_type *type, void *value) {
    if (!value)
        return;
    tac__value_release(type, value);
    tac__block_free(NULL, value, type->size);
}

static const char *plain_name(const tac_type *type) {
    if (!type)
        return "(undescribed)";
    if (type->kind == TAC_KIND_BOOL)
        return "bool";
    if (type->kind == TAC_KIND_NOTHING)
        return "void";
    return type->name ? type->name : "char";
}

tac_text tac__type_name(const tac_type *type) {
    const tac_type *inner = type;
    while (inner && inner->kind == TAC_KIND_ARRAY)
        inner = inner->element;
    tac_text name;
    int used = snprintf(name.text, sizeof name.text, "%s", plain_name(inner));
    for (; type && !type->name && (size_t)used < sizeof name.text; type = type->element)
        used += snprintf(name.text + used, sizeof name.text - (size_t)used, "[%zu]",
                         type->kind == TAC_KIND_STRING ? type->size : type->count);
    return name;
}

tac_text tac__time_as_typed(tac_time time) {
    static const struct {
        tac_time seconds;
        const char *name;
    } units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}};
    for (size_t i = 0; time > 0 && i < TAC__LENGTH(units); i++) {
        tac_time unit = TAC_SECONDS(units[i].seconds);
        if (unit != TAC_TIME_NEVER && time % unit == 0) {
            tac_text text;
            snprintf(text.text, sizeof text.text, "%" PRId64 " %s", time / unit, units[i].name);
            return text;
        }
    }
    return tac_time_text(time);
}

void tac__setting_add_text(tac__buffer *out, const tac_type *type, const void *value) {
    if (type == TAC_TYPE(tac_distribution)) {
        tac__text_add_distribution(out, value);
    } else if (tac__type_is_time(type)) {
        tac__buffer_add_text(out, tac__time_as_typed(*(const tac_time *)value).text);
    } else if (type->kind == TAC_KIND_BYTES) {
        const tac_bytes *bytes = value;
        tac__buffer_add(out, bytes->data, bytes->size);
    } else if (type->kind == TAC_KIND_OPTIONAL) {
        const tac_field *live = tac__live_field(type, value);
        if (live)
            tac__setting_add_text(out, live->type, tac__field_of(live, value));
        else
            tac__buffer_add_text(out, "none");
    } else if (tac__type_has_parts(type)) {
        tac__json_add_value(out, type, value);
    } else {
        tac__text_add_leaf(out, type, value);
    }
}

tac_status tac__require_same_type(const tac_type *a, const tac_type *b, const char *words,
                                  tac_error *error) {
    if (tac__type_same(a, b))
        return TAC_OK;
    tac_text first = tac__type_name(a);
    tac_text second = tac__type_name(b);
    if (!a || !b)
        return tac__error_set(error, TAC_ERR_TYPE, "a type is not described: %s and %s", first.text,
                              second.text);
    if (strcmp(first.text, second.text) == 0)
        return tac__error_set(error, TAC_ERR_TYPE, "%s: each has a %s of its own, and they differ",
                              words, first.text);
    return tac__error_set(error, TAC_ERR_TYPE, "%s: %s and %s", words, first.text, second.text);
}

static tac_status store_text(const tac_value *value, const tac_type *type, void *place,
                             tac_error *error) {
    return tac__value_parse(type, value->data, place, error);
}

tac_value tac_value_from_text(const char *text) {
    return (tac_value){store_text, text ? text : "", NULL};
}

static tac_status store_copy(const tac_value *value, const tac_type *type, void *place,
                             tac_error *error) {
    tac_status status =
        tac__require_same_type(value->type, type, "the value is not of the type it is for", error);
    if (status)
        return status;
    tac__value_retain(type, value->data);
    tac__value_move(type, place, value->data);
    return TAC_OK;
}

tac_value tac_value_of(const tac_type *type, const void *data) {
    return (tac_value){store_copy, data, type};
}
