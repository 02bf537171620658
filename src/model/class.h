/* What one simulation knows of a type of model, and of each of its ports. */
#ifndef TACTUS_MODEL_CLASS_H
#define TACTUS_MODEL_CLASS_H

#include "mailbox/outbox.h"

#include <tactus/model.h>

/* How values of one type are stored and copied. */
typedef struct tac__value_info {
    size_t size, alignment;
    const tac_type *type;
    bool is_small, holds_references;
    uint8_t plain_class; /* of its box, if it has one and holds no bytes; or TAC__BOX_CLASSES */
} tac__value_info;

/* How to receive and discard an envelope to a port, and what its model's type says of that port.
 * The engine's own addresses, such as events and links, have one too, with no kind. */
typedef struct tac__port_info {
    tac__receiver *receive;
    void (*discard)(tac__outbox *outbox, const tac__envelope *envelope); /* may be NULL */
    void (*cancel)(tac__port *address); /* may be NULL: its event is now sure to be discarded */
    bool is_hop;                        /* see tac__hop */
    unsigned kind;
    tac__port *alias; /* the port that this one stands for */
    tac__value_info value, reply;
    tac__handler handler;

    const char *name;
    size_t offset, stride, count; /* as in tac__port_spec */
    bool is_array;
    tac__port *placeholder; /* where `count` is 0: see port_array.c */
    size_t number;   /* counts those of the bench, so that a feature can keep a table of them */
    void *extension; /* see hooks.h */
    struct tac__port_info *next;
} tac__port_info;

typedef struct tac__class {
    struct tac__bench *bench;
    tac__declaration *declare;
    const void *context; /* for the declaration of a type that is only known at run time */
    tac__model_spec spec;
    size_t extra_size;    /* of room that a feature has after each model's struct */
    bool is_incomplete;   /* memory ran out while it was declared */
    tac__model *stand_in; /* what tac_add() returns with no memory */
    struct tac__class *next;

    tac__port_info *ports;   /* in the order of TAC_PORTS */
    unsigned kinds;          /* of all its ports */
    bool has_ports_to_check; /* one may lack a handler, or be badly connected */

    /* Its other members: see members.h. */
    const tac_type *state;      /* NULL when undescribed */
    const tac_type *fixed_type; /* those in TAC_FIXED that are described; NULL with no TAC_FIXED */
    const tac_type *parameters; /* NULL if none; those that are not in `state` are fixed */
    const tac_type *members;    /* the parameters, and then all others that are described */
    struct tac__defaults *defaults;
    const char *checked_text; /* the latest initialiser */
    bool has_times;

    /* What it declares for checkpoints, which the engine only keeps. */
    const tac__extent *fixed; /* all the members in TAC_FIXED */
    size_t fixed_count;
    const struct tac__unsaved *unsaved;
    const struct tac__former_name *former_names; /* NULL, or ended by one with no name */
    const char *why_unsavable; /* NULL, or what follows "pump, a Pump," in a refusal */

    /* See hooks.h. */
    bool (*finish)(struct tac__class *class_);
    void *extension;
} tac__class;

/* The bench's class for a declaration, made on first use; or NULL. */
tac__class *tac__class_for(struct tac__bench *bench, tac__declaration *declare,
                           const void *context);

/* In add.c: tac__add() for such a class. `initial` is taken as it is. */
void *tac__add_of_class(tac__model *parent, const tac__class *class_, const char *name,
                        const void *initial);

/* The memory of one model, with its header. */
static inline size_t tac__model_size(const tac__class *class_) {
    return sizeof(tac__model) +
           tac__round_up(class_->spec.size + class_->extra_size, alignof(tac__model));
}

tac__value_info tac__value_info_of(const tac__layout *layout);

/* Makes `port` an unconnected port of the model. */
void tac__port_init(tac__model *model, const tac__port_info *info, tac__port *port);

/* Does that for all its ports, and leaves those that are sized at run time unmade. */
void tac__bind_ports(tac__model *model);

/* What precedes an array of ports that was sized at run time. */
typedef struct tac__array_head {
    alignas(TAC__CACHE_LINE) size_t count;
} tac__array_head;

/* What a member that is a pointer to ports points to. */
static inline tac__port *tac__made_ports(tac__model *model, const tac__port_info *info) {
    void *first;
    memcpy(&first, (char *)tac__self_of(model) + info->offset, sizeof first);
    return first;
}

/* The first port of a member, and how many it has. */
static inline tac__port *tac__member_ports(tac__model *model, const tac__port_info *info,
                                           size_t *count) {
    void *first = (char *)tac__self_of(model) + info->offset;
    *count = info->count;
    if (info->count == 0) {
        first = tac__made_ports(model, info);
        *count = first ? ((const tac__array_head *)first)[-1].count : 0;
    }
    return first;
}

/* Where a port is in its member: 0, unless that is an array. */
static inline size_t tac__index_of(const tac__port *port) {
    size_t count;
    if (!port->info->is_array)
        return 0;
    const char *first = (char *)tac__member_ports(port->model, port->info, &count);
    return (size_t)((const char *)port - first) / port->info->stride;
}

/* Walks a model's ports: `for (tac__cursor at = tac__ports_of(model, kinds); tac__next(&at);)`. */
typedef struct tac__cursor {
    tac__port *port;
    const tac__port_info *info; /* the class's, where the port's own may be an alias */
    size_t index, count;
    tac__model *model;
    const tac__port_info *upcoming;
    unsigned kinds;
} tac__cursor;

#define TAC__ALL_KINDS (~0U)

static inline tac__cursor tac__ports_of(tac__model *model, unsigned kinds) {
    const tac__class *class_ = model->class_;
    return (tac__cursor){
        .model = model, .upcoming = class_->kinds & kinds ? class_->ports : NULL, .kinds = kinds};
}

static inline bool tac__next(tac__cursor *at) {
    if (++at->index < at->count) {
        at->port = (tac__port *)((char *)at->port + at->info->stride);
        return true;
    }
    while (at->upcoming) {
        at->info = at->upcoming;
        at->upcoming = at->info->next;
        if (!(at->info->kind & at->kinds))
            continue;
        at->index = 0;
        at->port = tac__member_ports(at->model, at->info, &at->count);
        if (at->count > 0)
            return true;
    }
    return false;
}

#endif
