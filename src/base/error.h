/* Filling in a `tac_error`. */
#ifndef TACTUS_BASE_ERROR_H
#define TACTUS_BASE_ERROR_H

#include <tactus/status.h>

/* Returns `status`, so that one statement reports and returns. `error` may be NULL. */
tac_status tac__error_set(tac_error *error, tac_status status, const char *format, ...)
    TAC__PRINTF(3, 4);

#endif
