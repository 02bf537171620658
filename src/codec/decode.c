#include "codec/decode.h"

#include "base/memory.h"
#include "calendar/calendar.h"
#include "codec/shape.h"
#include "codec/value.h"
#include "type/list.h"

#include <math.h>
#include <stdlib.h>

__extension__ typedef __int128 int128;

enum { SMALL_VALUE = 512 };

typedef struct {
    tac__cbor_reader *reader;
    bool from_client; /* and not from our own writer */
    tac_date epoch;
} decoder;

/* Each function decodes into zeroed memory, and at any failure leaves that fit to be released.
 * `item` is the first item of the value, already read. */
static bool decode(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                   void *value);

static bool decode_next(const decoder *self, const tac_type *type, void *value) {
    tac__cbor_item item;
    return tac__cbor_next(self->reader, &item) && decode(self, type, &item, value);
}

static bool expect(const decoder *self, const tac__cbor_item *item, tac__cbor_kind kind,
                   const char *expected) {
    if (item->kind != kind)
        return tac__cbor_mismatch(self->reader, expected, item);
    return true;
}

/* For when the reader's error has been filled in directly. */
static bool mark_failed(const decoder *self) {
    self->reader->failed = true;
    return false;
}

static bool decode_bool(const decoder *self, const tac__cbor_item *item, bool *value) {
    if (!expect(self, item, TAC__CBOR_BOOL, "a bool"))
        return false;
    *value = item->number;
    return true;
}

static bool decode_integer(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                           void *value) {
    if (!tac__cbor_is_integer(item))
        return tac__cbor_mismatch(self->reader, "an integer", item);
    bool negative = item->kind == TAC__CBOR_NEGATIVE;
    uint64_t magnitude = negative ? item->number + 1 : item->number;
    bool has_wrapped = magnitude < item->number;
    if (!has_wrapped && tac__integer_store_checked(type, value, negative, magnitude))
        return true;
    tac__integer_refuse(type, self->reader->error);
    return mark_failed(self);
}

static bool decode_double(const decoder *self, const tac__cbor_item *item, double *value) {
    if (item->kind == TAC__CBOR_DOUBLE)
        *value = item->as_double;
    else if (item->kind == TAC__CBOR_FLOAT)
        *value = item->as_float;
    else if (item->kind == TAC__CBOR_UNSIGNED)
        *value = (double)item->number;
    else if (item->kind == TAC__CBOR_NEGATIVE)
        *value = (double)(-1 - (int128)item->number);
    else
        return tac__cbor_mismatch(self->reader, "a number", item);
    return true;
}

static bool decode_float(const decoder *self, const tac__cbor_item *item, float *value) {
    /* A trip through a double would change a signalling NaN. */
    if (item->kind == TAC__CBOR_FLOAT) {
        *value = item->as_float;
        return true;
    }
    double wide = 0;
    if (!decode_double(self, item, &wide))
        return false;
    *value = (float)wide;
    if (isfinite(wide) && !isfinite(*value))
        return tac__cbor_fail(self->reader, TAC_ERR_RANGE, "the number does not fit in a float");
    return true;
}

static bool decode_time_parts(const decoder *self, const tac__cbor_item *item,
                              tac__fine_time *parts) {
    if (item->kind == TAC__CBOR_MAP && item->number == TAC_TYPE(tac__fine_time)->count)
        return decode(self, TAC_TYPE(tac__fine_time), item, parts);
    tac__split_time split = {0};
    bool is_decoded = decode(self, TAC_TYPE(tac__split_time), item, &split);
    *parts = (tac__fine_time){split.secs, split.nanos, 0};
    return is_decoded;
}

