/* Drives a session with a script of calls, stray frames and raw bytes, under tight limits. Every
 * call must settle once, and memory must stay under its limit and come back. */
#include "base/memory.h"
#include "remote/mock.h"
#include "remote/wire.h"

#include <stdlib.h>

typedef struct script {
    const uint8_t *bytes;
    size_t size;
} script;

static script take(script *rest, size_t size) {
    script part = {rest->bytes, TAC__MIN(size, rest->size)};
    *rest = (script){rest->bytes + part.size, rest->size - part.size};
    return part;
}

static uint8_t take_byte(script *rest) {
    script part = take(rest, 1);
    return part.size ? part.bytes[0] : 0;
}

static void act(mock *owner, wire *client, uint32_t *next_stream, script *rest) {
    enum { CALL, BEGIN, DATA, FRAME, RAW, CANCEL, WINDOW, CUT, BATCH, READ, RELEASE, ACTIONS };
    int action = take_byte(rest) % ACTIONS;
    uint8_t choice = take_byte(rest);
    const char *method = owner->service.methods[choice % owner->service.method_count].name;
    uint32_t stream = *next_stream - TAC__MIN(2U * (choice / 2U % 4 + 1), *next_stream);
    script payload = take(rest, action == BEGIN || action > RAW ? 0 : take_byte(rest));
    if (action == CALL)
        wire_call(client, *next_stream, method, payload.bytes, payload.size);
    else if (action == BEGIN)
        wire_begin(client, *next_stream, method);
    else if (action == DATA)
        wire_frame(client, NGHTTP2_DATA, choice & 1, stream, payload.bytes, payload.size);
    else if (action == FRAME)
        wire_frame(client, choice >> 4, take_byte(rest), stream, payload.bytes, payload.size);
    else if (action == RAW)
        wire_send(client, payload.bytes, payload.size);
    else if (action == CANCEL)
        wire_number(client, NGHTTP2_RST_STREAM, stream, NGHTTP2_CANCEL);
    else if (action == WINDOW)
        wire_number(client, NGHTTP2_WINDOW_UPDATE, choice & 1 ? stream : 0, 1 << 16);
    else if (action == CUT)
        client->piece = choice + 1U;
    else if (action == BATCH)
        tac__session_output(client->session);
    else if (action == READ)
        wire_read(client);
    else
        mock_release(owner);
    *next_stream += action <= BEGIN ? 2 : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static mock owner;
    const tac__service_limits limits = {.streams = 8,
                                        .request_bytes = 200,
                                        .unread_bytes = 80000,
                                        .written_bytes = 1000,
                                        .connection_bytes = 100000,
                                        .total_bytes = 120000};
    mock_init(&owner, limits);
    wire client;
    wire_open(&client, &owner.service);
    uint32_t next_stream = 1;
    for (script rest = {bytes, size}; rest.size && !tac__session_is_over(client.session);) {
        act(&owner, &client, &next_stream, &rest);
        if (owner.service.held_bytes > limits.total_bytes)
            abort();
    }
    wire_close(&client);
    mock_release(&owner);
    if (owner.service.held_bytes || owner.started != owner.written + owner.unwritten)
        abort();
    return 0;
}
