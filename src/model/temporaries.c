/* Bytes that are lent to a handler or the host, and released for them later. */
#include "model/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool lend(const tac__model *model, tac_bytes bytes) {
    tac__bench *bench = tac__bench_of(model);
    if (bench->stage == TAC__BUILDING)
        return tac__vector_push(NULL, &bench->building.temporaries, bytes);
    tac__outbox *caller = tac__caller(model);
    tac__outbox *lender = caller ? caller : &bench->host;
    tac__outbox_alert(lender);
    return tac__vector_push(lender->budget, &lender->temporaries, bytes);
}

tac_bytes(tac_bytes_of)(const void *self, const void *data, size_t size) {
    const tac__model *model = tac__model_of(self);
    tac_bytes bytes;
    tac_status status = tac_bytes_new(&bytes, data, size);
    if (status == TAC_ERR_ARGUMENT) {
        tac__report(model, status, "cannot copy %zu bytes%s", size, data ? "" : " from NULL");
    } else if (status || !lend(model, bytes)) {
        tac_bytes_release(&bytes);
        tac__report_memory(model);
    }
    return bytes;
}

tac_bytes(tac_bytes_printf)(const void *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) {
        tac__report(tac__model_of(self), TAC_ERR_ARGUMENT, "cannot format \"%s\"", format);
        return (tac_bytes){0};
    }
    char *text = malloc((size_t)length + 1);
    if (!text) {
        tac__report_memory(tac__model_of(self));
        return (tac_bytes){0};
    }
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    tac_bytes bytes = tac_bytes_of(self, text, (size_t)length);
    free(text);
    return bytes;
}
