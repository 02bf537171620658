/* The input is the serialised state of an exported bench, after its token. It is refused, or the
 * FMU can step and give its state again. */
#include "codec/cbor_writer.h"
#include "fmi/export/unit.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac__fmu_bench *bench = tac__fmu_bench_new(NULL, NULL, &(tac_error){0});
    const char *token = bench->interface.token.text;
    tac__fmu_unit *unit = fmi3InstantiateCoSimulation("", token, NULL, false, false, false, false,
                                                      NULL, 0, NULL, NULL, NULL);
    tac__buffer bytes = {0};
    tac__cbor_add_text(&bytes, token);
    tac__buffer_add(&bytes, data, size);
    void *state;
    if (fmi3DeserializeFMUState(unit, (const uint8_t *)bytes.data, bytes.size, &state))
        abort();
    if (fmi3SetFMUState(unit, state) == TAC__FMI_OK) {
        if (fmi3GetFMUState(unit, &state) == TAC__FMI_OK && fmi3SetFMUState(unit, state))
            abort();
        if (unit->mode == TAC__FMU_INITIALISATION_MODE)
            fmi3ExitInitializationMode(unit);
        bool flags[3];
        fmi3DoStep(unit, 1, 1, false, &flags[0], &flags[1], &flags[2], &(double){0});
    } else if (!*unit->error.message) {
        abort();
    }
    fmi3FreeFMUState(unit, &state);
    fmi3FreeInstance(unit);
    tac__buffer_free(&bytes);
    tac__fmu_bench_free(bench);
    return 0;
}
