/* Writing a recording. */
#include "base/error.h"
#include "checkpoint/format.h"
#include "codec/cbor_writer.h"
#include "executor/control.h"
#include "model/envelope.h"
#include "os/maths.h"
#include "output/file.h"
#include "ranks/ranks.h"
#include "recording/digest.h"
#include "recording/records.h"
#include "recording/tape.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* The stretch that a run is cleared for should take about this long on the wall clock. */
#define STRETCH_NS 1e8

typedef struct {
    tac__host_observer host_observer;
    tac__attachment attachment;
    tac_sim *sim;
    tac__output_file file;
    tac__tape_writer tape;
    tac__buffer parameters; /* as CBOR, until the bench is written */
    bool has_bench, has_run, is_in_batch;
    struct {
        tac_time first, last;
        uint64_t wall;
    } stretch; /* the latest that was cleared */
    tac_error error;
    char path[];
} recorder;

static void fail(recorder *self, tac_status status, const char *cause) {
    tac__bench *bench = &self->sim->bench;
    if (self->error.status)
        return;
    tac__error_set(&self->error, status, "cannot record to %s: %s", self->path, cause);
    tac__fail_at(&bench->host, tac__outbox_stamp(&bench->host), tac__root_of(bench), status, "%s",
                 self->error.message);
}

static void fail_to_write(recorder *self) {
    fail(self, self->file.error == ENOMEM ? TAC_ERR_MEMORY : TAC_ERR_IO,
         tac__system_error(self->file.error));
}

static void flush(recorder *self) {
    tac__buffer *out = &self->tape.out;
    bool is_held = tac__output_file_is_held(&self->file);
    if (!is_held && !self->error.status &&
        tac__output_file_write(&self->file, out->data, out->size))
        fail_to_write(self);
    if (out->status == TAC_ERR_LIMIT)
        fail(self, out->status, "a value takes more than 256 MiB");
    if (out->status || self->parameters.status)
        fail(self, TAC_ERR_MEMORY, "out of memory");
    if (!is_held)
        out->size = 0;
}

static tac__buffer *begin_record(recorder *self, unsigned kind) {
    tac__buffer *out = tac__tape_begin(&self->tape);
    tac__cbor_add_array(out, tac__shape_of_record(kind).length);
    tac__cbor_add_text(out, tac__shape_of_record(kind).name);
    return out;
}

static void add_model(recorder *self, tac__digester *digester, tac__model *model) {
    tac__buffer *out = begin_record(self, TAC__MODEL_RECORD);
    uint64_t hashes[TAC__DIGEST_PARTS] = {0};
    if (!tac__digest_model(digester, model, hashes))
        out->status = TAC_ERR_MEMORY;
    tac__cbor_add_text(out, model->path);
    tac__cbor_add_text(out, model->class_->spec.name);
    for (size_t i = 0; i < TAC__DIGEST_PARTS; i++)
        tac__cbor_add_unsigned(out, hashes[i]);
    tac__tape_end(&self->tape);
}

static void write_bench(recorder *self) {
    tac_sim *sim = self->sim;
    tac__buffer *out = begin_record(self, TAC__MACHINE_RECORD);
    tac__cbor_add_signed(out, -tac__resolution.digits);
    tac__cbor_add_unsigned(out, tac__maths_probe());
    tac__tape_end(&self->tape);
    begin_record(self, TAC__BENCH_RECORD);
    tac__cbor_add_signed(out, tac_now(sim));
    tac__cbor_add_unsigned(out, sim->config.seed);
    tac__cbor_add_unsigned(out, sim->config.replication);
    tac__cbor_add_unsigned(out, sim->bench.models.count);
    tac__buffer_add(out, self->parameters.data, self->parameters.size);
    tac__tape_end(&self->tape);
    tac__digester digester;
    tac__digester_open(&digester, sim, true);
    for (size_t i = 0; i < sim->bench.models.count; i++)
        add_model(self, &digester, sim->bench.models.items[i]);
    tac__digester_close(&digester);
    self->has_bench = true;
    self->stretch.first = tac_now(sim);
    self->stretch.last = tac_now(sim);
    flush(self);
}

