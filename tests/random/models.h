/* The models of a random bench, as the engine runs them. Their state is fully described. */
#ifndef TESTS_RANDOM_MODELS_H
#define TESTS_RANDOM_MODELS_H

#include "random/conduct.h"
#include "random/payload.h"

TAC_STRUCT(Mind, index, role, features, cost, unit, doom, fuel, burst, spent, echoes, latest,
           handled, digest, is_forgetful);

typedef struct {
    TAC_INPUT(uint64_t) word_in[2];
    TAC_INPUT(Large) large_in;
    TAC_INPUT(Parcel) parcel_in;
    TAC_INPUT(void) pulse_in;
    TAC_TIMER(uint64_t) timer;
    TAC_OUTPUT(uint64_t) word_out[2];
    TAC_OUTPUT(Large) large_out;
    TAC_OUTPUT(Parcel) parcel_out;
    TAC_OUTPUT(void) pulse_out;
    TAC_OBSERVABLE(uint64_t) level;
    TAC_REQUEST(Parcel, Parcel) ask_all;
    TAC_SINGLE_REQUEST(Parcel, Parcel) ask_one;
    TAC_REPLIER(Parcel, Parcel) prompt, patient;
    Mind mind;
    tac_key keys[KEY_COUNT];
    tac_tally words; /* the low byte of each word received */
    tac_level latest;
} Node;

typedef struct {
    TAC_INPUT(uint64_t) word_in[2];
    TAC_OUTPUT(uint64_t) word_out[2];
    Mind mind, tenant;
} Housing;

typedef struct {
    TAC_INPUT(uint64_t) word_in[1];
    tac_stopper stopper;
    Mind mind;
} Sentry;

TAC_DECLARE_MODEL(Node);
TAC_DECLARE_MODEL(Housing);
TAC_DECLARE_MODEL(Sentry);

/* Expands to a switch that calls `CALL(&port, value)` with the typed port and value of an action.
 * `self` lends the bytes. */
#define ON_PORT(node, self, action, CALL)                                            \
    switch ((action)->port) {                                                        \
    case WORD_IN_0:                                                                  \
    case WORD_IN_1:                                                                  \
        return CALL(&(node)->word_in[(action)->port - WORD_IN_0], (action)->word);   \
    case LARGE_IN:                                                                   \
        return CALL(&(node)->large_in, large_of((action)->word));                    \
    case PARCEL_IN:                                                                  \
        return CALL(&(node)->parcel_in, parcel_of(self, (action)->word));            \
    case PULSE_IN:                                                                   \
        return CALL##_NOTHING(&(node)->pulse_in);                                    \
    case TIMER:                                                                      \
        return CALL(&(node)->timer, (action)->word);                                 \
    case WORD_OUT_0:                                                                 \
    case WORD_OUT_1:                                                                 \
        return CALL(&(node)->word_out[(action)->port - WORD_OUT_0], (action)->word); \
    case LARGE_OUT:                                                                  \
        return CALL(&(node)->large_out, large_of((action)->word));                   \
    case PARCEL_OUT:                                                                 \
        return CALL(&(node)->parcel_out, parcel_of(self, (action)->word));           \
    case PULSE_OUT:                                                                  \
        return CALL##_NOTHING(&(node)->pulse_out);                                   \
    default:                                                                         \
        return CALL(node_replier(node, action), parcel_of(self, (action)->word));    \
    }

#define node_replier(node, action) ((action)->port == PROMPT ? &(node)->prompt : &(node)->patient)

/* Schedules, cancels, arms or disarms. `self` is the node, or the simulation for the host. */
int node_plan_ahead(Node *node, const void *self, tac_key *keys, const Action *action);

#endif
