#include "remote/call.h"

#include "base/memory.h"
#include "os/libc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 256, SMALL_PEER_BYTES = 64 << 10, MALLOC_OVERHEAD = 32 };

#define NO_ROOM "the server holds too many bytes of requests and replies"

/* Memory */

/* The last eighth of the total is reserved for peers that hold little, so that a few large ones
 * cannot lock them out. */
static bool has_room(const tac__peer *peer, size_t size) {
    const tac__service_limits *limits = &peer->service->limits;
    size_t held = peer->held_bytes + size;
    size_t reserved = held > SMALL_PEER_BYTES ? limits->total_bytes / 8 : 0;
    return held <= limits->connection_bytes &&
           peer->service->held_bytes + size <= limits->total_bytes - reserved;
}

static bool charge(tac__call *call, size_t size) {
    if (!has_room(call->peer, size))
        return false;
    call->held_bytes += size;
    call->peer->held_bytes += size;
    call->service->held_bytes += size;
    return true;
}

static void refund(tac__call *call, size_t size) {
    call->held_bytes -= size;
    call->service->held_bytes -= size;
    if (call->peer)
        call->peer->held_bytes -= size;
}

static bool grow_body(tac__call *call, size_t capacity) {
    size_t added = capacity - call->capacity;
    if (!charge(call, added))
        return false;
    uint8_t *body = realloc(call->body, capacity);
    if (!body) {
        refund(call, added);
        return false;
    }
    call->body = body;
    call->capacity = capacity;
    return true;
}

static void drop_body(tac__call *call) {
    refund(call, call->capacity);
    free(call->body);
    call->body = NULL;
    call->size = 0;
    call->capacity = 0;
}

static void drop_request(tac__call *call) {
    protobuf_c_message_free_unpacked(call->request, NULL);
    call->request = NULL;
    refund(call, call->decoded_bytes);
    call->decoded_bytes = 0;
}

/* Answers */

static nghttp2_nv header(const char *name, const char *value) {
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)value, strlen(name), strlen(value),
                        NGHTTP2_NV_FLAG_NO_COPY_NAME};
}

/* As gRPC asks of `grpc-message`. HTTP/2 also forbids a space at either end of a value. */
static void percent_encode(char encoded[3 * MESSAGE_SIZE], const char *text) {
    size_t size = strnlen(text, MESSAGE_SIZE - 1);
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        bool is_inner_space = byte == ' ' && i > 0 && i + 1 < size;
        if (is_inner_space || (byte > ' ' && byte <= '~' && byte != '%'))
            *encoded++ = text[i];
        else
            encoded += snprintf(encoded, sizeof "%FF", "%%%02X", byte);
    }
    *encoded = '\0';
}

static void respond(tac__peer *peer, int32_t stream, const nghttp2_nv *headers, size_t count,
                    const nghttp2_data_provider *body) {
    if (nghttp2_submit_response(peer->http2, stream, headers, count, body))
        nghttp2_session_terminate_session(peer->http2, NGHTTP2_INTERNAL_ERROR);
    peer->wake(peer->wake_data);
}

void tac__peer_refuse(tac__peer *peer, int32_t stream, const char *http_status,
                      tac__grpc_status status, const char *message) {
    char code[sizeof "-2147483648"];
    char encoded[3 * MESSAGE_SIZE];
    snprintf(code, sizeof code, "%d", (int)status);
    percent_encode(encoded, message);
    nghttp2_nv headers[] = {header(":status", http_status),
                            header("content-type", "application/grpc"), header("grpc-status", code),
                            header("grpc-message", encoded)};
    respond(peer, stream, headers, TAC__LENGTH(headers), NULL);
}

void tac__call_fail(tac__call *call, tac__grpc_status status, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    call->stage = TAC__CALL_FAILED;
    drop_body(call);
    drop_request(call);
    if (call->peer)
        tac__peer_refuse(call->peer, call->stream, "200", status, message);
    else
        tac__call_end(call, false);
}

