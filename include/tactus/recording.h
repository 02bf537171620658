/** @file
 * Recording what reaches a simulation from outside, and running it again. In the library
 * `tactus_checkpoint`. All of it is for the host, while building or between steps.
 */
#ifndef TACTUS_RECORDING_H
#define TACTUS_RECORDING_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** Writes to a file, from the start of the simulation or else from now, all outside input, and
 * whatever the host schedules, cancels, processes and asks, the faults that it adds, its resets of
 * the statistics, and how far it runs.
 *
 * Each record is handed to the system before it has any effect on a model. If one cannot be
 * written, the simulation fails, though the round that it starts may still run. Every input and
 * replier needs a described type. An older file is replaced only once the simulation has started.
 */
tac_status tac_record(tac_sim *sim, const char *path);

/** Ends the recording, if there is one, and reports any failure to write it. tac_sim_free() also
 * ends it, but reports nothing, and leaves out the models' final state.
 */
tac_status tac_record_finish(tac_sim *sim);

/** What a replay has found. */
typedef struct tac_replay_report {
    bool is_cut; /**< The file stops short: the program that wrote it was killed, or crashed. */
    bool has_diverged; /**< The models' state at the end is not what was recorded. */
    /** NULL, or the path of the first model that version 1 described otherwise. Whether such a
     * model starts as it was recorded is unknown, and then, as a rule, so is whether the replay
     * diverged. */
    const char *unchecked;
} tac_replay_report;

/** Does again what was recorded, at full speed, with no bridge opened and no injector heeded.
 *
 * The simulation must be built as the recorded one was, and be where that was at tac_record();
 * otherwise the result is ::TAC_ERR_STATE, as it is if the models end in another state. It ends
 * with ::TAC_OK at the end of the recording, or with ::TAC_HALTED, or with the error that the
 * recorded run met. A `deadline` other than ::TAC_TIME_MAX makes it end with ::TAC_DEADLINE at that
 * time, be it before or after the last record. `report` may be NULL.
 *
 * After a kill, a replay may go on, with no input, for what would have been 100 ms more of the run.
 * A damaged record ends it there, with an error that gives the record's offset.
 *
 * A refusal leaves older traces and other outputs as they were. If the models end in another state
 * and the two machines' maths libraries round differently, the error says so. A recording of
 * another resolution must start and end in the same state too, which rules out most random
 * durations, levels, histograms and ::TAC_TIME_NEVER.
 */
tac_status tac_replay(tac_sim *sim, const char *path, tac_time deadline, tac_replay_report *report);

/** @cond */
#define tac_replay(sim, path, deadline, report) tac_replay(sim, path, TAC__TIME(deadline), report)
/** @endcond */

TAC__END_API

#endif
