/* The interceptor of one connection: its faults, and the state that they share. */
#ifndef TACTUS_FAULT_FAULTY_LINK_H
#define TACTUS_FAULT_FAULTY_LINK_H

#include "codec/leaves.h"
#include "fault/fault_text.h"
#include "fault/flip.h"
#include "model/wire.h"

/* What one part of a message is overridden with, or must equal. */
typedef struct tac__patch {
    const tac__leaf *leaf;
    void *value;
    struct tac__patch *next;
} tac__patch;

typedef struct tac__fault {
    tac__fault_rule rule;
    tac__patch *patches, *conditions;
    tac__flip_target flipped;
    size_t number; /* its place in tac__faults_of() */
    struct tac__fault *next;
} tac__fault;

typedef struct tac__faulty_link tac__faulty_link;

/* It is made on first use, and changes nothing until it has a fault. NULL on no memory. */
tac__faulty_link *tac__faulty_link_for(tac_connection connection);

/* How the values that a connection's faults act on are stored: for a query, the replies. */
const tac__value_info *tac__faulted_value_info(tac_connection connection);

/* The fault must last as long as the bench. The link takes over the references of its patches. */
void tac__faulty_link_add(tac__faulty_link *faulty, tac__fault *fault);

/* The first of a connection's faults, or NULL. */
const tac__fault *tac__faults_on(tac__wire wire);

void tac__fault_release(const tac__fault *fault);

/* The texts of a bench's faults, in the order in which they were added. */
typedef struct tac__fault_list {
    const char *const *items;
    size_t count;
} tac__fault_list;

tac__fault_list tac__faults_of(const tac__bench *bench);

/* Adds a copy of the text to that list. False on no memory. */
bool tac__faults_list(tac__bench *bench, const char *text);

/* Takes away all but the first `count`. */
void tac__faults_take_back(tac__bench *bench, size_t count);

/* As tac_add_fault(), but the error is only returned. For the host. In fault.c. */
tac_status tac__add_fault(tac_sim *sim, const char *text, size_t length, tac_error *error);

#endif
