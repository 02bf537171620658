/* A call as its session sees it: one gRPC message in, one out, and the memory that they hold. */
#ifndef TACTUS_REMOTE_CALL_H
#define TACTUS_REMOTE_CALL_H

#include "remote/service.h"

#include <nghttp2/nghttp2.h>
#include <sys/queue.h>

/* A message follows a compression flag and a 32-bit length. */
enum { TAC__GRPC_PREFIX = 5 };

/* What the calls of one connection share. */
typedef struct tac__peer {
    tac__service *service;
    nghttp2_session *http2;
    void (*wake)(void *data); /* there is something to write */
    void *wake_data;
    size_t held_bytes;   /* the sum over its calls */
    size_t unread_bytes; /* of replies that the socket has not yet taken, or took lately */
} tac__peer;

struct tac__call {
    TAILQ_ENTRY(tac__call) link;
    tac__service *service;
    tac__peer *peer; /* NULL once the call is cancelled, or the connection gone */
    int32_t stream;
    const tac__method *method;
    enum { TAC__CALL_ARRIVING, TAC__CALL_STARTED, TAC__CALL_REPLIED, TAC__CALL_FAILED } stage;
    size_t held_bytes; /* what counts against the limits: the call, its body and its request */

    uint8_t prefix[TAC__GRPC_PREFIX];
    size_t prefix_size;
    uint8_t *body; /* the request as it arrives, then the reply with its prefix */
    size_t size, capacity, sent;
    ProtobufCMessage *request;
    size_t decoded_bytes; /* all that decoding it allocated */

    void (*cancelled)(void *data);
    void (*settled)(void *data, bool written);
    void *cancelled_data, *settled_data;
};

/* Ends a stream that has no call with a gRPC error. `http_status` is three digits. */
void tac__peer_refuse(tac__peer *peer, int32_t stream, const char *http_status,
                      tac__grpc_status status, const char *message);

/* NULL, with the stream refused, when there is no room. */
tac__call *tac__call_new(tac__peer *peer, int32_t stream, const tac__method *method);

void tac__call_receive(tac__call *call, const uint8_t *bytes, size_t size);

/* The client has sent everything: hands the request to the owner, or refuses it. */
void tac__call_start(tac__call *call);

/* The session is done with the call. Tells the owner, and frees it unless the owner holds it. */
void tac__call_end(tac__call *call, bool written);

#endif
