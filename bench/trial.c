#include "trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <uv.h>

void *require(void *pointer) {
    if (!pointer) {
        fputs("bench: out of memory\n", stderr);
        exit(1);
    }
    return pointer;
}

void *allocate(size_t count, size_t size) {
    return require(calloc(count, size));
}

void enrol(Trial *trial, Tally *tally) {
    if (trial->tally_count == trial->tally_capacity) {
        trial->tally_capacity = 2 * trial->tally_capacity + 64;
        trial->tallies =
            require(reallocarray(trial->tallies, trial->tally_capacity, sizeof(Tally *)));
    }
    tally->is_ordered = trial->is_ordered;
    trial->tallies[trial->tally_count++] = tally;
}

static tac_status build(Trial *trial, const Workload *workload) {
    uint64_t start = uv_hrtime();
    trial->sim = require(tac_sim_new(&trial->config));
    trial_attach_ranks(trial);
    workload->build(trial);
    tac_status status = trial_start_observers(trial);
    if (!status)
        status = tac_start(trial->sim);
    trial->build_ns = uv_hrtime() - start;
    return status;
}

/* Not getrusage, whose figure starts from that of the process that ran this one. */
static uint64_t peak_rss_bytes(void) {
    static const char label[] = "VmHWM:";
    uint64_t kibibytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, label, sizeof label - 1) == 0)
            kibibytes = strtoull(line + sizeof label - 1, NULL, 10);
    if (status)
        fclose(status);
    return kibibytes * 1024;
}

bool trial_run(Trial *trial, const Workload *workload) {
    trial->config.max_rounds = UINT64_MAX; /* pingpong takes a round for each message */
    tac_status status = workload->build ? build(trial, workload) : TAC_OK;
    uint64_t start = uv_hrtime();
    if (status >= 0)
        status = workload->run ? workload->run(trial) : tac_run(trial->sim);
    if (status >= 0 && trial->sim)
        status = trial_finish_observers(trial);
    if (!trial->run_ns)
        trial->run_ns = uv_hrtime() - start;
    trial->peak_bytes = peak_rss_bytes(); /* before the checksum reads other ranks' models */
    for (size_t i = 0; i < trial->tally_count; i++)
        trial->checksum += (2 * i + 1) * trial->tallies[i]->sum;
    trial_combine_ranks(trial);
    if (status < 0 && !trial->is_silent)
        fprintf(stderr, "bench: %s: %s\n", workload->name,
                trial->sim ? tac_sim_error(trial->sim) : tac_status_meaning(status));
    return status >= 0;
}

/* The part of all work during which only one thread could be working. */
static double serial_share(const Trial *trial) {
    tac_usage usage = tac_sim_usage(trial->sim);
    double serial_ns = (double)(trial->run_ns - usage.parallel_ns);
    return serial_ns / (serial_ns + (double)usage.busy_ns);
}

void trial_print(const Trial *trial, const Workload *workload, bool shows_serial_share) {
    size_t models = trial->sim ? tac_model_count(trial->sim) : 0;
    printf("workload=%s threads=%u ns_per_op=%.2f checksum=%016" PRIx64
           " build_ns_per_model=%.0f peak_rss_bytes=%" PRIu64 "%s",
           workload->name, trial->sim ? tac_sim_threads(trial->sim) : 1,
           (double)trial->run_ns / (double)trial->ops, trial->checksum,
           models ? (double)trial->build_ns / (double)models : 0, trial->peak_bytes, trial->extra);
    if (trial->mpi)
        printf(" ranks=%u", trial->ranks);
    if (shows_serial_share && trial->sim)
        printf(" serial_share=%.4f", serial_share(trial));
    putchar('\n');
}

void trial_free(Trial *trial) {
    tac_sim_free(trial->sim);
    free(trial->tallies);
}
