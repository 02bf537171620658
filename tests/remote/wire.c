#include "remote/wire.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_HEADER = 9, GRPC_PREFIX = 5 };

static void put_number(uint8_t *bytes, size_t width, size_t number) {
    for (; width--; number >>= 8)
        bytes[width] = (uint8_t)number;
}

static size_t get_number(const uint8_t *bytes, size_t width) {
    size_t number = 0;
    for (size_t i = 0; i < width; i++)
        number = number << 8 | bytes[i];
    return number;
}

static void count_wake(void *data) {
    ((wire *)data)->wakes++;
}

void wire_open(wire *self, tac__service *service) {
    *self = (wire){.session = tac__session_new(service, count_wake, self), .piece = SIZE_MAX};
    if (!self->session || nghttp2_hd_inflate_new(&self->inflater))
        abort();
    wire_send(self, NGHTTP2_CLIENT_MAGIC, NGHTTP2_CLIENT_MAGIC_LEN);
    wire_frame(self, NGHTTP2_SETTINGS, 0, 0, "", 0);
    wire_read(self);
}

void wire_close(wire *self) {
    tac__session_free(self->session);
    nghttp2_hd_inflate_del(self->inflater);
}

void wire_send(wire *self, const void *bytes, size_t size) {
    for (size_t sent = 0, piece; sent < size; sent += piece) {
        piece = TAC__MIN(self->piece, size - sent);
        tac__session_receive(self->session, (const uint8_t *)bytes + sent, piece);
    }
}

void wire_frame(wire *self, uint8_t type, uint8_t flags, uint32_t stream, const void *payload,
                size_t size) {
    uint8_t header[FRAME_HEADER] = {[3] = type, [4] = flags};
    put_number(header, 3, size);
    put_number(header + 5, 4, stream);
    wire_send(self, header, sizeof header);
    wire_send(self, payload, size);
}

void wire_number(wire *self, uint8_t type, uint32_t stream, uint32_t number) {
    uint8_t payload[4];
    put_number(payload, sizeof payload, number);
    wire_frame(self, type, 0, stream, payload, sizeof payload);
}

/* HPACK's plainest form, for texts under 127 bytes. */
static char *put_field(char *block, const char *name, const char *value) {
    return block +
           sprintf(block, "%c%c%s%c%s", 0, (int)strlen(name), name, (int)strlen(value), value);
}

void wire_headers(wire *self, uint32_t stream, const char *verb, const char *method,
                  const char *content_type) {
    char path[127];
    snprintf(path, sizeof path, "/simulation.v1.Simulation/%s", method);
    char block[512];
    char *end = put_field(block, ":method", verb);
    end = put_field(end, ":scheme", "http");
    end = put_field(end, ":authority", "localhost");
    end = put_field(end, ":path", path);
    end = put_field(end, "content-type", content_type);
    wire_frame(self, NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS, stream, block,
               (size_t)(end - block));
}

void wire_begin(wire *self, uint32_t stream, const char *method) {
    wire_headers(self, stream, "POST", method, "application/grpc");
}

void wire_call(wire *self, uint32_t stream, const char *method, const void *message, size_t size) {
    uint8_t prefix[GRPC_PREFIX] = {0};
    put_number(prefix + 1, 4, size);
    wire_begin(self, stream, method);
    wire_frame(self, NGHTTP2_DATA, 0, stream, prefix, sizeof prefix);
    wire_frame(self, NGHTTP2_DATA, NGHTTP2_FLAG_END_STREAM, stream, message, size);
}

TAC__PRINTF(2, 3) static void hear(wire *self, const char *format, ...) {
    size_t used = strlen(self->heard);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->heard + used, sizeof self->heard - used, format, arguments);
    va_end(arguments);
}

static void hear_headers(wire *self, const uint8_t *block, size_t size) {
    for (int flags = 0; !(flags & NGHTTP2_HD_INFLATE_FINAL);) {
        nghttp2_nv field;
        ssize_t used = nghttp2_hd_inflate_hd2(self->inflater, &field, &flags, block, size, 1);
        if (used < 0)
            abort();
        block += used;
        size -= (size_t)used;
        if (flags & NGHTTP2_HD_INFLATE_EMIT)
            hear(self, "%s=%s ", field.name, field.value);
    }
    nghttp2_hd_inflate_end_headers(self->inflater);
}

static void hear_frame(wire *self, uint8_t type, const uint8_t *payload, size_t size) {
    if (type == NGHTTP2_HEADERS) {
        hear_headers(self, payload, size);
    } else if (type == NGHTTP2_DATA) {
        hear(self, "data=");
        for (size_t i = 0; i < TAC__MIN(size, 16); i++)
            hear(self, "%02x", payload[i]);
        hear(self, " ");
    } else if (type == NGHTTP2_RST_STREAM) {
        hear(self, "reset=%s ", nghttp2_http2_strerror((uint32_t)get_number(payload, 4)));
    } else if (type == NGHTTP2_GOAWAY) {
        hear(self, "goaway=%.*s ", (int)size - 8, payload + 8);
    }
}

const char *wire_read(wire *self) {
    self->heard[0] = '\0';
    for (ProtobufCBinaryData batch; (batch = tac__session_output(self->session)).len;) {
        for (size_t at = 0, size; at < batch.len; at += FRAME_HEADER + size) {
            size = get_number(batch.data + at, 3);
            hear_frame(self, batch.data[at + 3], batch.data + at + FRAME_HEADER, size);
        }
        tac__session_written(self->session);
    }
    return self->heard;
}
