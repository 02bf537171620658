#include "output/uses.h"

#include "base/memory.h"
#include "model/report.h"
#include "os/path.h"

#include <errno.h>

typedef struct {
    tac__file_id id;
    const char *path;
} used_file;

typedef TAC__VECTOR(used_file) files;

typedef struct {
    tac__attachment attachment;
    files read, written;
} uses;

static void free_uses(tac__attachment *attachment) {
    uses *self = TAC__CONTAINER(attachment, uses, attachment);
    tac__vector_free(NULL, &self->read);
    tac__vector_free(NULL, &self->written);
}

static uses *uses_of(const tac__bench *bench) {
    return (uses *)tac__bench_attachment(bench, free_uses);
}

/* A terminal, a pipe or /dev/null may be used both ways. */
static bool is_regular(const char *path, bool writes, tac__file_id *id) {
    return !tac__file_identify(id, path, writes) && id->is_regular;
}

/* The id of a file that has been removed may have gone to another. */
static bool is_still_there(const used_file *file) {
    tac__file_id id;
    return is_regular(file->path, false, &id) && tac__is_same_file(&file->id, &id);
}

static bool is_among(const files *all, const tac__file_id *id) {
    for (size_t i = 0; i < all->count; i++)
        if (tac__is_same_file(&all->items[i].id, id) && is_still_there(&all->items[i]))
            return true;
    return false;
}

int tac__file_use(tac__bench *bench, const char *path, bool writes) {
    tac__file_id id;
    if (!is_regular(path, writes, &id))
        return 0;
    uses *self = uses_of(bench);
    if (!self) {
        self = tac__arena_new(&bench->arena, uses);
        if (!self)
            return ENOMEM;
        *self = (uses){.attachment.free = free_uses};
        tac__bench_attach(bench, &self->attachment);
    }
    if (is_among(writes ? &self->read : &self->written, &id))
        return EDEADLK;
    files *same = writes ? &self->written : &self->read;
    char *kept = tac__arena_take(&bench->arena, strlen(path) + 1, 1);
    if (!kept)
        return ENOMEM;
    used_file file = {id, memcpy(kept, path, strlen(path) + 1)};
    return tac__vector_push(NULL, same, file) ? 0 : ENOMEM;
}

tac_status tac__input_file_use(const tac__model *model, const char *path) {
    int error = tac__file_use(tac__bench_of(model), path, false);
    if (error == EDEADLK)
        return tac__report(model, TAC_ERR_IO, "cannot read %s: the bench also writes it", path);
    return error ? tac__report_memory(model) : TAC_OK;
}

bool tac__file_use_clashes(const tac__bench *bench, const char *path, bool writes) {
    const uses *self = uses_of(bench);
    tac__file_id id;
    return self && is_regular(path, writes, &id) &&
           (is_among(&self->written, &id) || (writes && is_among(&self->read, &id)));
}
