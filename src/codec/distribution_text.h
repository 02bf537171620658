/* A distribution as people write it, such as `normal(10min, 3min, min=0)`. */
#ifndef TACTUS_CODEC_DISTRIBUTION_TEXT_H
#define TACTUS_CODEC_DISTRIBUTION_TEXT_H

#include "base/buffer.h"

#include <tactus/distribution.h>

/* On failure `distribution` is unchanged. */
tac_status tac__distribution_parse(const char *text, tac_distribution *distribution,
                                   tac_error *error);

/* It reads back the same. */
void tac__text_add_distribution(tac__buffer *out, const tac_distribution *distribution);

#endif
