/* The ranks of a job, and the one way in which they talk: an exchange, in which each tells all the
 * others what it is doing. So ranks that fall out of step find out, and none is left waiting. */
#ifndef TACTUS_MPI_JOB_H
#define TACTUS_MPI_JOB_H

#include "mpi/body.h"

#include <tactus/mpi.h>

/* What a rank may be doing, as `X(name, words)`. */
#define TAC__TOPICS(X)                            \
    X(SPLITTING, "starting a simulation")         \
    X(STEPPING, "between steps")                  \
    X(MEETING, "running")                         \
    X(RELEASING, "passing on output")             \
    X(SHARING, "asking about a model")            \
    X(RELAYING, "gathering or saving the models") \
    X(AGREEING, "checking for an error")          \
    X(COMPARING, "comparing its input")           \
    X(COUNTING, "combining numbers")              \
    X(POOLING, "ending a study")                  \
    X(ENDING, "ending")

#define TAC__TOPIC_ENUMERATOR(name, words) TAC__##name,
typedef enum tac__topic { TAC__TOPICS(TAC__TOPIC_ENUMERATOR) } tac__topic;

enum { TAC__NOTE_BYTES = 96 };

typedef struct tac__header {
    uint8_t topic;
    bool has_error;
    bool is_short;  /* one of its bodies could not be made */
    uint32_t calls; /* half of the plan's */
    uint64_t size;  /* of the body that follows */
    alignas(uint64_t) char note[TAC__NOTE_BYTES];
} tac__header;

struct tac_mpi {
    unsigned rank, size, threads;
    bool allows_threads;          /* MPI has granted a level at which other threads may exist */
    tac__header *sent, *received; /* by rank */
    tac__buffer *out;             /* likewise: the bodies to send */
    tac__body *in;                /* and what is unread of those received */
    int piece_size;               /* MPI counts bytes in an int, so a body goes in pieces */
    tac_error breakdown;          /* once this is set, every exchange fails with it */
    struct tac__transport *transport;
};

typedef struct tac__exchange_plan {
    tac__topic topic;
    const void *note; /* for all, in the header */
    size_t note_size;
    const tac__buffer *to_all; /* instead of `out` */
    tac_error *error; /* may be NULL; is replaced by that of the lowest rank that has one */
    uint64_t calls;   /* a hash of the calls that led here, which must be the same on all ranks */
} tac__exchange_plan;

/* Sends and empties `out`, and fills `received` and `in`. TAC_ERR_MEMORY means that a body was
 * lost, which the other ranks may not know; any other error is the `breakdown`. */
tac_status tac__mpi_exchange(tac_mpi *mpi, tac__exchange_plan plan);

/* An exchange of nothing but errors. Returns the status that it leaves in `error`. */
tac_status tac__mpi_agree(tac_mpi *mpi, tac__topic topic, tac_error *error);

/* The same, and an error if the ranks have not all the same `digest` of their `things`. */
tac_status tac__mpi_compare(tac_mpi *mpi, uint64_t digest, const char *things, tac_error *error);

#define tac__mpi_note(mpi, rank, Type) \
    (*(Type *)memcpy(&(Type){0}, (mpi)->received[rank].note, sizeof(Type)))

#endif
