/** @file
 * The logs of Linux's `candump`, which `canplayer` and python-can also read and write.
 *
 * A log has lines such as `(1700000000.000250) can0 123#11AA`, as from `candump -l`. What
 * `candump -ta` or `-tz` prints is read too. It may have a byte order mark, any line ends, either
 * case, empty lines and comments that start with `#`. Error frames are passed over.
 */
#ifndef TACTUS_CANDUMP_H
#define TACTUS_CANDUMP_H

#include <tactus/can.h>

TAC__BEGIN_API

/** Has each frame that a bus carries written to a log at once, as of the interface `can0`, with the
 * simulated time to a microsecond. A write that fails ends the run. It is refused among the several
 * runs of a study or of `--test`, which would write over each other. A restore fails the run
 * if the file has frames from before its time. Returns a status. While building.
 */
tac_status tac_candump_start(tac_can_bus *bus, const char *path);

/** A line of a log. */
typedef struct tac_candump_entry {
    tac_time time;       /**< Since the first frame. */
    tac_can_frame frame; /**< What was sent. */
} tac_candump_entry;

/** A model that sends the frames of a log on `out`. To have them go in the order of the log, give
 * its node tac_can_keep_order().
 *
 * C initialises `file` only from a literal. Give any other path with `--set player.file=PATH`, or
 * schedule the frames of tac_candump_read().
 */
typedef struct tac_can_player {
    TAC_OUTPUT(tac_can_frame) out; /**< For a bus's `send`. */
    char file[1024];               /**< The path of the log, which is read as the model is built. */
    char channel[32];              /**< The interface to play, if the log has several. */
    tac_time start;                /**< When the first frame is sent: by default 0. */

    /** @cond */
    TAC_INPUT(void) due;
    uint64_t played;
    tac_candump_entry *entries;
    size_t count;
    /** @endcond */
} tac_can_player;

/** @cond */
TAC_DECLARE_MODEL(tac_can_player);
TAC__NOTE_TIMES(tac_can_player)
/** @endcond */

/** Reads the frames of one interface into `*entries`, which the caller frees with free(). An empty
 * `channel` stands for the only one. A time that falls by less than a second, as in a real capture,
 * is taken as the one before. A fault is reported with its line, and leaves no entries. Any thread.
 */
tac_status tac_candump_read(const char *path, const char *channel, tac_candump_entry **entries,
                            size_t *count, tac_error *error);

TAC__END_API

#endif
