/* A described value from text that a person typed. */
#ifndef TACTUS_CODEC_PARSE_H
#define TACTUS_CODEC_PARSE_H

#include <tactus/type.h>

/* Reads a bool (true, yes, on, 1), an integer (12, 0x0c, 1e6), a float, an enum's name, a time, a
 * string, bytes (the text itself), or an optional one of these (none). Case and outer spaces count
 * only in strings and bytes. Other types give `TAC_ERR_TYPE`.
 *
 * `value` must hold a valid value, such as all zeros. It is replaced, or on failure unchanged. */
tac_status tac__value_parse(const tac_type *type, const char *text, void *value, tac_error *error);

#endif
