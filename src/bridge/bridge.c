/* A bridge's place in its simulation, and what becomes of output that its peer is slow to take. */
#include "bridge/bridge.h"

#include "base/error.h"
#include "bridge/pump.h"
#include "os/thread.h"
#include "realtime/live.h"

enum { DEFAULT_MAX_BACKLOG = 1 << 20, MAX_ADDRESS_SIZE = 4096 };

/* How long to wait for a peer that takes nothing, in seconds. */
enum { BRIEFLY = 1, A_WHILE = 15, FOR_EVER = 0 };

struct tac_bridge {
    tac__pump pump;
    tac__attachment attachment;
    tac__feed feed;
    tac__live *live;
    const tac__model *sender;
    char address[MAX_ADDRESS_SIZE];
    enum { UNOPENED, OPEN, GIVEN_UP } stage;
    unsigned forks; /* as of its adding or opening */
};

/* A forked child has its parent's bridge, but not the thread. */
static bool is_inherited(const tac_bridge *self) {
    return self->forks != tac__fork_count();
}

/* Opening. */

static tac_status start_pump(tac_bridge *self, tac_error *error) {
    tac_status status = tac__pump_start(&self->pump, error);
    if (status)
        return status;
    self->stage = OPEN;
    self->forks = tac__fork_count();
    tac_medium medium = self->pump.far_end.medium;
    if (medium == TAC_UDP_SERVER || medium == TAC_STREAM_SERVER)
        tac__address_format(&self->pump.channel.address, self->address);
    return TAC_OK;
}

static tac_status open_feed(tac__feed *feed) {
    tac_bridge *self = TAC__CONTAINER(feed, tac_bridge, feed);
    tac_error error;
    if (self->stage == UNOPENED && !self->live->is_secluded && start_pump(self, &error))
        return tac__report(self->pump.input->model, error.status, "%s", error.message);
    return TAC_OK;
}

tac_status tac_bridge_open(tac_bridge *bridge) {
    if (!bridge)
        return TAC_ERR_ARGUMENT;
    tac_status status = tac__require_host(bridge->pump.input->model, "open a bridge");
    return status ? status : open_feed(&bridge->feed);
}

/* Waiting for the peer. */

typedef struct {
    uint64_t mark;     /* any figure that changes as the peer takes bytes */
    uint64_t since_ns; /* when it last did; 0 at first */
} progress;

static bool has_stalled(progress *seen, uint64_t mark, unsigned patience) {
    uint64_t now = uv_hrtime();
    if (!seen->since_ns || mark != seen->mark)
        *seen = (progress){mark, now};
    return patience != FOR_EVER && now - seen->since_ns >= patience * UINT64_C(1000000000);
}

static bool is_halting(const tac_bridge *self) {
    return tac__sim_wants_halt(self->live->sim);
}

static tac_status explain_loss(const tac_bridge *self, tac_error *error) {
    int cause = self->pump.failure;
    if (!cause)
        return TAC_OK;
    const char *text = uv_strerror(cause);
    if (cause == UV_EPIPE || cause == UV_ECONNRESET)
        text = "its peer has closed; set may_drop to go on without it";
    else if (cause == UV_ETIMEDOUT)
        text = "its peer has stopped taking it";
    return tac__error_set(error, TAC_ERR_IO, "the bridge to %s has lost data: %s", self->address,
                          text);
}

/* Sending. */

/* A halt is not kept waiting, and loses nothing. A run in a loop may have its peer in that loop,
 * where it cannot read until the wait is over. */
static tac_status wait_for_room(tac_bridge *self, tac_bytes message) {
    tac__pump *pump = &self->pump;
    const tac__live_step *step = self->live->step;
    unsigned patience = step && step->abandon ? A_WHILE : FOR_EVER;
    progress seen = {0};
    tac_status status = TAC_ERR_FULL;
    while (status == TAC_ERR_FULL && !has_stalled(&seen, pump->sent, patience)) {
        tac__pump_await(pump);
        status =
            tac__pump_post(pump, message, is_halting(self) ? SIZE_MAX : pump->far_end.max_backlog);
    }
    return status;
}

static tac_status send_message(tac_bridge *self, tac_bytes message, tac_error *error) {
    tac__pump *pump = &self->pump;
    if (self->stage == OPEN && is_inherited(self))
        return tac__error_set(error, TAC_ERR_STATE, "the bridge to %s was opened before fork()",
                              self->address);
    tac_status status = self->stage == GIVEN_UP
                            ? TAC_ERR_FULL
                            : tac__pump_post(pump, message, pump->far_end.max_backlog);
    if (status == TAC_ERR_FULL && !pump->far_end.may_drop && self->stage != GIVEN_UP) {
        bool was_unopened = self->stage == UNOPENED;
        if (was_unopened && start_pump(self, error))
            return error->status;
        if (was_unopened || !self->live->pacer.is_on)
            status = wait_for_room(self, message);
    }
    if (status)
        pump->dropped += message.size;
    if (status == TAC_ERR_MEMORY)
        return tac__error_no_memory(error);
    if (status == TAC_OK || pump->far_end.may_drop || pump->failure)
        return explain_loss(self, error);
    return tac__error_set(error, TAC_ERR_FULL,
                          "the peer of the bridge to %s is over %zu bytes behind, and the run "
                          "cannot wait for it; raise max_backlog, or set may_drop",
                          self->address, pump->far_end.max_backlog);
}

static bool is_muted(const tac_bridge *self) {
    return self->stage == UNOPENED && (self->live->is_replay || self->live->is_secluded);
}

