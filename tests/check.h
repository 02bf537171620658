/* cmocka, with the headers that it needs before it. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* cmocka 2 deprecates assertions whose successors Debian 12 lacks. The misspelling is its own. */
#define CMOCKA_DISABLE_DEPRECTATION_WARNINGS

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

/* Defines a test that needs no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **fixture)

/* A function, so that the text may be a member of a struct that a call has just returned. */
#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)

static inline void assert_contains_at(const char *text, const char *part, const char *file,
                                      int line) {
    if (!strstr(text, part))
        fail_msg("%s:%d: \"%s\" lacks \"%s\"", file, line, text, part);
}

#endif
