/* Filling in a `tac_error`. */
#ifndef TACTUS_BASE_ERROR_H
#define TACTUS_BASE_ERROR_H

#include <tactus/status.h>

/* Returns `status`, so that one statement reports and returns. `error` may be NULL. */
tac_status tac__error_set(tac_error *error, tac_status status, const char *format, ...)
    TAC__PRINTF(3, 4);

static inline tac_status tac__error_no_memory(tac_error *error) {
    tac__error_set(error, TAC_ERR_MEMORY, "out of memory");
    return TAC_ERR_MEMORY;
}

/* Puts the place where it happened, and a colon, before an error's message. */
void tac__error_within(tac_error *error, const char *format, ...) TAC__PRINTF(2, 3);

/* What a value of errno means. */
const char *tac__system_error(int number);

#endif
