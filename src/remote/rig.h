/* What the server holds: a rig for each bench, from its Build until it is replaced or terminated.
 * Unless it says otherwise, all of this is for the loop's thread. */
#ifndef TACTUS_REMOTE_RIG_H
#define TACTUS_REMOTE_RIG_H

#include "remote/catalogue.h"
#include "remote/outlet.h"
#include "remote/relay.h"
#include "remote/remote.h"

typedef struct tac__rig {
    const tac__builder *builder;
    size_t references;
    uint64_t serial; /* is in its keys, so that no other simulation accepts them */
    enum { TAC__RIG_BUILT, TAC__RIG_STARTING, TAC__RIG_STARTED } phase;
    atomic_bool is_retired; /* which a chore may read */

    /* Any thread may read these: the epoch once it has started, and the others once it is built. */
    void *draft;
    tac_sim *sim;
    tac_injector *injector;
    tac__catalogue catalogue;
    tac_date epoch;

    tac__outlet *outlets; /* in the order of the catalogue's sinks */
} tac__rig;

typedef struct tac__remote {
    const tac__builder *builder;
    uv_loop_t loop;
    tac__relay relay;
    tac__service service;
    struct tac__server *server; /* NULL once it is shutting down */
    uv_signal_t interrupt, terminate;

    tac__rig *latest;  /* the last to be built, which is listed and injected into; or NULL */
    tac__rig *running; /* the last to be started; or NULL */
    uint64_t rigs_built, terminations;

    LIST_HEAD(, tac__waiter) waiters; /* of the running rig's sinks */
    uv_async_t sink_bell;
} tac__remote;

/* A rig with one reference, or NULL. Any thread. */
tac__rig *tac__rig_build(const tac__builder *builder, ProtobufCBinaryData configuration,
                         tac__refusal *why);

static inline tac__rig *tac__rig_retain(tac__rig *rig) {
    rig->references++;
    return rig;
}

/* Accepts NULL. */
void tac__rig_release(tac__rig *rig);

/* Empties the inbox. As in NeXosim, an injection joins the next event or tick, if there is one by
 * `limit`. On the host, between steps. */
tac_status tac__rig_collect(const tac__rig *rig, tac_time limit);

/* Explains why a step did not reach its goal, and returns false; or else true. For its thread. */
bool tac__rig_judge(const tac__rig *rig, tac_status status, tac__refusal *why);

/* Each of these two is NULL if there is none. */
tac__rig *tac__remote_latest(const tac__remote *remote, tac__refusal *why);
tac__rig *tac__remote_running(const tac__remote *remote, tac__refusal *why);

#endif
