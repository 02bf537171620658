/* Reading a checkpoint or a recording that was made at another resolution. `digits` are the file's.
 * Whatever cannot be converted exactly is refused. */
#ifndef TACTUS_CHECKPOINT_CONVERT_H
#define TACTUS_CHECKPOINT_CONVERT_H

#include "base/buffer.h"
#include "calendar/calendar.h"
#include "codec/cbor_reader.h"

#include <tactus/type.h>

/* A file gives its unit as a power of ten of a second. */
bool tac__cbor_get_resolution(tac__cbor_reader *reader, int *digits);

/* Converts in place a count that has been read. */
bool tac__convert_time(tac__cbor_reader *reader, int digits, tac_time *time);

static inline bool tac__cbor_get_time(tac__cbor_reader *reader, int digits, tac_time *time) {
    return tac__cbor_get_signed(reader, time) &&
           (digits == tac__time_digits() || tac__convert_time(reader, digits, time));
}

/* A time as such a file has it; or TAC_TIME_INVALID, which matches nothing there. */
static inline int64_t tac__time_as_filed(tac_time time, int digits) {
    int64_t count = time;
    bool is_exact =
        digits == tac__time_digits() || tac__time_convert(time, tac__time_digits(), digits, &count);
    return is_exact ? count : TAC_TIME_INVALID;
}

/* For a value that has been read. Its times need nothing, since they are in seconds there. */
bool tac__convert_value(tac__cbor_reader *reader, int digits, const tac_type *type, void *value);

/* Names both resolutions before an error's message, if they differ. */
void tac__blame_resolution(tac_error *error, int digits);

#endif
