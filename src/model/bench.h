/* A bench: the models of one simulation, with their classes, names, connections and sinks. */
#ifndef TACTUS_MODEL_BENCH_H
#define TACTUS_MODEL_BENCH_H

#include "mailbox/outbox.h"
#include "model/class.h"

#include <tactus/log.h>

/* The index of a model that is in no list: the root, and one that was added by mistake. */
#define TAC__UNLISTED UINT32_MAX

typedef enum tac__stage {
    TAC__BUILDING,
    TAC__READY, /* between steps */
    TAC__RUNNING,
    TAC__FAILED,
} tac__stage;

/* The outbox that one thread is running handlers with. */
typedef struct tac__worker_slot {
    alignas(TAC__CACHE_LINE) tac__outbox *outbox;
    const void *_Atomic thread; /* names that thread, while it has one */
} tac__worker_slot;

/* Has the calling thread go on with `outbox`, which may be NULL. Returns the one that it had. */
static inline tac__outbox *tac__worker_switch(tac__worker_slot *slot, tac__outbox *outbox) {
    tac__outbox *previous = slot->outbox;
    if (previous)
        previous->front.thread = NULL;
    const void *thread = outbox ? __builtin_thread_pointer() : NULL;
    if (outbox)
        outbox->front.thread = thread;
    atomic_store_explicit(&slot->thread, thread, memory_order_relaxed);
    slot->outbox = outbox;
    return previous;
}

/* State that is kept with a bench, and freed after the models' drop hooks. */
typedef struct tac__attachment {
    void (*free)(struct tac__attachment *attachment); /* also identifies its type */
    struct tac__attachment *next;
} tac__attachment;

/* The first member of `tac_sim`, which follows the root as a user's struct follows its model. */
typedef struct tac__bench {
    tac__outbox host; /* the root's: it has the simulation's time */
    tac__stage stage;
    tac_error error;
    tac__budget budget;
    tac__shared_pool shared_pool;
    tac__arena arena;        /* whatever lasts as long as the bench */
    tac__arena names;        /* apart, so that they leave no gaps between models */
    tac__arena reserve;      /* for stand-ins, once there is no other memory */
    tac__arena *model_arena; /* for models and wires: `arena`, unless it is to be split */
    TAC__VECTOR(tac_bytes) temporaries; /* made while building, so models may keep them */
    tac__outbox *first_outbox;          /* where a new model's events go */

    tac__class root_class;
    tac__class *classes;
    struct tac__placeholder *placeholders;
    size_t port_info_count; /* of all classes */
    TAC__VECTOR(tac__model *) models;
    TAC__VECTOR(tac__model *) refused; /* built, and so to be dropped, but not listed */
    uint64_t *paths;                   /* a hash table of models: see paths.c */
    size_t path_slots;
    uint32_t sink_count;
    uint32_t connection_count;
    struct tac__senders *senders; /* one block, or NULL: see senders.h */
    unsigned build_depth;         /* how many build hooks are running */
    bool has_runaway_hook;
    bool is_refused; /* building ended in a mistake or with the bench, so nothing has run */
    struct tac__observer *observers;
    struct tac__checkpoint_hook *checkpoint_hooks;
    tac__attachment *attachments;
    struct tac__streams *streams;
    tac__reader *readers;                     /* the newest first */
    struct tac__ranks *ranks;                 /* NULL unless it is to be split among ranks */
    struct tac__host_observer *host_observer; /* NULL unless it is recorded or on ranks */
    struct tac__sampler *sampler;             /* NULL unless statistics are gathered by period */
    struct tac__sink_guard *sink_guard;       /* NULL unless other threads may use the sinks */

    struct {
        tac__reader reader;
        tac_log_level threshold;
        tac_logger *logger;
        void *context;
    } log;
    bool has_epoch;
    tac_date epoch;

    unsigned worker_count;
    tac__worker_slot *worker_slots; /* the host's is first */
} tac__bench;

/* `bench` is zeroed, and has room for the root before it. */
bool tac__bench_init(tac__bench *bench, size_t max_pending_bytes);

/* Makes the checks that need the whole bench, and reports any fault. While building. */
tac_status tac__bench_check(tac__bench *bench);

/* Ends building, with those checks. */
tac_status tac__bench_freeze(tac__bench *bench);

/* Runs the drop hooks and frees the attachments. Every queue has been discarded. */
void tac__bench_drop(tac__bench *bench);

/* Frees the rest, once no other outbox is left. */
void tac__bench_free(tac__bench *bench);

void tac__bench_attach(tac__bench *bench, tac__attachment *attachment);

/* The newest attachment that has this `free`, or NULL. */
tac__attachment *tac__bench_attachment(const tac__bench *bench,
                                       void (*free)(tac__attachment *attachment));

/* Numbers a reader that lasts as long as the bench, so that MPI ranks can name it to each other. */
void tac__bench_list_reader(tac__bench *bench, tac__reader *reader);

/* Lists a model, which has its path, of `length` bytes. Returns TAC_ERR_NAME if that is taken. */
tac_status tac__paths_add(tac__bench *bench, tac__model *model, size_t length);
tac__model *tac__paths_find(const tac__bench *bench, const char *path, size_t length);

static inline tac__bench *tac__bench_of(const tac__model *model) {
    return model->class_->bench;
}

static inline tac__model *tac__root_of(const tac__bench *bench) {
    return tac__model_of(bench);
}

#endif
