/* The little of the engine that inline code must see. Its layout may change in any release. */
#ifndef TACTUS_DETAIL_ENGINE_H
#define TACTUS_DETAIL_ENGINE_H

#include <string.h>
#include <tactus/key.h>
#include <tactus/time.h>

TAC__BEGIN_API

typedef struct tac__model tac__model;

/* Anything that an envelope can be addressed to, and the start of every port. */
typedef struct tac__port {
    const struct tac__port_info *info;
    tac__model *model;
} tac__port;

/* A small value itself, or the box that holds a larger one. It is always moved as two words: a
 * load that is wider than the store before it stalls, which would double the cost of a message. */
typedef struct tac__parcel {
    union {
        uint64_t low;
        void *box;
    };
    uint64_t high;
} tac__parcel;

/* `tac_bytes` is aligned to fail this test, so a small value never needs releasing. */
#define TAC__IS_SMALL(size, alignment) \
    ((size) <= sizeof(tac__parcel) && (alignment) <= alignof(tac__parcel))

typedef struct tac__envelope {
    tac__port *to;
    tac__parcel payload;
} tac__envelope;

/* Consumes an envelope. `model` is `envelope->to->model`. */
typedef void tac__receiver(tac__model *model, const tac__envelope *envelope);

typedef struct tac__output {
    tac__port port;
    tac__port *direct; /* the input, when there is one connection and it is plain */
    union {
        uint32_t direct_number;
        struct tac__fanout *fanout; /* otherwise the connections, if any */
    };
} tac__output;

typedef struct tac__timer {
    tac__port port;
    tac_key key;
} tac__timer;

typedef struct tac__replier {
    tac__output to_host; /* addressed by the host's queries, whose replies it sends to sinks */
    tac__port asked;     /* addressed by models' queries */
} tac__replier;

typedef struct tac__outbox_front {
    tac__envelope *top, *end; /* the free part of the next round */
    tac__model *acting;       /* whose handler is running, or NULL */
    const void *thread;       /* names the thread that is running handlers with it, or NULL */
    const void *sender; /* the same, or NULL if messages need causes, which inline ones lack */
    tac_time now;
} tac__outbox_front;

/* The cache line in front of the user's struct. A simulation has one too, as the root. */
struct tac__model {
    alignas(64) tac__port init;
    tac__outbox_front *outbox;
    const struct tac__class *class_;
    const char *path;
    struct tac__stream *stream; /* NULL until its first draw */
    struct tac__keyring *keys;
    uint32_t index, island;
};

/* What the two halves of a query see of it. */
typedef struct tac__exchange {
    const void *request;
    void *replies;
    size_t count;
    uint64_t ticket;
    const tac__port *port; /* whose handler it is given to */
} tac__exchange;

TAC__INLINE tac__model *tac__model_of(const void *self) {
    return (tac__model *)self - 1;
}

TAC__INLINE void *tac__self_of(tac__model *model) {
    return model + 1;
}

__attribute__((cold)) const void *tac__instead_of_model(const void *given);
__attribute__((cold)) void tac__report_overwritten(tac__model *model);

/* `given`, if it is a model: the header before one points to itself. Anything else is reported, and
 * a model takes its place. */
TAC__INLINE const void *tac__checked_model(const void *given) {
    const char *header = (const char *)given - sizeof(tac__model);
    const void *own;
    memcpy((void *)&own, header + offsetof(tac__port, model), sizeof own);
    return TAC__LIKELY(own == header) ? given : tac__instead_of_model(given);
}

__attribute__((cold)) tac__port *tac__unless_copied(tac__port *port);

/* For a port whose address is kept. If the compiler knows the size of what it is in, that is a
 * variable, and so perhaps a copy of a model. Optimised code tests no other. */
TAC__INLINE tac__port *tac__lasting(tac__port *port) {
    return __builtin_object_size(port, 0) == SIZE_MAX && TAC__IS_OPTIMISED
               ? port
               : tac__unless_copied(port);
}

/* Whether the caller is in a handler of this model. The model may be acting on another thread, if
 * a handler has used a port that is not its own. No outbox that it has there names this thread. */
TAC__INLINE bool tac__is_acting(const tac__model *model) {
    return TAC__LIKELY(model->outbox->thread == tac__this_thread()) &&
           TAC__LIKELY(model->outbox->acting == model);
}

/* The same, and whether it may then put a plain envelope in the next round. */
TAC__INLINE bool tac__may_send_plainly(const tac__model *model) {
    return TAC__LIKELY(model->outbox->sender == tac__this_thread()) &&
           TAC__LIKELY(model->outbox->acting == model);
}

/* Eight bytes of a value from `offset`, or as many as it has. Unoptimised gcc warns of a copy
 * out of bounds even where it cannot be reached, so none is written. */
TAC__INLINE uint64_t tac__eight_bytes(const void *value, size_t size, size_t offset) {
    uint64_t word = 0;
    size_t left = size > offset ? size - offset : 0;
    memcpy(&word, (const char *)value + (left ? offset : 0),
           left < sizeof word ? left : sizeof word);
    return word;
}

TAC__INLINE tac__parcel tac__pack(const void *value, size_t size) {
    tac__parcel parcel = {{tac__eight_bytes(value, size, 0)},
                          tac__eight_bytes(value, size, sizeof(uint64_t))};
    return parcel;
}

/* The value in an envelope: its box, or else a copy in `spare`. */
TAC__INLINE const void *tac__unpack(const tac__envelope *envelope, void *spare, size_t size,
                                    size_t alignment) {
    return TAC__IS_SMALL(size, alignment) ? memcpy(spare, &envelope->payload, size)
                                          : envelope->payload.box;
}

void tac__set_slowly(tac__port *observable, const void *value);
void tac__send_boxed(tac__output *output, const void *value);
void tac__send_parcel(tac__port *output, tac__parcel parcel);
void tac__discard_box(tac__model *model, const tac__envelope *envelope);

TAC__INLINE void tac__send(tac__output *output, const void *value, size_t size, size_t alignment) {
    if (!TAC__IS_SMALL(size, alignment)) {
        tac__send_boxed(output, value);
        return;
    }
    tac__parcel parcel = tac__pack(value, size);
    if (TAC__LIKELY(output->direct)) {
        tac__outbox_front *outbox = output->port.model->outbox;
        tac__envelope *envelope = outbox->top;
        if (TAC__LIKELY(tac__may_send_plainly(output->port.model) && envelope != outbox->end)) {
            envelope->to = output->direct;
            envelope->payload.low = parcel.low;
            if (size > sizeof parcel.low)
                envelope->payload.high = parcel.high;
            outbox->top = envelope + 1;
            return;
        }
    }
    tac__send_parcel(&output->port, parcel);
}

/* A number is compared here, where its size is known. A port with connections is in a model. */
TAC__INLINE void tac__set(tac__output *observable, const void *value, size_t size, bool is_number) {
    if (!is_number || size > sizeof(uint64_t) || !(observable->direct || observable->fanout) ||
        !tac__is_acting(observable->port.model)) {
        tac__set_slowly(&observable->port, value);
    } else if (memcmp(observable + 1, value, size) != 0) {
        memcpy(observable + 1, value, size);
        tac__send(observable, value, size, 1);
    }
}

TAC__END_API

#endif
