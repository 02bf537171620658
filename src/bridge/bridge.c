/* A bridge's place in its simulation: adding, opening and freeing it. */
#include "base/error.h"
#include "bridge/pump.h"
#include "realtime/live.h"

#include <errno.h>
#include <limits.h>

enum { DEFAULT_MAX_BACKLOG = 1 << 20 };

struct tac_bridge {
    tac__pump pump;
    tac__attachment attachment;
    tac__feed feed;
    tac_far_end far_end;
    char address[PATH_MAX];
    bool is_open;
    uv_thread_t thread;
};

static tac_status start_pump(tac_bridge *bridge) {
    const tac__model *model = bridge->pump.input->model;
    tac__channel *channel = &bridge->pump.channel;
    if (!tac__inbox_open_bell(&bridge->pump.outgoing))
        return tac__report(model, TAC_ERR_IO, "cannot open %s: %s", bridge->address,
                           tac__system_error(errno));
    tac_error error;
    if (tac__channel_open(channel, &bridge->far_end, &error))
        return tac__report(model, error.status, "%s", error.message);
    if (channel->medium == TAC_UDP_SERVER || channel->medium == TAC_STREAM_SERVER)
        tac__address_format(&channel->listener.address, bridge->address);
    bridge->is_open = uv_thread_create(&bridge->thread, tac__pump_run, &bridge->pump) == 0;
    if (bridge->is_open)
        return TAC_OK;
    tac__channel_close(channel);
    return tac__report(model, TAC_ERR_MEMORY, "cannot start a thread for %s", bridge->address);
}

tac_status tac_bridge_open(tac_bridge *bridge) {
    if (!bridge)
        return TAC_ERR_ARGUMENT;
    tac_status status = tac__require_host(bridge->pump.input->model, "open a bridge");
    if (status || bridge->is_open)
        return status;
    return start_pump(bridge);
}

static tac_status open_feed(tac__feed *feed) {
    return tac_bridge_open(TAC__CONTAINER(feed, tac_bridge, feed));
}

static void free_bridge(tac__attachment *attachment) {
    tac_bridge *bridge = TAC__CONTAINER(attachment, tac_bridge, attachment);
    if (bridge->is_open) {
        tac__pump_stop(&bridge->pump);
        uv_thread_join(&bridge->thread);
        tac__channel_close(&bridge->pump.channel);
    }
    tac_injector_close(bridge->pump.injector);
    tac__pump_free(&bridge->pump);
}

TAC_CALLBACK(post_to_peer, tac__pump, pump, tac_bytes, message) {
    tac__pump_post(pump, message);
}

static tac_status check_far_end(const tac__model *model, const tac_far_end *end) {
    if ((unsigned)end->medium > TAC_PIPES || !end->address || strlen(end->address) >= PATH_MAX)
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
    tac_bridge *bridge = tac__arena_new(&sim->bench.arena, tac_bridge);
    size_t backlog = far_end.max_backlog ? far_end.max_backlog : DEFAULT_MAX_BACKLOG;
    if (!bridge || !tac__inbox_init(&bridge->pump.outgoing, backlog)) {
        tac__report_memory(input->model);
        return NULL;
    }
    bridge->attachment.free = free_bridge;
    tac__bench_attach(&sim->bench, &bridge->attachment);
    memcpy(bridge->address, far_end.address, strlen(far_end.address) + 1);
    bridge->far_end = far_end;
    bridge->far_end.address = bridge->address;
    bridge->pump.input = input;
    bridge->pump.max_read = sim->config.max_inbox_bytes / 2 + 1; /* so that it fits the inbox */
    bridge->pump.injector = tac_injector_open(sim);
    return bridge->pump.injector ? bridge : NULL;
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
    tac_bridge *bridge = new_bridge(live->sim, input, far_end);
    if (!bridge)
        return NULL;
    TAC_FIFO(tac_bytes) outgoing;
    tac__sink_watch(output, TAC__BASE(&outgoing), TAC_PORT_FIFO);
    tac_notify(&outgoing, post_to_peer, &bridge->pump);
    bridge->feed = (tac__feed){open_feed, live->unopened};
    live->unopened = &bridge->feed;
    return bridge;
}

const char *tac_bridge_address(const tac_bridge *bridge) {
    return bridge->address;
}

tac_traffic tac_bridge_traffic(const tac_bridge *bridge) {
    const tac__pump *pump = &bridge->pump;
    return (tac_traffic){pump->received, pump->refused, pump->sent, pump->dropped};
}
