/* Files in a folder of the test's own, which is its working one from setup to teardown. */
#ifndef TESTS_TRACE_FILES_H
#define TESTS_TRACE_FILES_H

#include "check.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int enter_folder(void **state) {
    char name[] = P_tmpdir "/tactus-XXXXXX";
    return !mkdtemp(name) || chdir(name) || !(*state = strdup(name));
}

static inline int remove_file(const char *path, const struct stat *node, int type, struct FTW *at) {
    (void)node, (void)type, (void)at;
    return remove(path);
}

static inline int leave_folder(void **state) {
    int failed = chdir("/") || nftw(*state, remove_file, 1, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

/* The caller frees it. */
static inline char *read_text(const char *name) {
    FILE *file = fopen(name, "r");
    char *text = NULL;
    assert_non_null(file);
    ssize_t size = getdelim(&text, &(size_t){0}, '\0', file);
    fclose(file);
    assert_non_null(text);
    text[size < 0 ? 0 : size] = '\0';
    return text;
}

#endif
