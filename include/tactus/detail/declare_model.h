/* What TAC_MODEL and tac_add expand to. */
#ifndef TACTUS_DETAIL_DECLARE_MODEL_H
#define TACTUS_DETAIL_DECLARE_MODEL_H

#include <tactus/detail/declare.h>
#include <tactus/detail/fractions.h>

/* TAC_MODEL defines a function that tells the engine about the type. Each of its parts is
 * `(prefix, arguments...)`, and is expanded twice: as `prefix##BEFORE` before that function, and
 * as `prefix##WITHIN` within it. */

#define TAC__MODEL(Model, ...)                                                           \
    TAC__DEFAULT_HOOKS(Model)                                                            \
    TAC__DECLARE_KINDS(Model)                                                            \
    TAC__MODEL_PARTS(BEFORE, Model, __VA_ARGS__)                                         \
    static void tac__declaration_of_##Model(struct tac__class *tac__declared) {          \
        const tac__model_spec tac__whole = {#Model, sizeof(Model), TAC__HOOKS_OF(Model), \
                                            TAC__BLANK_IF_ANY(Model)};                   \
        tac__declare_model(tac__declared, &tac__whole);                                  \
        TAC__MODEL_PARTS(WITHIN, Model, __VA_ARGS__)                                     \
        tac__declare_unsaved(tac__declared);                                             \
    }                                                                                    \
    TAC__EXTERN TAC__NOT_INTERPOSED tac__declaration *TAC__MODEL_TYPE(Model)(void);      \
    tac__declaration *TAC__MODEL_TYPE(Model)(void) {                                     \
        return tac__declaration_of_##Model;                                              \
    }                                                                                    \
    TAC__REQUIRE_STORABLE(Model, #Model)

/* The one name that other files see. They call it, rather than take its address, which can differ
 * between a program and a shared library. */
#define TAC__MODEL_TYPE(Model) tac__TAC_MODEL_##Model
#define TAC__DECLARATION(Model) (TAC__MODEL_TYPE(Model))()

#define TAC__DEFAULT_HOOKS(Model)   \
    TAC__DEFAULT_HOOK(Model, build) \
    TAC__DEFAULT_HOOK(Model, init)  \
    TAC__DEFAULT_HOOK(Model, drop)  \
    TAC__DEFAULT_HOOK(Model, save)  \
    TAC__DEFAULT_HOOK(Model, load)
#define TAC__HOOKS_OF(Model)                                                          \
    TAC__HOOK_OF(Model, build), TAC__HOOK_OF(Model, init), TAC__HOOK_OF(Model, drop), \
        TAC__HOOK_OF(Model, save), TAC__HOOK_OF(Model, load)

/* The parts cannot go through TAC__EACH, which they use themselves. */
#define TAC__MODEL_PARTS(stage, Model, ...) \
    TAC__PASTE(TAC__PARTS_, TAC__COUNT(__VA_ARGS__))(stage, Model, __VA_ARGS__)
#define TAC__PARTS_1(s, M, part) TAC__BY_FORM(TAC__PART_IF_, part)(s, M, part)
#define TAC__PARTS_2(s, M, part, ...) TAC__PARTS_1(s, M, part) TAC__PARTS_1(s, M, __VA_ARGS__)
#define TAC__PARTS_3(s, M, part, ...) TAC__PARTS_1(s, M, part) TAC__PARTS_2(s, M, __VA_ARGS__)
#define TAC__PARTS_4(s, M, part, ...) TAC__PARTS_1(s, M, part) TAC__PARTS_3(s, M, __VA_ARGS__)
#define TAC__PARTS_5(s, M, part, ...) TAC__PARTS_1(s, M, part) TAC__PARTS_4(s, M, __VA_ARGS__)
#define TAC__PARTS_6(s, M, part, ...) TAC__PARTS_1(s, M, part) TAC__PARTS_5(s, M, __VA_ARGS__)
#define TAC__PARTS_7(s, M, part, ...) TAC__PARTS_1(s, M, part) TAC__PARTS_6(s, M, __VA_ARGS__)
#define TAC__PARTS_8(s, M, part, ...) TAC__PARTS_1(s, M, part) TAC__PARTS_7(s, M, __VA_ARGS__)
#define TAC__PART_IF_TUPLE TAC__MODEL_PART
#define TAC__PART_IF_NAME(stage, Model, name) TAC__NOT_A_PART_##stage
#define TAC__NOT_A_PART_BEFORE \
    static_assert(false, "list the members within TAC_PORTS(), TAC_STATE() or TAC_FIXED()");
#define TAC__NOT_A_PART_WITHIN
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

#define TAC__STATE_BEFORE(Model, ...) \
    TAC__REQUIRE_SHORT(__VA_ARGS__) TAC__EACH(TAC__NOTE_KINDS, Model, __VA_ARGS__)
#define TAC__STATE_WITHIN(Model, ...)                                                           \
    tac__declare_list(tac__declared, TAC__STATE_LIST, TAC__COUNT(__VA_ARGS__), alignof(Model)); \
    TAC__EACH(TAC__STATE_MEMBER, Model, __VA_ARGS__)
#define TAC__STATE_MEMBER(Model, item)                                     \
    {                                                                      \
        TAC__MEMBER_SPEC(Model, item);                                     \
        TAC__REQUIRE_LEAF(item);                                           \
        tac__declare_member(tac__declared, TAC__STATE_LIST, &tac__member); \
    }

/* Declares `tac__member`, with the types of the member and of that less one or two dimensions. */
#define TAC__MEMBER_SPEC(Model, item)                                                             \
    typedef __typeof__(TAC__MEMBER(Model, TAC__ITEM_NAME(item))) tac__Member;                     \
    typedef TAC__PEEL(tac__Member) tac__Row;                                                      \
    typedef TAC__PEEL(tac__Row) tac__Leaf;                                                        \
    const tac__member_spec tac__member = {TAC__ITEM_TEXT(item),                                   \
                                          TAC__OFFSET(Model, item),                               \
                                          TAC__BY_FORM(TAC__MEMBER_LEAF_, item)(tac__Leaf, item), \
                                          TAC__SAME(tac__Leaf, char),                             \
                                          TAC__IS_ARRAY_TYPE(tac__Member) +                       \
                                              TAC__IS_ARRAY_TYPE(tac__Row),                       \
                                          sizeof(tac__Member),                                    \
                                          sizeof(tac__Row)}
#define TAC__REQUIRE_LEAF(item)                                     \
    static_assert(!TAC__IS_ARRAY_TYPE(tac__Leaf),                   \
                  TAC__ITEM_TEXT(item) " has over two dimensions"); \
    TAC__BY_FORM(TAC__REQUIRE_LEAF_, item)(tac__Leaf, item)
#define TAC__MEMBER_LEAF_NAME(T, item) TAC__TYPE_OF(T)
#define TAC__MEMBER_LEAF_TUPLE(T, item) \
    (TAC__SAME(T, TAC__ITEM_SECOND(item)) ? TAC__LEAF_TUPLE(T, item) : (const tac_type *)0)
#define TAC__REQUIRE_LEAF_NAME(T, item) \
    TAC__REQUIRE_ROOM(T, #item)         \
    static_assert(TAC__IS_DESCRIBED(T), \
                  "the type of " #item  \
                  " has no description: give it one, or list it in TAC_FIXED")
#define TAC__REQUIRE_LEAF_TUPLE TAC__CHECK_LEAF_TUPLE

#define TAC__FIXED_BEFORE TAC__STATE_BEFORE
#define TAC__FIXED_WITHIN(Model, ...)                                                           \
    static const tac__extent tac__fixed[] = {TAC__EACH(TAC__EXTENT, Model, __VA_ARGS__)};       \
    tac__declare_fixed(tac__declared, tac__fixed, TAC__COUNT(__VA_ARGS__));                     \
    tac__declare_list(tac__declared, TAC__FIXED_LIST, TAC__COUNT(__VA_ARGS__), alignof(Model)); \
    TAC__EACH(TAC__FIXED_MEMBER, Model, __VA_ARGS__)
#define TAC__FIXED_MEMBER(Model, item)                                     \
    {                                                                      \
        TAC__MEMBER_SPEC(Model, item);                                     \
        tac__declare_member(tac__declared, TAC__FIXED_LIST, &tac__member); \
    }
#define TAC__EXTENT(Model, item) TAC__EXTENT_(Model, TAC__ITEM_NAME(item), TAC__ITEM_TEXT(item))
#define TAC__EXTENT_(Model, member, text)                                     \
    {offsetof(Model, member), sizeof(__typeof__(TAC__MEMBER(Model, member))), \
     alignof(__typeof__(TAC__MEMBER(Model, member))), text},

/* TAC_PARAMETERS. A default may be in braces, so it is never taken apart from its help. */

#define TAC__PARAMETERS_BEFORE(Model, ...) \
    TAC__REQUIRE_SHORT(__VA_ARGS__) TAC__EACH(TAC__NOTE_PARAMETER, Model, __VA_ARGS__)
#define TAC__NOTE_PARAMETER(Model, entry) TAC__NOTE_KINDS(Model, TAC__FIRST entry)
#define TAC__PARAMETERS_WITHIN(Model, ...)                                           \
    tac__declare_parameters(tac__declared, TAC__COUNT(__VA_ARGS__), alignof(Model)); \
    TAC__EACH(TAC__PARAMETER, Model, __VA_ARGS__)
#define TAC__PARAMETER(Model, entry)                                              \
    static_assert(TAC__COUNT entry >= 3, "a parameter is (item, default, help)"); \
    TAC__CALL(TAC__DECLARE_PARAMETER, Model, TAC__UNWRAP entry)
#define TAC__DECLARE_PARAMETER(Model, item, ...)                                                 \
    {                                                                                            \
        TAC__MEMBER_SPEC(Model, item);                                                           \
        TAC__REQUIRE_LEAF(item);                                                                 \
        TAC__CHECK_DEFAULT(item)(TAC__FIRST(__VA_ARGS__)) const struct {                         \
            tac__Member value;                                                                   \
            const char *help;                                                                    \
        } tac__given = {__VA_ARGS__};                                                            \
        tac__declare_parameter(tac__declared, &tac__member, &tac__given.value, tac__given.help); \
    }

/* A floating default for a time would silently be cut to a few nanoseconds. */
#define TAC__CHECK_DEFAULT(item) TAC__BY_FORM(TAC__CHECK_DEFAULT_, item)(item)
#define TAC__CHECK_DEFAULT_NAME(item) TAC__ANY_DEFAULT
#define TAC__CHECK_DEFAULT_TUPLE(item) \
    TAC__SECOND(TAC__PASTE(TAC__DEFAULT_OF_, TAC__ITEM_SECOND(item)), TAC__ANY_DEFAULT)
#define TAC__DEFAULT_OF_tac_time ~, TAC__WHOLE_DEFAULT
#define TAC__DEFAULT_OF_tac_duration ~, TAC__WHOLE_DEFAULT
#define TAC__ANY_DEFAULT(initial)
#define TAC__WHOLE_DEFAULT(initial) \
    static_assert(TAC__IS_INTEGER(TAC__VALUE_TYPE(initial)), TAC__NOT_A_TIME);

/* TAC_PORTS. */

#define TAC__PORTS_BEFORE(Model, ...) \
    TAC__REQUIRE_SHORT(__VA_ARGS__)   \
    TAC__EACH(TAC__PORT_BEFORE, Model, __VA_ARGS__)
#define TAC__PORT_BEFORE(Model, item) TAC__CALL(TAC__PREPARE_PORT, Model, TAC__ITEM_NAME(item))
#define TAC__PREPARE_PORT(Model, port) \
    TAC__NAME_MEMBER(Model, port);     \
    TAC__DEFAULT_HANDLER(Model, port)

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

#define TAC__REQUIRE_PAYLOAD_TUPLE(T, where)
#define TAC__REQUIRE_PAYLOAD_NAME(T, where)                         \
    TAC__REQUIRE_ROOM(T, where)                                     \
    static_assert(!TAC__MAY_HIDE_BYTES(T) || TAC__IS_REGISTERED(T), \
                  where " may hold tac_bytes: describe its type before this");
#define TAC__REQUIRE_DESCRIPTION(T, item, where) \
    TAC__BY_FORM(TAC__REQUIRE_PAYLOAD_, item)(T, where) TAC__REQUIRE_STORABLE(T, where)

#define TAC__LAYOUT(T, item) \
    { sizeof(T), alignof(T), TAC__ITEM_TYPE(T, item) }

#define TAC__DECLARE_PORT(Model, port, value_item, reply_item)                                     \
    {                                                                                              \
        typedef TAC__TYPE_AT(Member, Model, port) tac__Member;                                     \
        typedef TAC__TYPE_AT(Port, Model, port) tac__Port;                                         \
        typedef TAC__VALUE_OF((tac__Port *)0) tac__Value;                                          \
        typedef TAC__REPLY_OF((tac__Port *)0) tac__Reply;                                          \
        TAC__REQUIRE_DESCRIPTION(tac__Value, value_item, #Model "." #port);                        \
        TAC__REQUIRE_DESCRIPTION(tac__Reply, reply_item, "the reply of " #Model "." #port);        \
        static_assert(!TAC__IS((tac__Port *)0, TAC__SINKS),                                        \
                      #Model "." #port " is a sink, not a port");                                  \
        const size_t tac__stride = sizeof(tac__Port);                                              \
        const tac__port_spec tac__spec = {#port,                                                   \
                                          TAC__KIND_OF((tac__Port *)0),                            \
                                          offsetof(Model, port),                                   \
                                          tac__stride,                                             \
                                          sizeof(tac__Member) / tac__stride,                       \
                                          !TAC__SAME(tac__Member, tac__Port),                      \
                                          TAC__LAYOUT(tac__Value, value_item),                     \
                                          TAC__LAYOUT(tac__Reply, reply_item),                     \
                                          TAC__HANDLER_OF(Model, port)};                           \
        static_assert(!TAC__IS((tac__Port *)0, TAC__TASKS) || TAC__SAME(tac__Member, tac__Port),   \
                      #Model "." #port " is an array of tasks: spawn them from one TAC_TASKS");    \
        static_assert(!TAC__IS((tac__Port *)0, TAC__TASK_MEMBERS) ||                               \
                          !TAC__SAME(tac__Member, tac__Port *),                                    \
                      #Model "." #port " cannot be sized at run time: give it a fixed size");      \
        (TAC__IS((tac__Port *)0, TAC__TASK_MEMBERS) ? tac__declare_task_port : tac__declare_port)( \
            tac__declared, &tac__spec);                                                            \
    }

/* tac_add. An initialiser leaves no trace of which zeros were given, so its text goes along. */

#define TAC__ADD(parent, Model, name, initial, text)                                        \
    ((Model *)tac__add(tac__model_of(TAC__AS_MODEL(parent)), TAC__DECLARATION(Model), name, \
                       initial, text))
#define TAC__ADD_ONE(parent, Model, name) TAC__ADD(parent, Model, name, TAC__BLANK(Model), "")
#define TAC__ADD_MANY(parent, Model, name, ...)                           \
    (TAC__CHECK_FRACTIONS(TAC__WANTS_CHECK(Model), (Model){__VA_ARGS__}), \
     TAC__ADD(parent, Model, name, TAC__INITIAL(Model, __VA_ARGS__), __extension__ #__VA_ARGS__))

/* The address of a struct with no members given (NULL for all zeros), and of one with some.
 * Templates over a user's type are static, since two libraries may each have a type of one name. */
#ifdef __cplusplus

template <class Model> static const Model *tac__blank() {
    if constexpr (std::is_trivially_default_constructible_v<Model>) {
        return nullptr;
    } else {
        static const Model defaults{};
        return &defaults;
    }
}

/* A class may have a member that must be given, for want of a default constructor. */
template <class Model, class = decltype(Model{})> static const void *tac__blank_if_any(int) {
    return tac__blank<Model>();
}

template <class Model> static const void *tac__blank_if_any(long) {
    return nullptr;
}

template <class Model> static const Model *tac__address(const Model &initial) {
    return &initial;
}

#define TAC__BLANK(Model) tac__blank<Model>()
#define TAC__BLANK_IF_ANY(Model) tac__blank_if_any<Model>(0)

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

#define TAC__BLANK(Model) NULL
#define TAC__BLANK_IF_ANY(Model) NULL
#define TAC__INITIAL(Model, ...) (&(const Model){__VA_ARGS__})

#endif

#endif