static void add_run_if_any(recorder *self) {
    if (!self->has_run)
        return;
    tac__cbor_add_signed(begin_record(self, TAC__RUN_RECORD), tac_now(self->sim));
    tac__tape_end(&self->tape);
    self->has_run = false;
}

static void add_when(tac__buffer *out, const tac_when *when, tac_time now) {
    tac__cbor_add_signed(out, when->is_absolute ? when->time : now + when->time);
    tac__cbor_add_signed(out, when->phase);
    if (when->repeat == TAC_ONCE)
        tac__cbor_add_null(out);
    else if (when->repeat == TAC_BY_RATE)
        tac__cbor_add_double(out, when->hz);
    else
        tac__cbor_add_signed(out, when->period);
    tac__cbor_add_bool(out, when->skips_first);
}

static void add_call(recorder *self, const tac__host_call *call) {
    tac__buffer *out = begin_record(self, call->kind);
    if (call->kind == TAC__FAULT_ADDED) {
        tac__cbor_add_text(out, call->value);
    } else if (call->kind == TAC__CANCELLED) {
        tac__cbor_add_text(out, call->model->path);
        tac__cbor_add_unsigned(out, call->serial);
    } else if (call->port) {
        tac__cbor_add_text(out, tac__path_of(call->port).text);
        if (call->when)
            add_when(out, call->when, tac_now(self->sim));
        tac__cbor_add_value(out, call->port->info->value.type, call->value, NULL);
    }
    tac__tape_end(&self->tape);
}

static bool is_undescribed(const tac__port *port, tac_error *error) {
    if (tac__type_is_described(port->info->value.type))
        return false;
    tac__error_set(error, TAC_ERR_TYPE, "the type of %s is not described", tac__path_of(port).text);
    return true;
}

/* What is done before the start is part of the bench, which a replay builds for itself. */
static void note(tac__host_observer *host_observer, const tac__host_call *call) {
    recorder *self = TAC__CONTAINER(host_observer, recorder, host_observer);
    tac_error refusal;
    if (!self->has_bench)
        return;
    add_run_if_any(self);
    if (call->port && is_undescribed(call->port, &refusal)) {
        flush(self);
        fail(self, refusal.status, refusal.message);
        return;
    }
    add_call(self, call);
    if (!self->is_in_batch)
        flush(self);
}

static void rest(tac__host_observer *host_observer) {
    recorder *self = TAC__CONTAINER(host_observer, recorder, host_observer);
    if (self->has_bench)
        self->has_run = true;
    else
        write_bench(self);
}

/* Records how far the run may go before it goes there, so that if the process crashes, a replay
 * still reaches the crash. The wall time that the last stretch took sets the length of the next. */
static tac_time clear(tac__host_observer *host_observer, tac_time first, tac_time limit) {
    recorder *self = TAC__CONTAINER(host_observer, recorder, host_observer);
    if (first <= self->stretch.last)
        return TAC__MIN(self->stretch.last, limit);
    uint64_t wall = uv_hrtime();
    double growth = fmin(2, STRETCH_NS / (double)(wall - self->stretch.wall + 1));
    double length = growth * (double)(first - self->stretch.first);
    self->stretch.first = first;
    self->stretch.last = length < (double)(limit - first) ? first + (tac_time)length : limit;
    self->stretch.wall = wall;
    tac__cbor_add_signed(begin_record(self, TAC__AHEAD_RECORD), self->stretch.last);
    tac__tape_end(&self->tape);
    flush(self);
    return self->stretch.last;
}

static void batch(tac__host_observer *host_observer, bool begins) {
    recorder *self = TAC__CONTAINER(host_observer, recorder, host_observer);
    self->is_in_batch = begins;
    if (!begins)
        flush(self);
}

/* After a failure, how far each model has come depends on the threads. */
static void write_end(recorder *self) {
    const tac__bench *bench = &self->sim->bench;
    add_run_if_any(self);
    tac__buffer *out = begin_record(self, TAC__END_RECORD);
    uint64_t hash;
    if (bench->stage != TAC__READY)
        tac__cbor_add_null(out);
    else if (tac__hash_states(self->sim, true, &hash))
        tac__cbor_add_unsigned(out, hash);
    else
        out->status = TAC_ERR_MEMORY;
    tac__tape_end(&self->tape);
    flush(self);
}

