/** @file
 * Traces and fingerprints of a run. They are in the library `tactus_trace`.
 *
 * All of this is for the host, and never for a handler.
 */
#ifndef TACTUS_TRACE_H
#define TACTUS_TRACE_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** The most patterns that a filter may have, for paths and again for state. */
#define TAC_TRACE_PATHS_MAX 32

/** What a trace keeps. All zeros keeps every message. */
typedef struct tac_trace_filter {
    /** Patterns for paths, in which `*` stands for any text and `?` for one byte. A pattern takes
     * in all that is below what it matches, or leaves it out if it starts with `!`. The last one
     * that matches decides. One that matches nothing is an error. They are copied. */
    const char *paths[TAC_TRACE_PATHS_MAX];
    tac_time from;   /**< The first time that is kept. */
    tac_time before; /**< The first time that is no longer kept, or 0 for none. */
    /** Patterns, like `paths`, for members of TAC_STATE(). Each change of one becomes an entry,
     * once the handler that made it returns. A change by the host is listed before the model's
     * next handler. Both compare the whole member with a copy, so they cost time by its size. */
    const char *state[TAC_TRACE_PATHS_MAX];
} tac_trace_filter;

/** Writes all that models receive and send from now on to `file`, in the format of its extension:
 * `.vcd`, `.csv`, `.jsonl`, or for Perfetto `.pftrace` or `.json`. `filter` may be NULL. A send
 * that would only repeat its delivery is left out, unless a pattern asks for its output.
 *
 * While building, or between steps. Several files may be open. A port that is kept and lacks a
 * description is refused by name: at once, or while building by the first step. A write that
 * fails also fails the run. An older file is replaced only once the simulation has started, and
 * stays as it was if the trace or the bench is refused.
 *
 * Call it before tac_restore() to carry on the file that the saved run was writing. After a
 * restore, any other file that has earlier entries is refused with ::TAC_ERR_STATE: here if the
 * restore came first, and otherwise by the first entry.
 *
 * A send repeats its delivery if it is on a TAC_OUTPUT() that has a connection with no latency or
 * converter to an input that is in the trace. If the first pattern starts with `!`, all else is
 * kept. Brackets in a pattern are ordinary characters.
 *
 * A trace takes the memory of the largest round. Unless the simulation has one thread, a further
 * thread writes it. A trace or a recording that another run is still writing is refused as locked,
 * and so is a file that an earlier run of the same study wrote. A restore is refused while a trace
 * that has entries is open.
 */
tac_status tac_trace_start(tac_sim *sim, const char *file, const tac_trace_filter *filter);

/** Completes and closes every open trace, after a failed run too. Between steps.
 *
 * Returns ::TAC_ERR_IO if any part of one could not be written; the cause is then added to
 * tac_sim_error(). tac_sim_free() closes them as well, but cannot report that.
 */
tac_status tac_trace_finish(tac_sim *sim);

/** Has every delivery hashed: its time, phase and round, its port, its value and any replies.
 *
 * While building, and so before any restore, across which the fingerprint carries on. A second
 * call does nothing. The first step fails, naming the port, if one receives an undescribed type.
 */
tac_status tac_fingerprint_start(tac_sim *sim);

/** Stores the hash of all deliveries so far, which is the same on any number of threads.
 * Between steps. A failed run has none, since some of its models may be further on than others.
 */
tac_status tac_fingerprint(const tac_sim *sim, uint64_t *fingerprint);

/** One model's part of the fingerprint, which is the wrapping sum of all these parts. It is 0
 * before the model's first delivery, and without tac_fingerprint_start(). Between steps.
 */
uint64_t tac_model_fingerprint(const void *model);

tac_status tac__trace_start_as_written(tac_sim *sim, const char *file,
                                       const tac_trace_filter *filter, const char *text);

/** @cond */
#define tac_trace_start(sim, file, ...)    \
    (TAC__CHECK_FRACTIONS(1, __VA_ARGS__), \
     tac__trace_start_as_written(sim, file, __VA_ARGS__, #__VA_ARGS__))
#define tac_model_fingerprint(model) tac_model_fingerprint(TAC__AS_MODEL(model))
/** @endcond */

TAC__END_API

#endif