static bool decode_time(const decoder *self, tac_date epoch, const tac__cbor_item *item,
                        tac_time *value) {
    tac__fine_time parts = {0};
    if (!decode_time_parts(self, item, &parts))
        return false;
    if (parts.nanos >= TAC__BILLION)
        return tac__cbor_fail(self->reader, TAC_ERR_RANGE, "nanos is a whole second or more");
    if (parts.femtos >= TAC__FEMTOSECONDS_PER_NANOSECOND)
        return tac__cbor_fail(self->reader, TAC_ERR_RANGE, "femtos is a whole nanosecond or more");
    tac__exact_time exact = tac__date_distance(epoch, (tac_date){parts.secs, parts.nanos});
    exact.femtoseconds += parts.femtos;
    tac_error cause;
    if (self->from_client ? tac__time_round(exact, tac__resolution.digits, value, &cause)
                          : tac__time_restore(exact, value, &cause))
        return tac__cbor_fail(self->reader, cause.status, "the time %s", cause.message);
    return true;
}

static bool decode_string(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                          char *value) {
    if (!tac__cbor_is_span(item))
        return tac__cbor_mismatch(self->reader, "a string", item);
    size_t most = self->from_client ? type->size - 1 : type->size;
    if (item->span.size > most)
        return tac__cbor_fail(self->reader, TAC_ERR_RANGE, "the string is longer than %zu bytes",
                              most);
    if (memchr(item->span.data, 0, item->span.size))
        return tac__cbor_fail(self->reader, TAC_ERR_FORMAT, "the string contains a zero byte");
    memcpy(value, item->span.data, item->span.size);
    return true;
}

static bool decode_elements(const decoder *self, const tac_type *element, size_t count,
                            char *value) {
    for (size_t i = 0; i < count; i++)
        if (!decode_next(self, element, value + i * element->size))
            return tac__cbor_blame(self->reader, "[%zu]", i);
    return true;
}

static bool expect_array(const decoder *self, const tac__cbor_item *item, size_t count) {
    if (!expect(self, item, TAC__CBOR_ARRAY, "an array"))
        return false;
    if (item->number != count)
        return tac__cbor_fail(self->reader, TAC_ERR_TYPE, "expected %zu elements, found %zu", count,
                              (size_t)item->number);
    return true;
}

static bool decode_array(const decoder *self, const tac_type *element, size_t count,
                         const tac__cbor_item *item, void *value) {
    return expect_array(self, item, count) && decode_elements(self, element, count, value);
}

static bool no_memory(const decoder *self) {
    return tac__cbor_fail(self->reader, TAC_ERR_MEMORY, "out of memory");
}

/* It grows as elements are read, so a false count takes no memory. */
static bool decode_list(const decoder *self, const tac_type *element, const tac__cbor_item *item,
                        void *value) {
    tac__list list = {0};
    bool decoded = expect(self, item, TAC__CBOR_ARRAY, "an array");
    for (size_t i = 0; decoded && i < item->number; i++) {
        void *added = tac__list_open(&list, element, i, 1);
        decoded = (added ? decode_next(self, element, added) : no_memory(self)) ||
                  tac__cbor_blame(self->reader, "[%zu]", i);
    }
    memcpy(value, &list, sizeof list);
    return decoded;
}

static bool make_bytes(const decoder *self, const void *data, size_t size, tac_bytes *value) {
    if (tac_bytes_new(value, data, size) != TAC_OK)
        return no_memory(self);
    return true;
}

static bool decode_bytes(const decoder *self, const tac__cbor_item *item, tac_bytes *value) {
    if (tac__cbor_is_span(item))
        return make_bytes(self, item->span.data, item->span.size, value);
    if (!expect(self, item, TAC__CBOR_ARRAY, "bytes"))
        return false;
    size_t size = (size_t)item->number;
    char *joined = malloc(size + 1);
    if (!joined)
        return no_memory(self);
    bool made = decode_elements(self, TAC_TYPE(uint8_t), size, joined) &&
                make_bytes(self, joined, size, value);
    free(joined);
    return made;
}

