#include "random/streams.h"

#include "executor/control.h"
#include "random/uniform.h"

#include <math.h>
#include <stdarg.h>

typedef struct {
    uint64_t seed, replication;
} origin;

TAC_STRUCT(origin, seed, replication);
TAC_STRUCT(tac__stream, words);

/* A stream from a checkpoint that has yet to be accepted. */
typedef struct {
    tac__model *model;
    tac__stream stream;
    tac__stream *place;
} draft;

typedef struct tac__streams {
    tac__attachment attachment;
    tac__checkpoint_hook hook;
    tac__bench *bench;
    origin restored; /* for what the configuration leaves at zero; until a restore, as suggested */
    TAC__VECTOR(draft) drafts;
} tac__streams;

/* One step of SplitMix64. */
static uint64_t mix(uint64_t x) {
    x += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return x ^ x >> 31;
}

/* Each word is a hash of its own, so two streams are alike only if 256 bits collide. */
void tac__stream_stir(tac__stream *stream, uint64_t seed, uint64_t replication, const char *name) {
    for (size_t i = 0; i < TAC__LENGTH(stream->words); i++) {
        uint64_t word = mix(mix(mix(stream->words[i] + i) ^ seed) ^ replication);
        for (const char *at = name; *at; at++)
            word = mix(word ^ (unsigned char)*at);
        stream->words[i] = word;
    }
}

static origin in_use(const tac__bench *bench) {
    const tac_config *config = &tac__sim_of(tac__root_of(bench))->config;
    const tac__streams *streams = bench->streams;
    origin now = {config->seed, config->replication};
    if (streams && !now.seed)
        now.seed = streams->restored.seed;
    if (streams && !now.replication)
        now.replication = streams->restored.replication;
    return now;
}

void tac__streams_suggest(tac__bench *bench, uint64_t seed, uint64_t replication) {
    if (!tac__streams_attach(bench))
        tac__report_memory(tac__root_of(bench));
    else if (!bench->streams->restored.seed && !bench->streams->restored.replication)
        bench->streams->restored = (origin){seed, replication};
}

void tac__streams_start(const tac__bench *bench, tac__stream *stream, const char *name) {
    origin now = in_use(bench);
    *stream = (tac__stream){{0}};
    tac__stream_stir(stream, now.seed, now.replication, name);
}

void tac__streams_resume(const tac__bench *bench, tac__stream *stream, const char *name) {
    origin now = in_use(bench);
    origin then = bench->streams->restored;
    if (now.seed != then.seed || now.replication != then.replication)
        tac__stream_stir(stream, now.seed, now.replication, name);
}

/* It takes a whole line, since the next box may go to a model on another thread. */
static tac__stream *new_place(tac__outbox *outbox) {
    return tac__pool_take(&outbox->pool, TAC__CACHE_LINE);
}

static bool give_stream(tac__outbox *outbox, tac__model *model) {
    if (model->stream)
        return true;
    model->stream = new_place(outbox);
    if (!model->stream)
        return false;
    tac__streams_start(tac__bench_of(model), model->stream, model->path);
    return true;
}

tac__stream *tac__stream_slowly(tac__model *model) {
    tac__bench *bench = tac__bench_of(model);
    tac__outbox *caller = tac__caller(model);
    tac__outbox *outbox = caller ? caller : &bench->host;
    bool may_draw = caller ? caller->front.acting == model : bench->stage != TAC__RUNNING;
    if (!may_draw)
        tac__report(model, TAC_ERR_STATE, "cannot draw from the stream of %s during another's turn",
                    *model->path ? model->path : "the host");
    else if (give_stream(outbox, model))
        return model->stream;
    else
        tac__report_memory(model);
    tac__streams_start(bench, &outbox->spare_stream, ""); /* the caller needs one to draw from */
    return &outbox->spare_stream;
}

double tac__refuse_draw(const void *self, const char *format, ...) {
    char reason[TAC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    tac__report(tac__model_of(self), TAC_ERR_ARGUMENT, "cannot draw from %s", reason);
    return NAN;
}

/* Checkpoints. */

bool tac__stream_keep(tac_archive *archive, const char *name, tac__stream *local) {
    if (!tac__keep_local(archive, name, TAC_TYPE(tac__stream), local))
        return false;
    if (!(local->words[0] | local->words[1] | local->words[2] | local->words[3]))
        archive->refuse(archive, TAC_ERR_MODEL, "a random stream is all zeros");
    return true;
}

static bool add_draft(tac__streams *streams, draft found) {
    found.place = found.model->stream ? found.model->stream : new_place(&streams->bench->host);
    return found.place && tac__vector_push(NULL, &streams->drafts, found);
}

static void keep_model(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model) {
    tac__streams *streams = TAC__CONTAINER(hook, tac__streams, hook);
    draft found = {.model = model};
    if (!archive->is_restoring && model->stream)
        tac__stream_keep(archive, "stream", model->stream);
    if (archive->is_restoring && tac__stream_keep(archive, "stream", &found.stream) &&
        !add_draft(streams, found))
        archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
}

static void keep_whole(tac__checkpoint_hook *hook, tac_archive *archive) {
    tac__streams *streams = TAC__CONTAINER(hook, tac__streams, hook);
    origin now = in_use(streams->bench);
    streams->drafts.count = 0;
    tac__keep(archive, "origin", TAC_TYPE(origin),
              archive->is_restoring ? &streams->restored : &now);
    keep_model(hook, archive, tac__root_of(streams->bench));
}

static void start_anew(tac__model *model) {
    if (model->stream)
        tac__streams_start(tac__bench_of(model), model->stream, model->path);
}

static void accept_drafts(tac__checkpoint_hook *hook, bool was_saved) {
    tac__streams *streams = TAC__CONTAINER(hook, tac__streams, hook);
    const tac__bench *bench = streams->bench;
    start_anew(tac__root_of(bench));
    for (size_t i = 0; i < bench->models.count; i++)
        start_anew(bench->models.items[i]);
    for (size_t i = 0; was_saved && i < streams->drafts.count; i++) {
        tac__model *model = streams->drafts.items[i].model;
        model->stream = streams->drafts.items[i].place;
        *model->stream = streams->drafts.items[i].stream;
        tac__streams_resume(bench, model->stream, model->path);
    }
}

static void free_streams(tac__attachment *attachment) {
    tac__vector_free(NULL, &TAC__CONTAINER(attachment, tac__streams, attachment)->drafts);
}

bool tac__streams_attach(tac__bench *bench) {
    if (bench->streams)
        return true;
    tac__streams *streams = bench->streams = tac__arena_new(&bench->arena, tac__streams);
    if (!streams)
        return false;
    *streams = (tac__streams){.attachment.free = free_streams,
                              .hook = {.name = "streams",
                                       .keep_whole = keep_whole,
                                       .keep_model = keep_model,
                                       .restored = accept_drafts},
                              .bench = bench};
    tac__bench_attach(bench, &streams->attachment);
    tac__add_checkpoint_hook(bench, &streams->hook);
    return true;
}
