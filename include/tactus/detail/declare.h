/* What TAC_MODEL and the handler macros expand to. */
#ifndef TACTUS_DETAIL_DECLARE_H
#define TACTUS_DETAIL_DECLARE_H

#include <tactus/port.h>

TAC__BEGIN_API

/* A user's function behind an untyped signature. At most one member is set. */
typedef struct tac__handler {
    tac__receiver *receive;
    void (*exchange)(tac__model *model, tac__exchange *exchange);
    void (*hold)(tac__model *model, tac__exchange *exchange);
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

typedef struct tac__model_spec {
    const char *name;
    size_t size;
    tac__hook *build, *init, *drop;
    tac__save_hook *save;
    tac__load_hook *load;
} tac__model_spec;

typedef void tac__declaration(struct tac__class *class_);

void tac__declare_model(struct tac__class *class_, const tac__model_spec *spec);
void tac__declare_port(struct tac__class *class_, const tac__port_spec *spec);
void tac__declare_state(struct tac__class *class_, const tac_type *state);
void tac__declare_fixed(struct tac__class *class_, const tac__extent *members, size_t count);
void *tac__add(tac__model *parent, tac__declaration *declare, const char *name,
               const void *initial);

TAC__END_API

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
inline decltype(nullptr) tac__hook_for(...) {
    return nullptr;
}
template <class Model> const void *tac__address(const Model &initial) {
    return &initial;
}

#define TAC__DEFINE_HANDLER(Model, port, ...)                                                  \
    static const tac__handler *tac__handler_for(tac__port_tag<Model, offsetof(Model, port)>) { \
        static const tac__handler handler = {__VA_ARGS__};                                     \
        return &handler;                                                                       \
    }
#define TAC__DEFAULT_HANDLER(Model, port)
#define TAC__HANDLER_OF(Model, port) tac__handler_for(tac__port_tag<Model, offsetof(Model, port)>{})

#define TAC__DEFINE_HOOK(Model, stage, function)                           \
    static tac__##stage##_hook *tac__hook_for(tac__##stage##_tag<Model>) { \
        return function;                                                   \
    }
#define TAC__DEFAULT_HOOK(Model, stage)
#define TAC__HOOK_OF(Model, stage) tac__hook_for(tac__##stage##_tag<Model>{})

#define TAC__INITIAL(Model, ...) tac__address(__extension__ Model{__VA_ARGS__})

#else

#define TAC__DEFINE_HANDLER(Model, port, ...) \
    static const tac__handler tac__handler_##Model##_##port = {__VA_ARGS__};
#define TAC__DEFAULT_HANDLER(Model, port) static const tac__handler tac__handler_##Model##_##port;
#define TAC__HANDLER_OF(Model, port) &tac__handler_##Model##_##port

#define TAC__DEFINE_HOOK(Model, stage, function) \
    static tac__##stage##_hook *const tac__##stage##_hook_##Model = function;
#define TAC__DEFAULT_HOOK(Model, stage) \
    static tac__##stage##_hook *const tac__##stage##_hook_##Model;
#define TAC__HOOK_OF(Model, stage) tac__##stage##_hook_##Model

#define TAC__INITIAL(Model, ...) (&(const Model){__VA_ARGS__})

#endif

/* A pointer to one port of a member that may be an array of them. Never evaluated. */
#define TAC__SAMPLE(Model, port) ((TAC__ELEMENT(TAC__MEMBER(Model, port)) *)0)
#define TAC__VALUE_AT(Model, port) TAC__VALUE_OF(TAC__SAMPLE(Model, port))
#define TAC__REPLY_AT(Model, port) TAC__REPLY_OF(TAC__SAMPLE(Model, port))

#define TAC__ON(Model, port) Model##_on_##port
#define TAC__THUNK(Model, port) tac__thunk_##Model##_##port
#define TAC__SELF(Model) Model *self TAC__UNUSED

