/* The client's side of a session, frame by frame, so that tests can send what no library would. */
#ifndef TESTS_REMOTE_WIRE_H
#define TESTS_REMOTE_WIRE_H

#include "remote/session.h"

#include <nghttp2/nghttp2.h>

enum { WIRE_FRAME_BYTES = 16 << 10 };

typedef struct wire {
    tac__session *session;
    nghttp2_hd_inflater *inflater;
    size_t piece; /* the session gets its input in pieces of this size */
    int wakes;
    char heard[4096]; /* the frames of the last wire_read(), in words, as far as they fit */
} wire;

void wire_open(wire *self, tac__service *service);
void wire_close(wire *self);

void wire_send(wire *self, const void *bytes, size_t size);
void wire_frame(wire *self, uint8_t type, uint8_t flags, uint32_t stream, const void *payload,
                size_t size);

/* A frame that holds one 32-bit number: RST_STREAM or WINDOW_UPDATE. */
void wire_number(wire *self, uint8_t type, uint32_t stream, uint32_t number);

void wire_headers(wire *self, uint32_t stream, const char *verb, const char *method,
                  const char *content_type);

/* The headers of a well-formed call. */
void wire_begin(wire *self, uint32_t stream, const char *method);

/* A whole call, whose message fits in a frame. */
void wire_call(wire *self, uint32_t stream, const char *method, const void *message, size_t size);

/* Takes all output, as a socket with room would. Returns `heard`. */
const char *wire_read(wire *self);

#endif
