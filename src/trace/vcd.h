/* A Value Change Dump: a scope for each model. A port's variables are an event, the leaves of its
 * value, and those of each reply, with consecutive codes. A member of the state has no event, but
 * that code is set aside for it too. */
#ifndef TACTUS_TRACE_VCD_H
#define TACTUS_TRACE_VCD_H

#include "codec/leaves.h"
#include "trace/format.h"
#include "type/type.h"

#include <limits.h>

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

/* The change of one leaf of a whole `value`, which is NULL for a reply that did not come. */
void tac__vcd_add_leaf(tac__buffer *out, const tac__leaf *leaf, const void *value, size_t code);

/* Events and integers are most of a file, and so are inline. */

enum { TAC__VCD_CODE_ROOM = 13, TAC__VCD_WORD_BITS = 64 };

extern const char tac__binary_bytes[UINT8_MAX + 1][CHAR_BIT + 1];

/* The digits start at '0', so that no code can spell a keyword or a time. */
TAC__INLINE char *tac__vcd_put_code(char *at, char before, size_t code, char after) {
    enum { BASE = 64 };
    *at++ = before;
    for (; code >= BASE; code /= BASE)
        *at++ = (char)('0' + code % BASE);
    at[0] = (char)('0' + code);
    at[1] = after;
    return at + 2;
}

TAC__INLINE void tac__vcd_add_code(tac__buffer *out, char before, size_t code, char after) {
    char *at = tac__buffer_room(out, TAC__VCD_CODE_ROOM);
    if (at)
        out->size = (size_t)(tac__vcd_put_code(at, before, code, after) - out->data);
}

TAC__INLINE void tac__vcd_add_event(tac__buffer *out, size_t code) {
    tac__vcd_add_code(out, '1', code, '\n');
}

static inline bool tac__vcd_is_vector(const tac_type *type) {
    return type->kind == TAC_KIND_INTEGER || tac__type_is_time(type);
}

/* Spells the top `count` bytes of `bits`. */
TAC__INLINE void tac__vcd_put_bytes(char *at, uint64_t bits, size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(at + i * CHAR_BIT,
               tac__binary_bytes[(uint8_t)(bits >> (sizeof bits - 1 - i) * CHAR_BIT)], CHAR_BIT);
}

/* With no zeros in front, which a reader puts back. */
TAC__INLINE void tac__vcd_add_vector(tac__buffer *out, const tac_type *type, const void *value,
                                     size_t code) {
    uint64_t bits;
    if (type->size == sizeof bits)
        memcpy(&bits, value, sizeof bits);
    else
        bits = (uint64_t)tac__integer_load(type, value) % (UINT64_C(1) << type->size * CHAR_BIT);
    char *at = tac__buffer_room(out, 1 + TAC__VCD_WORD_BITS + TAC__VCD_CODE_ROOM);
    if (!at)
        return;
    *at++ = 'b';
    int zeros = __builtin_clzll(bits | 1);
    int count = TAC__VCD_WORD_BITS - zeros;
    if (count <= 2 * CHAR_BIT)
        tac__vcd_put_bytes(at, bits << zeros, 2);
    else if (count <= 4 * CHAR_BIT)
        tac__vcd_put_bytes(at, bits << zeros, 4);
    else
        tac__vcd_put_bytes(at, bits << zeros, sizeof bits);
    out->size = (size_t)(tac__vcd_put_code(at + count, ' ', code, '\n') - out->data);
}

/* The leaves have consecutive codes. `value` is as for tac__vcd_add_leaf(). */
TAC__INLINE void tac__vcd_add_changes(tac__buffer *out, tac__leaves leaves, const void *value,
                                      size_t code) {
    for (size_t i = 0; i < leaves.count; i++) {
        const tac__leaf *leaf = &leaves.items[i];
        if (TAC__LIKELY(value && !leaf->guard && tac__vcd_is_vector(leaf->type)))
            tac__vcd_add_vector(out, leaf->type, (const char *)value + leaf->offset, code + i);
        else
            tac__vcd_add_leaf(out, leaf, value, code + i);
    }
}

#endif
