#include "output/claims.h"

#include <errno.h>
#include <string.h>

typedef struct {
    size_t run;
    char path[];
} claim;

bool tac__file_claims_init(tac__file_claims *claims) {
    *claims = (tac__file_claims){0};
    return uv_mutex_init(&claims->lock) == 0;
}

void tac__file_claims_free(tac__file_claims *claims) {
    tac__names_free(&claims->by_path);
    tac__arena_free(&claims->arena);
    uv_mutex_destroy(&claims->lock);
}

static const claim *first_claim(tac__file_claims *claims, const char *path, size_t run) {
    claim *first = tac__names_find(&claims->by_path, path);
    if (first)
        return first;
    size_t size = strlen(path) + 1;
    first = tac__arena_take(&claims->arena, sizeof *first + size, alignof(claim));
    if (!first)
        return NULL;
    first->run = run;
    return tac__names_add(&claims->by_path, memcpy(first->path, path, size), first) ? first : NULL;
}

int tac__file_claim(tac__file_claims *claims, const char *path, size_t run) {
    uv_mutex_lock(&claims->lock);
    const claim *first = first_claim(claims, path, run);
    uv_mutex_unlock(&claims->lock);
    if (!first)
        return ENOMEM;
    return first->run == run ? 0 : EEXIST;
}
