#include "tool/lines.h"

#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>

enum { LONGEST_LINE_MIB = 64 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool tac__lines_fail(tac__lines *lines, const char *format, ...) {
    char cause[TAC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!lines->error->status)
        tac__error_set(lines->error, TAC_ERR_FORMAT, "%s:%" PRIu64 ": %s", lines->name,
                       lines->next.lines_before, cause);
    return false;
}

static bool fail_to(tac__lines *lines, const char *action) {
    tac__error_set(lines->error, TAC_ERR_IO, "cannot %s %s: %s", action, lines->name,
                   strerror(errno));
    return false;
}

static bool ends_line(int byte) {
    return byte == EOF || byte == '\n' || byte == '\r';
}

static bool takes_line_feed(FILE *stream) {
    int next = getc_unlocked(stream);
    if (next != '\n')
        ungetc(next, stream);
    return next == '\n';
}

/* Returns the byte that stopped it, or EOF. */
static int read_line(tac__lines *lines) {
    tac__buffer *text = &lines->text;
    text->size = 0;
    int byte = getc_unlocked(lines->stream);
    while (byte && !ends_line(byte) && text->size < LONGEST_LINE_MIB << 20 && !text->status) {
        tac__buffer_add_char(text, (char)byte);
        byte = getc_unlocked(lines->stream);
    }
    lines->next.offset += (off_t)text->size;
    if (byte != EOF)
        lines->next.offset += byte == '\r' && takes_line_feed(lines->stream) ? 2 : 1;
    lines->next.lines_before++;
    return byte;
}

static void drop_byte_order_mark(tac__buffer *text) {
    size_t size = strlen(BYTE_ORDER_MARK);
    if (strncmp(text->data, BYTE_ORDER_MARK, size) != 0)
        return;
    text->size -= size;
    memmove(text->data, text->data + size, text->size + 1);
}

bool tac__lines_next(tac__lines *lines) {
    if (lines->error->status)
        return false;
    int end = read_line(lines);
    if (ferror_unlocked(lines->stream))
        return fail_to(lines, "read");
    if (!tac__buffer_text(&lines->text))
        return tac__lines_fail(lines, "out of memory");
    if (end == 0)
        return tac__lines_fail(lines, "this is binary or UTF-16, and a trace is UTF-8 text");
    if (!ends_line(end))
        return tac__lines_fail(lines, "a line may have %d MiB at most", LONGEST_LINE_MIB);
    drop_byte_order_mark(&lines->text);
    return end != EOF || lines->text.size > 0;
}

bool tac__lines_seek(tac__lines *lines, tac__line_start start) {
    lines->next = start;
    if (fseeko(lines->stream, start.offset, SEEK_SET) != 0)
        return fail_to(lines, "go back in");
    return true;
}
