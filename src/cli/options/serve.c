/* --serve. */
#include "cli/feature.h"

typedef struct {
    const char *address;
} serving;

#ifdef TACTUS_WITH_REMOTE
#include "base/error.h"
#include "cli/resume.h"
#include "cli/served_restore.h"
#include "remote/remote.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEPT_BLOCK = 16 << 20 };

typedef struct {
    const tac__run *plan;
    atomic_uint builds;
} server_context;

typedef struct {
    const tac__run *plan;
    tac__run *run;
    tac__resume resume;
} served;

static void *draft(void *context, void **parameters) {
    server_context *server = context;
    served *self = calloc(1, sizeof *self);
    tac__run *run = self ? tac__run_copy(server->plan) : NULL;
    if (!run) {
        free(self);
        return NULL;
    }
    *self = (served){.plan = server->plan, .run = run};
    run->build = ++server->builds;
    run->is_quiet = true;
    run->until = TAC__NO_END;
    *parameters = run->self;
    return self;
}

static tac_status build(void *drafted, tac_sim **sim, tac_error *error) {
    served *self = drafted;
    self->resume.given = tac__run_copy(self->run);
    if (!self->resume.given)
        return tac__error_no_memory(error);
    tac_status status = tac__run_build(self->run);
    if (!status)
        tac__resume_keep(&self->resume, self->run);
    *sim = self->run->sim;
    *error = self->run->error;
    return status;
}

static tac_status vet(void *drafted, const void *checkpoint, size_t size, tac_error *error) {
    const served *self = drafted;
    return tac__vet_served_restore(self->run->sim, self->resume.given, self->plan, checkpoint, size,
                                   error);
}

/* Otherwise the watchdog would take a run that it has failed for one that is stuck, and exit. */
static void fail(void *drafted, tac_status status) {
    tac__run_finish(((served *)drafted)->run, status);
}

/* No call is left to be told of a trace that could not be completed. */
static void discard(void *drafted) {
    served *self = drafted;
    tac__run *run = self->run;
    if (run->has_started && run->status >= 0 && tac__run_finish(run, TAC_OK) < 0)
        tac__complain(run->command, run->error.message);
    tac__run_free(run);
    tac__resume_free(&self->resume);
    free(self);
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
        plan->command->spec.parameters.type, &context, draft, build, vet, fail, discard, announce};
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
