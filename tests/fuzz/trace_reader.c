/* Any file can be given to `tactus diff` and `tactus why`, and a trace agrees with itself. */
#include "codec/time_parse.h"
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

/* `why` reads only as far as the first entry after its time. */
static bool is_sound_past(const uint8_t *data, size_t size, const char *time) {
    tac_error error = {0};
    tac_time asked = 0;
    tac__trace_reader trace = open_trace(data, size, &error);
    while (tac__trace_reader_next(&trace) &&
           tac__time_parse_in(time, trace.digits, &asked, &error) == TAC_OK &&
           trace.entry.time <= asked)
        continue;
    close_trace(&trace);
    return !error.status;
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
    if (!second.status != is_sound_past(data, size, "2h"))
        abort();
    close_trace(&trace);
    fclose(out);
    return 0;
}
