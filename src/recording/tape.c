#include "recording/tape.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/libc.h"

#include <errno.h>
#include <inttypes.h>
#include <xxhash.h>

#define SIGNATURE "\x89tactus recording\r\n"

enum { SIGNATURE_SIZE = sizeof SIGNATURE - 1, VERSION = 2, LARGEST_READ = 1 << 20 };

/* Big-endian. The complement tells a damaged size from a file that was cut short. */
typedef struct {
    uint32_t size, complement, checksum;
} record_head;

void tac__tape_add_signature(tac__tape_writer *writer) {
    tac__buffer_add_text(&writer->out, SIGNATURE);
    tac__buffer_add_char(&writer->out, VERSION);
}

tac__buffer *tac__tape_begin(tac__tape_writer *writer) {
    writer->record_at = writer->out.size;
    tac__buffer_add(&writer->out, &(record_head){0}, sizeof(record_head));
    return &writer->out;
}

void tac__tape_end(tac__tape_writer *writer) {
    tac__buffer *out = &writer->out;
    size_t size = out->size - writer->record_at - sizeof(record_head);
    if (!out->status && size > TAC__LARGEST_RECORD)
        out->status = TAC_ERR_LIMIT;
    if (out->status) {
        out->size = writer->record_at;
        return;
    }
    char *start = out->data + writer->record_at;
    writer->checksum = XXH32(start + sizeof(record_head), size, writer->checksum);
    record_head head = {tac__big_endian((uint32_t)size), tac__big_endian(~(uint32_t)size),
                        tac__big_endian(writer->checksum)};
    memcpy(start, &head, sizeof head);
}

static tac_status read_exactly(FILE *file, void *data, size_t size, tac_error *error) {
    if (fread(data, 1, size, file) == size)
        return TAC_OK;
    if (!ferror(file))
        return TAC_IDLE;
    return tac__error_set(error, TAC_ERR_IO, "%s", tac__system_error(errno));
}

tac_status tac__tape_check_signature(tac__tape_reader *reader, tac_error *error) {
    unsigned char start[SIGNATURE_SIZE + 1];
    tac_status status = read_exactly(reader->file, start, sizeof start, error);
    if (status < 0)
        return status;
    if (status || memcmp(start, SIGNATURE, SIGNATURE_SIZE) != 0)
        return tac__error_set(error, TAC_ERR_FORMAT, "it is not a Tactus recording");
    reader->version = start[SIGNATURE_SIZE];
    if (reader->version < 1 || reader->version > VERSION)
        return tac__error_set(error, TAC_ERR_FORMAT,
                              "it has format version %d, and this library reads up to version %d",
                              reader->version, VERSION);
    reader->next_at = sizeof start;
    return TAC_OK;
}

/* Piece by piece, so that memory follows what the file has, and not what it claims. */
static tac_status read_contents(tac__tape_reader *reader, size_t size, tac_error *error) {
    tac__buffer *record = &reader->record;
    tac_status status = TAC_OK;
    record->size = 0;
    while (!status && record->size < size) {
        size_t piece = TAC__MIN(size - record->size, LARGEST_READ);
        char *room = tac__buffer_room(record, piece);
        if (!room)
            return tac__error_no_memory(error);
        status = read_exactly(reader->file, room, piece, error);
        record->size += piece;
    }
    return status;
}

static tac_status refuse_damage(const tac__tape_reader *reader, tac_error *error) {
    return tac__error_set(error, TAC_ERR_FORMAT, "the record at byte %" PRIu64 " is damaged",
                          reader->record_at);
}

tac_status tac__tape_next(tac__tape_reader *reader, tac_error *error) {
    reader->record_at = reader->next_at;
    record_head head;
    tac_status status = read_exactly(reader->file, &head, sizeof head, error);
    if (status)
        return status;
    uint32_t size = tac__big_endian(head.size);
    if (head.complement != ~head.size || size == 0 || size > TAC__LARGEST_RECORD)
        return refuse_damage(reader, error);
    status = read_contents(reader, size, error);
    if (status)
        return status;
    reader->next_at += sizeof head + size;
    reader->checksum = XXH32(reader->record.data, size, reader->checksum);
    return reader->checksum == tac__big_endian(head.checksum) ? TAC_OK
                                                              : refuse_damage(reader, error);
}
