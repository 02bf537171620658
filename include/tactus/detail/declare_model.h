/* What TAC_MODEL and tac_add expand to. */
#ifndef TACTUS_DETAIL_DECLARE_MODEL_H
#define TACTUS_DETAIL_DECLARE_MODEL_H

#include <tactus/detail/declare.h>

/* TAC_MODEL defines one function, which tells the engine about the type. Each of its parts is
 * `(prefix, arguments...)`, and is expanded twice: as `prefix##BEFORE` before that function, and
 * as `prefix##WITHIN` within it. */

#define TAC__MODEL(...) TAC__MODEL_(__VA_ARGS__, TAC__NO_PART, TAC__NO_PART, TAC__NO_PART, ~)
#define TAC__MODEL_(Model, first, second, third, ...)                                     \
    TAC__REQUIRE_PART(first);                                                             \
    TAC__REQUIRE_PART(second);                                                            \
    TAC__REQUIRE_PART(third);                                                             \
    TAC__DEFAULT_HOOKS(Model)                                                             \
    TAC__MODEL_PARTS(BEFORE, Model, first, second, third)                                 \
    TAC__EXTERN tac__declaration tac__declare_##Model;                                    \
    void tac__declare_##Model(struct tac__class *tac__declared) {                         \
        const tac__model_spec tac__whole = {#Model, sizeof(Model), TAC__HOOKS_OF(Model)}; \
        tac__declare_model(tac__declared, &tac__whole);                                   \
        TAC__MODEL_PARTS(WITHIN, Model, first, second, third)                             \
    }                                                                                     \
    TAC__REQUIRE_STORABLE(Model, #Model)

#define TAC__REQUIRE_PART(part)                       \
    static_assert(TAC__BY_FORM(TAC__IS_TUPLE_, part), \
                  "list the members within TAC_PORTS(), TAC_STATE() or TAC_FIXED()")

#define TAC__DEFAULT_HOOKS(Model)   \
    TAC__DEFAULT_HOOK(Model, build) \
    TAC__DEFAULT_HOOK(Model, init)  \
    TAC__DEFAULT_HOOK(Model, drop)  \
    TAC__DEFAULT_HOOK(Model, save)  \
    TAC__DEFAULT_HOOK(Model, load)  \
    TAC__DEFINE_CLEAR_PADDING(Model, Model)
#define TAC__HOOKS_OF(Model)                                                          \
    TAC__HOOK_OF(Model, build), TAC__HOOK_OF(Model, init), TAC__HOOK_OF(Model, drop), \
        TAC__HOOK_OF(Model, save), TAC__HOOK_OF(Model, load), TAC__CLEAR_PADDING(Model)

#define TAC__MODEL_PARTS(stage, Model, first, second, third) \
    TAC__MODEL_PART(stage, Model, first)                     \
    TAC__MODEL_PART(stage, Model, second)                    \
    TAC__MODEL_PART(stage, Model, third)
#define TAC__MODEL_PART(stage, Model, part) TAC__MODEL_PART_(stage, Model, TAC__UNWRAP part)
#define TAC__MODEL_PART_(...) TAC__EXPAND_PART(__VA_ARGS__)
#define TAC__EXPAND_PART(stage, Model, prefix, ...) prefix##stage(Model, __VA_ARGS__)

#define TAC__NO_PART (TAC__NO_PART_, ~)
#define TAC__NO_PART_BEFORE(Model, ...)
#define TAC__NO_PART_WITHIN(Model, ...)

/* The engine copies models and values as bytes, into memory that starts on a cache line. */
#define TAC__REQUIRE_STORABLE(T, where)                                                  \
    static_assert(TAC__IS_PLAIN(T), where " is an array, or cannot be copied as bytes"); \
    static_assert(alignof(T) <= alignof(tac__model), where " is aligned to over 64 bytes")

/* TAC_STATE and TAC_FIXED. */

#define TAC__STATE_BEFORE(Model, ...)
#define TAC__STATE_WITHIN(Model, ...)                     \
    TAC__DESCRIBE_FIELDS(tac__state, Model, __VA_ARGS__); \
    tac__declare_state(tac__declared, &tac__state);

#define TAC__FIXED_BEFORE(Model, ...) TAC__REQUIRE_SHORT(__VA_ARGS__)
#define TAC__FIXED_WITHIN(Model, ...)                                                     \
    static const tac__extent tac__fixed[] = {TAC__EACH(TAC__EXTENT, Model, __VA_ARGS__)}; \
    tac__declare_fixed(tac__declared, tac__fixed, TAC__COUNT(__VA_ARGS__));
#define TAC__EXTENT(Model, item) TAC__EXTENT_(Model, TAC__ITEM_NAME(item))
#define TAC__EXTENT_(Model, member)                                           \
    {offsetof(Model, member), sizeof(__typeof__(TAC__MEMBER(Model, member))), \
     alignof(__typeof__(TAC__MEMBER(Model, member)))},

/* TAC_PORTS. */

#define TAC__PORTS_BEFORE(Model, ...) \
    TAC__REQUIRE_SHORT(__VA_ARGS__)   \
    TAC__EACH(TAC__PORT_BEFORE, Model, __VA_ARGS__)
#define TAC__PORT_BEFORE(Model, item) TAC__CALL(TAC__DEFAULT_HANDLER, Model, TAC__ITEM_NAME(item))

#define TAC__PORTS_WITHIN(Model, ...) TAC__EACH(TAC__PORT_WITHIN, Model, __VA_ARGS__)
#define TAC__PORT_WITHIN(Model, item) TAC__CALL(TAC__DECLARE_PORT, Model, TAC__SPLIT(item))

/* `port`, `(port, Value)` and `(port, Value, Reply)` become a name and an item for each type. */
#define TAC__SPLIT(item) TAC__BY_FORM(TAC__SPLIT_, item)(item)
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
    TAC__REQUIRE_STORABLE(T, where)

#define TAC__LAYOUT(T, item) \
    { sizeof(T), alignof(T), TAC__ITEM_TYPE(T, item) }

#define TAC__DECLARE_PORT(Model, port, value_item, reply_item)                              \
    {                                                                                       \
        typedef __typeof__(TAC__MEMBER(Model, port)) tac__Member;                           \
        typedef TAC__ELEMENT(TAC__MEMBER(Model, port)) tac__Port;                           \
        typedef TAC__VALUE_OF((tac__Port *)0) tac__Value;                                   \
        typedef TAC__REPLY_OF((tac__Port *)0) tac__Reply;                                   \
        TAC__REQUIRE_DESCRIPTION(tac__Value, value_item, #Model "." #port);                 \
        TAC__REQUIRE_DESCRIPTION(tac__Reply, reply_item, "the reply of " #Model "." #port); \
        static_assert(!TAC__IS((tac__Port *)0, TAC__SINKS),                                 \
                      #Model "." #port " is a sink, not a port");                           \
        const size_t tac__stride = sizeof(tac__Port);                                       \
        const tac__port_spec tac__spec = {#port,                                            \
                                          TAC__KIND_OF((tac__Port *)0),                     \
                                          offsetof(Model, port),                            \
                                          tac__stride,                                      \
                                          sizeof(tac__Member) / tac__stride,                \
                                          !TAC__SAME(tac__Member, tac__Port),               \
                                          TAC__LAYOUT(tac__Value, value_item),              \
                                          TAC__LAYOUT(tac__Reply, reply_item),              \
                                          TAC__HANDLER_OF(Model, port)};                    \
        tac__declare_port(tac__declared, &tac__spec);                                       \
    }

/* tac_add. */

#define TAC__ADD(parent, Model, name, initial) \
    ((Model *)tac__add(tac__model_of(TAC__AS_MODEL(parent)), tac__declare_##Model, name, initial))
#define TAC__ADD_ONE(parent, Model, name) TAC__ADD(parent, Model, name, TAC__DEFAULTS(Model))
#define TAC__ADD_MANY(parent, Model, name, ...) \
    TAC__ADD(parent, Model, name, TAC__INITIAL(Model, __VA_ARGS__))

/* The address of a struct with no members given (NULL for all zeros), and of one with some. */
#ifdef __cplusplus

template <class Model> const Model *tac__defaults() {
    if constexpr (std::is_trivially_default_constructible_v<Model>) {
        return nullptr;
    } else {
        static const Model defaults{};
        return &defaults;
    }
}

template <class Model> const Model *tac__address(const Model &initial) {
    return &initial;
}

#define TAC__DEFAULTS(Model) tac__defaults<Model>()

/* Unlike gcc, g++ warns of the members that designators leave out. */
#define TAC__INITIAL(Model, ...)       \
    tac__address(__extension__({       \
        TAC__IGNORE_MISSING_FIELDS     \
        Model tac__given{__VA_ARGS__}; \
        TAC__STOP_IGNORING             \
        tac__given;                    \
    }))
#define TAC__IGNORE_MISSING_FIELDS \
    TAC__IGNORE(GCC diagnostic ignored "-Wmissing-field-initializers")
#define TAC__IGNORE(directive) _Pragma("GCC diagnostic push") _Pragma(#directive)
#define TAC__STOP_IGNORING _Pragma("GCC diagnostic pop")

#else

#define TAC__DEFAULTS(Model) NULL
#define TAC__INITIAL(Model, ...) (&(const Model){__VA_ARGS__})

#endif

#endif
