#include "cli/study_log.h"

#include "cli/watch.h"

#include <stdlib.h>

/* What precedes some text of a run, as it goes to rank 0. With no text, the run is over. */
typedef struct {
    size_t run, size;
} label;

typedef struct {
    tac__buffer text;
    bool is_over;
} run_log;

/* The watch's lock guards it. */
struct tac__study_log {
    const tac__command *command;
    tac__buffer exports;
    bool has_lost_lines;
    size_t printing, count; /* the first run that is not over, and how many there are */
    run_log runs[];
};

tac__study_log *tac__study_log_new(const tac__command *command, size_t runs) {
    tac__study_log *log = calloc(1, sizeof *log + runs * sizeof *log->runs);
    if (log)
        *log = (tac__study_log){.command = command, .count = runs};
    return log;
}

static void print_waiting(tac__study_log *log, run_log *run) {
    if (run->text.size)
        fwrite(run->text.data, 1, run->text.size, stderr);
    log->has_lost_lines |= run->text.status != TAC_OK;
    tac__buffer_free(&run->text);
}

static void print_in_order(tac__study_log *log, label head, const char *text) {
    run_log *run = &log->runs[head.run];
    if (head.size)
        tac__buffer_add(&run->text, text, head.size);
    else
        run->is_over = true;
    for (; log->printing < log->count; log->printing++) {
        print_waiting(log, &log->runs[log->printing]);
        if (!log->runs[log->printing].is_over)
            return;
    }
}

static void add(tac__study_log *log, label head, const char *text) {
    tac__watch_hold(log->command->watch);
    if (!text) {
        log->has_lost_lines = true;
    } else if (log->command->is_silent) {
        tac__buffer_add(&log->exports, &head, sizeof head);
        tac__buffer_add(&log->exports, text, head.size);
    } else {
        print_in_order(log, head, text);
    }
    tac__watch_release(log->command->watch);
}

void tac__study_log_add(tac__study_log *log, size_t run, const tac_log_line *line) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream)
        tac_log_print(line, stream);
    bool is_whole = stream && fclose(stream) == 0 && size;
    add(log, (label){run, size}, is_whole ? text : NULL);
    free(text);
}

void tac__study_log_end(tac__study_log *log, size_t run) {
    add(log, (label){run, 0}, "");
}

void tac__study_log_export(tac__study_log *log, tac__buffer *out) {
    tac__watch_hold(log->command->watch);
    tac__buffer emptied = *out;
    *out = log->exports;
    log->exports = emptied;
    tac__watch_release(log->command->watch);
}

void tac__study_log_import(tac__study_log *log, const char *data, const char *end) {
    while (data != end) {
        label head;
        memcpy(&head, data, sizeof head);
        add(log, head, data + sizeof head);
        data += sizeof head + head.size;
    }
}

bool tac__study_log_close(tac__study_log *log) {
    if (!log)
        return true;
    for (size_t i = log->printing; i < log->count; i++)
        print_waiting(log, &log->runs[i]);
    bool is_whole = !log->has_lost_lines;
    tac__buffer_free(&log->exports);
    free(log);
    return is_whole;
}