/* Defines the thunk that unwraps an envelope, and ends with the head of the user's function. */
#define TAC__INPUT_HANDLER(Model, port, parameters, types, arguments)                        \
    static void TAC__ON(Model, port) parameters;                                             \
    static_assert(TAC__IS(TAC__SAMPLE(Model, port), TAC__INPUTS),                            \
                  #Model "." #port " is not an input");                                      \
    static_assert(TAC__SAME(__typeof__(TAC__ON(Model, port)), void types),                   \
                  "the handler's parameters do not match " #Model "." #port);                \
    static void TAC__THUNK(Model, port)(tac__model * model, const tac__envelope *envelope) { \
        typedef TAC__VALUE_AT(Model, port) tac__Value;                                       \
        const bool small = TAC__IS_SMALL(sizeof(tac__Value), alignof(tac__Value));           \
        tac__Value spare; const tac__Value *value TAC__UNUSED = (const tac__Value *)tac__unpack(envelope, &spare, sizeof spare, alignof(tac__Value));   \
        Model *self = (Model *)tac__self_of(model);                                          \
        TAC__ON(Model, port) arguments;                                                      \
        if (!small)                                                                          \
            tac__discard_box(model, envelope);                                               \
    }                                                                                        \
    TAC__DEFINE_HANDLER(Model, port, TAC__THUNK(Model, port), NULL, NULL)                    \
    static void TAC__ON(Model, port) parameters

#define TAC__HANDLER_ONE(Model, port)                                                     \
    static_assert(TAC__SAME(TAC__VALUE_AT(Model, port), tac_nothing),                     \
                  "the handler of " #Model "." #port " needs a parameter for the value"); \
    TAC__INPUT_HANDLER(Model, port, (TAC__SELF(Model)), (Model *), (self))
#define TAC__HANDLER_MANY(Model, port, value_)                  \
    TAC__INPUT_HANDLER(Model, port, (TAC__SELF(Model), value_), \
                       (Model *, TAC__VALUE_AT(Model, port)), (self, *value))

#define TAC__INDEX_OF(port, address) \
    (size_t)((const char *)(address) - (const char *)&self->port[0]) / sizeof self->port[0]
#define TAC__ARRAY_HANDLER_ONE(Model, port, index)                                        \
    static_assert(TAC__SAME(TAC__VALUE_AT(Model, port), tac_nothing),                     \
                  "the handler of " #Model "." #port " needs a parameter for the value"); \
    TAC__INPUT_HANDLER(Model, port, (TAC__SELF(Model), index), (Model *, size_t),         \
                       (self, TAC__INDEX_OF(port, envelope->to)))
#define TAC__ARRAY_HANDLER_MANY(Model, port, index, value_)            \
    TAC__INPUT_HANDLER(Model, port, (TAC__SELF(Model), index, value_), \
                       (Model *, size_t, TAC__VALUE_AT(Model, port)),  \
                       (self, TAC__INDEX_OF(port, envelope->to), *value))

#define TAC__HOOK(Model, stage)                                  \
    static void Model##_at_##stage(Model *self);                 \
    static void tac__##stage##_thunk_##Model(void *self) {       \
        Model##_at_##stage((Model *)self);                       \
    }                                                            \
    TAC__DEFINE_HOOK(Model, stage, tac__##stage##_thunk_##Model) \
    static void Model##_at_##stage(TAC__SELF(Model))

#define TAC__ARCHIVE struct tac_archive *archive TAC__UNUSED

#define TAC__SAVE(Model)                                                                 \
    static void Model##_at_save(const Model *self, struct tac_archive *archive);         \
    static void tac__save_thunk_##Model(const void *self, struct tac_archive *archive) { \
        Model##_at_save((const Model *)self, archive);                                   \
    }                                                                                    \
    TAC__DEFINE_HOOK(Model, save, tac__save_thunk_##Model)                               \
    static void Model##_at_save(const TAC__SELF(Model), TAC__ARCHIVE)

#define TAC__LOAD(Model)                                                                       \
    static void Model##_at_load(Model *self, const Model *built, struct tac_archive *archive); \
    static void tac__load_thunk_##Model(void *self, const void *built,                         \
                                        struct tac_archive *archive) {                         \
        Model##_at_load((Model *)self, (const Model *)built, archive);                         \
    }                                                                                          \
    TAC__DEFINE_HOOK(Model, load, tac__load_thunk_##Model)                                     \
    static void Model##_at_load(TAC__SELF(Model), const Model *built TAC__UNUSED, TAC__ARCHIVE)

/* A part of TAC_MODEL is `(prefix, arguments...)`. It is expanded once before the declaring
 * function, as `prefix##BEFORE`, and once within it, as `prefix##WITHIN`. */
#define TAC__MODEL_PART(stage, Model, part) TAC__MODEL_PART_(stage, Model, TAC__UNWRAP part)
#define TAC__MODEL_PART_(...) TAC__MODEL_PART__(__VA_ARGS__)
#define TAC__MODEL_PART__(stage, Model, prefix, ...) prefix##stage(Model, __VA_ARGS__)
#define TAC__NO_PART (TAC__NO_PART_, ~)
#define TAC__NO_PART_BEFORE(Model, ...)
#define TAC__NO_PART_WITHIN(Model, ...)

#define TAC__MODEL(...) TAC__MODEL_(__VA_ARGS__, TAC__NO_PART, TAC__NO_PART, TAC__NO_PART, ~)
// clang-format off
#define TAC__MODEL_PARTS(stage, Model, first, second, third)                                   \
    TAC__MODEL_PART(stage, Model, first)                                                       \
    TAC__MODEL_PART(stage, Model, second)                                                      \
    TAC__MODEL_PART(stage, Model, third)
#define TAC__MODEL_(Model, first, second, third, ...)                                          \
    TAC__DEFAULT_HOOK(Model, build)                                                            \
    TAC__DEFAULT_HOOK(Model, init)                                                             \
    TAC__DEFAULT_HOOK(Model, drop)                                                             \
    TAC__DEFAULT_HOOK(Model, save)                                                             \
    TAC__DEFAULT_HOOK(Model, load)                                                             \
    TAC__MODEL_PARTS(BEFORE, Model, first, second, third)                                      \
    TAC__EXTERN tac__declaration tac__declare_##Model;                                         \
    void tac__declare_##Model(struct tac__class *class_) {                                     \
        const tac__model_spec model = {#Model, sizeof(Model), TAC__HOOK_OF(Model, build),      \
                                       TAC__HOOK_OF(Model, init), TAC__HOOK_OF(Model, drop),   \
                                       TAC__HOOK_OF(Model, save), TAC__HOOK_OF(Model, load)};  \
        tac__declare_model(class_, &model);                                                    \
        TAC__MODEL_PARTS(WITHIN, Model, first, second, third)                                  \
    }                                                                                          \
    static_assert(alignof(Model) <= alignof(tac__model), #Model " is aligned to over 64 bytes")
// clang-format on

#define TAC__FIXED_BEFORE(Model, ...)
#define TAC__FIXED_WITHIN(Model, ...)                                                      \
    static const tac__extent fixed[] = {TAC__EACH(TAC__FIXED_MEMBER, Model, __VA_ARGS__)}; \
    tac__declare_fixed(class_, fixed, sizeof fixed / sizeof *fixed);
#define TAC__FIXED_MEMBER(Model, member)                                      \
    {offsetof(Model, member), sizeof(__typeof__(TAC__MEMBER(Model, member))), \
     alignof(__typeof__(TAC__MEMBER(Model, member)))},

#define TAC__STATE_BEFORE(Model, ...)
#define TAC__STATE_WITHIN(Model, ...)                \
    TAC__DESCRIBE_FIELDS(state, Model, __VA_ARGS__); \
    tac__declare_state(class_, &state);

#define TAC__PORTS_BEFORE(Model, ...) TAC__EACH(TAC__PORT_BEFORE, Model, __VA_ARGS__)
#define TAC__PORTS_WITHIN(Model, ...) TAC__EACH(TAC__PORT_WITHIN, Model, __VA_ARGS__)
#define TAC__PORT_BEFORE(Model, item) TAC__PORT_BEFORE_(Model, TAC__ITEM_NAME(item))
#define TAC__PORT_BEFORE_(Model, port) TAC__DEFAULT_HANDLER(Model, port)

/* `port`, `(port, Value)` and `(port, Value, Reply)` become a name and an item for each type. */
#define TAC__PORT_WITHIN(Model, item) \
    TAC__PORT_WITHIN_(Model, TAC__BY_FORM(TAC__SPLIT_, item)(item))
#define TAC__PORT_WITHIN_(...) TAC__DECLARE_PORT(__VA_ARGS__)
#define TAC__SPLIT_NAME(port) port, port, port
#define TAC__SPLIT_TUPLE(item) TAC__SPLIT_TYPES item
#define TAC__SPLIT_TYPES(port, ...) TAC__BY_ARITY(TAC__SPLIT_TYPES_, __VA_ARGS__)(port, __VA_ARGS__)
#define TAC__SPLIT_TYPES_ONE(port, Value) port, TAC__TYPED(port, Value), port
#define TAC__SPLIT_TYPES_MANY(port, Value, Reply) \
    port, TAC__TYPED(port, Value), TAC__TYPED(port, Reply)
/* `auto` in place of a type asks for it to be inferred. */
#define TAC__TYPED(port, Type) TAC__SECOND(TAC__INFER_##Type(port), (port, Type))
#define TAC__INFER_auto(port) ~, port

#define TAC__IS_TUPLE_NAME false
#define TAC__IS_TUPLE_TUPLE true
#define TAC__REQUIRE_DESCRIPTION(T, item, where)                                                \
    static_assert(TAC__BY_FORM(TAC__IS_TUPLE_, item) || !TAC__MAY_HIDE_BYTES(T),                \
                  where " may hold tac_bytes: describe its type, and list it as (port, Type)"); \
    static_assert(alignof(T) <= alignof(tac__model), where " is aligned to over 64 bytes")

#define TAC__LAYOUT(T, item) \
    { sizeof(T), alignof(T), TAC__ITEM_TYPE(T, item) }

#define TAC__DECLARE_PORT(Model, port, value_item, reply_item)                              \
    {                                                                                       \
        typedef TAC__ELEMENT(TAC__MEMBER(Model, port)) tac__Port;                           \
        typedef __typeof__(TAC__MEMBER(Model, port)) tac__Member;                           \
        typedef TAC__VALUE_AT(Model, port) tac__Value;                                      \
        typedef TAC__REPLY_AT(Model, port) tac__Reply;                                      \
        TAC__REQUIRE_DESCRIPTION(tac__Value, value_item, #Model "." #port);                 \
        TAC__REQUIRE_DESCRIPTION(tac__Reply, reply_item, "the reply of " #Model "." #port); \
        static_assert(!TAC__IS((tac__Port *)0, TAC__SINKS),                                 \
                      #Model "." #port " is a sink, not a port");                           \
        const size_t stride = sizeof(tac__Port);                                            \
        const tac__port_spec spec = {#port,                                                 \
                                     TAC__KIND_OF((tac__Port *)0),                          \
                                     offsetof(Model, port),                                 \
                                     stride,                                                \
                                     sizeof(tac__Member) / stride,                          \
                                     !TAC__SAME(tac__Member, tac__Port),                    \
                                     TAC__LAYOUT(tac__Value, value_item),                   \
                                     TAC__LAYOUT(tac__Reply, reply_item),                   \
                                     TAC__HANDLER_OF(Model, port)};                         \
        tac__declare_port(class_, &spec);                                                   \
    }

#define TAC__ADD_ONE(parent, Model, name) \
    ((Model *)tac__add(tac__model_of(parent), tac__declare_##Model, name, NULL))
#define TAC__ADD_MANY(parent, Model, name, ...)                           \
    ((Model *)tac__add(tac__model_of(parent), tac__declare_##Model, name, \
                       TAC__INITIAL(Model, __VA_ARGS__)))

#endif
