/* The process as a whole: its signals and its standard streams. */
#ifndef TACTUS_OS_PROCESS_H
#define TACTUS_OS_PROCESS_H

#include <stdbool.h>
#include <stdio.h>
#include <uv.h>

/* Watches for the signals that ask a program to stop: Ctrl-C, SIGTERM and a hang-up. */
typedef struct tac__stop_signals {
    uv_signal_t handles[3];
} tac__stop_signals;

/* A signal that is ignored, as under `nohup`, stays so. The handles do not keep the loop alive,
 * and are the caller's to close, even after a failure. */
bool tac__stop_signals_start(tac__stop_signals *signals, uv_loop_t *loop, uv_signal_cb callback);
void tac__stop_signals_stop(tac__stop_signals *signals);

/* For the main thread. The first notes what every signal above does, and has a write that cannot
 * be made return an error in place of a signal. The second puts all that back. */
void tac__signals_borrow(void);
void tac__signals_return(void);

/* Keeps all signals from the calling thread, which is one of our own. */
void tac__signals_block(void);

/* Keeps the numbers of closed standard streams from going to other files, which would then get
 * what is printed. Such a stream still cannot be read or written. */
void tac__standard_streams_reserve(void);

/* Makes UTF-8 of those arguments that came from the system in another encoding, and has the
 * standard streams pass their bytes unchanged. */
void tac__arguments_to_utf8(int argc, char **argv);

/* Whether a path leads to the file, pipe or terminal that is standard output. */
bool tac__names_standard_output(const char *path);

/* Returns a stream to standard output, or NULL. Until that is put back, which closes it, `stdout`
 * leads to standard error. */
FILE *tac__standard_output_set_aside(void);
void tac__standard_output_put_back(FILE *stream);

/* uv_loop_init(), which by itself aborts a process that has a closed standard stream. */
int tac__loop_init(uv_loop_t *loop);

/* Closes the handles that are still open, waits for them, and closes the loop. */
void tac__loop_close(uv_loop_t *loop);

/* Whether standard error is a terminal that belongs to another job for now. */
bool tac__is_in_background(void);

/* Stops in the debugger that is attached. With none, it does nothing. */
void tac__break_into_debugger(void);

#endif
