/* <tactus/queue.h> on the radix queue. An entry's tag is its id, and its words hold the payload or
 * point to a box. A cancelled event stays until it surfaces or is swept out. */
#include <tactus/queue.h>

#include "agenda/id_set.h"
#include "queue/radix.h"

enum { CANCELLED_SLACK = 64 };

static_assert(sizeof TAC__MEMBER(tac__entry, words) == TAC__QUEUE_INLINE_BYTES, "payloads fit");

/* The bytes of a released box stay as they are until it is taken again. */
typedef struct box {
    struct box *next_spare;
    char bytes[];
} box;

typedef struct tac__queue_core {
    tac__radix radix;
    uint64_t last_id;
    bool tracking;      /* from the first cancel on, so that other queues pay nothing */
    size_t cancelled;   /* entries that are not in `pending` */
    size_t box_size;    /* of its bytes; zero when payloads are inline */
    size_t time_offset; /* in a box */
    box *spare_boxes;
    tac__id_set pending; /* when tracking */
    int (*compare)(const void *a, const void *b);
    TAC__VECTOR(char) ties;
} core;

/* Boxes. */

static box *box_of(const tac__entry *entry) {
    box *boxed;
    memcpy(&boxed, entry->words, sizeof boxed);
    return boxed;
}

static const char *bytes_of(const core *self, const tac__entry *entry) {
    return self->box_size ? box_of(entry)->bytes : (const char *)entry->words;
}

static box *take_box(core *self, tac__entry *entry) {
    box *taken = self->spare_boxes;
    if (taken)
        self->spare_boxes = taken->next_spare;
    else
        taken = tac__arena_take(&self->radix.arena, sizeof(box) + self->box_size, alignof(box));
    memcpy(entry->words, &taken, sizeof taken);
    return taken;
}

static void release_box(core *self, const tac__entry *entry) {
    if (!self->box_size)
        return;
    box_of(entry)->next_spare = self->spare_boxes;
    self->spare_boxes = box_of(entry);
}

static int compare_boxed(const tac__entry *a, const tac__entry *b, void *context) {
    const core *self = context;
    return self->compare(box_of(a)->bytes + self->time_offset,
                         box_of(b)->bytes + self->time_offset);
}

/* Making and freeing. */

static bool make_core(tac__queue *queue, size_t box_size, size_t time_offset) {
    core *self = queue->core = tac__block_new(NULL, sizeof *self);
    if (!self)
        return false;
    *self = (core){.box_size = box_size, .time_offset = time_offset, .compare = queue->compare};
    tac__radix_init(&self->radix, NULL, self->compare ? &(tac__order){compare_boxed, self} : NULL);
    return true;
}

void tac__queue_free(tac__queue *queue) {
    core *self = queue->core;
    if (!self)
        return;
    tac__vector_free(NULL, &self->ties);
    tac__id_set_free(&self->pending);
    tac__radix_free(&self->radix);
    tac__block_free(NULL, self, sizeof *self);
    queue->core = NULL;
}

tac_status tac__queue_set_order(tac__queue *queue, int (*compare)(const void *a, const void *b)) {
    if (queue->core)
        return TAC_ERR_STATE;
    queue->compare = compare;
    return TAC_OK;
}

size_t tac__queue_length(const tac__queue *queue) {
    return queue->core ? queue->core->radix.count - queue->core->cancelled : 0;
}

/* Scheduling. */

TAC__INLINE bool push(core *self, const tac__entry *entry) {
    bool noted = !self->tracking || tac__id_set_add(&self->pending, entry->tag.number);
    if (noted && tac__radix_push(&self->radix, *entry))
        return true;
    tac__id_set_remove(&self->pending, entry->tag.number);
    release_box(self, entry);
    return false;
}

TAC__INLINE tac_queue_id push_new(core *self, tac__entry *entry) {
    entry->tag.number = self->last_id + 1;
    return push(self, entry) ? (tac_queue_id)++self->last_id : TAC_ERR_MEMORY;
}

