#include "codec/lines.h"

#include "base/error.h"
#include "os/libc.h"

#include <errno.h>
#include <inttypes.h>

enum { BLOCK = 64 << 10, LONGEST_LINE_MIB = 64 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

bool tac__lines_vfail(tac__lines *lines, const char *format, va_list arguments) {
    char cause[TAC_MESSAGE_SIZE];
    vsnprintf(cause, sizeof cause, format, arguments);
    if (!lines->error->status)
        tac__error_set(lines->error, TAC_ERR_FORMAT, "%s:%" PRIu64 ": %s", lines->name,
                       lines->start.lines_before + 1, cause);
    return false;
}

bool tac__lines_fail(tac__lines *lines, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tac__lines_vfail(lines, format, arguments);
    va_end(arguments);
    return false;
}

static bool fail_to(tac__lines *lines, const char *action) {
    tac__error_set(lines->error, TAC_ERR_IO, "cannot %s %s: %s", action, lines->name,
                   strerror(errno));
    return false;
}

/* Drops what comes before the current line, and reads on. False if there is no more. */
static bool refill(tac__lines *lines) {
    tac__buffer *block = &lines->block;
    size_t dropped = lines->text ? (size_t)(lines->text - block->data) : 0;
    if (dropped)
        memmove(block->data, lines->text, block->size - dropped);
    block->size -= dropped;
    lines->unread -= dropped;
    char *room = tac__buffer_room(block, BLOCK + 1);
    lines->text = block->data;
    if (!room) {
        tac__error_no_memory(lines->error);
        return false;
    }
    size_t count = fread(room, 1, BLOCK, lines->stream);
    block->size += count;
    room[count] = '\0';
    return ferror(lines->stream) ? fail_to(lines, "read") : count > 0;
}

static bool is_too_long(const tac__lines *lines, size_t size) {
    return lines->block.data + lines->unread + size - lines->text > LONGEST_LINE_MIB << 20;
}

/* The length of the next line, once that and the byte after its end are in the block. */
static size_t measure_next(tac__lines *lines) {
    size_t size = 0;
    do {
        size += strcspn(lines->block.data + lines->unread + size, "\r\n");
    } while (lines->unread + size + 1 >= lines->block.size && !is_too_long(lines, size) &&
             refill(lines));
    return size;
}

/* Steps over the next line, and returns it; or NULL. */
static char *take_next(tac__lines *lines, size_t *size) {
    *size = measure_next(lines);
    char *line = lines->block.data + lines->unread;
    char *end = line + *size;
    bool is_last = lines->unread + *size == lines->block.size;
    if (is_too_long(lines, *size))
        tac__lines_fail(lines, "a line may have %d MiB at most", LONGEST_LINE_MIB);
    else if (!*end && !is_last)
        tac__lines_fail(lines, "this is binary or UTF-16, and must be UTF-8 text");
    if (lines->error->status || (is_last && *size == 0))
        return NULL;
    size_t taken = *size + (is_last ? 0 : 1) + (end[0] == '\r' && end[1] == '\n' ? 1 : 0);
    lines->unread += taken;
    lines->next = (tac__line_start){lines->next.offset + taken, lines->next.lines_before + 1};
    *end = '\0';
    return line;
}

bool tac__lines_next(tac__lines *lines) {
    if (lines->error->status || (!lines->text && !refill(lines)))
        return false;
    lines->start = lines->next;
    lines->text = lines->block.data + lines->unread;
    if (!take_next(lines, &lines->size))
        return false;
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (lines->size >= mark && memcmp(lines->text, BYTE_ORDER_MARK, mark) == 0) {
        lines->text += mark;
        lines->size -= mark;
    }
    return true;
}

bool tac__lines_extend(tac__lines *lines) {
    size_t size;
    const char *line = take_next(lines, &size);
    if (!line)
        return false;
    lines->text[lines->size++] = '\n';
    memmove(lines->text + lines->size, line, size + 1);
    lines->size += size;
    return true;
}

bool tac__lines_seek(tac__lines *lines, tac__line_start start) {
    lines->next = start;
    lines->text = NULL;
    lines->block.size = lines->unread = 0;
    if (tac__fseek(lines->stream, start.offset) != 0)
        return fail_to(lines, "go back in");
    return true;
}

void tac__lines_free(tac__lines *lines) {
    tac__buffer_free(&lines->block);
}
