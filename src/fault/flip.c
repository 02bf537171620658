#include "fault/flip.h"

#include "base/error.h"
#include "base/memory.h"

#include <tactus/model.h>

/* Whether the leaf is that member, or an element of it. */
static bool is_of(const tac__leaf *leaf, const char *member) {
    const char *name = leaf->name + strlen("value");
    name += *name == '.';
    size_t length = strlen(member);
    return strncmp(name, member, length) == 0 &&
           (!name[length] || (name[length] == '[' && !strchr(name + length, '.')));
}

static bool can_flip(const tac__leaf *leaf) {
    tac_kind kind = leaf->type->kind;
    return kind == TAC_KIND_INTEGER || kind == TAC_KIND_FLOAT || kind == TAC_KIND_BYTES;
}

tac_status tac__flip_target_find(const tac__leaves *leaves, const char *name,
                                 tac__flip_target *target, tac_error *error) {
    const char *example = NULL;
    *target = (tac__flip_target){0};
    for (const tac__leaf *leaf = leaves->items; leaf != leaves->items + leaves->count; leaf++) {
        if (!can_flip(leaf))
            continue;
        example = leaf->name + strlen("value");
        if (!is_of(leaf, name ? name : ""))
            continue;
        if (target->leaf && leaf->type->kind == TAC_KIND_BYTES)
            return tac__error_set(error, TAC_ERR_TYPE, "a flip acts on one tac_bytes of an array");
        target->leaf = target->leaf ? target->leaf : leaf;
        target->size += leaf->type->size;
    }
    if (target->leaf)
        return TAC_OK;
    if (!example || !*example)
        return tac__error_set(error, TAC_ERR_TYPE, "%s",
                              example ? "the value has no members"
                                      : "the value has no bytes or numbers to flip");
    example += *example == '.';
    return tac__error_set(error, TAC_ERR_NAME,
                          "say which bytes or numbers to flip, as in member=%.*s",
                          (int)strcspn(example, "["), example);
}

/* Floyd's sampling, so that no bit is flipped back. */
static void flip_bits(uint8_t *data, size_t size, const tac__fault_rule *rule,
                      tac__stream *stream) {
    const uint64_t bits = 8 * TAC__MIN((uint64_t)size, rule->bytes);
    const uint64_t count = TAC__MIN(rule->bits, bits);
    uint64_t chosen[TAC__MOST_FLIPS];
    for (uint64_t i = 0; i < count; i++) {
        uint64_t highest = bits - count + i;
        chosen[i] = tac__stream_up_to(stream, highest);
        for (uint64_t j = 0; j < i; j++)
            chosen[i] = chosen[j] == chosen[i] ? highest : chosen[i];
        data[chosen[i] / 8] ^= (uint8_t)(1U << chosen[i] % 8);
    }
}

void tac__flip(const tac__flip_target *target, const tac__fault_rule *rule, tac__stream *stream,
               const void *sender, char *value) {
    if (!tac__leaf_find(target->leaf, value))
        return;
    char *place = value + target->leaf->offset;
    if (target->leaf->type->kind != TAC_KIND_BYTES) {
        flip_bits((uint8_t *)place, target->size, rule, stream);
        return;
    }
    tac_bytes *bytes = (tac_bytes *)place;
    *bytes = tac_bytes_of(sender, bytes->data, bytes->size);
    flip_bits((uint8_t *)bytes->data, bytes->size, rule, stream); /* nobody else has it yet */
}
