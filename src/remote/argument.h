/* The times and payloads of a request, checked and converted. Any thread. */
#ifndef TACTUS_REMOTE_ARGUMENT_H
#define TACTUS_REMOTE_ARGUMENT_H

#include "calendar/calendar.h"
#include "library/value.h"
#include "remote/reply.h"

#include <tactus/schedule.h>

bool tac__read_date(const Google__Protobuf__Timestamp *stamp, tac_date *date, tac__refusal *why);

/* As tac__time_round(), but it may be malformed too. */
tac_status tac__read_duration(const Google__Protobuf__Duration *duration, int digits,
                              int64_t *length, tac_error *error);

/* A deadline is one of the two, and the other is NULL. It may be in the past. */
bool tac__read_deadline(const Google__Protobuf__Timestamp *stamp,
                        const Google__Protobuf__Duration *duration, tac_date epoch, tac_when *when,
                        tac__refusal *why);

/* The same, from the `deadline` of a request whose message is named REQUEST. */
#define TAC__READ_DEADLINE(request, REQUEST, epoch, when, why)                                    \
    tac__read_deadline((request)->deadline_case == SIMULATION__V1__##REQUEST##__DEADLINE_TIME     \
                           ? (request)->time                                                      \
                           : NULL,                                                                \
                       (request)->deadline_case == SIMULATION__V1__##REQUEST##__DEADLINE_DURATION \
                           ? (request)->duration                                                  \
                           : NULL,                                                                \
                       epoch, when, why)

/* tac__value_new(), with a refusal if there is no memory. */
void *tac__argument_new(const tac_type *type, tac__refusal *why);

/* A new value from a payload, or NULL. */
void *tac__read_payload(ProtobufCBinaryData payload, const tac_type *type, tac_date epoch,
                        tac__refusal *why);

/* Sets some of the parameters in a program's struct. `type` is NULL if it has none. */
bool tac__read_configuration(ProtobufCBinaryData configuration, const tac_type *type,
                             void *parameters, tac__refusal *why);

#endif
