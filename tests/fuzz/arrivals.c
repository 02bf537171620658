/* A file of arrivals is refused, or its jobs come in order, each at its time. */
#include <stdlib.h>
#include <sys/mman.h>
#include <tactus/tactus.h>
#include <unistd.h>

typedef struct {
    int size;
    tac_duration talk;
} Call;
TAC_STRUCT(Call, size, (talk, tac_duration));
TAC_QUEUEING(Phone, Call);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("arrivals", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (write(file, data, size) != (ssize_t)size)
        abort();
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
    PhoneSource *source = tac_add(sim, PhoneSource, "in", .file = path);
    PhoneSink *sink = tac_add(sim, PhoneSink, "out");
    tac_connect(&source->out, &sink->in);
    if (!tac_sim_status(sim) && (tac_run(sim) != TAC_IDLE || sink->time_in_system.tally.max != 0))
        abort();
    tac_sim_free(sim);
    close(file);
    return 0;
}
