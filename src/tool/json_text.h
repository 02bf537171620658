/* JSON that stays text. A trace has millions of values, and few are ever looked into. So the usual
 * spellings are only stepped over here, and json-c is left the rest. */
#ifndef TACTUS_TOOL_JSON_TEXT_H
#define TACTUS_TOOL_JSON_TEXT_H

#include "codec/lines.h"

#include <json-c/json.h>

/* What follows the value at `text`, which is strict JSON with no spaces; or else NULL. */
const char *tac__json_skip(const char *text);

/* Parses all of `text`. A fault is reported as one in `what`, in the current line. To json-c, a
 * NULL object is JSON's null. */
bool tac__json_parse(tac__lines *lines, const char *what, const char *text, json_object **json);

/* Whether two values are the same, however their numbers are spelled or their members ordered. */
bool tac__json_agree(json_object *a, json_object *b);

#endif
