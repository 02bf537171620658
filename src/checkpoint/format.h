/* The layout of a checkpoint, as docs/formats.md gives it: its frame, its head and its arrays. */
#ifndef TACTUS_CHECKPOINT_FORMAT_H
#define TACTUS_CHECKPOINT_FORMAT_H

#include "base/buffer.h"
#include "checkpoint/convert.h"
#include "model/class.h"
#include "os/replace.h"

/* The lengths of arrays. */
enum {
    TAC__BODY_ITEMS = 6,
    TAC__MODEL_ITEMS = 8,
    TAC__EVENT_ITEMS = 8,
    TAC__MESSAGE_ITEMS = 7,
    TAC__RHYTHM_ITEMS = 3,
    TAC__PAIR_ITEMS = 2,
};

/* The tag of a byte string that holds CBOR, which a reader can step over without parsing it. */
enum { TAC__EMBEDDED_CBOR = 24 };

/* The body is added to an empty buffer between these two. */
void tac__frame_begin(tac__buffer *out);
void tac__frame_end(tac__buffer *out);

/* Whether reading on could make a checkpoint of these first bytes of a file. */
bool tac__frame_may_go_on(const void *data, size_t size);

/* All of a checkpoint that comes before its models. */
typedef struct tac__head {
    int version;
    int digits;    /* of its resolution */
    tac_time time; /* in that, until a restorer is opened */
    bool has_epoch;
    tac_date epoch;
    tac__cbor_reader faults, features, models; /* each is at the start of its array or map */
} tac__head;

/* Checks the frame, and reads the head. */
bool tac__head_read(tac__head *head, const void *data, size_t size, tac_error *error);

/* Reads the head from the first bytes of a file, which cannot show that it is undamaged. */
bool tac__head_peek(tac__head *head, const void *data, size_t size, tac_error *error);

/* Reads one entry of the map of models. */
bool tac__get_model_entry(tac__cbor_reader *models, tac__span *path, tac__span *part);

/* The head of an array that must have this many items. */
bool tac__cbor_get_record(tac__cbor_reader *reader, size_t items);

/* Steps over one item, and adds it to `out` as it is. */
bool tac__cbor_copy(tac__cbor_reader *reader, tac__buffer *out);

/* Steps over a null, if that is next. */
bool tac__cbor_take_null(tac__cbor_reader *reader);

#define TAC__PORTS_WITH_STATE (TAC_PORT_OBSERVABLE | TAC_PORT_TIMER)

static inline size_t tac__members_with_state(const tac__class *class_) {
    size_t count = 0;
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        if (info->kind & TAC__PORTS_WITH_STATE)
            count++;
    return count;
}

/* Checkpoints on disk. Each of these returns 0, or an error code of libuv. */

/* Reads to the end, or until that cannot make a checkpoint of it. */
int tac__checkpoint_read(const char *path, tac__buffer *contents);

/* Reads only so far as to have the head. */
int tac__checkpoint_read_head(const char *path, tac__buffer *contents);

#endif
