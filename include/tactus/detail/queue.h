/* What the macros of <tactus/queue.h> expand to: type checks, and the step from types to bytes. */
#ifndef TACTUS_DETAIL_QUEUE_H
#define TACTUS_DETAIL_QUEUE_H

#include <string.h>
#include <tactus/status.h>

TAC__BEGIN_API

typedef enum tac__clock {
    TAC__CLOCK_UNSIGNED,
    TAC__CLOCK_SIGNED,
    TAC__CLOCK_DOUBLE,
    TAC__CLOCK_OTHER
} tac__clock;

/* A queue's types, as constants that the inline functions below fold away. */
typedef struct tac__queue_shape {
    tac__clock clock;
    size_t time_size, payload_size;
} tac__queue_shape;

typedef struct tac__queue {
    struct tac__queue_core *core; /* made by the first event */
    int (*compare)(const void *a, const void *b);
} tac__queue;

/* An event, until the next call on its queue. `bytes` is NULL when there is none. They hold the
 * payload, and after it the time if that has no key. */
typedef struct tac__queue_event {
    uint64_t key;
    const char *bytes;
} tac__queue_event;

enum { TAC__QUEUE_INLINE_BYTES = 2 * sizeof(uint64_t) };

int64_t tac__queue_push_inline(tac__queue *queue, uint64_t key, uint64_t first, uint64_t second);
int64_t tac__queue_push_boxed(tac__queue *queue, tac__queue_shape shape, uint64_t key,
                              const void *time, const void *payload);
tac__queue_event tac__queue_peek(tac__queue *queue);
tac__queue_event tac__queue_pop(tac__queue *queue);
ptrdiff_t tac__queue_pop_ties(tac__queue *queue, size_t payload_size, void *payloads);
bool tac__queue_cancel(tac__queue *queue, int64_t id);
size_t tac__queue_length(const tac__queue *queue);
tac_status tac__queue_set_order(tac__queue *queue, int (*compare)(const void *a, const void *b));
tac_status tac__queue_copy(tac__queue *target, tac__queue *source);
void tac__queue_free(tac__queue *queue);

TAC__END_API

/* Types. */

#define TAC__QUEUE_TIME(queue) __typeof__(*(queue)->tac__time_type)
#define TAC__QUEUE_PAYLOAD(queue) __typeof__(*(queue)->tac__payload_type)
#define TAC__QUEUE_CLOCK(queue) TAC__CLOCK_OF(TAC__QUEUE_TIME(queue))
#define TAC__QUEUE_SHAPE(queue)                                                  \
    tac__queue_shape_of(TAC__QUEUE_CLOCK(queue), sizeof(TAC__QUEUE_TIME(queue)), \
                        sizeof(TAC__QUEUE_PAYLOAD(queue)))

#define TAC__CLOCK_OF(T)                                                              \
    (TAC__SAME(T, uint64_t) || TAC__SAME(T, unsigned long long) ? TAC__CLOCK_UNSIGNED \
     : TAC__SAME(T, int64_t) || TAC__SAME(T, long long)         ? TAC__CLOCK_SIGNED   \
     : TAC__SAME(T, double)                                     ? TAC__CLOCK_DOUBLE   \
                                                                : TAC__CLOCK_OTHER)
#define TAC__IS_NARROW_NUMBER(T) \
    ((TAC__IS_INTEGER(T) || TAC__IS_FLOATING(T)) && sizeof(T) < sizeof(uint64_t))

#ifdef __cplusplus
#define TAC__POINTER_FITS(T, value) \
    (std::is_pointer_v<T> && std::is_convertible_v<decltype(value), T>)
#else
/* `?:` keeps the type of a pointer against NULL, or against one that only lacks a `const`. */
#define TAC__POINTER_FITS(T, value)                                                        \
    (TAC__DECAYS_TO_POINTER(value) &&                                                      \
     TAC__SAME(T, __typeof__(1 ? TAC__IF_POINTER(*(T *)NULL) : TAC__IF_POINTER(value))) && \
     TAC__DECAYS_TO_POINTER(TAC__SOME(T)))
#define TAC__IF_POINTER(value) __builtin_choose_expr(TAC__DECAYS_TO_POINTER(value), value, NULL)
#endif

#define TAC__QUEUE_FITS(T, value) \
    (TAC__FITS(TAC__VALUE_TYPE(value), T) || TAC__POINTER_FITS(T, value))

/* Declares `tac__time` and `tac__payload`, of the queue's types. */
#define TAC__QUEUE_ARGUMENTS(queue, time, payload)                     \
    static_assert(TAC__QUEUE_FITS(TAC__QUEUE_TIME(queue), time),       \
                  "the time does not fit the clock of this queue");    \
    static_assert(TAC__QUEUE_FITS(TAC__QUEUE_PAYLOAD(queue), payload), \
                  "the value does not fit the payload of this queue"); \
    TAC__QUEUE_TIME(queue) tac__time = time;                           \
    TAC__QUEUE_PAYLOAD(queue) tac__payload = payload

