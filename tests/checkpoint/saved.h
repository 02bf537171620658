/* What the tests of checkpoints share. */
#ifndef TESTS_CHECKPOINT_SAVED_H
#define TESTS_CHECKPOINT_SAVED_H

#include "check.h"

#include <tactus/checkpoint.h>

#define assert_done(sim, call)                  \
    do {                                        \
        if ((call) < 0)                         \
            fail_msg("%s", tac_sim_error(sim)); \
    } while (0)

#define assert_refused(sim, call, status, cause)    \
    do {                                            \
        tac_status refusal = (call);                \
        assert_contains(tac_sim_error(sim), cause); \
        assert_int_equal(refusal, status);          \
    } while (0)

static inline tac_bytes saved(tac_sim *sim) {
    tac_bytes checkpoint;
    assert_done(sim, tac_save_bytes(sim, &checkpoint));
    return checkpoint;
}

static inline tac_status restore(tac_sim *sim, tac_bytes checkpoint) {
    return tac_restore_bytes(sim, checkpoint.data, checkpoint.size);
}

static inline void assert_saves_as(tac_sim *sim, tac_bytes expected) {
    tac_bytes actual = saved(sim);
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.data, expected.data, expected.size);
    tac_bytes_release(&actual);
}

#endif
