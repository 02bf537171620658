#include "remote/remote.h"

#include "base/error.h"
#include "remote/calls.h"
#include "remote/server.h"

/* Calls may still arrive in the turn of the loop that begins the shutdown. */
static bool is_open(const tac__remote *remote, tac__refusal *why) {
    if (!remote->server)
        return tac__refuse(why, TAC__CODE(SIMULATION_TERMINATED), "the server is shutting down");
    return true;
}

#define DEFINE_START(Method, function, Message, message)                                           \
    static void start_##function(void *remote, tac__call *call, const ProtobufCMessage *request) { \
        tac__refusal why;                                                                          \
        if (!is_open(remote, &why) ||                                                              \
            !tac__on_##function(remote, call, (const Simulation__V1__##Message##Request *)request, \
                                &why))                                                             \
            tac__reply_refusal(call, &why);                                                        \
    }
TAC__RPCS(DEFINE_START)

#define METHOD(Method, function, Message, message) \
    {#Method, &tac__simulation__v1__##message##_request__descriptor, start_##function},
static const tac__method methods[] = {TAC__RPCS(METHOD)};

/* Signals are no longer caught, so that a second one can end a program whose handler is stuck. */
static void shut_down(tac__remote *remote) {
    tac__remote_terminate(remote);
    tac__server_close(remote->server);
    remote->server = NULL;
    tac__stop_signals_stop(&remote->signals);
}

static void on_signal(uv_signal_t *handle, TAC__UNUSED int number) {
    shut_down(handle->loop->data);
}

static bool start_handles(tac__remote *remote) {
    if (uv_async_init(&remote->loop, &remote->sink_wakeup, tac__waiters_serve))
        return false;
    remote->sink_wakeup.data = remote;
    uv_unref((uv_handle_t *)&remote->sink_wakeup);
    return tac__stop_signals_start(&remote->signals, &remote->loop, on_signal) &&
           tac__dispatcher_start(&remote->dispatcher, &remote->loop);
}

static tac_status refuse_for_resources(tac_error *error) {
    return tac__error_set(error, TAC_ERR_IO, "cannot serve: out of threads or files");
}

static tac_status serve(tac__remote *remote, const char *address, tac_error *error) {
    tac_status status =
        tac__server_open(&remote->server, &remote->loop, &remote->service, address, error);
    if (status)
        return status;
    if (!start_handles(remote)) {
        tac__server_close(remote->server);
        return refuse_for_resources(error);
    }
    if (!remote->builder->ready(remote->builder->context, tac__server_address(remote->server)))
        shut_down(remote);
    tac__dispatcher_run(&remote->dispatcher);
    tac__dispatcher_stop(&remote->dispatcher);
    tac__instance_release(remote->latest);
    return TAC_OK;
}

tac_status tac__remote_serve(const tac__builder *builder, const char *address, tac_error *error) {
    tac__remote remote = {.builder = builder,
                          .service = {.name = "simulation.v1.Simulation",
                                      .methods = methods,
                                      .method_count = TAC__LENGTH(methods),
                                      .owner = &remote,
                                      .limits = TAC__SERVICE_LIMITS}};
    if (tac__loop_init(&remote.loop))
        return refuse_for_resources(error);
    remote.loop.data = &remote;
    tac_status status = serve(&remote, address, error);
    uv_run(&remote.loop, UV_RUN_DEFAULT);
    tac__loop_close(&remote.loop);
    return status;
}
