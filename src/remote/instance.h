/* What the server holds: an instance for each bench, from its Build until it is replaced or
 * terminated. Unless it says otherwise, all of this is for the loop's thread. */
#ifndef TACTUS_REMOTE_INSTANCE_H
#define TACTUS_REMOTE_INSTANCE_H

#include "os/process.h"
#include "remote/catalogue.h"
#include "remote/dispatcher.h"
#include "remote/remote.h"
#include "remote/sink_reader.h"

typedef struct tac__instance {
    const tac__builder *builder;
    size_t references;
    uint64_t serial; /* is in its keys, so that no other simulation accepts them */
    enum { TAC__INSTANCE_BUILT, TAC__INSTANCE_STARTING, TAC__INSTANCE_STARTED } phase;
    atomic_bool is_retired; /* terminated or replaced; a task may read this */

    /* Any thread may read these: the epoch once it has started, and the others once it is built. */
    void *draft;
    tac_sim *sim;
    tac_injector *injector;
    tac__catalogue catalogue;
    tac_date epoch;

    /* Two for each of the catalogue's sinks: its own, and that of its oversized events. */
    tac__sink_reader *readers;
    size_t reader_count;
} tac__instance;

typedef struct tac__remote {
    const tac__builder *builder;
    uv_loop_t loop;
    tac__dispatcher dispatcher;
    tac__service service;
    struct tac__server *server; /* NULL once it is shutting down */
    tac__stop_signals signals;

    tac__instance *latest;  /* the last to be built, which is listed and injected into; or NULL */
    tac__instance *running; /* the last to be started; or NULL */
    uint64_t instances_built, terminations;
    tac__refusal step_refusal; /* shared by the tasks that step, since they run one at a time */

    LIST_HEAD(, tac__waiter) waiters; /* of the running instance's sinks */
    uv_async_t sink_wakeup;
} tac__remote;

/* An instance with one reference, or NULL. Any thread. */
tac__instance *tac__instance_build(const tac__builder *builder, ProtobufCBinaryData configuration,
                                   tac__refusal *why);

static inline tac__instance *tac__instance_retain(tac__instance *instance) {
    instance->references++;
    return instance;
}

/* Accepts NULL. */
void tac__instance_release(tac__instance *instance);

tac__sink_reader *tac__instance_reader(const tac__instance *instance, const tac__endpoint *sink);

/* Empties the inbox. As in NeXosim, an injection joins the next event or tick, if there is one by
 * `limit`. On the host, between steps. */
tac_status tac__instance_collect(const tac__instance *instance, tac_time limit);

/* Whether a step that returned `status` reached its goal, and if not, why. On that step's thread.
 */
bool tac__instance_check(const tac__instance *instance, tac_status status, tac__refusal *why);

/* Each of these two is NULL if there is none. */
tac__instance *tac__remote_latest(const tac__remote *remote, tac__refusal *why);
tac__instance *tac__remote_running(const tac__remote *remote, tac__refusal *why);

#endif
