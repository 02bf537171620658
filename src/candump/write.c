#include <tactus/candump.h>

#include "archive/archive.h"
#include "base/buffer.h"
#include "base/error.h"
#include "model/hooks.h"
#include "model/report.h"
#include "os/libc.h"
#include "output/file.h"

#include <errno.h>
#include <inttypes.h>
#include <tactus/sink.h>

enum { LINE_SIZE = 192, MILLION = 1000000 };

typedef struct {
    tac__attachment attachment;
    tac__checkpoint_hook hook; /* that of the first logger serves all */
    tac__model *bus;
    tac__output_file file;
    tac__buffer unwritten; /* only while the file is held */
} logger;

static size_t format_line(char line[LINE_SIZE], tac_time time, const tac_can_frame *frame) {
    static const char digits[] = "0123456789ABCDEF";
    const tac_duration second = TAC_SECONDS(1);
    const tac_duration rest = time % second;
    int64_t microseconds = second > MILLION ? rest / (second / MILLION) : rest * (MILLION / second);
    char *at =
        line + snprintf(line, LINE_SIZE, "(%010" PRId64 ".%06" PRId64 ") can0 %0*" PRIX32 "#",
                        time / second, microseconds, frame->is_extended ? 8 : 3, frame->id);
    if (frame->is_fd) {
        *at++ = '#';
        *at++ = digits[frame->switches_rate];
    }
    if (frame->is_remote)
        *at++ = 'R';
    if (frame->is_remote && frame->size)
        *at++ = digits[frame->size & 15];
    for (size_t i = 0; !frame->is_remote && i < frame->size && i < sizeof frame->data; i++) {
        *at++ = digits[frame->data[i] >> 4];
        *at++ = digits[frame->data[i] & 15];
    }
    *at++ = '\n';
    return (size_t)(at - line);
}

static int flush(logger *self) {
    if (self->unwritten.status)
        return ENOMEM;
    if (tac__output_file_is_held(&self->file))
        return 0;
    size_t size = self->unwritten.size;
    self->unwritten.size = 0;
    return tac__output_file_write(&self->file, self->unwritten.data, size);
}

static const char *cause_of(int error) {
    return error == EBUSY ? "another run is writing it" : tac__output_file_cause(error);
}

TAC_CALLBACK(log_frame, logger, self, tac_can_frame, frame) {
    char line[LINE_SIZE];
    tac__buffer_add(&self->unwritten, line, format_line(line, time, &frame));
    int error = flush(self);
    tac__outbox *host = &tac__bench_of(self->bus)->host;
    if (error)
        tac__fail_at(host, (tac__stamp){.time = time}, self->bus, TAC_ERR_IO, "cannot write %s: %s",
                     self->file.path, cause_of(error));
}

/* A run with no frames still replaces an older log. */
static void free_logger(tac__attachment *attachment) {
    logger *self = TAC__CONTAINER(attachment, logger, attachment);
    flush(self);
    tac__output_file_close(&self->file);
    tac__buffer_free(&self->unwritten);
}

/* Times have a fixed width, so they compare as text. */
static bool starts_before(const char *path, tac_time time) {
    enum { WIDTH = sizeof "(0000000000.000000)" - 1 };
    char first[WIDTH];
    char line[LINE_SIZE];
    FILE *file = tac__fopen(path, false);
    if (!file)
        return false;
    format_line(line, time, &(tac_can_frame){0});
    bool does = fread(first, WIDTH, 1, file) && first[0] == '(' && memcmp(first, line, WIDTH) < 0;
    fclose(file);
    return does;
}

static void spare_earlier_leg(logger *self) {
    tac__outbox *host = &tac__bench_of(self->bus)->host;
    tac_time now = host->front.now;
    if (self->file.is_written || !self->file.locked.is_regular ||
        !starts_before(self->file.path, now))
        return;
    self->file.error = ECANCELED;
    tac__fail_at(host, (tac__stamp){.time = now}, self->bus, TAC_ERR_STATE,
                 "%s goes back to before the restore, and would be overwritten: give this leg "
                 "another file",
                 self->file.path);
}

static void spare_earlier_legs(tac__checkpoint_hook *hook, bool was_saved) {
    (void)was_saved;
    const tac__bench *bench = tac__bench_of(TAC__CONTAINER(hook, logger, hook)->bus);
    for (tac__attachment *each = bench->attachments; each; each = each->next)
        if (each->free == free_logger)
            spare_earlier_leg(TAC__CONTAINER(each, logger, attachment));
}

tac_status tac_candump_start(tac_can_bus *bus, const char *path) {
    tac__model *model = tac__model_of(bus);
    tac__bench *bench = tac__bench_of(model);
    if (tac__output_files_are_repeated(bench))
        return tac__report(model, TAC_ERR_STATE,
                           "each run would write over %s: log one run or one test at a time", path);
    TAC_FIFO(tac_can_frame) frames;
    if (!tac_watch(&bus->frames, &frames).source)
        return tac_sim_status((tac_sim *)bench) ? tac_sim_status((tac_sim *)bench) : TAC_ERR_STATE;
    logger *self = tac__arena_new(&bench->arena, logger);
    char *kept = tac__arena_take(&bench->names, strlen(path) + 1, 1);
    if (!self || !kept)
        return tac__report_memory(model);
    self->bus = model;
    int error = tac__output_file_open(&self->file, bench, memcpy(kept, path, strlen(path) + 1));
    if (error)
        return tac__report(model, TAC_ERR_IO, "cannot write %s: %s", path, cause_of(error));
    self->hook = (tac__checkpoint_hook){.name = "candump", .restored = spare_earlier_legs};
    if (!tac__bench_attachment(bench, free_logger))
        tac__add_checkpoint_hook(bench, &self->hook);
    self->attachment.free = free_logger;
    tac__bench_attach(bench, &self->attachment);
    tac_notify(&frames, log_frame, self);
    return TAC_OK;
}
