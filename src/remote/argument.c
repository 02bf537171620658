#include "remote/argument.h"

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

tac_time tac__read_duration(const Google__Protobuf__Duration *duration) {
    tac_time length;
    bool is_bad = llabs(duration->nanos) >= TAC_SECONDS(1) ||
                  __builtin_mul_overflow(duration->seconds, TAC_SECONDS(1), &length) ||
                  __builtin_add_overflow(length, duration->nanos, &length);
    return is_bad ? TAC_TIME_INVALID : length;
}

static bool read_delay(const Google__Protobuf__Duration *duration, tac_when *when,
                       tac__refusal *why) {
    *when = tac_after(tac__read_duration(duration));
    if (when->time == TAC_TIME_INVALID)
        return tac__refuse(why, TAC__CODE(INVALID_DEADLINE),
                           "the deadline is malformed, or over 292 years away");
    return true;
}

static bool read_time(const Google__Protobuf__Timestamp *stamp, tac_date epoch, tac_when *when,
                      tac__refusal *why) {
    tac_date date = {0};
    *when = tac_at(0);
    if (!tac__read_date(stamp, &date, why))
        return false;
    if (tac_date_since(date, epoch, &when->time) != TAC_OK)
        return tac__refuse(why, TAC__CODE(INVALID_DEADLINE),
                           "the deadline %s is over 292 years from the start",
                           tac_date_text(date).text);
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
