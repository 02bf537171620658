/* Described values from CBOR. Fields are matched by name, in any order, and an error names the path
 * to the one at fault, as in `Packet.commands[1].GoTo.x: expected a number, found a string`. */
#ifndef TACTUS_CODEC_DECODE_H
#define TACTUS_CODEC_DECODE_H

#include "codec/cbor_reader.h"

#include <tactus/type.h>

/* In both, `value` must hold a valid value, such as all zeros. On success it is replaced as by
 * `tac__value_move`, and the caller owns its bytes; on failure it is unchanged. */

/* Reads one item that `tac__cbor_add_value` wrote with no epoch, and restores it bit for bit. */
bool tac__cbor_get_value(tac__cbor_reader *reader, const tac_type *type, void *value);

/* Reads a whole payload from a client, whose times count from `epoch` (NULL is zero). It may leave
 * out optional fields. What a handler would not expect is refused: an enum value with no name,
 * a string with no room for its terminator, or `TAC_TIME_INVALID`. `error` is not NULL. */
tac_status tac__cbor_decode_payload(const void *data, size_t size, const tac_type *type,
                                    void *value, const tac_date *epoch, tac_error *error);

#endif
