/* What a type of model tells the engine about itself, and how TAC_MODEL finds its handlers.
 *
 * Every name that a macro declares has the private prefix, so that it shadows none of the user's.
 */
#ifndef TACTUS_DETAIL_DECLARE_H
#define TACTUS_DETAIL_DECLARE_H

#include <tactus/port.h>

TAC__BEGIN_API

/* A user's function behind an untyped signature. At most one of the first three is set. */
typedef struct tac__handler {
    tac__receiver *receive;
    void (*exchange)(tac__model *model, tac__exchange *exchange);
    void (*hold)(tac__model *model, tac__exchange *exchange);
    /* May be NULL. Receives envelopes for as long as they are to one port, and returns the next. */
    const tac__envelope *(*receive_burst)(tac__model *model, const tac__envelope *first,
                                          const tac__envelope *end);
} tac__handler;

typedef void tac__hook(void *self);
typedef tac__hook tac__build_hook, tac__init_hook, tac__drop_hook;

struct tac_archive;
typedef void tac__save_hook(const void *self, struct tac_archive *archive);
typedef void tac__load_hook(void *self, const void *built, struct tac_archive *archive);

typedef struct tac__layout {
    size_t size, alignment;
    const tac_type *type; /* NULL when undescribed */
} tac__layout;

typedef struct tac__port_spec {
    const char *name;
    unsigned kind;
    size_t offset, stride;
    size_t count; /* 0 for a pointer to an array that is sized at run time */
    bool is_array;
    tac__layout value, reply;
    const tac__handler *handler;
} tac__port_spec;

typedef enum tac__member_list { TAC__STATE_LIST, TAC__FIXED_LIST } tac__member_list;

/* A member that is a `leaf`, or an array of them in one or two dimensions. */
typedef struct tac__member_spec {
    const char *name;
    size_t offset;
    const tac_type *leaf; /* NULL when undescribed */
    bool is_text;         /* the leaf is `char` */
    int dimensions;
    size_t size, row_size;
} tac__member_spec;

typedef struct tac__model_spec {
    const char *name;
    size_t size;
    tac__hook *build, *init, *drop;
    tac__save_hook *save;
    tac__load_hook *load;
    const void *blank; /* has the default values of a C++ class; or NULL */
} tac__model_spec;

typedef void tac__declaration(struct tac__class *class_);

void tac__declare_model(struct tac__class *class_, const tac__model_spec *spec);
void tac__declare_port(struct tac__class *class_, const tac__port_spec *spec);
void tac__declare_task_port(struct tac__class *class_, const tac__port_spec *spec);
void tac__declare_list(struct tac__class *class_, tac__member_list list, size_t count,
                       size_t alignment);
void tac__declare_member(struct tac__class *class_, tac__member_list list,
                         const tac__member_spec *spec);
void tac__declare_fixed(struct tac__class *class_, const tac__extent *members, size_t count);
void tac__declare_parameters(struct tac__class *class_, size_t count, size_t alignment);
void tac__declare_parameter(struct tac__class *class_, const tac__member_spec *spec,
                            const void *initial, const char *help);
/* Comes last. It notes what a checkpoint would leave out of the struct. */
void tac__declare_unsaved(struct tac__class *class_);

/* `initial` is the user's struct, or NULL for zeros. `text` is the initialiser that made it, and
 * members that it does not name get their defaults. With no text, `initial` is taken as it is. */
void *tac__add(tac__model *parent, tac__declaration *declare, const char *name, const void *initial,
               const char *text);

TAC__END_API

/* Goes before the rest, and alone writes the member, so that a misspelling is one error. */
#define TAC__NAME_MEMBER(Model, port)                                                      \
    typedef __typeof__(TAC__MEMBER(Model, port)) TAC__TYPE_AT(Member, Model, port);        \
    typedef TAC__ELEMENT(*(TAC__TYPE_AT(Member, Model, port) *)0)                          \
        TAC__TYPE_AT(Element, Model, port);                                                \
    static_assert(TAC__IS_PORT_AT(Model, port), #Model "." #port " is not a port");        \
    typedef TAC__TYPE_IF(TAC__IS_PORT_AT(Model, port), TAC__TYPE_AT(Element, Model, port), \
                         tac__any_port) TAC__TYPE_AT(Port, Model, port)
#define TAC__NAME_FIRST(Model, port, ...) TAC__NAME_MEMBER(Model, port)
#define TAC__TYPE_AT(what, Model, port) tac__##what##_##Model##_on_##port
#define TAC__IS_PORT_AT(Model, port) TAC__IS_PORT(TAC__TYPE_AT(Element, Model, port))

/* A pointer to one port of a member that may be an array of them. Never evaluated. */
#define TAC__SAMPLE(Model, port) ((TAC__TYPE_AT(Port, Model, port) *)0)
#define TAC__VALUE_AT(Model, port) TAC__VALUE_OF(TAC__SAMPLE(Model, port))
#define TAC__REPLY_AT(Model, port) TAC__REPLY_OF(TAC__SAMPLE(Model, port))

/* TAC_MODEL must find handlers and hooks that may not have been written. In C it makes a
 * tentative definition, which stays zero; in C++ a catch-all overload answers. */
#ifdef __cplusplus

template <class Model, size_t offset> struct tac__port_tag {};
template <class Model> struct tac__build_tag {};
template <class Model> struct tac__init_tag {};
template <class Model> struct tac__drop_tag {};
template <class Model> struct tac__save_tag {};
template <class Model> struct tac__load_tag {};

inline const tac__handler *tac__handler_for(...) {
    static const tac__handler none{};
    return &none;
}

inline std::nullptr_t tac__hook_for(...) {
    return nullptr;
}

#define TAC__PORT_TAG(Model, port) tac__port_tag<Model, offsetof(Model, port)>
#define TAC__DEFINE_HANDLER(Model, port, ...)                                 \
    static const tac__handler *tac__handler_for(TAC__PORT_TAG(Model, port)) { \
        static const tac__handler tac__found = {__VA_ARGS__};                 \
        return &tac__found;                                                   \
    }
#define TAC__DEFAULT_HANDLER(Model, port)
#define TAC__HANDLER_OF(Model, port) tac__handler_for(TAC__PORT_TAG(Model, port){})

#define TAC__DEFINE_HOOK(Model, stage, function)                           \
    static tac__##stage##_hook *tac__hook_for(tac__##stage##_tag<Model>) { \
        return function;                                                   \
    }
#define TAC__DEFAULT_HOOK(Model, stage)
#define TAC__HOOK_OF(Model, stage) tac__hook_for(tac__##stage##_tag<Model>{})

#else

#define TAC__DEFINE_HANDLER(Model, port, ...) \
    static const tac__handler tac__handler_##Model##_on_##port = {__VA_ARGS__};
#define TAC__DEFAULT_HANDLER(Model, port) \
    static const tac__handler tac__handler_##Model##_on_##port;
#define TAC__HANDLER_OF(Model, port) &tac__handler_##Model##_on_##port

#define TAC__DEFINE_HOOK(Model, stage, function) \
    static tac__##stage##_hook *const tac__##stage##_hook_##Model = function;
#define TAC__DEFAULT_HOOK(Model, stage) \
    static tac__##stage##_hook *const tac__##stage##_hook_##Model;
#define TAC__HOOK_OF(Model, stage) tac__##stage##_hook_##Model

#endif

#endif
