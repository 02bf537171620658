/* cmocka, with the headers that it needs before it. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
#include <cmocka.h>
#ifdef __cplusplus
}
#endif

/* Defines a test that needs no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **fixture)

#define assert_contains(text, part)                       \
    do {                                                  \
        const char *whole = (text);                       \
        if (!strstr(whole, part))                         \
            fail_msg("\"%s\" lacks \"%s\"", whole, part); \
    } while (0)

#endif
