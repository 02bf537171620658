/** @file
 * Describing a type once, for traces, fingerprints, checkpoints, parameters and remote clients.
 *
 * A description is constant data, safe on any thread. It stands at file scope after its type, in a
 * header if need be, and does not compile unless it matches the type.
 *
 * Members are given as *items*. An item is the member's `name` if it is a number, a `bool`, a
 * string (an array of `char`) or a struct of this library. Otherwise it is `(name, Type)`, where
 * `Type` is `tac_time`, `tac_duration` or a type described earlier. Both forms also serve for
 * arrays of one or two dimensions. A list has 48 items at most.
 *
 * In the lists of a TAC_MODEL(), a bare `name` also finds a struct or an enum that is described
 * earlier. If a type has two descriptions it finds the first. A typedef of a number is that number
 * to the compiler, so it must be named, as a time must.
 */
#ifndef TACTUS_TYPE_H
#define TACTUS_TYPE_H

#include <tactus/detail/describe.h>

TAC__BEGIN_API

/** A length of time. In C it is a `tac_time`; described as such, it is never shown as a date. */
typedef tac_time tac_duration;

/** The payload of a port that carries nothing. */
typedef struct tac_nothing {
    char unused; /**< C has no empty structs. */
} tac_nothing;

/** What sort of type a description is of. */
typedef enum tac_kind {
    TAC_KIND_NOTHING,  /**< `tac_nothing`. */
    TAC_KIND_BOOL,     /**< `bool`. */
    TAC_KIND_INTEGER,  /**< An integer of 1, 2, 4 or 8 bytes. */
    TAC_KIND_FLOAT,    /**< `float` or `double`. */
    TAC_KIND_ENUM,     /**< An integer whose values are named by the fields. */
    TAC_KIND_TIME,     /**< `tac_time`. */
    TAC_KIND_DURATION, /**< `tac_duration`. */
    TAC_KIND_STRING,   /**< An array of `char`, up to its first zero or else its end. */
    TAC_KIND_BYTES,    /**< `tac_bytes`. */
    TAC_KIND_ARRAY,    /**< A fixed number of elements. */
    TAC_KIND_STRUCT,   /**< The fields. `tac_key` is one. */
    TAC_KIND_OPTIONAL, /**< The first field is a flag, which says whether the second is present. */
    TAC_KIND_UNION,    /**< The first field is an enum, which selects one of the others or none. */
    TAC_KIND_PLAIN,    /**< Unknown, except that it holds no `tac_bytes`. */
    TAC_KIND_LIST      /**< Any number of elements: see TAC_LIST(). */
} tac_kind;

/** A member of a struct, a variant of a union, or a value of an enum. */
typedef struct tac_field {
    const char *name;            /**< How it is shown and matched. */
    const struct tac_type *type; /**< The member's type. NULL in an enum. */
    size_t offset;               /**< Where the member starts. */
    int64_t value;               /**< The enumerator, or the tag that selects the variant. */
} tac_field;

/** A description. Each source file has its own copy, so its address does not identify the type. */
typedef struct tac_type {
    const char *name;                  /**< The C name. NULL for an array or string. */
    tac_kind kind;                     /**< What sort of type it is. */
    bool is_signed;                    /**< Whether an integer, enum or time can be negative. */
    bool is_tuple;                     /**< Whether a struct is described by TAC_TUPLE(). */
    size_t size;                       /**< Its `sizeof`. */
    size_t alignment;                  /**< Its `alignof`. */
    size_t count;                      /**< How many elements or fields it has. */
    const struct tac_type *element;    /**< The elements of an array or list. */
    const tac_field *fields;           /**< The fields, in the order of the description. */
    const char *(*probe)(void *value); /**< For the library alone. May be NULL. */
} tac_type;

/** The `const tac_type *` of a described type, a type of this library, `bool`, `int`, `unsigned`,
 * `size_t`, `float`, `double`, or a fixed-width integer. */
#define TAC_TYPE(Name) (&TAC__DESCRIPTION(Name))

/** Describes an enum, or any integer type, by its values: each is `NAME` or `(NAME, "shown as")`.
 * A value that is not listed is shown as a number. */
#define TAC_ENUM(Name, ...) TAC__ENUM(TAC__DESCRIPTION(Name), Name, __VA_ARGS__)

/** Describes a struct by an item for every member, in the order of declaration.
 *
 * Of an anonymous union, list the first member. In C++, only g++ finds a small member that is left
 * out of an anonymous struct or of a class with a constructor.
 */
#define TAC_STRUCT(Name, ...) TAC__STRUCT(TAC__DESCRIPTION(Name), Name, false, __VA_ARGS__)

/** TAC_STRUCT() for a struct that a remote client sees as a tuple: an array of its members, or its
 * only member alone.
 *
 * A tuple of one member is how a port carries a bare string or array.
 */
#define TAC_TUPLE(Name, ...) TAC__STRUCT(TAC__DESCRIPTION(Name), Name, true, __VA_ARGS__)

/** Describes a struct of a `bool` and a value, which counts only while that `flag` is set. */
#define TAC_OPTIONAL(Name, flag, item) TAC__OPTIONAL(TAC__DESCRIPTION(Name), Name, flag, item)

/** Describes a struct of an enum and a union. `tag` is `(member, Enum)`, and a variant follows
 * for every enumerator: `(ENUMERATOR, item)`, or just `ENUMERATOR` if it carries no data.
 *
 * It does not compile unless the variants account for the size. In C++ no compiler finds a small
 * member that follows a variant, and gcc 12 misses one beside the tag if a variant has a long array
 * of structs. Give the value of an `enum class` through a `constexpr` alias, with no `::`.
 */
#define TAC_UNION(Name, tag, ...) TAC__UNION(TAC__DESCRIPTION(Name), Name, tag, __VA_ARGS__)

/** Promises that a type holds no `tac_bytes`, without describing it. A payload that is aligned to
 * 16 bytes or more needs this or a description. Features that need a description refuse it. */
#define TAC_PLAIN(Name) TAC__PLAIN(TAC__DESCRIPTION(Name), Name)

/* What every TAC_LIST is: a view of some of the elements of a shared store. */
typedef struct tac__list {
    alignas(16) char *items;
    size_t count;
    struct tac__list_store *store;
} tac__list;

/* Where a member is. */
typedef struct tac__extent {
    size_t offset, size, alignment;
    const char *name;
} tac__extent;

extern const tac_type tac__builtins[TAC__BUILTIN_COUNT];
extern const tac_type tac__type_tac_time, tac__type_tac_duration;

#define TAC__DECLARE_LIBRARY_TYPE(unused, Name) \
    struct Name;                                \
    extern const tac_type tac__type_##Name;
TAC__LIBRARY_TYPES(TAC__DECLARE_LIBRARY_TYPE, ~)

TAC__END_API

#endif
