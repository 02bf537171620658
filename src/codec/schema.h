/* The JSON Schema of a type, for a client that exchanges its values as CBOR. */
#ifndef TACTUS_CODEC_SCHEMA_H
#define TACTUS_CODEC_SCHEMA_H

#include "base/buffer.h"

#include <tactus/type.h>

/* One whole document, of draft 2020-12. An undescribed part sets the status to `TAC_ERR_TYPE`. */
void tac__schema_add(tac__buffer *out, const tac_type *type);

#endif
