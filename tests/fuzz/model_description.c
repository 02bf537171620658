/* The reader of an FMU's modelDescription.xml, and all that is made from it before code is loaded.
 */
#include "fmi/class.h"

#include <stdlib.h>

enum { MOST_TRIED_BYTES = 1 << 20 };

static void lay_out(tac__fmi_archive *archive) {
    tac__arena arena = {0};
    tac_error error;
    tac__fmu_plan plan = {.archive = archive};
    if (tac__fmu_plan_lay_out(&plan, &arena, NULL, 0, &error) == TAC_OK &&
        plan.size < MOST_TRIED_BYTES) {
        for (size_t i = 0; i < plan.all.count; i++)
            if (plan.all.items[i].value &&
                plan.all.items[i].value + plan.all.items[i].type->size > plan.size)
                abort();
        tac__fmu_values_free(&plan, tac__fmu_values_new(&plan, &error));
    }
    tac__arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tac__fmi_archive archive = {0};
    tac_error error = {0};
    if (tac__fmi_description_read(&archive.description, (const char *)data, size, &error) ==
            TAC_OK &&
        tac__fmi_require_importable(&archive.description, &error) == TAC_OK)
        lay_out(&archive);
    else if (!*error.message)
        abort();
    tac__fmi_archive_close(&archive);
    return 0;
}
