#include "log/log.h"

#include "os/libc.h"
#include "ranks/ranks.h"

#include <stdarg.h>
#include <stdlib.h>

static void read_line(tac__reader *reader, const tac__record *record) {
    const tac__log *log = TAC__CONTAINER(reader, tac__log, reader);
    tac_log_line line = {record->data[0], record->stamp.time,
                         log->bench->models.items[record->model]->path,
                         (const char *)record->data + 1};
    log->logger(&line, log->context);
}

tac__log *tac__log_of(tac__bench *bench) {
    if (bench->log)
        return bench->log;
    bench->log = tac__arena_new(&bench->arena, tac__log);
    if (!bench->log) {
        tac__report_memory(tac__root_of(bench));
        return NULL;
    }
    *bench->log = (tac__log){.reader.read = read_line, .bench = bench, .threshold = TAC_LOG_OFF};
    tac__bench_list_reader(bench, &bench->log->reader);
    return bench->log;
}

TAC__PRINTF(3, 0)
static bool record_line(tac__outbox *outbox, tac_log_level level, const char *format,
                        va_list arguments) {
    char usual[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(usual, sizeof usual, format, arguments);
    size_t size = (size_t)length + 1;
    tac__reader *reader = &tac__bench_of(outbox->front.acting)->log->reader;
    tac__outbox_alert(outbox);
    tac__record *record = length < 0 ? NULL : tac__outbox_record(outbox, reader, 1 + size);
    if (record) {
        record->data[0] = (unsigned char)level;
        if (size <= sizeof usual)
            memcpy(record->data + 1, usual, size);
        else
            vsnprintf((char *)record->data + 1, size, format, again);
    }
    va_end(again);
    return record != NULL;
}

TAC__PRINTF(3, 0)
static bool write_line(const tac__model *model, tac_log_level level, const char *format,
                       va_list arguments) {
    const tac__bench *bench = tac__bench_of(model);
    char *text;
    if (!tac__is_first_rank(bench)) /* every rank's host logs this line, and one is enough */
        return true;
    if (vasprintf(&text, format, arguments) < 0)
        return false;
    bench->log->logger(&(tac_log_line){level, bench->host.front.now, model->path, text},
                       bench->log->context);
    free(text);
    return true;
}

void(tac_log)(const void *self, tac_log_level level, const char *format, ...) {
    const tac__model *model = tac__model_of(self);
    const tac__log *log = tac__bench_of(model)->log;
    if (!log || level < log->threshold || level >= TAC_LOG_OFF)
        return;
    tac__outbox *caller = tac__caller(model);
    va_list arguments;
    va_start(arguments, format);
    bool is_logged = caller ? record_line(caller, level, format, arguments)
                            : write_line(model, level, format, arguments);
    if (!is_logged)
        tac__report_memory(model);
    va_end(arguments);
}

void tac_set_logger(tac_sim *sim, tac_log_level threshold, tac_logger *logger, void *context) {
    if (tac__require_host(tac__model_of(sim), "set the logger") || !tac__log_of(&sim->bench))
        return;
    tac__log *log = sim->bench.log;
    log->threshold = logger ? threshold : TAC_LOG_OFF;
    log->logger = logger;
    log->context = context;
}

/* So that a line stays one line, and cannot drive the terminal. */
static void print_escaped(const char *text, FILE *file) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n')
            fputs(at[1] ? "\\n" : "", file);
        else if ((*at < ' ' && *at != '\t') || *at == 0x7F)
            fprintf(file, "\\x%02x", *at);
        else
            putc(*at, file);
    }
}

void tac_log_print(const tac_log_line *line, FILE *file) {
    tac__stream_lock(file);
    fprintf(file, "[%s] %s%s%s: ", tac_time_text(line->time).text, tac_log_level_name(line->level),
            *line->path ? " " : "", line->path);
    print_escaped(line->text, file);
    putc('\n', file);
    tac__stream_unlock(file);
}

static void print_line(const tac_log_line *line, void *file) {
    tac_log_print(line, file);
}

void tac_log_to(tac_sim *sim, tac_log_level threshold, FILE *file) {
    tac_set_logger(sim, threshold, print_line, file);
}

const char *tac_log_level_name(tac_log_level level) {
    static const char *const names[] = {"debug", "info", "warning", "error", "off"};
    return names[TAC__MIN((unsigned)level, (unsigned)TAC_LOG_OFF)];
}
