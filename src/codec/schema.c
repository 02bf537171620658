#include "codec/schema.h"

#include "codec/json.h"
#include "codec/number_text.h"
#include "codec/shape.h"
#include "codec/value.h"
#include "type/type.h"

/* Writes a schema's keywords, without the braces around them. */
static void add_keywords(tac__buffer *out, const tac_type *type);

/* Writes JSON that is spelled with single quotes, to spare the backslashes. */
static void add(tac__buffer *out, const char *json) {
    for (; *json; json++)
        tac__buffer_add(out, *json == '\'' ? "\"" : json, 1);
}

static void add_number(tac__buffer *out, const char *json, uint64_t number) {
    add(out, json);
    tac__text_add_unsigned(out, number);
}

static void add_nested(tac__buffer *out, const tac_type *type) {
    add(out, "{");
    add_keywords(out, type);
    add(out, "}");
}

static void add_integer(tac__buffer *out, const tac_type *type) {
    uint64_t most = tac__integer_max(type);
    add(out, "'type':'integer','format':");
    add_number(out, type->is_signed ? "'int" : "'uint", 8 * type->size);
    add(out, "','minimum':");
    tac__text_add_signed(out, type->is_signed ? -(int64_t)most - 1 : 0);
    add_number(out, ",'maximum':", most);
}

static void add_length(tac__buffer *out, size_t count) {
    add_number(out, "'type':'array','minItems':", count);
    add_number(out, ",'maxItems':", count);
}

static void add_array(tac__buffer *out, const tac_type *element, size_t count) {
    add_length(out, count);
    add(out, ",'items':");
    add_nested(out, element);
}

static void add_tuple(tac__buffer *out, const tac_type *type) {
    add_length(out, type->count);
    for (size_t i = 0; i < type->count; i++) {
        add(out, i ? "," : ",'prefixItems':[");
        add_nested(out, type->fields[i].type);
    }
    add(out, "]");
}

static void add_object(tac__buffer *out, const tac_field *fields, size_t count, bool all_required) {
    add(out, "'type':'object','properties':{");
    for (size_t i = 0; i < count; i++) {
        add(out, i ? "," : "");
        tac__json_add_key(out, fields[i].name);
        add_nested(out, fields[i].type);
    }
    add(out, "},'required':[");
    for (size_t i = 0, listed = 0; i < count; i++)
        if (all_required || fields[i].type->kind != TAC_KIND_OPTIONAL) {
            add(out, listed++ ? "," : "");
            tac__json_add_text(out, fields[i].name);
        }
    add(out, "],'additionalProperties':false");
}

static void add_enum(tac__buffer *out, const tac_type *type) {
    add(out, "'type':'string','enum':[");
    for (size_t i = 0; i < type->count; i++) {
        add(out, i ? "," : "");
        tac__json_add_text(out, type->fields[i].name);
    }
    add(out, "]");
}

static void add_union(tac__buffer *out, const tac_type *type) {
    const tac_type *tag = type->fields->type;
    add(out, "'oneOf':[");
    for (size_t i = 0; i < tag->count; i++) {
        const char *name = tag->fields[i].name;
        const tac_field *variant = tac__union_variant(type, tag->fields[i].value);
        add(out, i ? ",{" : "{");
        if (variant) {
            add_object(out, &(tac_field){.name = name, .type = variant->type}, 1, true);
        } else {
            add(out, "'type':'string','const':");
            tac__json_add_text(out, name);
        }
        add(out, "}");
    }
    add(out, "]");
}

static void add_optional(tac__buffer *out, const tac_type *inner) {
    add(out, "'anyOf':[{");
    if (tac__type_is_nullable(inner))
        add_array(out, inner, 1);
    else
        add_keywords(out, inner);
    add(out, "},{'type':'null'}]");
}

static void add_time(tac__buffer *out) {
    const tac_type *split = TAC_TYPE(tac__split_time);
    if (tac__time_digits() <= TAC__NANOSECOND_DIGITS) {
        add_object(out, split->fields, split->count, true);
        return;
    }
    add(out, "'anyOf':[");
    add_nested(out, split);
    add(out, ",");
    add_nested(out, TAC_TYPE(tac__fine_time));
    add(out, "]");
}

static void add_title(tac__buffer *out, const tac_type *type) {
    if (tac__type_is_time(type) || type->fields) {
        add(out, "'title':");
        tac__json_add_text(out, type->name);
        add(out, ",");
    }
}

static void add_keywords(tac__buffer *out, const tac_type *type) {
    while (tac__type_is_wrapper(type))
        type = type->fields->type;
    add_title(out, type);
    switch (type->kind) {
    case TAC_KIND_NOTHING:
        add(out, "'type':'null'");
        break;
    case TAC_KIND_BOOL:
        add(out, "'type':'boolean'");
        break;
    case TAC_KIND_INTEGER:
        add_integer(out, type);
        break;
    case TAC_KIND_FLOAT:
        add(out, "'type':'number','format':");
        tac__json_add_text(out, type->name);
        break;
    case TAC_KIND_ENUM:
        add_enum(out, type);
        break;
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        add_time(out);
        break;
    case TAC_KIND_STRING:
        add_number(out, "'type':'string','maxLength':", type->size - 1);
        break;
    case TAC_KIND_BYTES:
    case TAC_KIND_LIST:
        add(out, "'type':'array','items':");
        add_nested(out, type->kind == TAC_KIND_LIST ? type->element : TAC_TYPE(uint8_t));
        break;
    case TAC_KIND_ARRAY:
        add_array(out, type->element, type->count);
        break;
    case TAC_KIND_STRUCT:
        if (type->is_tuple)
            add_tuple(out, type);
        else
            add_object(out, type->fields, type->count, false);
        break;
    case TAC_KIND_OPTIONAL:
        add_optional(out, type->fields[1].type);
        break;
    case TAC_KIND_UNION:
        add_union(out, type);
        break;
    case TAC_KIND_PLAIN:
        out->status = TAC_ERR_TYPE;
    }
}

void tac__schema_add(tac__buffer *out, const tac_type *type) {
    add(out, "{'$schema':'https://json-schema.org/draft/2020-12/schema',");
    add_keywords(out, type);
    add(out, "}");
}
