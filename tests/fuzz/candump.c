/* A log is refused with its cause, or gives frames that CAN can carry, in the order of time. */
#include "candump/read.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = size ? fmemopen((void *)data, size, "r") : NULL;
    if (!stream)
        return 0;
    tac_candump_entry *entries;
    size_t count;
    tac_error error = {0};
    if (tac__candump_read(stream, "log", size % 2 ? "can0" : "", &entries, &count, &error) &&
        (count || !strstr(error.message, "log")))
        abort();
    for (size_t i = 0; i < count; i++)
        if (tac_can_objection(&entries[i].frame) || entries[i].time < (i ? entries[i - 1].time : 0))
            abort();
    free(entries);
    fclose(stream);
    return 0;
}
