/* --fingerprint. */
#include "cli/feature.h"

#ifdef TACTUS_WITH_TRACE

#include <inttypes.h>
#include <stdio.h>
#include <tactus/trace.h>

static tac_status equip(tac__run *run, void *own) {
    (void)own;
    return tac_fingerprint_start(run->sim);
}

static tac_status report(tac__run *run, void *own) {
    (void)own;
    uint64_t fingerprint;
    tac_status status = tac_fingerprint(run->sim, &fingerprint);
    if (!status)
        printf("time=%" PRId64 " fingerprint=%016" PRIx64 "\n", tac_now(run->sim), fingerprint);
    return status;
}

#endif

static const tac__option options[] = {
    {"fingerprint", .help = "End with the time and a hash of every delivery",
     .excludes = "runs sweep"},
    {0},
};

const tac__feature tac__fingerprint_feature = {
    "Observing",    options,          sizeof(bool),
#ifdef TACTUS_WITH_TRACE
    .equip = equip, .report = report,
#else
    .lacks = "tactus_trace",
#endif
};
