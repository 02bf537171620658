#include "mpi/job.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/thread.h"

#include <mpi.h>
#include <stdlib.h>

enum { PIECE_SIZE = 1 << 30 };

typedef struct tac__transport {
    MPI_Comm comm;
    bool has_initialised;
    tac__buffer *bodies;    /* by rank */
    MPI_Request requests[]; /* two for each rank */
} tac__transport;

/* Exchanging. */

static bool check(tac_mpi *mpi, int code) {
    char text[MPI_MAX_ERROR_STRING];
    if (code != MPI_SUCCESS && MPI_Error_string(code, text, &(int){0}) == MPI_SUCCESS)
        tac__error_set(&mpi->breakdown, TAC_ERR_IO, "MPI failed: %s", text);
    return code == MPI_SUCCESS;
}

static const tac__buffer *body_for(const tac_mpi *mpi, const tac__exchange_plan *plan,
                                   unsigned rank) {
    return plan->to_all ? plan->to_all : &mpi->out[rank];
}

static bool swap_headers(tac_mpi *mpi, const tac__exchange_plan *plan) {
    tac__header header = {(uint8_t)plan->topic, .has_error = plan->error && plan->error->status,
                          .calls = (uint32_t)plan->calls};
    if (plan->note)
        memcpy(header.note, plan->note, plan->note_size);
    for (unsigned i = 0; i < mpi->size; i++)
        header.is_short |= body_for(mpi, plan, i)->status != TAC_OK;
    for (unsigned i = 0; i < mpi->size; i++) {
        mpi->sent[i] = header;
        mpi->sent[i].size = header.is_short ? 0 : body_for(mpi, plan, i)->size;
    }
    return check(mpi, MPI_Alltoall(mpi->sent, sizeof header, MPI_BYTE, mpi->received, sizeof header,
                                   MPI_BYTE, mpi->transport->comm));
}

static void spread_first_error(tac_mpi *mpi, tac_error *error) {
    unsigned first = 0;
    while (first < mpi->size && !mpi->received[first].has_error)
        first++;
    if (first < mpi->size)
        check(mpi, MPI_Bcast(error, sizeof *error, MPI_BYTE, (int)first, mpi->transport->comm));
}

static void explain_breakdown(tac_mpi *mpi, unsigned rank) {
#define WORDS(name, words) words,
    static const char *const doings[] = {TAC__TOPICS(WORDS)};
    uint8_t first = mpi->received[0].topic;
    uint8_t other = mpi->received[rank].topic;
    if (first == other)
        tac__error_set(&mpi->breakdown, TAC_ERR_STATE,
                       "the ranks must make the same calls, but those of ranks 0 and %u have "
                       "differed in kind, number or arguments",
                       rank);
    else
        tac__error_set(&mpi->breakdown, TAC_ERR_STATE,
                       "the ranks must make the same calls, but rank 0 is %s and rank %u is %s",
                       doings[first], rank, doings[other]);
}

/* If a rank has an error, that is why it is out of step, and so the better explanation. */
static void check_in_step(tac_mpi *mpi, const tac_error *error) {
    const tac__header *headers = mpi->received;
    for (unsigned i = 1; i < mpi->size && !mpi->breakdown.status; i++) {
        if (headers[i].topic == headers[0].topic && headers[i].calls == headers[0].calls)
            continue;
        if (error->status)
            mpi->breakdown = *error;
        else
            explain_breakdown(mpi, i);
    }
}

/* False if the body is lost: either its sender or this rank had no room for it. */
static bool make_room(tac_mpi *mpi, unsigned sender) {
    size_t size = mpi->received[sender].size;
    char *room = size ? tac__buffer_room(&mpi->transport->bodies[sender], size) : NULL;
    if (room)
        mpi->in[sender] = (tac__body){.next = room, .end = room + size};
    return !mpi->received[sender].is_short && (room || !size);
}

static int piece_at(const tac_mpi *mpi, size_t offset, size_t size) {
    return offset < size ? (int)TAC__MIN(size - offset, (size_t)mpi->piece_size) : 0;
}

