/* The fmi3 functions for an instance's state, which is always held serialised, in a tac__buffer.
 *
 * It is a sequence of CBOR items: the token, the mode, the origin, the values, the inputs that were
 * sent, and a checkpoint, which is empty before initialisation has ended.
 */
#include "base/error.h"
#include "codec/cbor_writer.h"
#include "codec/decode.h"
#include "fmi/export/unit.h"
#include "library/value.h"

#include <stdlib.h>
#include <tactus/checkpoint.h>

/* A new state, or the one that the importer gives to be used again. */
static tac__buffer *emptied(void **state) {
    tac__buffer *buffer = *state = *state ? *state : calloc(1, sizeof(tac__buffer));
    if (buffer)
        tac__buffer_free(buffer);
    return buffer;
}

static tac__fmi_status check_state(tac__fmu_unit *self, const tac__buffer *state) {
    return state && !state->status ? TAC__FMI_OK
                                   : tac__fmu_refuse(self, "there is no memory for a state");
}

tac__fmi_status fmi3GetFMUState(void *instance, void **state) {
    tac__fmu_unit *self = instance;
    if (!self)
        return TAC__FMI_ERROR;
    const tac__fmu_bench *bench = self->bench;
    tac_bytes checkpoint = {0};
    if (!(self->mode & TAC__FMU_STARTING) && tac_save_bytes(bench->sim, &checkpoint))
        return tac__fmu_refuse(self, "%s", tac_sim_error(bench->sim));
    tac__buffer *out = emptied(state);
    if (out) {
        tac__cbor_add_text(out, bench->interface.token.text);
        tac__cbor_add_unsigned(out, self->mode);
        tac__cbor_add_signed(out, self->origin);
        tac__cbor_add_value(out, &bench->interface.values, bench->values, NULL);
        tac__cbor_add_value(out, &bench->interface.values, bench->sent, NULL);
        tac__cbor_add_bytes(out, tac_bytes_text(checkpoint), checkpoint.size);
    }
    tac_bytes_release(&checkpoint);
    return check_state(self, out);
}

static bool read_head(tac__cbor_reader *reader, const char *token, uint64_t *mode,
                      tac_time *origin) {
    tac__span saved;
    if (!tac__cbor_get_span(reader, &saved) || saved.size != strlen(token) ||
        memcmp(saved.data, token, saved.size) != 0)
        return !tac__error_set(reader->error, TAC_ERR_FORMAT, "it is not a state of this FMU");
    if (!tac__cbor_get_unsigned(reader, mode) || !tac__cbor_get_signed(reader, origin))
        return false;
    return ((*mode & TAC__FMU_ANY_MODE) && __builtin_popcountll(*mode) == 1) ||
           tac__cbor_fail(reader, TAC_ERR_FORMAT, "its mode is unknown");
}

/* The state may have other parameters, so the bench is built anew. */
static tac__fmu_bench *read_bench(tac__cbor_reader *reader, const tac__fmu_interface *like) {
    tac__cbor_reader ahead = *reader;
    char *values = tac__value_new(&like->values);
    if (!values)
        tac__error_no_memory(reader->error);
    tac__fmu_bench *bench = values && tac__cbor_get_value(&ahead, &like->values, values)
                                ? tac__fmu_bench_new(like, values, reader->error)
                                : NULL;
    tac__value_free(&like->values, values);
    tac__span checkpoint;
    if (bench && tac__cbor_get_value(reader, &like->values, bench->values) &&
        tac__cbor_get_value(reader, &like->values, bench->sent) &&
        tac__cbor_get_span(reader, &checkpoint)) {
        if (!checkpoint.size || !tac_restore_bytes(bench->sim, checkpoint.data, checkpoint.size))
            return bench;
        tac__error_set(reader->error, tac_sim_status(bench->sim), "%s", tac_sim_error(bench->sim));
    }
    tac__fmu_bench_free(bench);
    return NULL;
}

tac__fmi_status fmi3SetFMUState(void *instance, void *state) {
    tac__fmu_unit *self = instance;
    const tac__buffer *saved = state;
    if (!self || !saved)
        return TAC__FMI_ERROR;
    const tac__fmu_interface *interface = &self->bench->interface;
    tac__cbor_reader reader = tac__cbor_open(saved->data, saved->size, &self->error);
    uint64_t mode = 0;
    tac_time origin = 0;
    tac__fmu_bench *bench = read_head(&reader, interface->token.text, &mode, &origin)
                                ? read_bench(&reader, interface)
                                : NULL;
    if (!bench) {
        tac__error_within(&self->error, "cannot set the state");
        return tac__fmu_report(self);
    }
    tac__fmu_adopt(self, bench);
    self->mode = (tac__fmu_mode)mode;
    self->origin = origin;
    self->is_started = !(mode & TAC__FMU_STARTING);
    return TAC__FMI_OK;
}

tac__fmi_status fmi3FreeFMUState(void *instance, void **state) {
    (void)instance;
    if (state && *state) {
        free(emptied(state));
        *state = NULL;
    }
    return TAC__FMI_OK;
}

tac__fmi_status fmi3SerializedFMUStateSize(void *instance, void *state, size_t *size) {
    if (!instance || !state)
        return TAC__FMI_ERROR;
    *size = ((const tac__buffer *)state)->size;
    return TAC__FMI_OK;
}

tac__fmi_status fmi3SerializeFMUState(void *instance, void *state, uint8_t *bytes, size_t size) {
    const tac__buffer *saved = state;
    if (!instance || !saved)
        return TAC__FMI_ERROR;
    if (size < saved->size)
        return tac__fmu_refuse(instance, "the state needs %zu bytes, not %zu", saved->size, size);
    memcpy(bytes, saved->data, saved->size);
    return TAC__FMI_OK;
}

tac__fmi_status fmi3DeserializeFMUState(void *instance, const uint8_t *bytes, size_t size,
                                        void **state) {
    if (!instance)
        return TAC__FMI_ERROR;
    *state = NULL; /* importers do not all clear it */
    tac__buffer *made = emptied(state);
    if (made)
        tac__buffer_add(made, bytes, size);
    return check_state(instance, made);
}
