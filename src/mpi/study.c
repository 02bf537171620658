#include "mpi/study.h"

#include "base/error.h"
#include "mpi/body.h"
#include "mpi/job.h"
#include "statistics/results.h"

#include <stdlib.h>

typedef struct {
    int64_t status;
    uint64_t error_size, results_size;
} label;

static void load_ending(const tac__ending *ending, tac__buffer *out) {
    const char *error = ending->error ? ending->error : "";
    label head = {ending->status, strlen(error) + 1, ending->results ? ending->results->size : 0};
    tac__buffer_add(out, &head, sizeof head);
    tac__buffer_add(out, error, head.error_size);
    tac__buffer_add(out, ending->results, head.results_size);
}

static void unload_ending(tac_study *study, size_t index, tac__body *from) {
    label head;
    tac__body_take(from, &head, sizeof head);
    const char *error = from->next;
    from->next += head.error_size;
    tac_results *results = head.results_size ? malloc(head.results_size) : NULL;
    if (results)
        memcpy(results, from->next, head.results_size);
    from->next += head.results_size;
    tac__study_record(study, index, (tac_status)head.status, error, results);
}

tac_status tac__study_pool(tac_mpi *mpi, tac_study *study, tac_error *error) {
    for (size_t i = mpi->rank; mpi->rank != 0 && i < tac__study_turns(study); i += mpi->size)
        load_ending(&study->endings[tac__study_run_in_turn(study, i)], &mpi->out[0]);
    if (tac__mpi_exchange(mpi, (tac__exchange_plan){.topic = TAC__POOLING}))
        tac__error_no_memory(error);
    for (unsigned rank = 1; !error->status && mpi->rank == 0 && rank < mpi->size; rank++) {
        tac__body from = mpi->in[rank];
        for (size_t i = rank; from.next != from.end; i += mpi->size)
            unload_ending(study, tac__study_run_in_turn(study, i), &from);
    }
    return tac__mpi_agree(mpi, TAC__POOLING, error);
}
