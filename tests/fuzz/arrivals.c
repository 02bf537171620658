/* A file of arrivals is refused, or its jobs come in order, each at its time. */
#include "as_file.h"

#include <stdlib.h>
#include <tactus/tactus.h>
#include <unistd.h>

typedef struct {
    int size;
    tac_duration talk;
} Call;
TAC_STRUCT(Call, size, (talk, tac_duration));
TAC_QUEUEING(Phone, Call);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_file file = as_file(data, size);
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
    PhoneSource *source = tac_add(sim, PhoneSource, "in", .file = file.path);
    PhoneSink *sink = tac_add(sim, PhoneSink, "out");
    tac_connect(&source->out, &sink->in);
    if (!tac_sim_status(sim) && (tac_run(sim) != TAC_IDLE || sink->time_in_system.tally.max != 0))
        abort();
    tac_sim_free(sim);
    close(file.descriptor);
    return 0;
}
