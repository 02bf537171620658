/* Any file can be given to `tactus diff` and `tactus why`, and a trace agrees with itself. */
#include "tool/commands.h"

#include <stdlib.h>

static tac__trace_reader open_trace(const uint8_t *data, size_t size, tac_error *error) {
    FILE *stream = fmemopen((void *)data, size, "r");
    if (!stream)
        abort();
    return tac__trace_reader_open(stream, "trace", error);
}

static void close_trace(tac__trace_reader *trace) {
    fclose(trace->table.lines.stream);
    tac__trace_reader_close(trace);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char printed[4096];
    FILE *out = fmemopen(printed, sizeof printed, "w");
    tac_error error = {0};
    tac__trace_reader a = open_trace(data, size, &error);
    tac__trace_reader b = open_trace(data, size, &error);
    if (!out || tac__diff(out, &a, &b) != (error.status == TAC_OK))
        abort();
    close_trace(&a);
    close_trace(&b);

    tac_error second = {0};
    tac__trace_reader trace = open_trace(data, size, &second);
    tac__why(out, &trace, &(tac__why_question){"*", "2h", UINT64_MAX});
    if (second.status && !error.status) /* it stops at its time, so may miss later damage */
        abort();
    close_trace(&trace);
    fclose(out);
    return 0;
}