TAC_CALLBACK(post_to_peer, tac_bridge, self, tac_bytes, message) {
    tac__outbox *host = &self->live->sim->bench.host;
    tac_error error;
    if (!is_muted(self) && send_message(self, message, &error))
        tac__fail_at(host, tac__outbox_stamp(host), self->sender, error.status, "%s",
                     error.message);
}

/* The end. */

static void give_up(tac_bridge *self) {
    tac__pump_stop(&self->pump);
    self->stage = GIVEN_UP;
    if (!self->pump.far_end.may_drop && !is_halting(self))
        self->pump.failure = UV_ETIMEDOUT;
}

/* What a run sent before it failed may tell why. But it may have failed for a peer that is slow. */
static unsigned patience_at_end(const tac_bridge *self, bool can_wait) {
    const tac_sim *sim = self->live->sim;
    bool has_failed = sim->bench.stage == TAC__FAILED;
    if (self->pump.far_end.may_drop || is_halting(self) || self->pump.failure ||
        (has_failed && tac_sim_status(sim) == TAC_ERR_FULL))
        return BRIEFLY;
    return can_wait && !has_failed && !self->live->pacer.is_on ? FOR_EVER : A_WHILE;
}

static tac_status drain(tac__feed *feed, bool can_wait, tac_error *error) {
    tac_bridge *self = TAC__CONTAINER(feed, tac_bridge, feed);
    if (is_muted(self) || self->stage == GIVEN_UP || is_inherited(self))
        return TAC_OK;
    if (self->stage == UNOPENED && self->pump.queued.count && start_pump(self, error))
        return error->status;
    progress seen = {0};
    for (size_t unsent; self->stage == OPEN && (unsent = tac__pump_unsent(&self->pump));)
        if (has_stalled(&seen, unsent, patience_at_end(self, can_wait)))
            give_up(self);
        else
            uv_sleep(1);
    return explain_loss(self, error);
}

static void free_bridge(tac__attachment *attachment) {
    tac_bridge *self = TAC__CONTAINER(attachment, tac_bridge, attachment);
    if (self->stage == OPEN && is_inherited(self))
        return;
    tac__pump_stop(&self->pump);
    tac_injector_close(self->pump.injector);
}

/* Adding. */

static tac_status check_far_end(const tac__model *model, const tac_far_end *end) {
    if ((unsigned)end->medium > TAC_PIPES || !end->address ||
        strlen(end->address) >= MAX_ADDRESS_SIZE)
        return tac__report(model, TAC_ERR_ARGUMENT,
                           "cannot add a bridge: its far end is not valid");
    tac__address address;
    tac_error error;
    bool is_socket = end->medium != TAC_SERIAL && end->medium != TAC_PIPES;
    if (is_socket && tac__address_parse(&address, end->address, &error))
        return tac__report(model, error.status, "%s", error.message);
    if (is_socket && address.is_unix && tac__carries_datagrams(end->medium))
        return tac__report(model, TAC_ERR_ARGUMENT, "bad address \"%s\": UDP needs a port",
                           end->address);
    return TAC_OK;
}

static tac_bridge *new_bridge(tac_sim *sim, tac__port *input, tac_far_end far_end) {
    tac_bridge *self = tac__arena_new(&sim->bench.arena, tac_bridge);
    if (!self) {
        tac__report_memory(input->model);
        return NULL;
    }
    self->attachment.free = free_bridge;
    tac__bench_attach(&sim->bench, &self->attachment);
    self->forks = tac__fork_count();
    far_end.address = memcpy(self->address, far_end.address, strlen(far_end.address) + 1);
    if (!far_end.max_backlog)
        far_end.max_backlog = DEFAULT_MAX_BACKLOG;
    self->pump.far_end = far_end;
    self->pump.input = input;
    self->pump.max_read = sim->config.max_inbox_bytes / 2 + 1; /* so that it fits the inbox */
    self->pump.injector = tac_injector_open(sim);
    return self->pump.injector ? self : NULL;
}

tac_bridge *tac__bridge_add(tac__port *input, tac__port *output, tac_far_end far_end) {
    const tac__model *model = tac__require_listed(input);
    tac__live *live;
    if (!model || !tac__require_listed(output) || tac__require_building(model, "add a bridge") ||
        check_far_end(model, &far_end) ||
        tac__live_require(tac__sim_of(model), "add a bridge", &live))
        return NULL;
    if (tac__sim_of(output->model) != live->sim) {
        tac__report(model, TAC_ERR_PORT, "cannot add a bridge to ports of two simulations");
        return NULL;
    }
    tac_bridge *self = new_bridge(live->sim, input, far_end);
    if (!self)
        return NULL;
    TAC_FIFO(tac_bytes) outgoing;
    tac__sink_watch(output, TAC__BASE(&outgoing), TAC_PORT_FIFO);
    tac_notify(&outgoing, post_to_peer, self);
    self->live = live;
    self->sender = output->model;
    self->feed = (tac__feed){open_feed, drain, live->feeds};
    live->feeds = &self->feed;
    return self;
}

tac_bridge *tac__bridge_next(tac_sim *sim, const tac_bridge *last) {
    const tac__live *live = tac__live_of(sim);
    tac__feed *first = live ? live->feeds : NULL;
    tac__feed *next = last ? last->feed.next : first;
    return next ? TAC__CONTAINER(next, tac_bridge, feed) : NULL;
}

const char *tac_bridge_address(const tac_bridge *bridge) {
    return bridge->address;
}

tac_traffic tac_bridge_traffic(const tac_bridge *bridge) {
    const tac__pump *pump = &bridge->pump;
    return (tac_traffic){pump->received, pump->refused, pump->sent, pump->dropped};
}
