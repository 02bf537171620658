/* Finding the name that somebody meant to type. */
#ifndef TACTUS_CODEC_SUGGEST_H
#define TACTUS_CODEC_SUGGEST_H

#include <stddef.h>

typedef struct tac__suggestion {
    const char *typed;
    size_t length;
    const char *name; /* the nearest so far, or NULL while none is near */
    size_t distance;  /* what the next has to beat */
} tac__suggestion;

tac__suggestion tac__suggestion_for(const char *typed, size_t length);
void tac__suggestion_offer(tac__suggestion *suggestion, const char *name);

#endif
