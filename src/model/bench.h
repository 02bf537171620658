/* A bench: the models of one simulation, with their classes, names, connections and sinks. */
#ifndef TACTUS_MODEL_BENCH_H
#define TACTUS_MODEL_BENCH_H

#include "mailbox/outbox.h"
#include "model/class.h"

#include <tactus/sim.h>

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
        tac__outbox_give_to(previous, NULL);
    const void *thread = outbox ? tac__this_thread() : NULL;
    if (outbox)
        tac__outbox_give_to(outbox, thread);
    atomic_store_explicit(&slot->thread, thread, memory_order_relaxed);
    slot->outbox = outbox;
    return previous;
}

/* Some of a bench's models. */
typedef struct tac__models {
    tac__model *const *items;
    size_t count;
} tac__models;

/* What only adding and connecting models needs. */
typedef struct tac__building {
    unsigned depth; /* how many build hooks are running */
    bool has_runaway_hook;
    tac__arena reserve;                 /* for stand-ins, once there is no other memory */
    TAC__VECTOR(tac_bytes) temporaries; /* last as long as the bench, so models may keep them */
    TAC__VECTOR(tac__model *) refused;  /* built, and so to be dropped, but not listed */
    struct tac__placeholder *placeholders;
} tac__building;

/* The first member of `tac_sim`, which follows the root as a user's struct follows its model. */
typedef struct tac__bench {
    tac__outbox host; /* the root's: it has the simulation's time */
    tac__stage stage;
    tac_error error;
    bool is_refused; /* building ended in a mistake or with the bench, so nothing has run */
    bool has_epoch;
    tac_date epoch;

    tac__budget budget;
    tac__shared_pool shared_pool;
    tac__arena arena;        /* whatever lasts as long as the bench */
    tac__arena names;        /* apart, so that they leave no gaps between models */
    tac__arena *model_arena; /* for models and wires: `arena`, unless peers have their own */

    tac__building building;
    tac__class root_class, *classes;
    TAC__VECTOR(tac__model *) models;
    uint64_t *paths; /* a hash table of models: see paths.c */
    size_t path_slots, port_info_count;
    uint32_t sink_count, connection_count, worker_count;
    tac__outbox *first_outbox;      /* where a new model's events go */
    tac__worker_slot *worker_slots; /* the host's is first */
    tac__reader *readers;           /* the newest first */

    /* See hooks.h. */
    struct tac__attachment *attachments;
    struct tac__observer *observers;
    struct tac__build_observer *build_observers;
    struct tac__host_observer *host_observer;
    struct tac__sampler *sampler;
    struct tac__sink_guard *sink_guard;

    /* Features' own, which they need too often to search the attachments for. */
    struct tac__checkpoint_hook *checkpoint_hooks;
    struct tac__log *log;
    struct tac__streams *streams;
} tac__bench;

/* `bench` is zeroed, and has room for the root before it. */
bool tac__bench_init(tac__bench *bench, size_t max_pending_bytes);

/* Makes the checks that need the whole bench, and reports any fault. While building. */
tac_status tac__bench_check(tac__bench *bench);

/* Ends building, with those checks. */
tac_status tac__bench_freeze(tac__bench *bench);

/* Ends the simulation with `error`, or if that is NULL with the one just reported. */
tac_status tac__bench_fail(tac__bench *bench, const tac_error *error);

/* For a feature that calls the user's hooks on the host's thread. Until it unlocks the bench, that
 * counts as running, so that a hook that steps, schedules or saves is refused. */
typedef struct tac__lock {
    tac__stage stage;
    tac_error error;
    size_t temporaries; /* how many the host had; unlocking releases those that hooks made */
} tac__lock;

tac__lock tac__lock_out_hooks(tac__bench *bench);

/* A mistake that was reported meanwhile is moved to `error`, unless that is NULL. */
void tac__unlock(tac__bench *bench, const tac__lock *lock, tac_error *error);

/* Runs the drop hooks and frees the attachments. Every queue has been discarded. */
void tac__bench_drop(tac__bench *bench);

/* Frees the rest, once no other outbox is left. */
void tac__bench_free(tac__bench *bench);

/* Numbers a reader that lasts as long as the bench, so that processes can name it to each other. */
void tac__bench_list_reader(tac__bench *bench, tac__reader *reader);

/* Lists a model, which has its path, of `length` bytes. Returns TAC_ERR_NAME if that is taken. */
tac_status tac__paths_add(tac__bench *bench, tac__model *model, size_t length);
tac__model *tac__paths_find(const tac__bench *bench, const char *path, size_t length);

/* The model that has the submodel at `path`, or NULL. */
tac__model *tac__paths_parent(const tac__bench *bench, const char *path);

static inline tac__bench *tac__bench_of(const tac__model *model) {
    return model->class_->bench;
}

static inline tac__models tac__all_models(const tac__bench *bench) {
    return (tac__models){bench->models.items, bench->models.count};
}

static inline tac__model *tac__root_of(const tac__bench *bench) {
    return tac__model_of(bench);
}

#endif
