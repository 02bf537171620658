#include "recording/likeness.h"

#include "codec/cbor_writer.h"
#include "model/wire.h"

#include <xxhash.h>

/* Sinks are left out: they change nothing that a model sees. */
static void add_connections(tac__buffer *out, const tac__output *output) {
    for (size_t i = 0; i < tac__wire_count(output); i++) {
        tac__wire wire = tac__wire_at(output, i);
        const tac__port *receiver = tac__receiver_of(wire);
        if (receiver->info->kind & TAC__SINKS)
            continue;
        tac__cbor_add_text(out, tac__path_of(receiver).text);
        tac__cbor_add_signed(out, wire.is_link ? tac__link_in(wire)->latency : 0);
    }
}

uint64_t tac__wiring_hash(tac__model *model, tac__buffer *scratch) {
    scratch->size = 0;
    for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);) {
        tac__cbor_add_text(scratch, at.info->name);
        if (at.info->kind & TAC__SOURCES)
            add_connections(scratch, (const tac__output *)at.port);
    }
    return XXH64(scratch->data, scratch->size, 0);
}

uint64_t tac__state_hash(tac__model *model, tac__buffer *scratch) {
    const tac_type *state = model->class_->state;
    if (!tac__type_is_described(state) || state->count == 0)
        return 0;
    scratch->size = 0;
    tac__cbor_add_value(scratch, state, tac__self_of(model), NULL);
    return XXH64(scratch->data, scratch->size, 0);
}

uint64_t tac__bench_state_hash(const tac__bench *bench, tac__buffer *scratch) {
    uint64_t sum = 0;
    for (size_t i = 0; i < bench->models.count; i++)
        sum += (2 * i + 1) * tac__state_hash(bench->models.items[i], scratch);
    return sum;
}
