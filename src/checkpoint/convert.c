#include "checkpoint/convert.h"

#include "base/error.h"
#include "statistics/histogram.h"
#include "type/walk.h"

#include <inttypes.h>

bool tac__cbor_get_resolution(tac__cbor_reader *reader, int *digits) {
    int64_t power;
    if (!tac__cbor_get_signed(reader, &power))
        return false;
    if (power < -TAC__MOST_DIGITS || !tac__is_resolution(-power))
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "it counts time in units of 1e%" PRId64 " s, which is no resolution",
                              power);
    *digits = (int)-power;
    return true;
}

bool tac__convert_time(tac__cbor_reader *reader, int digits, tac_time *time) {
    int64_t count = *time;
    tac_error cause;
    return tac__time_restore(tac__time_exactly(count, digits), time, &cause) == TAC_OK ||
           tac__cbor_fail(reader, cause.status, "%s %s", tac__time_text_in(count, digits).text,
                          cause.message);
}

/* C cannot tell a tac_time from an int64_t. Ours are all priorities. */
static bool may_be_time(const tac_type *type, const char *name, const void *value) {
    return type == TAC_TYPE(int64_t) && *(const int64_t *)value != 0 &&
           strcmp(name, "priority") != 0;
}

static bool convert_part(tac__cbor_reader *reader, int digits, const char *name,
                         const tac_type *type, void *value) {
    if (may_be_time(type, name, value))
        return tac__cbor_fail(reader, TAC_ERR_TYPE,
                              "%s is an int64_t, and may be a time that is not described as one",
                              name);
    if (type == TAC_TYPE(tac_histogram))
        return tac__histogram_convert(value, digits) ||
               tac__cbor_fail(reader, TAC_ERR_RANGE, "%s has values beyond its bins", name);
    if (type == TAC_TYPE(tac_level))
        ((tac_level *)value)->past.squares *=
            tac__resolution.per_second / (double)tac__time_unit_of(digits)->per_second;
    for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
        if (!convert_part(reader, digits, part.field && part.field->name ? part.field->name : name,
                          part.type, part.value))
            return false;
    return true;
}

bool tac__convert_value(tac__cbor_reader *reader, int digits, const tac_type *type, void *value) {
    return digits == tac__resolution.digits || convert_part(reader, digits, "a value", type, value);
}

void tac__blame_resolution(tac_error *error, int digits) {
    if (digits != tac__resolution.digits)
        tac__error_within(error, "its resolution is the %s, and this program's is the %s",
                          tac__time_unit_of(digits)->name,
                          tac__time_unit_of(tac__resolution.digits)->name);
}