static ssize_t read_reply(nghttp2_session *http2, int32_t stream, uint8_t *frame, size_t room,
                          uint32_t *flags, nghttp2_data_source *source, TAC__UNUSED void *session) {
    tac__call *call = source->ptr;
    size_t size = TAC__MIN(room, call->size - call->sent);
    memcpy(frame, call->body + call->sent, size);
    call->sent += size;
    if (call->sent == call->size) {
        *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
        nghttp2_nv ok = header("grpc-status", "0");
        if (nghttp2_submit_trailer(http2, stream, &ok, 1))
            return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
    return (ssize_t)size;
}

static void write_prefix(uint8_t prefix[TAC__GRPC_PREFIX], uint32_t size) {
    uint32_t big_endian = tac__big_endian(size);
    prefix[0] = 0; /* not compressed */
    memcpy(prefix + 1, &big_endian, sizeof big_endian);
}

/* Returns where to put a reply of this size. If there is no room, fails the call and returns NULL.
 */
static uint8_t *begin_reply(tac__call *call, size_t size) {
    if (!call->peer || size > UINT32_MAX || !grow_body(call, TAC__GRPC_PREFIX + size)) {
        tac__call_fail(call, TAC__GRPC_RESOURCE_EXHAUSTED, "no room for a reply of %zu bytes: %s",
                       size, NO_ROOM);
        return NULL;
    }
    write_prefix(call->body, (uint32_t)size);
    call->size = TAC__GRPC_PREFIX + size;
    return call->body + TAC__GRPC_PREFIX;
}

static void send_reply(tac__call *call) {
    call->stage = TAC__CALL_REPLIED;
    call->peer->unread_bytes += call->size;
    drop_request(call);
    nghttp2_nv headers[] = {header(":status", "200"), header("content-type", "application/grpc")};
    respond(call->peer, call->stream, headers, TAC__LENGTH(headers),
            &(nghttp2_data_provider){.source.ptr = call, .read_callback = read_reply});
}

void tac__call_reply(tac__call *call, const ProtobufCMessage *reply) {
    uint8_t *place = begin_reply(call, protobuf_c_message_get_packed_size(reply));
    if (!place)
        return;
    protobuf_c_message_pack(reply, place);
    send_reply(call);
}

void tac__call_reply_packed(tac__call *call, ProtobufCBinaryData first, ProtobufCBinaryData rest) {
    uint8_t *place = begin_reply(call, first.len + rest.len);
    if (!place)
        return;
    if (first.len)
        memcpy(place, first.data, first.len);
    if (rest.len)
        memcpy(place + first.len, rest.data, rest.len);
    send_reply(call);
}

/* Requests */

static size_t declared_size(const tac__call *call) {
    uint32_t big_endian;
    memcpy(&big_endian, call->prefix + 1, sizeof big_endian);
    return tac__big_endian(big_endian);
}

/* Memory follows the bytes that came, not the length that was declared. */
static bool append(tac__call *call, const uint8_t *bytes, size_t size) {
    size_t needed = call->size + size;
    if (needed > call->capacity && !grow_body(call, TAC__MIN(2 * needed, declared_size(call))))
        return false;
    memcpy(call->body + call->size, bytes, size);
    call->size = needed;
    return true;
}

void tac__call_receive(tac__call *call, const uint8_t *bytes, size_t size) {
    size_t of_prefix = TAC__MIN(size, TAC__GRPC_PREFIX - call->prefix_size);
    memcpy(call->prefix + call->prefix_size, bytes, of_prefix);
    call->prefix_size += of_prefix;
    bytes += of_prefix;
    size -= of_prefix;
    if (call->stage != TAC__CALL_ARRIVING || call->prefix_size < TAC__GRPC_PREFIX)
        return;
    size_t declared = declared_size(call);
    size_t limit = call->service->limits.request_bytes;
    if (call->prefix[0])
        tac__call_fail(call, TAC__GRPC_UNIMPLEMENTED, "compressed requests are not supported");
    else if (declared > limit)
        tac__call_fail(call, TAC__GRPC_RESOURCE_EXHAUSTED,
                       "the request has %zu bytes, and the limit is %zu", declared, limit);
    else if (size > declared - call->size)
        tac__call_fail(call, TAC__GRPC_INTERNAL, "the request has more than one message");
    else if (size && !append(call, bytes, size))
        tac__call_fail(call, TAC__GRPC_RESOURCE_EXHAUSTED, NO_ROOM);
}

typedef struct request_allocator {
    tac__call *call;
    bool has_failed;
} request_allocator;

/* Two bytes of a request can decode to a hundred, so decoding counts against the limits too. */
static void *allocate_for_request(void *data, size_t size) {
    request_allocator *self = data;
    void *memory = NULL;
    if (charge(self->call, size + MALLOC_OVERHEAD)) {
        self->call->decoded_bytes += size + MALLOC_OVERHEAD;
        memory = malloc(size);
    }
    if (!memory)
        self->has_failed = true;
    return memory;
}

/* With no refund, the limits also bound the time that protobuf-c spends on merging a field that is
 * given many times. */
static void free_for_request(TAC__UNUSED void *data, void *memory) {
    free(memory);
}

static void decode_and_start(tac__call *call) {
    const tac__method *method = call->method;
    request_allocator state = {.call = call};
    ProtobufCAllocator allocator = {allocate_for_request, free_for_request, &state};
    call->request = protobuf_c_message_unpack(method->request, &allocator, call->size, call->body);
    drop_body(call);
    if (call->request) {
        call->stage = TAC__CALL_STARTED;
        method->start(call->service->owner, call, call->request);
    } else if (state.has_failed) {
        tac__call_fail(call, TAC__GRPC_RESOURCE_EXHAUSTED, "no room to decode the request");
    } else {
        tac__call_fail(call, TAC__GRPC_INTERNAL, "the request is not a valid %s",
                       method->request->name);
    }
}

void tac__call_start(tac__call *call) {
    if (call->stage != TAC__CALL_ARRIVING)
        return;
    size_t unread = call->peer->unread_bytes;
    if (call->prefix_size < TAC__GRPC_PREFIX || call->size < declared_size(call))
        tac__call_fail(call, TAC__GRPC_INTERNAL, "the request ends before its message does");
    else if (unread > call->service->limits.unread_bytes)
        tac__call_fail(call, TAC__GRPC_RESOURCE_EXHAUSTED,
                       "this connection has left %zu bytes of replies unread", unread);
    else
        decode_and_start(call);
}

/* Lifetime */

tac__call *tac__call_new(tac__peer *peer, int32_t stream, const tac__method *method) {
    tac__call *call = has_room(peer, sizeof *call) ? malloc(sizeof *call) : NULL;
    if (!call) {
        tac__peer_refuse(peer, stream, "200", TAC__GRPC_RESOURCE_EXHAUSTED, NO_ROOM);
        return NULL;
    }
    *call = (tac__call){.service = peer->service, .peer = peer, .stream = stream, .method = method};
    charge(call, sizeof *call);
    return call;
}

void tac__call_on_cancel(tac__call *call, void (*cancelled)(void *data), void *data) {
    call->cancelled = cancelled;
    call->cancelled_data = data;
}

void tac__call_on_settle(tac__call *call, void (*settled)(void *data, bool written), void *data) {
    call->settled = settled;
    call->settled_data = data;
}

/* From here on, the call counts only against the service's total. */
static void detach_from_peer(tac__call *call) {
    call->peer->held_bytes -= call->held_bytes;
    if (call->stage == TAC__CALL_REPLIED)
        call->peer->unread_bytes -= call->size;
    call->peer = NULL;
}

void tac__call_end(tac__call *call, bool written) {
    if (call->peer)
        detach_from_peer(call);
    if (call->stage == TAC__CALL_STARTED) { /* the owner has yet to answer, which frees it */
        if (call->cancelled)
            call->cancelled(call->cancelled_data);
        return;
    }
    refund(call, call->held_bytes);
    if (call->settled)
        call->settled(call->settled_data, written && call->stage == TAC__CALL_REPLIED);
    free(call->body);
    free(call);
}