#define TAC__QUEUE_EXPECT(T, pointer, what) \
    static_assert(TAC__SAME(T *, TAC__VALUE_TYPE(pointer)), "expected a pointer to " what)

#define TAC__QUEUE_READ(read, queue, time, payload)                                          \
    __extension__({                                                                          \
        TAC__QUEUE_EXPECT(TAC__QUEUE_TIME(queue), time, "a time of this queue");             \
        TAC__QUEUE_EXPECT(TAC__QUEUE_PAYLOAD(queue), payload, "a payload of this queue");    \
        tac__queue_unpack(read(&(queue)->tac__any), TAC__QUEUE_SHAPE(queue), time, payload); \
    })

TAC__INLINE tac__queue_shape tac__queue_shape_of(tac__clock clock, size_t time_size,
                                                 size_t payload_size) {
    tac__queue_shape shape = {clock, time_size, payload_size};
    return shape;
}

/* Keys: unsigned numbers in the same order as the times that they stand for. */

#define TAC__SIGN_BIT (UINT64_C(1) << 63)
#define TAC__INFINITY_BITS (UINT64_C(0x7FF) << 52)

TAC__INLINE uint64_t tac__clock_bits(tac__clock clock, const void *time) {
    uint64_t bits = 0;
    if (clock != TAC__CLOCK_OTHER)
        memcpy(&bits, time, sizeof bits);
    return bits;
}

/* A double is a sign and a magnitude, so both zeros get one key. */
TAC__INLINE uint64_t tac__clock_key(tac__clock clock, const void *time) {
    uint64_t bits = tac__clock_bits(clock, time);
    if (clock == TAC__CLOCK_DOUBLE && bits >= TAC__SIGN_BIT)
        return -bits;
    return clock == TAC__CLOCK_SIGNED || clock == TAC__CLOCK_DOUBLE ? bits ^ TAC__SIGN_BIT : bits;
}

TAC__INLINE void tac__clock_time(tac__clock clock, uint64_t key, void *time) {
    uint64_t bits = clock == TAC__CLOCK_UNSIGNED ? key : key ^ TAC__SIGN_BIT;
    if (clock == TAC__CLOCK_DOUBLE && key < TAC__SIGN_BIT)
        bits = -key;
    memcpy(time, &bits, sizeof bits);
}

/* False for NaN, and for an integer that changed its sign in being converted from `given`. */
TAC__INLINE bool tac__clock_holds(tac__clock clock, tac__clock given, const void *time) {
    uint64_t bits = tac__clock_bits(clock, time);
    if (clock == TAC__CLOCK_DOUBLE)
        return (bits & ~TAC__SIGN_BIT) <= TAC__INFINITY_BITS;
    return bits < TAC__SIGN_BIT || (clock == TAC__CLOCK_UNSIGNED) == (given == TAC__CLOCK_UNSIGNED);
}

/* Operations. */

TAC__INLINE int64_t tac__queue_schedule(tac__queue *queue, tac__queue_shape shape, tac__clock given,
                                        const void *time, const void *payload) {
    if (!tac__clock_holds(shape.clock, given, time))
        return TAC_ERR_RANGE;
    uint64_t key = tac__clock_key(shape.clock, time);
    if (shape.clock == TAC__CLOCK_OTHER || shape.payload_size > TAC__QUEUE_INLINE_BYTES)
        return tac__queue_push_boxed(queue, shape, key, time, payload);
    uint64_t words[2] = {0, 0};
    memcpy(words, payload, shape.payload_size);
    return tac__queue_push_inline(queue, key, words[0], words[1]);
}

TAC__INLINE void tac__queue_unpack_time(tac__queue_event event, tac__queue_shape shape,
                                        void *time) {
    if (shape.clock == TAC__CLOCK_OTHER)
        memcpy(time, event.bytes + shape.payload_size, shape.time_size);
    else
        tac__clock_time(shape.clock, event.key, time);
}

TAC__INLINE bool tac__queue_unpack(tac__queue_event event, tac__queue_shape shape, void *time,
                                   void *payload) {
    if (!event.bytes)
        return false;
    tac__queue_unpack_time(event, shape, time);
    memcpy(payload, event.bytes, shape.payload_size);
    return true;
}

TAC__INLINE ptrdiff_t tac__queue_pop_all(tac__queue *queue, tac__queue_shape shape, void *time,
                                         void *payloads) {
    tac__queue_event earliest = tac__queue_peek(queue);
    if (!earliest.bytes)
        return 0;
    tac__queue_unpack_time(earliest, shape, time);
    return tac__queue_pop_ties(queue, shape.payload_size, payloads);
}

#endif
