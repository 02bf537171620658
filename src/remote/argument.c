#include "remote/argument.h"

#include "base/error.h"
#include "codec/decode.h"

#include <stdlib.h>

bool tac__read_date(const Google__Protobuf__Timestamp *stamp, tac_date *date, tac__refusal *why) {
    if (!stamp)
        return tac__refuse(why, TAC__CODE(MISSING_ARGUMENT), "the request has no time");
    *date = (tac_date){stamp->seconds, (uint32_t)stamp->nanos};
    if (!tac_date_is_valid(*date))
        return tac__refuse(why, TAC__CODE(INVALID_TIME),
                           "a time must be in the years 1 to 9999, with nanos from 0 to 999999999");
    return true;
}

tac_status tac__read_duration(const Google__Protobuf__Duration *duration, int digits,
                              int64_t *length, tac_error *error) {
    if (llabs(duration->nanos) >= TAC__BILLION)
        return tac__error_set(error, TAC_ERR_FORMAT, "is malformed");
    tac__exact_time exact = {duration->seconds,
                             (int64_t)duration->nanos * TAC__FEMTOSECONDS_PER_NANOSECOND};
    return tac__time_round(exact, digits, length, error);
}

static bool read_delay(const Google__Protobuf__Duration *duration, tac_when *when,
                       tac__refusal *why) {
    tac_error cause;
    *when = tac_after(0);
    if (tac__read_duration(duration, tac__resolution.digits, &when->time, &cause))
        return tac__refuse(why, TAC__CODE(INVALID_DEADLINE), "the deadline %s", cause.message);
    return true;
}

static bool read_time(const Google__Protobuf__Timestamp *stamp, tac_date epoch, tac_when *when,
                      tac__refusal *why) {
    tac_date date = {0};
    *when = tac_at(0);
    if (!tac__read_date(stamp, &date, why))
        return false;
    tac_error cause;
    if (tac__time_round(tac__date_distance(epoch, date), tac__resolution.digits, &when->time,
                        &cause))
        return tac__refuse(why, TAC__CODE(INVALID_DEADLINE),
                           "the deadline %s, counted from the start, %s", tac_date_text(date).text,
                           cause.message);
    return true;
}

bool tac__read_deadline(const Google__Protobuf__Timestamp *stamp,
                        const Google__Protobuf__Duration *duration, tac_date epoch, tac_when *when,
                        tac__refusal *why) {
    if (duration)
        return read_delay(duration, when, why);
    if (stamp)
        return read_time(stamp, epoch, when, why);
    return tac__refuse(why, TAC__CODE(MISSING_ARGUMENT), "the request has no deadline");
}

void *tac__argument_new(const tac_type *type, tac__refusal *why) {
    void *value = tac__value_new(type);
    if (!value)
        tac__refuse_for_memory(why);
    return value;
}

void *tac__read_payload(ProtobufCBinaryData payload, const tac_type *type, tac_date epoch,
                        tac__refusal *why) {
    void *value = tac__argument_new(type, why);
    if (!value)
        return NULL;
    tac_error error;
    if (tac__cbor_decode_payload(payload.data, payload.len, type, value, &epoch, &error) == TAC_OK)
        return value;
    tac__value_free(type, value);
    tac__refuse(why, TAC__CODE(INVALID_MESSAGE), "%s", error.message);
    return NULL;
}
