/* A unary gRPC service as its owner sees it: a table of methods, and calls to answer.
 *
 * The owner holds a call from its method's `start` until it answers, which it does exactly once,
 * at once or later, even if the call was cancelled. Everything here is for the loop's thread, and
 * any callback may answer any call.
 */
#ifndef TACTUS_REMOTE_SERVICE_H
#define TACTUS_REMOTE_SERVICE_H

#include <protobuf-c/protobuf-c.h>
#include <tactus/detail/compiler.h>

typedef struct tac__call tac__call;

typedef struct tac__method {
    const char *name;
    const ProtobufCMessageDescriptor *request;
    /* The request lasts until the call is answered, and any thread may read it until then. */
    void (*start)(void *owner, tac__call *call, const ProtobufCMessage *request);
} tac__method;

typedef struct tac__service_limits {
    size_t connections;
    uint32_t streams;        /* open calls of one connection; gRPC clients queue the rest */
    size_t request_bytes;    /* one request, as sent */
    size_t unread_bytes;     /* replies waiting for one client, past which its calls are refused */
    size_t written_bytes;    /* its latest replies, kept in case a cancel has crossed one of them */
    size_t connection_bytes; /* requests, decoded too, and replies of one connection */
    size_t total_bytes;      /* the same, of all connections and of cancelled calls still held */
} tac__service_limits;

#define TAC__SERVICE_LIMITS                                                                       \
    {                                                                                             \
        .connections = 512, .streams = 1024, .request_bytes = 16 << 20, .unread_bytes = 32 << 20, \
        .written_bytes = 32 << 10, .connection_bytes = 64 << 20, .total_bytes = 256 << 20         \
    }

/* Outlives its server and every call. */
typedef struct tac__service {
    const char *name; /* with its package, as in "simulation.v1.Simulation" */
    const tac__method *methods;
    size_t method_count;
    void *owner;
    tac__service_limits limits;
    size_t held_bytes; /* starts at 0; kept by the calls */
} tac__service;

typedef enum tac__grpc_status {
    TAC__GRPC_CANCELLED = 1,
    TAC__GRPC_RESOURCE_EXHAUSTED = 8,
    TAC__GRPC_UNIMPLEMENTED = 12,
    TAC__GRPC_INTERNAL = 13,
    TAC__GRPC_UNAVAILABLE = 14,
} tac__grpc_status;

/* Answers a call. The reply is copied, and may point into the request. */
void tac__call_reply(tac__call *call, const ProtobufCMessage *reply);

/* The same, for a reply that is packed already, in two parts. */
void tac__call_reply_packed(tac__call *call, ProtobufCBinaryData first, ProtobufCBinaryData rest);

/* Answers a call with a gRPC error. */
void tac__call_fail(tac__call *call, tac__grpc_status status, const char *format, ...)
    TAC__PRINTF(3, 4);

/* Has `cancelled` called if the client gives up or vanishes, or the server closes, before the
 * answer. Set it from `start`. */
void tac__call_on_cancel(tac__call *call, void (*cancelled)(void *data), void *data);

/* Has `settled` called exactly once, during or after the answer. `written` says that the socket
 * took a whole reply, and that no cancel came while it was among the `written_bytes`. */
void tac__call_on_settle(tac__call *call, void (*settled)(void *data, bool written), void *data);

#endif
