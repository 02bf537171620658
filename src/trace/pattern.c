#include "trace/pattern.h"

#include <stddef.h>

/* Only the latest star ever needs to take more, so this never goes back further than that. */
bool tac__pattern_covers(const char *pattern, const char *path) {
    const char *after_star = NULL;
    const char *star_end = NULL;
    for (;;) {
        if (!*pattern && (!*path || *path == '.' || *path == '['))
            return true;
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = path;
        } else if (*path && (*pattern == '?' || *pattern == *path)) {
            pattern++;
            path++;
        } else if (after_star && *star_end) {
            pattern = after_star;
            path = ++star_end;
        } else {
            return false;
        }
    }
}
