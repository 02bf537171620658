/* Memory that counts against a limit, and the growable array built on it. */
#ifndef TACTUS_BASE_MEMORY_H
#define TACTUS_BASE_MEMORY_H

#include <stdatomic.h>
#include <tactus/bytes.h>

#define TAC__CACHE_LINE 64

/* Multiplying by it scatters a number over the high bits, for a hash table. */
#define TAC__GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

#define TAC__MIN(a, b) ((a) < (b) ? (a) : (b))
#define TAC__MAX(a, b) ((a) > (b) ? (a) : (b))
#define TAC__LENGTH(array) (sizeof(array) / sizeof *(array))
#define TAC__CONTAINER(pointer, Struct, member) \
    ((Struct *)(void *)((char *)(pointer)-offsetof(Struct, member)))

static inline size_t tac__round_up(size_t size, size_t power_of_two) {
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

/* A cap on bytes in use, shared between threads. Wherever one is taken, NULL means no cap. */
typedef struct tac__budget {
    size_t limit;
    atomic_size_t used;
    atomic_bool exceeded; /* tells a refusal by the limit from one by the system */
} tac__budget;

/* What a container has been charged for the shared buffers that its items refer to. Weighing them
 * takes a walk, so it is done only when their count has changed by a good part. */
typedef struct tac__audit {
    size_t count, charged;
} tac__audit;

static inline bool tac__audit_is_due(const tac__audit *audit, size_t count) {
    return count > audit->count + audit->count / 8 + 4 || 2 * count + 4 < audit->count;
}

/* Charges `size` in place of what was charged before. False if that is over the limit. */
bool tac__audit_settle(tac__audit *audit, tac__budget *budget, size_t count, size_t size);

/* Uninitialised memory that starts on a cache line, or NULL. */
void *tac__block_new(tac__budget *budget, size_t size);
void tac__block_free(tac__budget *budget, void *block, size_t size);

/* A growable array. All zeros is an empty one. */
#define TAC__VECTOR(T)          \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }

/* Makes room for `extra` more items. False, with nothing changed, when there is no memory. */
#define tac__vector_reserve(budget, vector, extra)                                       \
    (TAC__LIKELY((vector)->capacity - (vector)->count >= (extra)) ||                     \
     tac__grow(budget, &(vector)->items, &(vector)->capacity, (vector)->count + (extra), \
               sizeof(__typeof__(*(vector)->items))))

#define tac__vector_push(budget, vector, ...)  \
    (tac__vector_reserve(budget, vector, 1) && \
     ((vector)->items[(vector)->count++] = (__VA_ARGS__), true))

#define tac__vector_free(budget, vector)     \
    tac__array_free(budget, (vector)->items, \
                    (vector)->capacity * sizeof(__typeof__(*(vector)->items)))

/* Reallocates the array whose pointer is stored at `items`, to hold at least `needed`. */
bool tac__grow(tac__budget *budget, void *items, size_t *capacity, size_t needed, size_t item_size);
void tac__array_free(tac__budget *budget, void *array, size_t size);

#endif
