/* Variables and their values, as a Value Change Dump spells them. */
#ifndef TACTUS_TRACE_VCD_TEXT_H
#define TACTUS_TRACE_VCD_TEXT_H

#include "base/buffer.h"
#include "codec/leaves.h"

/* Each byte that a reader might take for syntax becomes `%` and two hexadecimal digits. */
void tac__vcd_add_name(tac__buffer *out, const char *name);

/* A declaration, before and after its name. `type` is that of a leaf, or NULL for an event. */
void tac__vcd_open_variable(tac__buffer *out, const tac_type *type, size_t code);
void tac__vcd_close_variable(tac__buffer *out, const tac_type *type);

void tac__vcd_add_event(tac__buffer *out, size_t code);

/* The leaves have consecutive codes. `value` is NULL for a reply that did not come. */
void tac__vcd_add_changes(tac__buffer *out, tac__leaves leaves, const void *value, size_t code);

#endif
