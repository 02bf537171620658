/* The CBOR items of a reply, kept as they go on the wire: each is a field 1 of bytes. A reply may
 * have a million, and protobuf-c would need an array of them, and three passes over it. */
#ifndef TACTUS_REMOTE_ITEMS_H
#define TACTUS_REMOTE_ITEMS_H

#include "base/buffer.h"
#include "remote/reply.h"

#include <tactus/type.h>

/* A reply of several items ends with an empty field. */
enum { TAC__ITEMS_END_BYTES = 2, TAC__ROOM_FOR_ITEMS = TAC__LARGEST_REPLY - TAC__ITEMS_END_BYTES };

/* Any thread. Check the buffer's status. */
void tac__item_add(tac__buffer *items, const tac_type *type, const void *value,
                   const tac_date *epoch);

/* The same, for a byte string. */
void tac__item_add_bytes(tac__buffer *items, const void *bytes, size_t size);

/* The contents and the whole size of the item that starts here. */
ProtobufCBinaryData tac__item_cbor(const char *item);
size_t tac__item_size(const char *item);

/* For a reply that is one item. */
void tac__reply_item(tac__call *call, const tac__buffer *item);

/* For a reply of any number of items, whose `empty` is field 10. */
void tac__reply_items(tac__call *call, const tac__buffer *items);

#endif
