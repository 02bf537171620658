/* Which of several runs of one bench writes which file, so that none writes over another's. */
#ifndef TACTUS_OUTPUT_CLAIMS_H
#define TACTUS_OUTPUT_CLAIMS_H

#include "base/arena.h"
#include "names/names.h"

#include <uv.h>

typedef struct tac__file_claims {
    uv_mutex_t lock;
    tac__arena arena;
    tac__names by_path;
} tac__file_claims;

/* False on no memory, and then there is nothing to free. */
bool tac__file_claims_init(tac__file_claims *claims);
void tac__file_claims_free(tac__file_claims *claims);

/* Returns 0, ENOMEM, or EEXIST if another run has claimed the path. Any thread. */
int tac__file_claim(tac__file_claims *claims, const char *path, size_t run);

#endif
