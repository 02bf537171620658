/* Whatever is read as a distribution prints as text that reads back the same. */
#include "codec/distribution_text.h"

#include <stdlib.h>

static bool reads_back(const tac_distribution *read) {
    tac__buffer first = {0};
    tac__buffer second = {0};
    tac_distribution again;
    tac__text_add_distribution(&first, read);
    bool is_same = tac__distribution_parse(tac__buffer_text(&first), &again, NULL) == TAC_OK;
    if (is_same) {
        tac__text_add_distribution(&second, &again);
        is_same = strcmp(first.data, tac__buffer_text(&second)) == 0;
    }
    tac__buffer_free(&first);
    tac__buffer_free(&second);
    return is_same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    tac_distribution read;
    if (tac__distribution_parse(text, &read, &(tac_error){0}) == TAC_OK && !reads_back(&read))
        abort();
    free(text);
    return 0;
}
