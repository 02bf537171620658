#include "os/libc.h"

#include <search.h>

static int always_equal(const void *a, const void *b) {
    (void)a;
    (void)b;
    return 0;
}

/* Only the C libraries of Linux have tdestroy(). */
void tac__tree_free(void *root) {
    while (root)
        tdelete(root, &root, always_equal);
}
