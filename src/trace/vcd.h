/* A Value Change Dump: a scope for each model. A port's variables are an event, the leaves of its
 * value, and those of each reply, with consecutive codes. A member of the state has no event, but
 * that code is set aside for it too. */
#ifndef TACTUS_TRACE_VCD_H
#define TACTUS_TRACE_VCD_H

#include "codec/leaves.h"
#include "trace/format.h"

/* What all signals of the same types have in common. */
typedef struct tac__vcd_leaves {
    tac__leaves value, reply;
} tac__vcd_leaves;

/* These two are NULL if it is left out. So is a port that only stands for a submodel's. */

static inline tac__signal *tac__vcd_port_signal(const tac__signals *signals,
                                                const tac__port *port) {
    uint32_t number = port->info->alias ? 0 : tac__signal_of_port(signals, port);
    return number ? &signals->all.items[number] : NULL;
}

static inline tac__signal *tac__vcd_state_signal(const tac__signals *signals,
                                                 const tac__model *model, size_t field) {
    uint32_t number = tac__signal_of_state(signals, model, field);
    return number ? &signals->all.items[number] : NULL;
}

/* In vcd_text.c: variables and their values, as they are spelled. */

/* Each byte that a reader might take for syntax becomes `%` and two hexadecimal digits. */
void tac__vcd_add_name(tac__buffer *out, const char *name);

/* A declaration, before and after its name. `type` is that of a leaf, or NULL for an event. */
void tac__vcd_open_variable(tac__buffer *out, const tac_type *type, size_t code);
void tac__vcd_close_variable(tac__buffer *out, const tac_type *type);

void tac__vcd_add_event(tac__buffer *out, size_t code);

/* The leaves have consecutive codes. `value` is NULL for a reply that did not come. */
void tac__vcd_add_changes(tac__buffer *out, tac__leaves leaves, const void *value, size_t code);

#endif
