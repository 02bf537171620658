/* What a fingerprint or a trace adds to a workload. */
#include "trial.h"

#ifdef TACTUS_WITH_TRACE

#include <tactus/trace.h>

tac_status trial_start_observers(Trial *trial) {
    tac_status status = trial->has_fingerprint ? tac_fingerprint_start(trial->sim) : TAC_OK;
    return status || !trial->trace_file ? status
                                        : tac_trace_start(trial->sim, trial->trace_file, NULL);
}

tac_status trial_finish_observers(Trial *trial) {
    return tac_trace_finish(trial->sim);
}

#else

tac_status trial_start_observers(Trial *trial) {
    if (trial->has_fingerprint || trial->trace_file)
        tac_fail(trial->sim, "this benchmark was built without tactus_trace");
    return TAC_OK;
}

tac_status trial_finish_observers(Trial *trial) {
    (void)trial;
    return TAC_OK;
}

#endif

bool trial_run_observed(Trial *trial, const Workload *workload) {
    if (!workload->build) {
        fprintf(stderr, "bench: %s has no simulation to observe\n", workload->name);
        return false;
    }
    Trial plain = *trial;
    plain.has_fingerprint = false;
    plain.trace_file = NULL;
    bool succeeded = trial_run(&plain, workload);
    trial_free(&plain);
    if (!succeeded || !trial_run(trial, workload))
        return false;
    size_t used = strlen(trial->extra);
    snprintf(trial->extra + used, sizeof trial->extra - used, " added_ns_per_op=%.2f",
             ((double)trial->run_ns - (double)plain.run_ns) / (double)trial->ops);
    return true;
}
