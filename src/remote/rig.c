#include "remote/rig.h"

#include "executor/sim.h"
#include "realtime/live.h"
#include "remote/argument.h"

#include <stdlib.h>

static bool build_bench(tac__rig *rig, ProtobufCBinaryData configuration, tac__refusal *why) {
    const tac__builder *builder = rig->builder;
    void *parameters;
    rig->draft = builder->draft(builder->context, &parameters);
    if (!rig->draft)
        return tac__refuse_for_memory(why);
    tac_error error;
    return tac__read_configuration(configuration, builder->parameters, parameters, why) &&
           (builder->build(rig->draft, &rig->sim, &error) == TAC_OK ||
            tac__refuse(why, TAC__CODE(BENCH_ERROR), "%s", error.message));
}

static bool open_endpoints(tac__rig *rig, tac__refusal *why) {
    if (!tac__catalogue_open(&rig->catalogue, &rig->sim->bench, why))
        return false;
    rig->injector = tac_injector_open(rig->sim);
    if (!rig->injector)
        return tac__refuse(why, TAC__CODE(BENCH_ERROR), "%s", tac_sim_error(rig->sim));
    tac_injector_keep_alive(rig->injector, false);
    rig->outlets = calloc(rig->catalogue.by_role[TAC__EVENT_SINK].count + 1, sizeof *rig->outlets);
    return rig->outlets || tac__refuse_for_memory(why);
}

tac__rig *tac__rig_build(const tac__builder *builder, ProtobufCBinaryData configuration,
                         tac__refusal *why) {
    tac__rig *rig = malloc(sizeof *rig);
    if (!rig) {
        tac__refuse_for_memory(why);
        return NULL;
    }
    *rig = (tac__rig){builder, .references = 1};
    if (build_bench(rig, configuration, why) && open_endpoints(rig, why))
        return rig;
    tac__rig_release(rig);
    return NULL;
}

void tac__rig_release(tac__rig *rig) {
    if (!rig || --rig->references > 0)
        return;
    for (size_t i = 0; rig->outlets && i < rig->catalogue.by_role[TAC__EVENT_SINK].count; i++)
        tac__outlet_close(&rig->outlets[i]);
    free(rig->outlets);
    tac_injector_close(rig->injector);
    if (rig->draft)
        rig->builder->discard(rig->draft);
    free(rig);
}

tac_status tac__rig_collect(const tac__rig *rig, tac_time limit) {
    tac__live *live;
    tac_status status = tac__live_require(rig->sim, "take input", &live);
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

bool tac__rig_judge(const tac__rig *rig, tac_status status, tac__refusal *why) {
    if (status < 0 && rig->sim->bench.stage == TAC__FAILED)
        rig->builder->fail(rig->draft, status);
    if (status < 0)
        return tac__refuse(why, code_of_failure(status), "%s", tac_sim_error(rig->sim));
    if (status == TAC_HALTED && rig->is_retired)
        return tac__refuse(why, TAC__CODE(SIMULATION_TERMINATED),
                           "the simulation was terminated or replaced");
    return status != TAC_HALTED ||
           tac__refuse(why, TAC__CODE(SIMULATION_NOT_STARTED), "the simulation was halted at %s",
                       tac_time_text(tac_now(rig->sim)).text);
}

tac__rig *tac__remote_latest(const tac__remote *remote, tac__refusal *why) {
    if (!remote->latest)
        tac__refuse(why, TAC__CODE(BENCH_NOT_BUILT), "there is no bench: call Build first");
    return remote->latest;
}

tac__rig *tac__remote_running(const tac__remote *remote, tac__refusal *why) {
    if (!remote->running)
        tac__refuse(why, TAC__CODE(SIMULATION_NOT_STARTED),
                    "there is no simulation: call Init or Restore first");
    return remote->running;
}
