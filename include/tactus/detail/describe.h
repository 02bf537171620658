/* The macros behind <tactus/type.h>. Throughout, `id` names the variable being defined, and is the
 * prefix of every name that is declared on the way. */
#ifndef TACTUS_DETAIL_DESCRIBE_H
#define TACTUS_DETAIL_DESCRIBE_H

#include <tactus/detail/complete.h>
#include <tactus/detail/registry.h>
#include <tactus/time.h>

#define TAC__FIELDS(id) TAC__PASTE(id, _fields)
#define TAC__PART(id, item) TAC__PASTE(TAC__PASTE(id, _dot_), TAC__ITEM_NAME(item))

#define TAC__DEFINE_TYPE(id, Name, kind, is_signed, is_tuple, count, fields, probe) \
    static const tac_type id TAC__UNUSED = {                                        \
        #Name, kind, is_signed, is_tuple, sizeof(Name), alignof(Name), count, NULL, fields, probe}

/* The last of a description, which takes the user's semicolon. */
#define TAC__FINISH(id, Name) TAC__REGISTER(id, Name) static_assert(true, "")

#define TAC__PLAIN(id, Name)                                                 \
    TAC__DEFINE_TYPE(id, Name, TAC_KIND_PLAIN, false, false, 0, NULL, NULL); \
    TAC__FINISH(id, Name)

/* Ports: the description of a payload, or NULL. */

#define TAC__ITEM_TYPE(T, item) TAC__BY_FORM(TAC__ITEM_TYPE_, item)(T, item)
#define TAC__ITEM_TYPE_NAME(T, item) TAC__TYPE_OF(T)
#define TAC__ITEM_TYPE_TUPLE(T, item) \
    (TAC__LEAF_TUPLE(T, item) + 0 * TAC__REQUIRE_SAME(T, TAC__ITEM_SECOND(item)))

/* Members. `part##_0` is the member's type, and `_1` and `_2` are that with one and two array
 * dimensions peeled off. Nothing refers to the array descriptions that turn out to be needless. */

#define TAC__LEAF(T, item) TAC__BY_FORM(TAC__LEAF_, item)(T, item)
#define TAC__LEAF_NAME(T, item) TAC__INFER(T)
#define TAC__LEAF_TUPLE(T, item) TAC__LEAF_NAMED(TAC__ITEM_SECOND(item))
#define TAC__LEAF_NAMED(Name) TAC_TYPE(Name)

#define TAC__CHECK_LEAF(T, item) TAC__BY_FORM(TAC__CHECK_LEAF_, item)(T, item)
#define TAC__CHECK_LEAF_NAME(T, item) \
    static_assert(TAC__CAN_INFER(T),  \
                  "the type of " #item " cannot be inferred: describe it, and write (name, Type)")
#define TAC__CHECK_LEAF_TUPLE(T, item)                  \
    static_assert(TAC__SAME(T, TAC__ITEM_SECOND(item)), \
                  #item ": the member is not of the type that its description names")

#define TAC__DEFINE_ARRAY(id, Array, Element, element)                                 \
    static const tac_type id TAC__UNUSED = {NULL,                                      \
                                            TAC__SAME(Element, char) ? TAC_KIND_STRING \
                                                                     : TAC_KIND_ARRAY, \
                                            false,                                     \
                                            false,                                     \
                                            sizeof(Array),                             \
                                            alignof(Array),                            \
                                            (sizeof(Array)) / (sizeof(Element)),       \
                                            element,                                   \
                                            NULL,                                      \
                                            NULL}

#define TAC__DECLARE_PART(part, id, item) TAC__DECLARE_PART_(part, id, item)
#define TAC__DECLARE_PART_(part, id, item)                                                         \
    typedef __typeof__(TAC__LVALUE(id, item)) part##_0;                                            \
    typedef TAC__PEEL(part##_0) part##_1;                                                          \
    typedef TAC__PEEL(part##_1) part##_2;                                                          \
    static_assert(!TAC__IS_ARRAY_TYPE(part##_2), TAC__ITEM_TEXT(item) " has over two dimensions"); \
    TAC__CHECK_LEAF(part##_2, item);                                                               \
    TAC__DEFINE_ARRAY(part##_row, part##_1, part##_2, TAC__LEAF(part##_2, item));                  \
    TAC__DEFINE_ARRAY(part##_array, part##_0, part##_1,                                            \
                      TAC__IS_ARRAY_TYPE(part##_1) ? &part##_row : TAC__LEAF(part##_2, item));

#define TAC__FIELD(part, id, item, value) TAC__FIELD_(part, id, item, value)
#define TAC__FIELD_(part, id, item, value)                                     \
    {TAC__ITEM_TEXT(item),                                                     \
     TAC__IS_ARRAY_TYPE(part##_0) ? &part##_array : TAC__LEAF(part##_2, item), \
     TAC__OFFSET(TAC__OWNER(id), item), (int64_t)(value)},

#define TAC__DECLARE_MEMBER(id, item) TAC__DECLARE_PART(TAC__PART(id, item), id, item)
#define TAC__MEMBER_FIELD(id, item) TAC__FIELD(TAC__PART(id, item), id, item, 0)

/* Structs. */

#define TAC__DESCRIBE_FIELDS(id, Struct, ...) \
    TAC__DESCRIBE_MEMBERS(id, Struct, TAC_KIND_STRUCT, false, NULL, __VA_ARGS__)
#define TAC__DESCRIBE_MEMBERS(id, Struct, kind, is_tuple, probe, ...)                             \
    typedef Struct TAC__OWNER(id);                                                                \
    TAC__REQUIRE_SHORT(__VA_ARGS__)                                                               \
    TAC__EACH(TAC__DECLARE_MEMBER, id, __VA_ARGS__)                                               \
    static const tac_field TAC__FIELDS(id)[] = {TAC__EACH(TAC__MEMBER_FIELD, id, __VA_ARGS__)};   \
    TAC__DEFINE_TYPE(id, Struct, kind, false, is_tuple, TAC__COUNT(__VA_ARGS__), TAC__FIELDS(id), \
                     probe)
#define TAC__DESCRIBE_WHOLE(id, Name, kind, is_tuple, ...) \
    TAC__DEFINE_PROBE(id, Name, )                          \
    TAC__DESCRIBE_MEMBERS(id, Name, kind, is_tuple, TAC__PROBE(id), __VA_ARGS__)

#define TAC__STRUCT(id, Name, is_tuple, ...)                               \
    TAC__DESCRIBE_WHOLE(id, Name, TAC_KIND_STRUCT, is_tuple, __VA_ARGS__); \
    TAC__REGISTER(id, Name)                                                \
    TAC__CHECK_SIZE(id, Name, __VA_ARGS__);                                \
    TAC__EACH(TAC__CHECK_OFFSET, id, __VA_ARGS__)                          \
    TAC__CHECK_COUNT(id, Name, __VA_ARGS__)                                \
    static_assert(alignof(Name) >= alignof(TAC__MIRROR(id)), #Name " is packed")

#define TAC__OPTIONAL(id, Name, flag, item)                              \
    TAC__DESCRIBE_WHOLE(id, Name, TAC_KIND_OPTIONAL, false, flag, item); \
    TAC__REGISTER(id, Name)                                              \
    TAC__CHECK_PAIR(id, Name, flag, item)                                \
    static_assert(TAC__SAME(__typeof__(TAC__MEMBER(Name, flag)), bool),  \
                  "the flag " #flag " of " #Name " is not a bool");      \
    TAC__CHECK_SIZE(id, Name, flag, item)

/* Enums. By `id##_enumerators` a union insists on one as its tag, and on all its values. */

#define TAC__SHOWN_NAME(item) #item
#define TAC__SHOWN_TUPLE(item) TAC__ITEM_SECOND(item)
#define TAC__ENUMERATOR(Name, item) \
    {TAC__BY_FORM(TAC__SHOWN_, item)(item), NULL, 0, (int64_t)TAC__ITEM_NAME(item)},
#define TAC__CHECK_ENUMERATOR(Name, item)                       \
    static_assert(TAC__IS_VALUE_OF(Name, TAC__ITEM_NAME(item)), \
                  TAC__ITEM_TEXT(item) " is not a value of " TAC__TEXT(Name));
#define TAC__IS_VALUE_OF(Name, value) ((int64_t)(TAC__UNDERLYING(Name))(value) == (int64_t)(value))

#define TAC__ENUM(id, Name, ...)                                                                \
    static_assert(TAC__IS_INTEGER(Name), #Name " is not an enum or an integer type");           \
    TAC__REQUIRE_SHORT(__VA_ARGS__)                                                             \
    TAC__EACH(TAC__CHECK_ENUMERATOR, Name, __VA_ARGS__)                                         \
    enum { TAC__PASTE(id, _enumerators) = TAC__COUNT(__VA_ARGS__) };                            \
    static const tac_field TAC__FIELDS(id)[] = {TAC__EACH(TAC__ENUMERATOR, Name, __VA_ARGS__)}; \
    TAC__DEFINE_TYPE(id, Name, TAC_KIND_ENUM, TAC__IS_SIGNED(Name), false,                      \
                     TAC__COUNT(__VA_ARGS__), TAC__FIELDS(id), NULL);                           \
    TAC__FINISH(id, Name)

/* Unions. A variant's names derive from its enumerator, so that its member may be `as.speed`. */

#define TAC__DECLARE_VARIANT(id, variant) \
    TAC__DECLARE_PART(TAC__PART(id, variant), id, TAC__ITEM_SECOND(variant))
#define TAC__VARIANT_FIELD(id, variant) \
    TAC__FIELD(TAC__PART(id, variant), id, TAC__ITEM_SECOND(variant), TAC__ITEM_NAME(variant))
#define TAC__MIRROR_VARIANT(id, variant) \
    TAC__MIRROR_AS(TAC__PART(id, variant), id, TAC__ITEM_SECOND(variant))
#define TAC__OR_IS_FIRST(id, variant) || TAC__OFFSET(TAC__OWNER(id), TAC__ITEM_SECOND(variant)) == 0

/* Expands `macro(id, variant)` for those that have data. */
#define TAC__EACH_VARIANT(macro, id, ...) TAC__EACH(TAC__IF_DATA, (macro, id), __VA_ARGS__)
#define TAC__IF_DATA(context, variant) \
    TAC__BY_FORM(TAC__IF_DATA_, variant)(variant, TAC__UNWRAP context)
#define TAC__IF_DATA_NAME(...)
#define TAC__IF_DATA_TUPLE(...) TAC__WITH_DATA(__VA_ARGS__)
#define TAC__WITH_DATA(variant, macro, id) macro(id, variant)

#define TAC__UNION(id, Name, tag, ...)                                                             \
    typedef Name TAC__OWNER(id);                                                                   \
    static_assert(!TAC__IS_ARRAY(TAC__LVALUE(id, tag)), "the tag of " #Name " is not an enum");    \
    static_assert(TAC__COUNT(__VA_ARGS__) >=                                                       \
                      TAC__PASTE(TAC__PASTE(tac__type_, TAC__ITEM_SECOND(tag)), _enumerators),     \
                  "the description of " #Name                                                      \
                  " leaves out a variant: list those with no data too");                           \
    TAC__DECLARE_MEMBER(id, tag)                                                                   \
    TAC__EACH_VARIANT(TAC__DECLARE_VARIANT, id, __VA_ARGS__)                                       \
    typedef struct {                                                                               \
        TAC__MIRROR_AS(selector, id, tag)                                                          \
        union {                                                                                    \
            TAC__EACH_VARIANT(TAC__MIRROR_VARIANT, id, __VA_ARGS__)                                \
        } variants;                                                                                \
    } TAC__MIRROR(id);                                                                             \
    static_assert(sizeof(Name) == sizeof(TAC__MIRROR(id)) &&                                       \
                      alignof(Name) == alignof(TAC__MIRROR(id)),                                   \
                  "the description of " #Name " leaves out a variant or member");                  \
    static_assert(TAC__OFFSET(Name, tag) ==                                                        \
                      0 TAC__EACH_VARIANT(TAC__OR_IS_FIRST, id, __VA_ARGS__),                      \
                  TAC__LEFT_OUT(Name));                                                            \
    TAC__CHECK_TAGGED(id, Name, tag, __VA_ARGS__)                                                  \
    TAC__DEFINE_PROBE(id, Name, TAC__PROBE_UNION(id, tag, __VA_ARGS__))                            \
    static const tac_field TAC__FIELDS(id)[] = {                                                   \
        TAC__MEMBER_FIELD(id, tag) TAC__EACH_VARIANT(TAC__VARIANT_FIELD, id, __VA_ARGS__)};        \
    TAC__DEFINE_TYPE(id, Name, TAC_KIND_UNION, false, false,                                       \
                     sizeof TAC__FIELDS(id) / sizeof(tac_field), TAC__FIELDS(id), TAC__PROBE(id)); \
    TAC__FINISH(id, Name)

#endif
