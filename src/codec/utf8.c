#include "codec/utf8.h"

/* Of a character that is not ASCII, by its first byte; or 0 if none starts with that. */
static size_t length_from_lead(uint32_t byte) {
    if (byte < 0xC0 || byte >= 0xF8)
        return 0;
    if (byte < 0xE0)
        return 2;
    return byte < 0xF0 ? 3 : 4;
}

size_t tac__utf8_length(const char *text, size_t size) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    uint32_t code = (uint8_t)text[0];
    if (code < 0x80)
        return 1;
    size_t length = length_from_lead(code);
    if (length == 0 || length > size)
        return 0;
    code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

bool tac__utf8_is_valid(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        size_t length = tac__utf8_length(text + at, size - at);
        if (!length)
            return false;
        at += length;
    }
    return true;
}
