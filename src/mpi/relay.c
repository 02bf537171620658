/* Passing something of every model from its rank to the others, a batch at a time. */
#include "base/error.h"
#include "model/observer.h"
#include "model/wire.h"
#include "mpi/flotilla.h"
#include "mpi/freight.h"

enum { BATCH_MODELS = 4096 };

/* Each entry follows its size. */
static void write_entry(tac__relay *relay, tac__model *model, tac__buffer *out) {
    size_t size = 0;
    tac__buffer_add(out, &size, sizeof size);
    size_t start = out->size;
    relay->write(relay, model, out);
    size = out->size - start;
    if (!out->status)
        memcpy(out->data + start - sizeof size, &size, sizeof size);
}

/* Meanwhile the `size` of each body is how much of it has been read. */
static void read_batch(const tac__flotilla *self, tac__relay *relay, size_t first, size_t end) {
    for (unsigned i = 0; i < self->mpi->size; i++)
        self->mpi->in[i].size = 0;
    for (size_t i = first; i < end; i++) {
        tac__buffer *body = &self->mpi->in[self->fleet.ranks[i]];
        size_t size;
        memcpy(&size, body->data + body->size, sizeof size);
        relay->read(relay, self->sim->bench.models.items[i], body->data + body->size + sizeof size,
                    size);
        body->size += sizeof size + size;
    }
}

tac_status tac__relay_models(tac__fleet *fleet, tac__relay *relay) {
    tac__flotilla *self = tac__flotilla_of(fleet);
    const tac__bench *bench = &self->sim->bench;
    tac__buffer *out = &self->mpi->out[0];
    tac__exchange_plan plan = {TAC__RELAYING, .to_all = relay->is_for_first_rank ? NULL : out};
    tac_status status = TAC_OK;
    for (size_t first = 0; first < bench->models.count; first += BATCH_MODELS) {
        size_t end = TAC__MIN(first + BATCH_MODELS, bench->models.count);
        for (size_t i = first; i < end; i++)
            if (tac__is_here(bench, i))
                write_entry(relay, bench->models.items[i], out);
        tac_status outcome = tac__flotilla_exchange(self, plan);
        status = status ? status : outcome;
        if (!status && (plan.to_all || fleet->rank == 0))
            read_batch(self, relay, first, end);
    }
    return status;
}

/* Gathering. One walk serves to write and to read. */

typedef struct {
    tac__relay relay;
    tac__buffer *out; /* NULL while reading */
    tac__freight from;
} gatherer;

static void carry(gatherer *self, const tac_type *type, void *value) {
    if (self->out) {
        tac__freight_load(self->out, type, value, type->size);
        return;
    }
    tac__value_release(type, value);
    tac__freight_unload(&self->from, type, value, type->size);
}

/* A part that is only TAC_PLAIN may hold addresses, and so stays. */
static void carry_parts(gatherer *self, const tac_type *type, char *value) {
    bool has_parts = type->kind == TAC_KIND_STRUCT || type->kind == TAC_KIND_ARRAY;
    for (size_t i = 0; has_parts && i < type->count; i++) {
        const tac_type *part = type->element ? type->element : type->fields[i].type;
        char *place = value + (type->element ? i * part->size : type->fields[i].offset);
        if (tac__type_is_described(part))
            carry(self, part, place);
        else
            carry_parts(self, part, place);
    }
}

static void carry_model(gatherer *self, tac__model *model) {
    if (model->class_->state)
        carry_parts(self, model->class_->state, tac__self_of(model));
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);)
        if (at.info->value.type)
            carry(self, at.info->value.type, tac__observed_value(at.port));
    for (tac__observer *each = tac__bench_of(model)->observers; each; each = each->next)
        if (each->word_of)
            carry(self, TAC_TYPE(uint64_t), each->word_of(each, model));
}

static void write_state(tac__relay *relay, tac__model *model, tac__buffer *out) {
    gatherer *self = TAC__CONTAINER(relay, gatherer, relay);
    self->out = out;
    carry_model(self, model);
}

static void read_state(tac__relay *relay, tac__model *model, const char *data, size_t size) {
    gatherer *self = TAC__CONTAINER(relay, gatherer, relay);
    self->out = NULL;
    self->from = (tac__freight){data, data + size, self->from.is_spoilt};
    if (!tac__is_here(tac__bench_of(model), model->index))
        carry_model(self, model);
}

static tac_status gather(tac__fleet *fleet, bool is_for_first_rank) {
    if (fleet->is_gathered)
        return TAC_OK;
    gatherer self = {.relay = {write_state, read_state, is_for_first_rank}};
    tac_error error = {0};
    if (tac__relay_models(fleet, &self.relay) || self.from.is_spoilt)
        tac__error_set(&error, TAC_ERR_MEMORY, "out of memory");
    if (fleet->agree(fleet, &error))
        return tac__report(tac__model_of(tac__flotilla_of(fleet)->sim), error.status, "%s",
                           error.message);
    fleet->is_gathered = true;
    return TAC_OK;
}

tac_status tac__gather_models(tac__fleet *fleet) {
    return gather(fleet, false);
}

tac_status tac__gather_on_first_rank(tac_sim *sim) {
    tac__fleet *fleet = tac__fleet_of(&sim->bench);
    return fleet ? gather(fleet, true) : TAC_OK;
}
