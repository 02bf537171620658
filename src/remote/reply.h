/* The answers that calls have in common. Many replies are alike on the wire, so one message of each
 * shape stands for the others. */
#ifndef TACTUS_REMOTE_REPLY_H
#define TACTUS_REMOTE_REPLY_H

#include "remote/service.h"
#include "simulation.pb-c.h"

#include <tactus/time_text.h>

/* The client discards a larger reply, and cannot be told otherwise. */
enum { TAC__LARGEST_REPLY = 4 << 20 };

#define TAC__CODE(name) SIMULATION__V1__ERROR_CODE__##name

typedef Simulation__V1__ErrorCode tac__code;

/* Why a call fails, as its client is told. */
typedef struct tac__refusal {
    tac__code code;
    char message[TAC_MESSAGE_SIZE];
} tac__refusal;

/* These two return false, so that one statement explains and returns. Any thread. */
bool tac__refuse(tac__refusal *why, tac__code code, const char *format, ...) TAC__PRINTF(3, 4);
bool tac__refuse_for_memory(tac__refusal *why);

void tac__reply_refusal(tac__call *call, const tac__refusal *why);

/* For a reply whose `empty` is field 1. */
void tac__reply_done(tac__call *call);

void tac__reply_time(tac__call *call, tac_date epoch, tac_time time);

/* Whether the client takes a reply of this size. Any thread. */
bool tac__reply_fits(size_t size, tac__code code, tac__refusal *why);

/* Any reply, or else `code` if it is too large for the client. */
void tac__reply_bounded(tac__call *call, const ProtobufCMessage *reply, tac__code code);

/* What a reply's `empty` points to. It is never written. */
Google__Protobuf__Empty *tac__empty(void);

#endif
