/* A replay, in two steps: checking that a recording is of this bench, and then playing it. */
#ifndef TACTUS_RECORDING_PLAYER_H
#define TACTUS_RECORDING_PLAYER_H

#include "codec/cbor_reader.h"
#include "recording/records.h"
#include "recording/tape.h"

/* The caller fills in the first three members, and zeroes the rest. */
typedef struct tac__player {
    tac_sim *sim;
    const char *path;
    tac__bench_parameters parameters;

    tac__tape_reader tape;
    tac__cbor_reader items; /* of the current record */
    unsigned kind;          /* likewise */
    int digits;             /* of its resolution */
    uint64_t maths;         /* the probe of the machine that made it, from version 2 */
    bool has_other_hashes;  /* version 1 described some state otherwise, so it cannot be compared */
    tac_time deadline;
    tac_time cleared; /* the recorded run may have come this far */
    tac_replay_report report;
    tac_error error; /* a fault of the recording, as opposed to one that the simulation met */
} tac__player;

/* Opens the file, unless `tape.file` is set, starts the simulation, and checks the bench. This and
 * the next report their errors. */
tac_status tac__player_open(tac__player *player);

/* Plays the records. The result is as for tac_replay(). */
tac_status tac__player_run(tac__player *player, tac_time deadline);

/* Whether it was opened or not. */
void tac__player_close(tac__player *player);

/* For the files of this folder. Each returns TAC_OK to go on, or leaves its cause in `error`. */

/* Reads a record up to its name. TAC_IDLE if the file has no more. */
tac_status tac__player_next(tac__player *player);

/* Says in which record `items` has failed. The second first makes it fail, with this cause. */
tac_status tac__player_blame_record(tac__player *player);
tac_status tac__player_refuse_record(tac__player *player, const char *cause);

tac_status tac__player_no_memory(tac__player *player);

/* Adds to the error that this machine's maths differ, if they do. Returns its status. */
tac_status tac__player_blame_maths(tac__player *player);

/* Compares the records that describe the bench with the simulation. In replay_bench.c. */
tac_status tac__player_check_bench(tac__player *player);

#endif
