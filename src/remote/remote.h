/* The simulation server: NeXosim's remote protocol, over benches that a program builds. */
#ifndef TACTUS_REMOTE_REMOTE_H
#define TACTUS_REMOTE_REMOTE_H

#include <tactus/sim.h>

/* How a program makes a bench. It is asked on any thread, and for several benches at once. */
typedef struct tac__builder {
    const tac_type *parameters; /* a struct, or NULL if there are none */
    void *context;
    /* A bench that is yet to be built, and where its parameters are; or NULL. */
    void *(*draft)(void *context, void **parameters);
    /* Also stores the simulation, which has not started, and which `discard` frees. */
    tac_status (*build)(void *draft, tac_sim **sim, tac_error *error);
    /* Before a restore: refuses a checkpoint that needs the bench built otherwise. */
    tac_status (*vet)(void *draft, const void *checkpoint, size_t size, tac_error *error);
    void (*fail)(void *draft, tac_status status); /* its simulation can go no further */
    void (*discard)(void *draft);
    /* Once, when clients can connect. It returns whether to serve them. */
    bool (*ready)(void *context, const char *address);
} tac__builder;

/* Serves until SIGINT or SIGTERM. Every step runs on the calling thread. */
tac_status tac__remote_serve(const tac__builder *builder, const char *address, tac_error *error);

#endif
