#include "remote/instance.h"

#include "executor/control.h"
#include "realtime/live.h"
#include "remote/argument.h"

#include <stdlib.h>

static bool build_bench(tac__instance *instance, ProtobufCBinaryData configuration,
                        tac__refusal *why) {
    const tac__builder *builder = instance->builder;
    void *parameters;
    instance->draft = builder->draft(builder->context, &parameters);
    if (!instance->draft)
        return tac__refuse_for_memory(why);
    if (!tac__read_configuration(configuration, builder->parameters, parameters, why))
        return false;
    tac_error error;
    if (builder->build(instance->draft, &instance->sim, &error) != TAC_OK)
        return tac__refuse(why, TAC__CODE(BENCH_ERROR), "%s", error.message);
    return true;
}

static bool open_readers(tac__instance *instance, tac__refusal *why) {
    tac__endpoints sinks = instance->catalogue.by_role[TAC__EVENT_SINK];
    if (!sinks.count)
        return true;
    instance->readers = calloc(2 * sinks.count, sizeof *instance->readers);
    if (!instance->readers)
        return tac__refuse_for_memory(why);
    instance->reader_count = 2 * sinks.count;
    for (size_t i = 0; i < sinks.count; i++) {
        tac__sink_reader *pair = &instance->readers[2 * i];
        pair[0] = (tac__sink_reader){
            .endpoint = &sinks.items[i], .injector = instance->injector, .epoch = &instance->epoch};
        pair[1] = pair[0];
        pair[0].oversized = &pair[1];
    }
    return true;
}

tac__sink_reader *tac__instance_reader(const tac__instance *instance, const tac__endpoint *sink) {
    return &instance->readers[2 * (sink - instance->catalogue.by_role[TAC__EVENT_SINK].items)];
}

static bool open_endpoints(tac__instance *instance, tac__refusal *why) {
    if (!tac__catalogue_open(&instance->catalogue, &instance->sim->bench, why))
        return false;
    instance->injector = tac_injector_open(instance->sim);
    if (!instance->injector)
        return tac__refuse(why, TAC__CODE(BENCH_ERROR), "%s", tac_sim_error(instance->sim));
    tac_injector_keep_alive(instance->injector, false);
    return open_readers(instance, why);
}

tac__instance *tac__instance_build(const tac__builder *builder, ProtobufCBinaryData configuration,
                                   tac__refusal *why) {
    tac__instance *instance = malloc(sizeof *instance);
    if (!instance) {
        tac__refuse_for_memory(why);
        return NULL;
    }
    *instance = (tac__instance){.builder = builder, .references = 1};
    if (build_bench(instance, configuration, why) && open_endpoints(instance, why))
        return instance;
    tac__instance_release(instance);
    return NULL;
}

void tac__instance_release(tac__instance *instance) {
    if (!instance || --instance->references > 0)
        return;
    for (size_t i = 0; i < instance->reader_count; i++)
        tac__sink_reader_close(&instance->readers[i]);
    free(instance->readers);
    tac_injector_close(instance->injector);
    if (instance->draft)
        instance->builder->discard(instance->draft);
    free(instance);
}

tac_status tac__instance_collect(const tac__instance *instance, tac_time limit) {
    tac__live *live;
    tac_status status = tac__live_require(instance->sim, "take input", &live);
    return status ? status : tac__live_collect_for_next_instant(live, limit);
}

static tac__code code_of_failure(tac_status status) {
    switch (status) {
    case TAC_ERR_QUERY:
        return TAC__CODE(SIMULATION_BAD_QUERY);
    case TAC_ERR_OVERRUN:
        return TAC__CODE(SIMULATION_OUT_OF_SYNC);
    case TAC_ERR_TIMEOUT:
        return TAC__CODE(SIMULATION_TIMEOUT);
    default:
        return TAC__CODE(SIMULATION_PANIC);
    }
}

bool tac__instance_check(const tac__instance *instance, tac_status status, tac__refusal *why) {
    if (status < 0 && instance->sim->bench.stage == TAC__FAILED)
        instance->builder->fail(instance->draft, status);
    if (status < 0)
        return tac__refuse(why, code_of_failure(status), "%s", tac_sim_error(instance->sim));
    if (status == TAC_HALTED && instance->is_retired)
        return tac__refuse(why, TAC__CODE(SIMULATION_TERMINATED),
                           "the simulation was terminated or replaced");
    if (status == TAC_HALTED)
        return tac__refuse(why, TAC__CODE(SIMULATION_NOT_STARTED),
                           "the simulation was halted at %s",
                           tac_time_text(tac_now(instance->sim)).text);
    return true;
}

tac__instance *tac__remote_latest(const tac__remote *remote, tac__refusal *why) {
    if (!remote->latest)
        tac__refuse(why, TAC__CODE(BENCH_NOT_BUILT), "there is no bench: call Build first");
    return remote->latest;
}

tac__instance *tac__remote_running(const tac__remote *remote, tac__refusal *why) {
    if (!remote->running)
        tac__refuse(why, TAC__CODE(SIMULATION_NOT_STARTED),
                    "there is no simulation: call Init or Restore first");
    return remote->running;
}
