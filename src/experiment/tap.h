/* A tap is the interceptor of one connection: its faults, and the state that they share. */
#ifndef TACTUS_EXPERIMENT_TAP_H
#define TACTUS_EXPERIMENT_TAP_H

#include "codec/leaves.h"
#include "experiment/fault_text.h"
#include "model/wire.h"

/* What one part of a message is overridden with. */
typedef struct tac__patch {
    const tac__leaf *leaf;
    void *value;
    struct tac__patch *next;
} tac__patch;

typedef struct tac__fault {
    tac__fault_rule rule;
    tac__patch *patches;
    struct tac__fault *next;
} tac__fault;

typedef struct tac__tap tac__tap;

/* The connection's tap, which is made if need be; or NULL. With no faults it changes nothing. */
tac__tap *tac__tap_for(tac_connection connection);

/* How the values that a connection's tap sees are stored. */
const tac__cargo *tac__tapped_cargo(tac_connection connection);

/* The fault must last as long as the bench. The tap takes over the references of its patches. */
void tac__tap_add(tac__tap *tap, tac__fault *fault);

/* The first of a connection's faults, or NULL. */
const tac__fault *tac__faults_on(tac__wire wire);

void tac__fault_release(const tac__fault *fault);

#endif
