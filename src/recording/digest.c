#include "recording/digest.h"

#include "fault/faulty_link.h"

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

static void add_wiring(tac__buffer *out, tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);) {
        tac__cbor_add_text(out, at.info->name);
        if (at.info->kind & TAC__SOURCES)
            add_connections(out, (const tac__output *)at.port);
    }
}

static void add_fault(tac__buffer *out, const tac__fault *fault) {
    tac__cbor_add_unsigned(out, fault->rule.kind);
    tac__cbor_add_double(out, fault->rule.probability);
    tac__cbor_add_signed(out, fault->rule.first);
    tac__cbor_add_signed(out, fault->rule.last);
    tac__cbor_add_signed(out, fault->rule.delay);
    tac__cbor_add_signed(out, fault->rule.jitter);
    for (const tac__patch *patch = fault->patches; patch; patch = patch->next) {
        tac__cbor_add_text(out, patch->leaf->name);
        tac__cbor_add_value(out, patch->leaf->type, patch->value, NULL);
    }
}

static void add_faults_on(tac__buffer *out, const tac__port *from, tac__wire wire) {
    const tac__port *to = tac__receiver_of(wire);
    for (const tac__fault *fault = tac__faults_on(wire); fault; fault = fault->next) {
        tac__cbor_add_text(out, tac__path_of(from).text);
        tac__cbor_add_text(out, to->info->kind & TAC__SINKS ? "" : tac__path_of(to).text);
        add_fault(out, fault);
    }
}

static void add_faults(tac__buffer *out, tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC__SOURCES); tac__next(&at);) {
        const tac__output *output = (const tac__output *)at.port;
        for (size_t i = 0; i < tac__wire_count(output); i++)
            add_faults_on(out, at.port, tac__wire_at(output, i));
    }
}

static void add_state(tac__buffer *out, tac__model *model) {
    const tac_type *state = model->class_->state;
    if (tac__type_is_described(state) && state->count)
        tac__cbor_add_value(out, state, tac__self_of(model), NULL);
}

/* Empties the buffer. */
static uint64_t take_hash(tac__buffer *added) {
    uint64_t hash = added->size ? XXH64(added->data, added->size, 0) : 0;
    added->size = 0;
    return hash;
}

void tac__digester_open(tac__digester *self, tac_sim *sim) {
    *self = (tac__digester){.saver = {.sim = sim, .is_for_comparing = true}};
    if (!tac__list_pending(&self->saver))
        self->scratch.status = TAC_ERR_MEMORY;
}

void tac__digester_close(tac__digester *self) {
    tac__saver_close(&self->saver);
    tac__buffer_free(&self->scratch);
}

bool tac__digest_model(tac__digester *self, tac__model *model, uint64_t hashes[TAC__DIGEST_PARTS]) {
    tac__buffer *scratch = &self->scratch;
    if (scratch->status)
        return false;
    add_wiring(scratch, model);
    hashes[TAC__DIGEST_WIRING] = take_hash(scratch);
    add_faults(scratch, model);
    hashes[TAC__DIGEST_FAULTS] = take_hash(scratch);
    add_state(scratch, model);
    hashes[TAC__DIGEST_STATE] = take_hash(scratch);
    tac__save_pending(&self->saver, model, scratch);
    hashes[TAC__DIGEST_PENDING] = take_hash(scratch);
    return !scratch->status;
}

bool tac__hash_states(const tac__bench *bench, uint64_t *hash) {
    tac__buffer scratch = {0};
    *hash = 0;
    for (size_t i = 0; i < bench->models.count; i++) {
        add_state(&scratch, bench->models.items[i]);
        *hash += (2 * i + 1) * take_hash(&scratch); /* an odd factor loses no bits */
    }
    bool fits = !scratch.status;
    tac__buffer_free(&scratch);
    return fits;
}
