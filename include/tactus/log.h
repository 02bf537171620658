/** @file
 * Logging from handlers, in an order that is the same on any number of threads.
 */
#ifndef TACTUS_LOG_H
#define TACTUS_LOG_H

#include <stdio.h>
#include <tactus/sim.h>

TAC__BEGIN_API

/** How much a line matters. */
typedef enum tac_log_level {
    TAC_LOG_DEBUG,   /**< Detail for whoever writes the model. */
    TAC_LOG_INFO,    /**< The story of the run. */
    TAC_LOG_WARNING, /**< Something unexpected. */
    TAC_LOG_ERROR,   /**< Something wrong, which does not stop the run. */
    TAC_LOG_OFF,     /**< As a threshold: nothing at all. */
} tac_log_level;

/** One line of the log, valid during the call that it is passed to. */
typedef struct tac_log_line {
    tac_log_level level; /**< How much it matters. */
    tac_time time;       /**< The simulated time. */
    const char *path;    /**< The model that wrote it, or "" for the host. */
    const char *text;    /**< The formatted text. */
} tac_log_line;

/** Receives the log, on the host's thread. It must not touch models or step the simulation. */
typedef void tac_logger(const tac_log_line *line, void *context);

/** Writes a line, formatted as by printf. Below the threshold it costs one comparison.
 * For the model's own handlers and hooks, or the host.
 */
void tac_log(const void *self, tac_log_level level, const char *format, ...) TAC__PRINTF(3, 4);

/** Sends lines of at least `threshold` to `logger`. At first none go anywhere.
 * For the host, between steps.
 */
void tac_set_logger(tac_sim *sim, tac_log_level threshold, tac_logger *logger, void *context);

/** Prints lines of at least `threshold` to `file`, as `[1.5 s] info pump: started`, with control
 * characters escaped. For the host, between steps.
 */
void tac_log_to(tac_sim *sim, tac_log_level threshold, FILE *file);

/** Prints one line as tac_log_to() does, for a logger of your own. Any thread. */
void tac_log_print(const tac_log_line *line, FILE *file);

/** `"debug"`, `"info"`, `"warning"`, `"error"` or `"off"`. Any thread. */
const char *tac_log_level_name(tac_log_level level);

/** @cond */
#define tac_log(self, ...) tac_log(TAC__AS_MODEL(self), __VA_ARGS__)
/** @endcond */

TAC__END_API

#endif