/* Not inlined, so that the usual push has no registers to save. */
__attribute__((noinline)) static tac_queue_id push_inline_slowly(tac__queue *queue, uint64_t key,
                                                                 uint64_t first, uint64_t second) {
    if (!queue->core && !make_core(queue, 0, 0))
        return TAC_ERR_MEMORY;
    return push_new(queue->core, &(tac__entry){.key = key, .words = {first, second}});
}

tac_queue_id tac__queue_push_inline(tac__queue *queue, uint64_t key, uint64_t first,
                                    uint64_t second) {
    core *self = queue->core;
    if (TAC__UNLIKELY(!self || self->tracking || !tac__radix_is_ready(&self->radix, key)))
        return push_inline_slowly(queue, key, first, second);
    tac__bucket *bucket = tac__radix_bucket(&self->radix, key);
    if (TAC__UNLIKELY(bucket->top == bucket->end))
        return push_inline_slowly(queue, key, first, second);
    uint64_t id = ++self->last_id;
    self->radix.count++;
    *bucket->top++ = (tac__entry){key, {.number = id}, {first, second}};
    return (tac_queue_id)id;
}

tac_queue_id tac__queue_push_boxed(tac__queue *queue, tac__queue_shape shape, uint64_t key,
                                   const void *time, const void *payload) {
    if (shape.clock == TAC__CLOCK_OTHER && !queue->compare)
        return TAC_ERR_STATE;
    size_t time_size = queue->compare ? shape.time_size : 0;
    if (!queue->core && !make_core(queue, shape.payload_size + time_size, shape.payload_size))
        return TAC_ERR_MEMORY;
    tac__entry entry = {.key = key};
    box *boxed = take_box(queue->core, &entry);
    if (!boxed)
        return TAC_ERR_MEMORY;
    memcpy(boxed->bytes, payload, shape.payload_size);
    memcpy(boxed->bytes + shape.payload_size, time, time_size);
    return push_new(queue->core, &entry);
}

/* Popping. */

static bool is_cancelled(const core *self, const tac__entry *entry) {
    return self->cancelled && !tac__id_set_has(&self->pending, entry->tag.number);
}

/* Removes the entry that was just peeked at. False if it had been cancelled. */
static bool remove_earliest(core *self, const tac__entry *entry) {
    bool pending = !self->tracking || tac__id_set_remove(&self->pending, entry->tag.number);
    if (!pending)
        self->cancelled--;
    release_box(self, entry);
    tac__radix_pop(&self->radix);
    return pending;
}

static tac__queue_event event_of(const core *self, const tac__entry *entry) {
    return entry ? (tac__queue_event){entry->key, bytes_of(self, entry)} : (tac__queue_event){0};
}

tac__queue_event tac__queue_peek(tac__queue *queue) {
    core *self = queue->core;
    const tac__entry *entry = self ? tac__radix_peek(&self->radix) : NULL;
    while (entry && is_cancelled(self, entry)) {
        remove_earliest(self, entry);
        entry = tac__radix_peek(&self->radix);
    }
    return event_of(self, entry);
}

__attribute__((noinline)) static tac__queue_event pop_slowly(core *self) {
    const tac__entry *entry = self ? tac__radix_peek(&self->radix) : NULL;
    while (entry && !remove_earliest(self, entry))
        entry = tac__radix_peek(&self->radix);
    return event_of(self, entry);
}

tac__queue_event tac__queue_pop(tac__queue *queue) {
    core *self = queue->core;
    if (TAC__UNLIKELY(!self || self->tracking || self->box_size ||
                      self->radix.head == self->radix.tail))
        return pop_slowly(self);
    const tac__entry *entry = self->radix.head;
    tac__radix_pop(&self->radix);
    return event_of(self, entry);
}

/* The caller has peeked, so the earliest entry is not a cancelled one. Room for the whole queue is
 * reserved first, so that a failure loses nothing. Pages that stay untouched take no memory. */
