/* Reading a time as people type it. */
#ifndef TACTUS_CODEC_TIME_PARSE_H
#define TACTUS_CODEC_TIME_PARSE_H

#include "base/time.h"

/* tac_time_parse() into a count in any resolution. */
tac_status tac__time_parse_in(const char *text, int digits, int64_t *time, tac_error *error);

#endif
