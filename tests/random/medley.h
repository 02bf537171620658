/* A medley is a random bench of all the features at once. Hubs stir stations, machines, FMUs, tasks
 * and each other with what they hear from all of those, through latency and faults. */
#ifndef TESTS_RANDOM_MEDLEY_H
#define TESTS_RANDOM_MEDLEY_H

#include <tactus/can.h>
#include <tactus/tactus.h>

/* Most times are multiples of it, so that events of different features tie. */
#define BEAT TAC_US(250)

enum { MOST_BEATS = 60 };

TAC_LIST(Words, uint64_t);
TAC_DECLARE_QUEUEING(Post, Words);

/* Each input has an output of the same type. */
typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(uint64_t) word_in;
    TAC_INPUT(double) number_in;
    TAC_INPUT(uint8_t) character_in;
    TAC_INPUT(tac_bytes) bytes_in;
    TAC_INPUT(Words) list_in;
    TAC_INPUT(PostJob) job_in;
    TAC_INPUT(tac_can_frame) frame_in;
    TAC_OUTPUT(uint64_t) word;
    TAC_OUTPUT(double) number;
    TAC_OUTPUT(unsigned) disturbance;
    TAC_OUTPUT(tac_bytes) bytes;
    TAC_OUTPUT(Words) list;
    TAC_OUTPUT(PostJob) job;
    TAC_OUTPUT(tac_can_frame) frame;
    TAC_OUTPUT(void) pulse;
    Words latest;    /* of its digests, which it shares with all who get a list or a job */
    uint64_t digest; /* of all that it has heard */
    int credit;      /* how often it may act until its next tick */
    tac_time doom;   /* from when it fails, or 0 */
} Hub;

TAC_DECLARE_MODEL(Hub);

/* Adds the bench of a seed, and returns whether it has an FMU. */
bool medley_build(tac_sim *sim, uint64_t seed, bool has_stacks);

#endif