/* Fields mostly come in order, so the search starts at the `likely` one. */
static const tac_field *find_field(const tac_type *type, tac__span name, size_t likely) {
    if (likely < type->count && tac__span_is(name, type->fields[likely].name))
        return &type->fields[likely];
    return tac__field_named(type->fields, type->count, name);
}

static bool decode_member(const decoder *self, const tac_field *field, const char *name,
                          char *value) {
    if (!decode_next(self, field->type, value + field->offset))
        return tac__cbor_blame(self->reader, ".%s", name);
    return true;
}

/* The fields that have been read. Only a struct that is described at run time has more fields than
 * there are bits, and its further ones must come in order. */
typedef struct {
    uint64_t bits;
    size_t further;
} field_set;

enum { FIELD_BITS = 64 };

static bool has_field(field_set set, size_t index) {
    return index < FIELD_BITS ? set.bits >> index & 1 : index - FIELD_BITS < set.further;
}

static bool check_complete(const decoder *self, const tac_type *type, field_set seen) {
    for (size_t i = 0; i < type->count; i++) {
        const tac_field *field = &type->fields[i];
        bool may_be_absent = self->from_client && field->type->kind == TAC_KIND_OPTIONAL;
        if (!has_field(seen, i) && !may_be_absent)
            return tac__cbor_fail(self->reader, TAC_ERR_TYPE, "the field \"%s\" is missing",
                                  field->name);
    }
    return true;
}

static bool refuse_field(const decoder *self, tac__span name, const char *cause) {
    return tac__cbor_fail(self->reader, TAC_ERR_TYPE, "the field \"%s\" is %s",
                          tac__span_text(name).text, cause);
}

static bool decode_struct(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                          void *value) {
    if (!expect(self, item, TAC__CBOR_MAP, "a map"))
        return false;
    field_set seen = {0};
    for (size_t i = 0; i < item->number; i++) {
        tac__span name;
        if (!tac__cbor_get_span(self->reader, &name))
            return false;
        const tac_field *field = find_field(type, name, i);
        if (!field)
            return refuse_field(self, name, "unknown");
        size_t index = (size_t)(field - type->fields);
        if (has_field(seen, index))
            return refuse_field(self, name, "repeated");
        if (index < FIELD_BITS)
            seen.bits |= UINT64_C(1) << index;
        else if (index != FIELD_BITS + seen.further++)
            return refuse_field(self, name, "out of order");
        if (!decode_member(self, field, field->name, value))
            return false;
    }
    return check_complete(self, type, seen);
}

static bool decode_tuple(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                         void *value) {
    if (tac__type_is_wrapper(type))
        return decode(self, type->fields->type, item, value);
    if (!expect_array(self, item, type->count))
        return false;
    for (size_t i = 0; i < type->count; i++)
        if (!decode_member(self, &type->fields[i], type->fields[i].name, value))
            return false;
    return true;
}

static bool decode_optional(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                            char *value) {
    const tac_field *flag = &type->fields[0];
    const tac_field *inner = &type->fields[1];
    if (item->kind == TAC__CBOR_NULL)
        return true;
    tac__integer_store(flag->type, value + flag->offset, true);
    if (tac__type_is_nullable(inner->type))
        return decode_array(self, inner->type, 1, item, value + inner->offset);
    return decode(self, inner->type, item, value + inner->offset);
}

static bool decode_enumerator(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                              void *value) {
    if (!self->from_client && tac__cbor_is_integer(item))
        return decode_integer(self, type, item, value);
    if (!tac__cbor_is_span(item))
        return tac__cbor_mismatch(self->reader, "a name", item);
    const tac_field *enumerator = find_field(type, item->span, 0);
    if (!enumerator) {
        tac__enum_refuse(type, tac__span_text(item->span).text, self->reader->error);
        return mark_failed(self);
    }
    tac__integer_store(type, value, enumerator->value);
    return true;
}

