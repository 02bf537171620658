/* The kinds of record in a recording. Each is an array that starts with its name. */
#ifndef TACTUS_RECORDING_RECORDS_H
#define TACTUS_RECORDING_RECORDS_H

#include "model/hooks.h"

#include <tactus/recording.h>

/* The first kinds are those of `tac__host_call_kind`. */
enum {
    TAC__RUN_RECORD = TAC__STATISTICS_RESET + 1,
    TAC__AHEAD_RECORD,
    TAC__END_RECORD,
    TAC__BENCH_RECORD,
    TAC__MODEL_RECORD,
    TAC__MACHINE_RECORD, /* from version 2 */
    TAC__RECORD_KINDS
};

typedef struct tac__record_shape {
    const char *name;
    size_t length; /* with the name */
} tac__record_shape;

static inline tac__record_shape tac__shape_of_record(unsigned kind) {
    static const tac__record_shape shapes[TAC__RECORD_KINDS] = {
        [TAC__SCHEDULED] = {"schedule", 7},
        [TAC__SCHEDULED_KEYED] = {"keyed", 7},
        [TAC__ARMED] = {"arm", 7},
        [TAC__QUERIED] = {"query", 3},
        [TAC__CANCELLED] = {"cancel", 3},
        [TAC__RUN_RECORD] = {"run", 2},
        [TAC__END_RECORD] = {"end", 2},
        [TAC__BENCH_RECORD] = {"bench", 6},
        [TAC__MODEL_RECORD] = {"model", 7},
        [TAC__AHEAD_RECORD] = {"ahead", 2},
        [TAC__FAULT_ADDED] = {"fault", 2},
        [TAC__STATISTICS_RESET] = {"reset", 1},
        [TAC__MACHINE_RECORD] = {"machine", 3},
    };
    return shapes[kind];
}

/* The struct that a program builds its bench from. All zeros if there is none. */
typedef struct tac__bench_parameters {
    const tac_type *type;
    const void *value;
    const char *members; /* those that are set by path, as text; NULL or empty for none */
} tac__bench_parameters;

/* Their key among the parameters, which can be no parameter's name. */
#define TAC__MEMBERS_KEY "--set"

/* tac_record() for such a program. */
tac_status tac__record_program(tac_sim *sim, const char *path, tac__bench_parameters parameters);

#endif