ptrdiff_t tac__queue_pop_ties(tac__queue *queue, size_t payload_size, void *payloads) {
    core *self = queue->core;
    if (!tac__vector_reserve(NULL, &self->ties, tac__queue_length(queue) * payload_size))
        return TAC_ERR_MEMORY;
    const tac__entry *entry = tac__radix_peek(&self->radix);
    const tac__entry first = *entry;
    size_t count = 0;
    do {
        if (remove_earliest(self, entry))
            memcpy(self->ties.items + count++ * payload_size, bytes_of(self, entry), payload_size);
        entry = tac__radix_peek_tie(&self->radix, first.key);
    } while (entry && (!self->compare || compare_boxed(&first, entry, self) == 0));
    memcpy(payloads, &self->ties.items, sizeof self->ties.items);
    return (ptrdiff_t)count;
}

/* Cancelling. */

typedef struct {
    core *self;
    uint64_t id;
    bool found;
} first_cancel;

/* The first cancel goes through the whole queue, to remove its event and put all others in
 * `pending`. If memory runs out for that set, the next cancel does the same, so none ever fails. */
static bool keep_and_note(tac__entry *entry, void *context) {
    first_cancel *cancel = context;
    core *self = cancel->self;
    if (entry->tag.number == cancel->id) {
        cancel->found = true;
        release_box(self, entry);
        return false;
    }
    self->tracking = self->tracking && tac__id_set_add(&self->pending, entry->tag.number);
    return true;
}

static bool cancel_first(core *self, uint64_t id) {
    first_cancel cancel = {.self = self, .id = id};
    self->tracking = true;
    tac__radix_filter(&self->radix, keep_and_note, &cancel);
    if (!self->tracking)
        tac__id_set_free(&self->pending);
    return cancel.found;
}

static bool keep_pending(tac__entry *entry, void *context) {
    bool cancelled = is_cancelled(context, entry);
    if (cancelled)
        release_box(context, entry);
    return !cancelled;
}

bool tac__queue_cancel(tac__queue *queue, tac_queue_id id) {
    core *self = queue->core;
    if (!self || id <= 0)
        return false;
    if (!self->tracking)
        return cancel_first(self, (uint64_t)id);
    if (!tac__id_set_remove(&self->pending, (uint64_t)id))
        return false;
    if (++self->cancelled > self->radix.count / 2 + CANCELLED_SLACK) {
        tac__radix_filter(&self->radix, keep_pending, self);
        self->cancelled = 0;
    }
    return true;
}

/* Copying. */

typedef struct {
    const core *source;
    core *target;
    bool failed;
} copying;

static bool push_copy(core *target, const tac__entry *original) {
    tac__entry entry = *original;
    if (target->box_size) {
        box *boxed = take_box(target, &entry);
        if (!boxed)
            return false;
        memcpy(boxed->bytes, box_of(original)->bytes, target->box_size);
    }
    return push(target, &entry);
}

static bool keep_and_copy(tac__entry *entry, void *context) {
    copying *copy = context;
    if (!copy->failed && !is_cancelled(copy->source, entry))
        copy->failed = !push_copy(copy->target, entry);
    return true;
}

static bool copy_core(tac__queue *target, core *source) {
    if (!make_core(target, source->box_size, source->time_offset))
        return false;
    target->core->last_id = source->last_id;
    copying copy = {.source = source, .target = target->core};
    tac__radix_filter(&source->radix, keep_and_copy, &copy);
    return !copy.failed;
}

tac_status tac__queue_copy(tac__queue *target, tac__queue *source) {
    tac__queue copy = {.compare = source->compare};
    if (source->core && !copy_core(&copy, source->core)) {
        tac__queue_free(&copy);
        return TAC_ERR_MEMORY;
    }
    tac__queue_free(target);
    *target = copy;
    return TAC_OK;
}