/* `"Name"` or `{"Name": data}`. An enum is read as a union in which no variant has data. */
static bool decode_choice(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                          char *value) {
    bool is_union = type->kind == TAC_KIND_UNION;
    bool wrapped = item->kind == TAC__CBOR_MAP;
    tac_field tag = is_union ? type->fields[0] : (tac_field){.type = type};
    tac__cbor_item name = *item;
    if (wrapped && item->number != 1)
        return tac__cbor_fail(self->reader, TAC_ERR_TYPE, "expected a name, or a map of one entry");
    if (wrapped && !tac__cbor_next(self->reader, &name))
        return false;
    if (!decode_enumerator(self, tag.type, &name, value + tag.offset))
        return false;
    const tac_field *variant = is_union ? tac__live_field(type, value) : NULL;
    if (!variant)
        return !wrapped || decode_next(self, TAC_TYPE(tac_nothing), value);
    if (!wrapped)
        return tac__cbor_fail(self->reader, TAC_ERR_TYPE, "the variant \"%s\" needs a value",
                              tac__variant_name(type, variant));
    return decode_member(self, variant, tac__variant_name(type, variant), value);
}

static bool decode(const decoder *self, const tac_type *type, const tac__cbor_item *item,
                   void *value) {
    switch (type->kind) {
    case TAC_KIND_NOTHING:
        return expect(self, item, TAC__CBOR_NULL, "null");
    case TAC_KIND_BOOL:
        return decode_bool(self, item, value);
    case TAC_KIND_INTEGER:
        return decode_integer(self, type, item, value);
    case TAC_KIND_FLOAT:
        return type->size == sizeof(float) ? decode_float(self, item, value)
                                           : decode_double(self, item, value);
    case TAC_KIND_TIME:
        return decode_time(self, self->epoch, item, value);
    case TAC_KIND_DURATION:
        return decode_time(self, (tac_date){0}, item, value);
    case TAC_KIND_STRING:
        return decode_string(self, type, item, value);
    case TAC_KIND_BYTES:
        return decode_bytes(self, item, value);
    case TAC_KIND_ARRAY:
        return decode_array(self, type->element, type->count, item, value);
    case TAC_KIND_LIST:
        return decode_list(self, type->element, item, value);
    case TAC_KIND_STRUCT:
        return type->is_tuple ? decode_tuple(self, type, item, value)
                              : decode_struct(self, type, item, value);
    case TAC_KIND_OPTIONAL:
        return decode_optional(self, type, item, value);
    case TAC_KIND_ENUM:
    case TAC_KIND_UNION:
        return decode_choice(self, type, item, value);
    case TAC_KIND_PLAIN:
        break;
    }
    return tac__cbor_fail(self->reader, TAC_ERR_TYPE, "%s is not described", type->name);
}

/* Decodes into a draft, which becomes the value only once nothing can fail. */
static bool replace(const decoder *self, const tac_type *type, void *value) {
    alignas(max_align_t) char small[SMALL_VALUE];
    char *draft = type->size <= sizeof small ? memset(small, 0, type->size) : calloc(1, type->size);
    if (!draft)
        return no_memory(self);
    bool decoded =
        decode_next(self, type, draft) && (!self->from_client || tac__cbor_finish(self->reader));
    if (decoded)
        tac__value_move(type, value, draft);
    else
        tac__value_release(type, draft);
    if (draft != small)
        free(draft);
    if (!decoded)
        return tac__cbor_blame(self->reader, "%s", type->name ? type->name : "array");
    return true;
}

bool tac__cbor_get_value(tac__cbor_reader *reader, const tac_type *type, void *value) {
    return !reader->failed && replace(&(decoder){.reader = reader}, type, value);
}

tac_status tac__cbor_decode_payload(const void *data, size_t size, const tac_type *type,
                                    void *value, const tac_date *epoch, tac_error *error) {
    tac__cbor_reader reader = tac__cbor_open(data, size, error);
    decoder self = {
        .reader = &reader, .from_client = true, .epoch = epoch ? *epoch : (tac_date){0}};
    return replace(&self, type, value) ? TAC_OK : error->status;
}
