/* Serial lines. This does without <uv.h>, whose <termios.h> would clash with Linux's own. */
#ifndef TACTUS_OS_SERIAL_H
#define TACTUS_OS_SERIAL_H

#include <stddef.h>

typedef struct tac__serial tac__serial;

/* Sets the line to raw 8N1 with no flow control, and to `baud` unless that is 0. Returns 0 or an
 * error of libuv: UV_ENOTTY for what is not a line, and UV_ERANGE if the device cannot come within
 * 2% of the speed. `*line`, which starts as NULL, is to be closed even then. */
int tac__serial_open(tac__serial **line, const char *path, unsigned baud);

int tac__serial_descriptor(const tac__serial *line);

/* The bytes written that are not yet on the wire. */
size_t tac__serial_unsent(const tac__serial *line);

/* Puts its settings back. Accepts NULL. */
void tac__serial_close(tac__serial *line);

#endif
