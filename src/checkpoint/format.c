#include "checkpoint/format.h"

#include "base/memory.h"
#include "os/libc.h"

#include <errno.h>
#include <inttypes.h>
#include <uv.h>
#include <xxhash.h>

/* The tag that marks a file as CBOR, the head of an array, and the first of its five items. The
 * others are the version, the size, the body and the checksum. */
#define SIGNATURE "\xD9\xD9\xF7\x85\x71tactus checkpoint"

enum {
    VERSION = 2,
    VERSION_1_ITEMS = 4, /* of its body, which has no resolution and no faults */
    WORD_HEAD = 0x48, /* a word is a CBOR string of eight bytes, big-endian, so its size is fixed */
    WORD_SIZE = 9,
    VERSION_AT = sizeof SIGNATURE - 1,
    SIZE_AT = VERSION_AT + 1,
    BODY_AT = SIZE_AT + WORD_SIZE,
};

bool tac__cbor_get_record(tac__cbor_reader *reader, size_t items) {
    size_t count;
    if (!tac__cbor_get_array(reader, &count))
        return false;
    if (count != items)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "expected %zu items, found %zu", items,
                              count);
    return true;
}

bool tac__cbor_copy(tac__cbor_reader *reader, tac__buffer *out) {
    const uint8_t *start = reader->at;
    if (!tac__cbor_skip(reader))
        return false;
    tac__buffer_add(out, start, (size_t)(reader->at - start));
    return true;
}

bool tac__cbor_take_null(tac__cbor_reader *reader) {
    enum { NULL_BYTE = 0xF6 };
    bool is_null = !reader->failed && reader->at != reader->end && *reader->at == NULL_BYTE;
    if (is_null)
        reader->at++;
    return is_null;
}

/* The frame. */

static void store_word(uint8_t *at, uint64_t word) {
    at[0] = WORD_HEAD;
    for (size_t i = WORD_SIZE - 1; i > 0; i--, word >>= 8)
        at[i] = (uint8_t)word;
}

static uint64_t load_word(const uint8_t *at) {
    uint64_t word = 0;
    for (size_t i = 1; i < WORD_SIZE; i++)
        word = word << 8 | at[i];
    return word;
}

void tac__frame_begin(tac__buffer *out) {
    char head[BODY_AT] = SIGNATURE;
    head[VERSION_AT] = VERSION;
    tac__buffer_add(out, head, sizeof head);
}

void tac__frame_end(tac__buffer *out) {
    if (out->status || !tac__buffer_room(out, WORD_SIZE))
        return;
    uint8_t *data = (uint8_t *)out->data;
    store_word(data + SIZE_AT, out->size + WORD_SIZE);
    store_word(data + out->size, XXH3_64bits(data, out->size));
    out->size += WORD_SIZE;
}

static bool starts_with_signature(const uint8_t *data, size_t size) {
    return size == 0 || memcmp(data, SIGNATURE, TAC__MIN(size, VERSION_AT)) == 0;
}

bool tac__frame_may_go_on(const void *data, size_t size) {
    const uint8_t *bytes = data;
    return starts_with_signature(bytes, size) &&
           (size < BODY_AT || size <= load_word(bytes + SIZE_AT));
}

static bool check_signature(tac__cbor_reader *reader, const uint8_t *data, size_t size) {
    if (size == 0)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is empty");
    if (!starts_with_signature(data, size))
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is not a Tactus checkpoint");
    if (size > VERSION_AT && (data[VERSION_AT] < 1 || data[VERSION_AT] > VERSION))
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "it has format version %d, and this library reads up to version %d",
                              data[VERSION_AT], VERSION);
    if (size < BODY_AT + WORD_SIZE)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is truncated, after %zu bytes", size);
    return true;
}

static bool check_size_and_checksum(tac__cbor_reader *reader, const uint8_t *data, size_t size) {
    uint64_t declared = load_word(data + SIZE_AT);
    if (size < declared)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "it is truncated, after %zu of %" PRIu64 " bytes", size, declared);
    if (size > declared)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "it is corrupt: it goes on past its %" PRIu64 " bytes", declared);
    uint8_t checksum[WORD_SIZE];
    store_word(checksum, XXH3_64bits(data, size - WORD_SIZE));
    if (memcmp(checksum, data + size - WORD_SIZE, WORD_SIZE) != 0)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is corrupt: its checksum does not match");
    return true;
}

/* The head. */

