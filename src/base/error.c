#include "base/error.h"

#include "os/libc.h"

#include <stdarg.h>
#include <stdio.h>
#include <uv.h>

#define NAME_CASE(name, value, meaning) \
    case name:                          \
        return #name;
#define MEANING_CASE(name, value, meaning) \
    case name:                             \
        return meaning;

const char *tac_status_name(tac_status status) {
    switch (status) { TAC_STATUS_MAP(NAME_CASE) }
    return "unknown";
}

const char *tac_status_meaning(tac_status status) {
    switch (status) { TAC_STATUS_MAP(MEANING_CASE) }
    return "unknown status";
}

tac_status tac__error_set(tac_error *error, tac_status status, const char *format, ...) {
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return status;
}

void tac__error_within(tac_error *error, const char *format, ...) {
    char place[TAC_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    tac_error cause = *error;
    tac__error_set(error, cause.status, "%s: %s", place, cause.message);
}

const char *tac__system_error(int number) {
    return uv_strerror(tac__error_of_errno(number));
}
