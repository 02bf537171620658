/** @file
 * The wiring of a bench, as a picture.
 */
#ifndef TACTUS_GRAPH_H
#define TACTUS_GRAPH_H

#include <stdio.h>
#include <tactus/sim.h>

TAC__BEGIN_API

/** Writes the models, sinks and connections in Graphviz's DOT language, and flushes `file`.
 *
 * A model with submodels is a cluster. An edge names its ports, converters and latency, and is
 * dashed for a query. Returns ::TAC_ERR_IO if a write fails. For the host, outside a step.
 *
 * An edge joins the models that really send and receive, through any exposed ports.
 */
tac_status tac_graph_write(const tac_sim *sim, FILE *file);

TAC__END_API

#endif
