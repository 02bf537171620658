/* For the tests that have names which the system's headers have too. */
#ifndef TESTS_PLATFORMS_WINDOWS_NAMES_H
#define TESTS_PLATFORMS_WINDOWS_NAMES_H

#include <uv.h>

#define WORD TEST_WORD
#define send test_send
#define alarm(seconds) needs_unix(seconds)
#define pause() needs_unix(0)
#undef IGNORE
#undef near
#undef far
#undef IN
#undef OUT

#endif
