/* What the command line needs of tracing, beyond <tactus/trace.h>. */
#ifndef TACTUS_TRACE_TRACER_H
#define TACTUS_TRACE_TRACER_H

#include <tactus/trace.h>

/* Does all that tac_trace_start() would, but for opening a file. So a bad filter is refused now,
 * and a restore keeps ids and causes for a trace that is started after it. */
tac_status tac__trace_expect(tac_sim *sim, const tac_trace_filter *filter);

#endif
