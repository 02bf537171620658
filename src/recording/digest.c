#include "recording/digest.h"

#include "fault/faulty_link.h"
#include "type/walk.h"

#include <tactus/random.h>
#include <tactus/statistic.h>
#include <xxhash.h>

/* Sinks are left out: they change nothing that a model sees. */
static void add_connections(tac__buffer *out, const tac__output *output, int digits) {
    for (size_t i = 0; i < tac__wire_count(output); i++) {
        tac__wire wire = tac__wire_at(output, i);
        const tac__port *receiver = tac__receiver_of(wire);
        if (receiver->info->kind & TAC__SINKS)
            continue;
        tac__cbor_add_text(out, tac__path_of(receiver).text);
        tac__cbor_add_signed(
            out, tac__time_as_filed(wire.is_link ? tac__link_in(wire)->latency : 0, digits));
    }
}

static void add_wiring(tac__buffer *out, tac__model *model, int digits) {
    for (tac__cursor at = tac__ports_of(model, TAC__ALL_KINDS); tac__next(&at);) {
        tac__cbor_add_text(out, at.info->name);
        if (at.info->kind & TAC__SOURCES)
            add_connections(out, (const tac__output *)at.port, digits);
    }
}

static void add_patches(tac__buffer *out, const tac__patch *patch) {
    for (; patch; patch = patch->next) {
        tac__cbor_add_text(out, patch->leaf->name);
        tac__cbor_add_value(out, patch->leaf->type, patch->value, NULL);
    }
}

static void add_fault(tac__buffer *out, const tac__fault *fault, int digits) {
    tac__cbor_add_unsigned(out, fault->rule.kind);
    tac__cbor_add_double(out, fault->rule.probability);
    tac__cbor_add_signed(out, tac__time_as_filed(fault->rule.first, digits));
    tac__cbor_add_signed(out, tac__time_as_filed(fault->rule.last, digits));
    tac__cbor_add_signed(out, tac__time_as_filed(fault->rule.delay, digits));
    tac__cbor_add_signed(out, tac__time_as_filed(fault->rule.jitter, digits));
    add_patches(out, fault->patches);
    if (fault->conditions)
        tac__cbor_add_text(out, "if");
    add_patches(out, fault->conditions);
    if (fault->rule.kind == TAC__FLIP) {
        tac__cbor_add_text(out, fault->flipped.leaf->name);
        tac__cbor_add_unsigned(out, fault->flipped.size);
        tac__cbor_add_unsigned(out, fault->rule.bytes);
        tac__cbor_add_unsigned(out, fault->rule.bits);
    }
}

static void add_faults_on(tac__buffer *out, const tac__port *from, tac__wire wire, int digits) {
    const tac__port *to = tac__receiver_of(wire);
    for (const tac__fault *fault = tac__faults_on(wire); fault; fault = fault->next) {
        tac__cbor_add_text(out, tac__path_of(from).text);
        tac__cbor_add_text(out, to->info->kind & TAC__SINKS ? "" : tac__path_of(to).text);
        add_fault(out, fault, digits);
    }
}

static void add_faults(tac__buffer *out, tac__model *model, int digits) {
    for (tac__wire_cursor at = tac__wires_from(model, TAC__SOURCES); tac__next_wire(&at);)
        add_faults_on(out, &at.from->port, at.wire, digits);
}

/* What a hook refuses to save is not compared, but a run that cannot be saved can be recorded. */
static void add_saved(tac__digester *self, tac__model *model,
                      void save(tac__saver *, tac__model *, tac__buffer *)) {
    tac__lock lock = tac__lock_out_hooks(tac__bench_of(model));
    save(&self->saver, model, &self->scratch);
    tac__unlock(tac__bench_of(model), &lock, NULL);
    if (self->error.status == TAC_ERR_MEMORY || self->saver.values.status == TAC_ERR_MEMORY)
        self->scratch.status = TAC_ERR_MEMORY;
    self->error.status = TAC_OK;
}

static void add_state(tac__digester *self, tac__model *model) {
    const tac_type *state = model->class_->state;
    if (tac__type_is_described(state) && state->count)
        tac__cbor_add_value(&self->scratch, state, tac__self_of(model), NULL);
    if (!self->has_hooks)
        return;
    if (model->class_->spec.save)
        add_saved(self, model, tac__save_own);
    if (model->class_->extension)
        add_saved(self, model, tac__save_features);
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);)
        if (tac__type_is_described(at.info->value.type))
            tac__cbor_add_value(&self->scratch, at.info->value.type, tac__observed_value(at.port),
                                NULL);
}

/* Empties the buffer. */
static uint64_t take_hash(tac__buffer *added) {
    uint64_t hash = added->size ? XXH64(added->data, added->size, 0) : 0;
    added->size = 0;
    return hash;
}

static void open_for_states(tac__digester *self, tac_sim *sim, bool has_hooks) {
    *self = (tac__digester){.saver = tac__saver_for(sim, &self->error), .has_hooks = has_hooks};
    self->saver.is_for_comparing = true;
}

void tac__digester_open(tac__digester *self, tac_sim *sim, bool has_hooks) {
    open_for_states(self, sim, has_hooks);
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
    add_wiring(scratch, model, self->saver.digits);
    hashes[TAC__DIGEST_WIRING] = take_hash(scratch);
    add_faults(scratch, model, self->saver.digits);
    hashes[TAC__DIGEST_FAULTS] = take_hash(scratch);
    add_state(self, model);
    hashes[TAC__DIGEST_STATE] = take_hash(scratch);
    tac__save_pending(&self->saver, model, scratch);
    hashes[TAC__DIGEST_PENDING] = take_hash(scratch);
    return !scratch->status;
}

bool tac__hash_states(tac_sim *sim, bool has_hooks, uint64_t *hash) {
    tac__digester self;
    open_for_states(&self, sim, has_hooks);
    *hash = 0;
    for (size_t i = 0; i < sim->bench.models.count; i++) {
        add_state(&self, sim->bench.models.items[i]);
        *hash += (2 * i + 1) * take_hash(&self.scratch); /* an odd factor loses no bits */
    }
    bool fits = !self.scratch.status;
    tac__digester_close(&self);
    return fits;
}

/* An enum that was listed by its bare name was an integer, and two of the library's structs grew.
 */
static bool is_redescribed(const tac_type *type) {
    return type->kind == TAC_KIND_ENUM || type == TAC_TYPE(tac_histogram) ||
           type == TAC_TYPE(tac_distribution);
}

bool tac__may_be_redescribed(const tac__class *class_, tac__digest_part part) {
    if (class_->former_names)
        return part != TAC__DIGEST_FAULTS;
    if (part == TAC__DIGEST_STATE)
        return class_->state && tac__type_contains(class_->state, is_redescribed);
    for (const tac__port_info *info = class_->ports; part == TAC__DIGEST_PENDING && info;
         info = info->next) {
        const tac_type *type = info->value.type; /* a struct on an output may have been null */
        if (type && (tac__type_contains(type, is_redescribed) ||
                     ((info->kind & TAC__OUTPUTS) && tac__type_has_parts(type))))
            return true;
    }
    return false;
}
