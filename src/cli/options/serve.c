/* --serve. */
#include "cli/feature.h"

typedef struct {
    const char *address;
} serving;

#ifdef TACTUS_WITH_REMOTE
#include "remote/remote.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEPT_BLOCK = 16 << 20 };

typedef struct {
    const tac__run *plan;
    atomic_uint builds;
} server_context;

static void *draft(void *context, void **parameters) {
    server_context *self = context;
    tac__run *run = tac__run_copy(self->plan);
    if (!run)
        return NULL;
    run->build = ++self->builds;
    run->is_quiet = true;
    run->until = TAC__NO_END;
    *parameters = run->self;
    return run;
}

static tac_status build(void *drafted, tac_sim **sim, tac_error *error) {
    tac__run *run = drafted;
    tac_status status = tac__run_build(run);
    *sim = run->sim;
    *error = run->error;
    return status;
}

/* Otherwise the watchdog would take a run that it has failed for one that is stuck, and exit. */
static void fail(void *run, tac_status status) {
    tac__run_finish(run, status);
}

/* No call is left to be told of a trace that could not be completed. */
static void discard(void *drafted) {
    tac__run *run = drafted;
    if (run->has_started && run->status >= 0 && tac__run_finish(run, TAC_OK) < 0)
        tac__complain(run->command, run->error.message);
    tac__run_free(run);
}

/* A script that asked for port 0 reads the address from this line. */
static bool announce(void *context, const char *address) {
    printf("serving on %s\n", address);
    fflush(stdout);
    return !tac__run_signal(((const server_context *)context)->plan);
}

/* Scripts build and drop one bench after another, and read one large reply after another. If the
 * memory went back to the system each time, page faults would be most of the cost. glibc keeps
 * blocks up to the size of the largest that has been freed. */
static void keep_freed_memory(void) {
    void *volatile block = malloc(KEPT_BLOCK);
    free(block);
}

static tac_status serve(tac__run *plan, void *own) {
    keep_freed_memory();
    const serving *given = own;
    server_context context = {plan, 0};
    const tac__builder builder = {
        plan->command->spec.parameters.type, &context, draft, build, fail, discard, announce};
    return tac__remote_serve(&builder, given->address, &plan->error);
}
#endif

static const tac__option options[] = {
    {"serve", "ADDRESS", "Let nexosim-py clients drive it, at PORT, HOST:PORT or unix:PATH",
     offsetof(serving, address),
     .excludes = "until check graph runs sweep fingerprint profile csv warm-up lag save "
                 "restore record replay mpi"},
    {0},
};

const tac__feature tac__serve_feature = {"Serving", options, sizeof(serving),
#ifdef TACTUS_WITH_REMOTE
                                         .drive = serve
#else
                                         .lacks = "tactus_remote"
#endif
};