/* A piece that there is no room for is still received, cut to nothing, so that its sender goes on.
 * MPI calls that an error, so its errors count only if there was room for all: `is_whole`. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow an array of requests
static void swap_pieces(tac_mpi *mpi, const tac__exchange_plan *plan, size_t offset,
                        bool is_whole) {
    MPI_Comm comm = mpi->transport->comm;
    MPI_Request *request = mpi->transport->requests;
    for (unsigned i = 0; i < mpi->size; i++) {
        int coming = piece_at(mpi, offset, mpi->received[i].size);
        int going = piece_at(mpi, offset, mpi->sent[i].size);
        char *room = coming && mpi->in[i].next ? mpi->transport->bodies[i].data + offset : NULL;
        if (coming)
            check(mpi, MPI_Irecv(room, room ? coming : 0, MPI_BYTE, (int)i, 0, comm, request++));
        if (going)
            check(mpi, MPI_Isend(body_for(mpi, plan, i)->data + offset, going, MPI_BYTE, (int)i, 0,
                                 comm, request++));
    }
    while (request != mpi->transport->requests) {
        int code = MPI_Wait(--request, MPI_STATUS_IGNORE);
        if (is_whole)
            check(mpi, code);
    }
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static bool swap_bodies(tac_mpi *mpi, const tac__exchange_plan *plan) {
    bool is_whole = true;
    size_t longest = 0;
    for (unsigned i = 0; i < mpi->size; i++) {
        is_whole &= make_room(mpi, i);
        longest = TAC__MAX(longest, TAC__MAX(mpi->received[i].size, mpi->sent[i].size));
    }
    for (size_t offset = 0; offset < longest; offset += (size_t)mpi->piece_size)
        swap_pieces(mpi, plan, offset, is_whole);
    return is_whole;
}

tac_status tac__mpi_exchange(tac_mpi *mpi, tac__exchange_plan plan) {
    tac_error none; /* its long message is not cleared, since this runs every window */
    none.status = TAC_OK;
    tac_error *error = plan.error ? plan.error : &none;
    memset(mpi->in, 0, mpi->size * sizeof *mpi->in);
    if (!mpi->breakdown.status && swap_headers(mpi, &plan)) {
        spread_first_error(mpi, error);
        check_in_step(mpi, error);
    }
    bool is_whole = !mpi->breakdown.status && swap_bodies(mpi, &plan);
    for (unsigned i = 0; i < mpi->size; i++) {
        mpi->out[i].size = 0;
        mpi->out[i].status = TAC_OK;
    }
    if (!mpi->breakdown.status)
        return is_whole ? TAC_OK : TAC_ERR_MEMORY;
    *error = mpi->breakdown;
    return error->status;
}

tac_status tac__mpi_agree(tac_mpi *mpi, tac__topic topic, tac_error *error) {
    tac__mpi_exchange(mpi, (tac__exchange_plan){topic, .error = error});
    return error->status;
}

tac_status tac__mpi_compare(tac_mpi *mpi, uint64_t digest, const char *things, tac_error *error) {
    tac__mpi_exchange(mpi,
                      (tac__exchange_plan){TAC__COMPARING, &digest, sizeof digest, .error = error});
    for (unsigned i = 1; !error->status && i < mpi->size; i++)
        if (tac__mpi_note(mpi, i, uint64_t) != tac__mpi_note(mpi, 0, uint64_t))
            tac__error_set(error, TAC_ERR_STATE, "ranks 0 and %u have different %s", i, things);
    return error->status;
}

static tac_status combine(tac_mpi *mpi, uint64_t *number, bool adds) {
    tac_status status = tac__mpi_exchange(
        mpi, (tac__exchange_plan){TAC__COUNTING, number, sizeof *number, .calls = adds});
    for (unsigned i = 0; !status && i < mpi->size; i++) {
        uint64_t theirs = i == mpi->rank ? 0 : tac__mpi_note(mpi, i, uint64_t);
        *number = adds ? *number + theirs : TAC__MAX(*number, theirs);
    }
    return status;
}

tac_status tac_mpi_sum(tac_mpi *mpi, uint64_t *number) {
    return combine(mpi, number, true);
}

tac_status tac_mpi_max(tac_mpi *mpi, uint64_t *number) {
    return combine(mpi, number, false);
}

