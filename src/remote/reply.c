#include "remote/reply.h"

#include "codec/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote clients and models, and may be cut short. One bad byte would spoil the reply. */
static void replace_bad_utf8(char *text) {
    const char *end = text + strlen(text);
    while (text < end) {
        size_t length = tac__utf8_length(text, (size_t)(end - text));
        if (length)
            text += length;
        else
            *text++ = '?';
    }
}

bool tac__refuse(tac__refusal *why, tac__code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    replace_bad_utf8(why->message);
    why->code = code;
    return false;
}

bool tac__refuse_for_memory(tac__refusal *why) {
    return tac__refuse(why, TAC__CODE(INTERNAL_ERROR), "the server is out of memory");
}

Google__Protobuf__Empty *tac__empty(void) {
    static const Google__Protobuf__Empty empty = GOOGLE__PROTOBUF__EMPTY__INIT;
    return (Google__Protobuf__Empty *)&empty;
}

void tac__reply_refusal(tac__call *call, const tac__refusal *why) {
    Simulation__V1__Error error = SIMULATION__V1__ERROR__INIT;
    error.code = why->code;
    error.message = (char *)why->message;
    Simulation__V1__BuildReply reply = SIMULATION__V1__BUILD_REPLY__INIT;
    reply.result_case = SIMULATION__V1__BUILD_REPLY__RESULT_ERROR;
    reply.error = &error;
    tac__call_reply(call, &reply.base);
}

void tac__reply_done(tac__call *call) {
    Simulation__V1__BuildReply reply = SIMULATION__V1__BUILD_REPLY__INIT;
    reply.result_case = SIMULATION__V1__BUILD_REPLY__RESULT_EMPTY;
    reply.empty = tac__empty();
    tac__call_reply(call, &reply.base);
}

void tac__reply_time(tac__call *call, tac_date epoch, tac_time time) {
    tac_date date;
    if (tac_date_add(epoch, time, &date)) {
        tac__refusal why;
        tac__refuse(&why, TAC__CODE(SIMULATION_TIME_OUT_OF_RANGE),
                    "the time is past the year 9999");
        tac__reply_refusal(call, &why);
        return;
    }
    Google__Protobuf__Timestamp stamp = GOOGLE__PROTOBUF__TIMESTAMP__INIT;
    stamp.seconds = date.seconds;
    stamp.nanos = (int32_t)date.nanoseconds;
    Simulation__V1__TimeReply reply = SIMULATION__V1__TIME_REPLY__INIT;
    reply.result_case = SIMULATION__V1__TIME_REPLY__RESULT_TIME;
    reply.time = &stamp;
    tac__call_reply(call, &reply.base);
}

bool tac__reply_fits(size_t size, tac__code code, tac__refusal *why) {
    if (size > TAC__LARGEST_REPLY)
        return tac__refuse(why, code,
                           "the reply would have %zu bytes, and the client takes at most %d", size,
                           TAC__LARGEST_REPLY);
    return true;
}

void tac__reply_bounded(tac__call *call, const ProtobufCMessage *reply, tac__code code) {
    tac__refusal why;
    if (tac__reply_fits(protobuf_c_message_get_packed_size(reply), code, &why))
        tac__call_reply(call, reply);
    else
        tac__reply_refusal(call, &why);
}
