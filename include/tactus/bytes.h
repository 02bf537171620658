/** @file
 * Variable-length payloads: immutable, reference-counted bytes. Safe on any thread.
 */
#ifndef TACTUS_BYTES_H
#define TACTUS_BYTES_H

#include <tactus/status.h>

TAC__BEGIN_API

/** A reference to immutable bytes. All zeros is the empty value, which needs no release.
 *
 * Only the library's functions make one: do not point it at memory of your own, or shorten it.
 */
typedef struct tac_bytes {
    /** The bytes, with a zero after the last so that text can be printed. NULL when empty.
     * The alignment marks every struct that holds bytes, so an undescribed one is caught. */
    alignas(16) const uint8_t *data;
    size_t size; /**< How many bytes there are. */
} tac_bytes;

/** Copies `size` bytes into a new buffer. The caller owns the reference, and releases it. */
tac_status tac_bytes_new(tac_bytes *bytes, const void *data, size_t size);

/** Takes another reference to the same buffer, and returns it. */
tac_bytes tac_bytes_retain(tac_bytes bytes);

/** Gives up a reference, and leaves `bytes` empty. */
void tac_bytes_release(tac_bytes *bytes);

/** The bytes as a C string, which ends at their first zero. It is `""` for the empty value. */
TAC__INLINE const char *tac_bytes_text(tac_bytes bytes) {
    return bytes.data ? (const char *)bytes.data : "";
}

TAC__END_API

#endif