static void finish(recorder *self) {
    if (!self->file.is_open)
        return;
    if (self->has_bench)
        write_end(self);
    if (tac__output_file_close(&self->file))
        fail_to_write(self);
    self->sim->bench.host_observer = NULL;
    tac__buffer_free(&self->tape.out);
    tac__buffer_free(&self->parameters);
}

static void free_recorder(tac__attachment *attachment) {
    recorder *self = TAC__CONTAINER(attachment, recorder, attachment);
    finish(self);
    free(self);
}

static tac_status check_ports(const tac__bench *bench, const char *path) {
    tac_error refusal;
    for (size_t i = 0; i < bench->models.count; i++) {
        tac__cursor at = tac__ports_of(bench->models.items[i], TAC__INPUTS | TAC_PORT_REPLIER);
        while (tac__next(&at))
            if (!at.port->info->alias && is_undescribed(at.port, &refusal))
                return tac__report(tac__root_of(bench), refusal.status, "cannot record to %s: %s",
                                   path, refusal.message);
    }
    return TAC_OK;
}

static void add_parameters(tac__buffer *out, tac__bench_parameters parameters) {
    size_t count = parameters.type ? parameters.type->count : 0;
    bool has_members = parameters.members && *parameters.members;
    tac__cbor_add_map(out, count + has_members);
    for (size_t i = 0; i < count; i++) {
        const tac_field *field = &parameters.type->fields[i];
        tac__cbor_add_text(out, field->name);
        tac__cbor_add_value(out, field->type, tac__field_of(field, parameters.value), NULL);
    }
    if (has_members) {
        tac__cbor_add_text(out, TAC__MEMBERS_KEY);
        tac__cbor_add_text(out, parameters.members);
    }
}

static tac_status start(tac_sim *sim, const char *path, tac__bench_parameters parameters) {
    recorder *self = malloc(sizeof *self + strlen(path) + 1);
    if (!self)
        return tac__report_memory(tac__model_of(sim));
    *self =
        (recorder){{note, rest, batch, .limit_run = clear}, {.free = free_recorder}, .sim = sim};
    memcpy(self->path, path, strlen(path) + 1);
    int code = tac__output_file_open(&self->file, &sim->bench, self->path);
    if (code) {
        free(self);
        return tac__report(tac__model_of(sim), TAC_ERR_IO, "cannot record to %s: %s", path,
                           tac__output_file_cause(code));
    }
    tac__bench_attach(&sim->bench, &self->attachment);
    sim->bench.host_observer = &self->host_observer;
    add_parameters(&self->parameters, parameters);
    tac__tape_add_signature(&self->tape);
    if (sim->bench.stage == TAC__BUILDING)
        flush(self);
    else
        write_bench(self);
    return self->error.status ? tac_record_finish(sim) : TAC_OK;
}

tac_status tac__record_program(tac_sim *sim, const char *path, tac__bench_parameters parameters) {
    const tac__model *root = tac__model_of(sim);
    tac_status status = tac__require_host(root, "record");
    if (status)
        return status;
    if (tac__ranks_attached(&sim->bench))
        return tac__report(root, TAC_ERR_STATE, "cannot record to %s on MPI ranks", path);
    status = check_ports(&sim->bench, path);
    if (status)
        return status;
    if (sim->bench.host_observer)
        return tac__report(root, TAC_ERR_STATE, "cannot record to %s: a recording is under way",
                           path);
    return start(sim, path, parameters);
}

tac_status tac_record(tac_sim *sim, const char *path) {
    return tac__record_program(sim, path, (tac__bench_parameters){0});
}

tac_status tac_record_finish(tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    if (sim->bench.stage == TAC__RUNNING)
        return tac__require_host(root, "end the recording");
    if (!tac__is_recorded(&sim->bench))
        return TAC_OK;
    recorder *self = TAC__CONTAINER(sim->bench.host_observer, recorder, host_observer);
    finish(self);
    tac_error error = self->error;
    tac__bench_detach(&sim->bench, &self->attachment);
    free(self);
    if (!error.status)
        return TAC_OK;
    sim->bench.host.failure.error.status = TAC_OK; /* it is reported here instead */
    return tac__report(root, error.status, "%s", error.message);
}
