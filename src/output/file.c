#include "output/file.h"

#include "base/error.h"
#include "executor/control.h"
#include "os/path.h"
#include "os/platform.h"
#include "output/uses.h"

#include <errno.h>

/* What the files of one bench have in common. */
typedef struct tac__outputs {
    tac__attachment attachment;
    tac_sim *sim;
    unsigned holds;
    tac__file_claims *claims; /* NULL unless other runs build the same bench */
    size_t run;
    bool discards, awaits_run;
    tac_time awaited_time; /* these two say where the run was when that began */
    unsigned awaited_rests;
} tac__outputs;

/* It lives in the bench's arena, so files may still use it as they are freed. */
static void free_outputs(tac__attachment *attachment) {
    (void)attachment;
}

static tac__outputs *outputs_of(tac__bench *bench) {
    tac__attachment *found = tac__bench_attachment(bench, free_outputs);
    if (found)
        return TAC__CONTAINER(found, tac__outputs, attachment);
    tac__outputs *made = tac__arena_new(&bench->arena, tac__outputs);
    if (!made) {
        tac__report_memory(tac__root_of(bench));
        return NULL;
    }
    *made = (tac__outputs){.attachment.free = free_outputs, .sim = (tac_sim *)bench};
    tac__bench_attach(bench, &made->attachment);
    return made;
}

/* Runs may share a device or a pipe. Opening names any other fault in the path. */
static int claim(const tac__outputs *outputs, const char *path) {
    tac__file_id id;
    if (!outputs->claims || tac__file_identify(&id, path, true) || !id.is_regular)
        return 0;
    return tac__file_claim(outputs->claims, path, outputs->run);
}

const char *tac__output_file_cause(int error) {
    if (error == EDEADLK)
        return "the bench also reads it";
    return error == EEXIST ? "each run would write over it: give each a file of its own"
                           : tac__system_error(error);
}

int tac__output_file_open(tac__output_file *file, tac__bench *bench, const char *path) {
    const tac__outputs *outputs = outputs_of(bench);
    *file = (tac__output_file){.path = outputs && outputs->discards ? TAC__NULL_DEVICE : path,
                               .outputs = outputs};
    file->error = outputs ? claim(outputs, file->path) : ENOMEM;
    if (!file->error)
        file->error = -tac__locked_file_open(&file->locked, file->path);
    if (file->error)
        return file->error;
    file->is_open = true;
    file->error = tac__file_use(bench, file->path, true);
    return file->error ? tac__output_file_close(file) : 0;
}

bool tac__output_file_is_held(const tac__output_file *file) {
    const tac__outputs *outputs = file->outputs;
    const tac_sim *sim = outputs->sim;
    if (outputs->holds || sim->bench.stage == TAC__BUILDING || sim->bench.is_refused)
        return true;
    return outputs->awaits_run && outputs->awaited_time == sim->bench.host.front.now &&
           outputs->awaited_rests == sim->rests;
}

int tac__output_file_write(tac__output_file *file, const void *data, size_t size) {
    if (!file->error && !file->is_written) {
        file->is_written = true;
        file->error = -tac__locked_file_cut(&file->locked, file->kept);
    }
    if (!file->error)
        file->error = -tac__locked_file_write(&file->locked, data, size);
    return file->error;
}

int tac__output_file_close(tac__output_file *file) {
    if (file->locked.is_new && !file->is_written)
        tac__locked_file_remove(&file->locked, file->path);
    int error = -tac__locked_file_close(&file->locked);
    file->is_open = false;
    if (!file->error)
        file->error = error;
    return file->error;
}

void tac__output_files_hold(tac__bench *bench) {
    tac__outputs *outputs = outputs_of(bench);
    if (outputs) {
        outputs->holds++;
        outputs->awaits_run = false;
    }
}

void tac__output_files_release(tac__bench *bench) {
    tac__outputs *outputs = outputs_of(bench);
    if (outputs && outputs->holds)
        outputs->holds--;
}

void tac__output_files_await_run(tac__bench *bench) {
    tac__outputs *outputs = outputs_of(bench);
    if (!outputs)
        return;
    outputs->awaits_run = true;
    outputs->awaited_time = bench->host.front.now;
    outputs->awaited_rests = outputs->sim->rests;
}

void tac__output_files_discard(tac__bench *bench) {
    tac__outputs *outputs = outputs_of(bench);
    if (outputs)
        outputs->discards = true;
}

void tac__output_files_repeat(tac__bench *bench, tac__file_claims *claims, size_t run) {
    tac__outputs *outputs = outputs_of(bench);
    if (outputs) {
        outputs->claims = claims;
        outputs->run = run;
    }
}

bool tac__output_files_are_repeated(tac__bench *bench) {
    const tac__outputs *outputs = outputs_of(bench);
    return outputs && outputs->claims;
}
