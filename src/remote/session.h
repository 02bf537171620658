/* The HTTP/2 side of one connection: bytes in, calls started, bytes out. It knows no sockets. */
#ifndef TACTUS_REMOTE_SESSION_H
#define TACTUS_REMOTE_SESSION_H

#include "remote/service.h"

typedef struct tac__session tac__session;

/* `wake` says that a call was answered, so there is output. It must not use the session. */
tac__session *tac__session_new(tac__service *service, void (*wake)(void *data), void *data);

/* Cancels every call that is left. */
void tac__session_free(tac__session *session);

/* Makes new calls fail with RESOURCE_EXHAUSTED and this reason, which must outlive the session.
 * NULL lets them start again. */
void tac__session_set_refusal(tac__session *session, const char *reason);

/* Takes bytes from the client, cut anywhere. There may be output afterwards. */
void tac__session_receive(tac__session *session, const uint8_t *bytes, size_t size);

/* The next batch to write, empty if there is none. It stays as it is until it is written. */
ProtobufCBinaryData tac__session_output(tac__session *session);

/* The socket has taken the whole batch. */
void tac__session_written(tac__session *session);

/* Tells the client why the connection ends, and ignores any further input. */
void tac__session_close(tac__session *session, const char *reason);

/* Whether to close the connection, once the socket has taken what output it can. */
bool tac__session_is_over(const tac__session *session);

#endif
