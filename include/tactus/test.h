/** @file
 * Test procedures: code of the host's that drives a bench, waits for what it sends, and expects.
 */
#ifndef TACTUS_TEST_H
#define TACTUS_TEST_H

#include <tactus/detail/program.h>
#include <tactus/sink.h>

TAC__BEGIN_API

/** `tac_await(&sink, &value, timeout)` runs until the sink has a value, and takes that as
 * tac_take() does. The time is then that of the instant which sent it, unless the sink held one
 * already.
 *
 * Returns ::TAC_OK; or ::TAC_TIMED_OUT, at the end of the timeout; or whatever else ended the run.
 * With ::TAC_FOREVER it returns ::TAC_IDLE once nothing is left. Under MPI, as with tac_take(),
 * only the first rank gets the value. For the host.
 */
#define tac_await(sink, value, timeout)                                                  \
    __extension__({                                                                      \
        static_assert(TAC__MAY_POINT_TO(value, TAC__VALUE_OF(sink)),                     \
                      "the variable is not of the type that the sink holds");            \
        tac__await(TAC__PORT_OF_KIND(sink, TAC__SINKS, "tac_await needs a sink"), value, \
                   TAC__TIME(timeout));                                                  \
    })

/** `TAC_TEST(Program, name) { ... }` is a procedure that `--test` runs, with `tac_sim *sim` and
 * `Program *self`, on a bench that TAC_BENCH() has just built. It may add to that before it steps.
 * It fails if an expectation does, or on any error of the simulation. It stands in the source file
 * that has TAC_PROGRAM().
 */
#define TAC_TEST(Program, name)                                                                  \
    static void Program##_test_##name(tac_sim *sim, Program *self, Program *tac__program);       \
    static void tac__test_##Program##_##name(tac_sim *sim, void *self) {                         \
        Program##_test_##name(sim, (Program *)self, NULL);                                       \
    }                                                                                            \
    __attribute__((constructor)) static void tac__list_##Program##_##name(void) {                \
        static tac__test tac__own = {#Program, #name, tac__test_##Program##_##name, __COUNTER__, \
                                     NULL};                                                      \
        tac__test_add(&tac__tests, &tac__own);                                                   \
    }                                                                                            \
    static void Program##_test_##name(tac_sim *sim TAC__UNUSED, TAC__SELF(Program),              \
                                      Program *tac__program TAC__UNUSED)

/** Unless the condition holds, fails the test with the file, the line and the simulated time, and
 * returns. It serves in any function that returns nothing and has `sim`.
 */
#define TAC_EXPECT(...)          \
    TAC__EXPECT((__VA_ARGS__) || \
                tac__unexpected(sim, __FILE__, __LINE__, "expected %s", #__VA_ARGS__))

/** Expects two integers, enums or times to be equal, and otherwise shows both. */
#define TAC_EXPECT_EQUAL(actual, expected)                                                 \
    do {                                                                                   \
        static_assert(TAC__IS_INTEGER(TAC__VALUE_TYPE((actual) + (expected))),             \
                      "TAC_EXPECT_EQUAL is for integers: use TAC_EXPECT_NEAR");            \
        TAC__EXPECT(tac__expect_equal(sim, __FILE__, __LINE__, #actual, (int64_t)(actual), \
                                      (int64_t)(expected)));                               \
    } while (false)

/** Expects two numbers to differ by no more than `tolerance`, and otherwise shows both. */
#define TAC_EXPECT_NEAR(actual, expected, tolerance)                                 \
    TAC__EXPECT(tac__expect_near(sim, __FILE__, __LINE__, #actual, (double)(actual), \
                                 (double)(expected), (double)(tolerance)))

#define TAC__EXPECT(holds) \
    do {                   \
        if (!(holds))      \
            return;        \
    } while (false)

tac_status tac__await(const tac__port *sink, void *value, tac_time timeout);

/* Returns false. */
bool tac__unexpected(tac_sim *sim, const char *file, int line, const char *format, ...)
    TAC__PRINTF(4, 5);
bool tac__expect_equal(tac_sim *sim, const char *file, int line, const char *text, int64_t actual,
                       int64_t expected);
bool tac__expect_near(tac_sim *sim, const char *file, int line, const char *text, double actual,
                      double expected, double tolerance);

/* Keeps the list in the order of the source, which constructors need not run in. */
TAC__INLINE void tac__test_add(tac__test **list, tac__test *test) {
    while (*list && (*list)->order < test->order)
        list = &(*list)->next;
    test->next = *list;
    *list = test;
}

TAC__END_API

#endif