static bool read_time(tac__head *head, tac__cbor_reader *body) {
    if (!tac__cbor_get_signed(body, &head->time))
        return false;
    head->time = TAC__MIN(head->time, TAC_TIME_MAX);
    return head->time >= 0 || tac__cbor_fail(body, TAC_ERR_FORMAT, "its time is negative");
}

static bool read_epoch(tac__head *head, tac__cbor_reader *body) {
    head->has_epoch = !tac__cbor_take_null(body);
    if (!head->has_epoch)
        return true;
    uint64_t nanoseconds;
    if (!tac__cbor_get_record(body, TAC__PAIR_ITEMS) ||
        !tac__cbor_get_signed(body, &head->epoch.seconds) ||
        !tac__cbor_get_unsigned(body, &nanoseconds))
        return false;
    head->epoch.nanoseconds = (uint32_t)TAC__MIN(nanoseconds, UINT32_MAX);
    return tac_date_is_valid(head->epoch) ||
           tac__cbor_fail(body, TAC_ERR_FORMAT, "its epoch is not a date");
}

static bool step_over(tac__cbor_reader *body, tac__cbor_reader *item) {
    *item = *body;
    return tac__cbor_skip(body);
}

static bool read_additions(tac__head *head, tac__cbor_reader *body) {
    static const uint8_t empty_array = 0x80;
    head->digits = TAC__NANOSECOND_DIGITS;
    head->faults = tac__cbor_open(&empty_array, 1, body->error);
    if (head->version == 1)
        return tac__cbor_get_record(body, VERSION_1_ITEMS);
    return tac__cbor_get_record(body, TAC__BODY_ITEMS) &&
           tac__cbor_get_resolution(body, &head->digits) && step_over(body, &head->faults);
}

bool tac__head_peek(tac__head *head, const void *data, size_t size, tac_error *error) {
    tac__cbor_reader whole = tac__cbor_open(data, size, error);
    if (!check_signature(&whole, data, size))
        return false;
    *head = (tac__head){.version = whole.at[VERSION_AT]};
    head->models = tac__cbor_open(whole.at + BODY_AT, size - BODY_AT - WORD_SIZE, error);
    tac__cbor_reader *body = &head->models;
    return read_additions(head, body) && read_time(head, body) && read_epoch(head, body) &&
           step_over(body, &head->features);
}

bool tac__head_read(tac__head *head, const void *data, size_t size, tac_error *error) {
    tac__cbor_reader whole = tac__cbor_open(data, size, error);
    return check_signature(&whole, data, size) && check_size_and_checksum(&whole, data, size) &&
           tac__head_peek(head, data, size, error);
}

bool tac__get_model_entry(tac__cbor_reader *models, tac__span *path, tac__span *part) {
    tac__cbor_item tag;
    if (!tac__cbor_get_span(models, path) || !tac__cbor_next(models, &tag))
        return false;
    if (tag.kind != TAC__CBOR_TAG || tag.number != TAC__EMBEDDED_CBOR)
        return tac__cbor_mismatch(models, "a model's part", &tag);
    return tac__cbor_get_span(models, part);
}

/* On disk. */

enum { FIRST_READ = 64 << 10 };

static int read_while(FILE *file, tac__buffer *contents,
                      bool (*wants_more)(const void *data, size_t size)) {
    while (wants_more(contents->data, contents->size)) {
        char *end = tac__buffer_room(contents, FIRST_READ);
        if (!end)
            return UV_ENOMEM;
        size_t count = fread(end, 1, contents->capacity - contents->size, file);
        if (!count)
            return ferror(file) ? tac__error_of_errno(errno) : 0;
        contents->size += count;
    }
    return 0;
}

static int read_file(const char *path, tac__buffer *contents,
                     bool (*wants_more)(const void *data, size_t size)) {
    FILE *file = tac__fopen(path, false);
    if (!file)
        return tac__error_of_errno(errno);
    int code = read_while(file, contents, wants_more);
    fclose(file);
    return code;
}

static bool lacks_head(const void *data, size_t size) {
    tac__head head;
    tac_error ignored;
    return tac__frame_may_go_on(data, size) && !tac__head_peek(&head, data, size, &ignored);
}

int tac__checkpoint_read(const char *path, tac__buffer *contents) {
    return read_file(path, contents, tac__frame_may_go_on);
}

int tac__checkpoint_read_head(const char *path, tac__buffer *contents) {
    return read_file(path, contents, lacks_head);
}