/* Joining and leaving. */

static void free_job(tac_mpi *mpi) {
    for (unsigned i = 0; mpi->out && i < 2 * mpi->size; i++)
        tac__buffer_free(&mpi->out[i]);
    free(mpi->out);
    free(mpi->in);
    free(mpi->sent);
    free(mpi->transport);
    free(mpi);
}

static tac_mpi *job_new(unsigned rank, unsigned size) {
    tac_mpi *mpi = malloc(sizeof *mpi);
    if (!mpi)
        return NULL;
    size_t twice = 2 * (size_t)size;
    *mpi = (tac_mpi){
        .rank = rank,
        .size = size,
        .sent = calloc(twice, sizeof *mpi->sent),
        .out = calloc(twice, sizeof *mpi->out),
        .in = calloc(size, sizeof *mpi->in),
        .piece_size = PIECE_SIZE,
        .transport = malloc(sizeof(tac__transport) + twice * sizeof(MPI_Request)),
    };
    if (!mpi->sent || !mpi->out || !mpi->in || !mpi->transport) {
        free_job(mpi);
        return NULL;
    }
    mpi->received = mpi->sent + size;
    mpi->transport->bodies = mpi->out + size;
    return mpi;
}

static unsigned share_of_cores(MPI_Comm comm) {
    MPI_Comm machine;
    int neighbours = 1;
    if (MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine) == 0) {
        MPI_Comm_size(machine, &neighbours);
        MPI_Comm_free(&machine);
    }
    unsigned share = TAC__MIN(tac__machine_cpu_count() / (unsigned)neighbours, TAC_THREADS_MAX);
    return TAC__MIN(TAC__MAX(share, 1), tac__cpu_count());
}

static tac_mpi *join(bool has_initialised, tac_error *error) {
    int rank;
    int size;
    int level;
    int is_main_thread;
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main_thread);
    if (level < MPI_THREAD_SERIALIZED && !is_main_thread) {
        tac__error_set(error, TAC_ERR_STATE,
                       "cannot use MPI from this thread: another initialised it, with less than "
                       "MPI_THREAD_SERIALIZED");
        return NULL;
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size > TAC_RANKS_MAX) {
        tac__error_set(error, TAC_ERR_LIMIT, "a job has at most %d ranks", TAC_RANKS_MAX);
        return NULL;
    }
    tac_mpi *mpi = job_new((unsigned)rank, (unsigned)size);
    if (!mpi) {
        tac__error_no_memory(error);
        return NULL;
    }
    mpi->transport->has_initialised = has_initialised;
    MPI_Comm_dup(MPI_COMM_WORLD, &mpi->transport->comm);
    MPI_Comm_set_errhandler(mpi->transport->comm, MPI_ERRORS_RETURN);
    unsigned share = share_of_cores(mpi->transport->comm);
    mpi->allows_threads = level >= MPI_THREAD_FUNNELED;
    mpi->threads = mpi->allows_threads ? share : 1;
    return mpi;
}

tac_mpi *tac_mpi_open(tac_error *error) {
    int was_initialised;
    int was_finalised;
    MPI_Initialized(&was_initialised);
    MPI_Finalized(&was_finalised);
    if (!was_finalised &&
        (was_initialised || MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0}) == 0))
        return join(!was_initialised, error);
    tac__error_set(error, TAC_ERR_STATE, "cannot start MPI%s",
                   was_finalised ? " again: it has been finalised" : "");
    return NULL;
}

void tac_mpi_close(tac_mpi *mpi) {
    if (!mpi)
        return;
    tac__mpi_exchange(mpi, (tac__exchange_plan){.topic = TAC__ENDING});
    MPI_Comm_free(&mpi->transport->comm);
    if (mpi->transport->has_initialised)
        MPI_Finalize();
    free_job(mpi);
}

unsigned tac_mpi_rank(const tac_mpi *mpi) {
    return mpi->rank;
}

unsigned tac_mpi_size(const tac_mpi *mpi) {
    return mpi->size;
}

unsigned tac_mpi_threads(const tac_mpi *mpi) {
    return mpi->threads;
}
