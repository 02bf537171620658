/* Reading the text of a C initialiser, such as ".count = n, .gains.p = 0", for a described struct.
 *
 * In C, a member that is set to zero looks like one that is left out, so tac_add() passes the text
 * too. The compiler has accepted that text, so it is well formed.
 */
#ifndef TACTUS_TYPE_INITIALISER_H
#define TACTUS_TYPE_INITIALISER_H

#include <tactus/type.h>

/* Sets, for each byte of the struct, whether the text names a member that has it. */
void tac__initialiser_mark(const char *text, const tac_type *type, bool *is_named);

/* Whether some value comes with no `.member =`. */
bool tac__initialiser_has_bare_value(const char *text);

/* The first member that is a time and is given a floating number, or NULL. */
const tac_field *tac__initialiser_floating_time(const char *text, const tac_type *type);

/* Whether the text, of a struct that need not be described, has such as `.from = 0.5`. */
bool tac__initialiser_gives_floating(const char *text, const char *designator);

#endif
