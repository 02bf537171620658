/* A Value Change Dump: a scope for each model. A port's variables are an event, the leaves of its
 * value, and those of each reply, with consecutive codes. */
#ifndef TACTUS_TRACE_VCD_H
#define TACTUS_TRACE_VCD_H

#include "codec/leaves.h"
#include "model/wire.h"
#include "trace/file.h"

/* What all ports of one member have in common. */
typedef struct tac__vcd_port {
    tac__leaves value, reply;
    bool is_listed;
} tac__vcd_port;

/* How many replies a port has variables for. */
static inline size_t tac__vcd_reply_count(const tac__port *port) {
    if (port->info->kind & TAC__REQUESTS)
        return tac__wire_count((const tac__output *)port);
    return port->info->kind == TAC_PORT_REPLIER ? 1 : 0;
}

/* NULL if the port is left out, or only stands for a submodel's. */
static inline tac__signal *tac__vcd_signal_at(const tac__trace_file *file, const tac__cursor *at) {
    return at->port->info->alias ? NULL : tac__signal_for(&file->signals, at->port);
}

/* Declares every variable, which fills in `vcd_ports` and the signals' codes. */
void tac__vcd_add_header(tac__trace_file *file);

#endif
