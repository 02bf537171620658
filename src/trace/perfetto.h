/* What Perfetto's two formats share: a track for each model, a slice for each entry, and a flow
 * from each slice to all that it caused.
 *
 * A flow finds its slices by track and time alone. So the slices of one instant are laid out a
 * nanosecond apart, round after round, and each has its true time among its arguments.
 * At a finer resolution that would push them ever further from it, so they are stacked instead.
 */
#ifndef TACTUS_TRACE_PERFETTO_H
#define TACTUS_TRACE_PERFETTO_H

#include "trace/format.h"

/* Where the slice of the next entry starts, in nanoseconds. */
uint64_t tac__perfetto_place(tac__trace_text *text, const tac__trace_entry *entry);

/* Such as "receive torque[2]", which needs no escapes. */
void tac__perfetto_add_title(tac__buffer *out, const tac__trace_entry *entry);

/* Moves the JSON in the text's `scratch` to its `out`. */
void tac__perfetto_add_json(tac__trace_text *text);

#endif
