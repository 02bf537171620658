/* A sweep that is read has values, and each can be found again. */
#include "study/sweep.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    tac__arena arena = {0};
    tac__sweep sweep = {0};
    if (tac__sweep_read(&arena, text, &sweep, &(tac_error){0}) == TAC_OK &&
        (!sweep.count || tac__sweep_find(&sweep, sweep.values[sweep.count - 1]) == sweep.count))
        abort();
    tac__arena_free(&arena);
    free(text);
    return 0;
}
