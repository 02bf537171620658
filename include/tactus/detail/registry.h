/* Finding the description of a type from the type alone, within a function.
 *
 * Every description registers itself, for the rest of its source file. TAC__REGISTERED(T) is then
 * a `const tac_type *`; for any other type it is a null `const void *`.
 */
#ifndef TACTUS_DETAIL_REGISTRY_H
#define TACTUS_DETAIL_REGISTRY_H

#include <tactus/detail/infer.h>

/* The description of `T`, or NULL; and whether there is one, as a constant. */
#define TAC__TYPE_OF(T) \
    (TAC__IS_REGISTERED(T) ? (const tac_type *)TAC__REGISTERED(TAC__KEY(T)) : TAC__INFER(T))
#define TAC__IS_DESCRIBED(T) (TAC__CAN_INFER(T) || TAC__IS_REGISTERED(T))

#define TAC__IS_REGISTERED(T) \
    TAC__SAME(TAC__VALUE_TYPE(TAC__REGISTERED(TAC__KEY(T))), const tac_type *)

/* A typedef of a number is that number to the compiler, so it has to be named. */
#define TAC__IS_DISTINCT(T) (TAC__IS_ENUM(T) || !(TAC__IS_INTEGER(T) || TAC__IS_FLOATING(T)))
#define TAC__KEY(T) TAC__TYPE_IF(TAC__IS_DISTINCT(T), TAC__VALUE_TYPE(*(T *)0), tac_nothing)

/* Of two descriptions of one type, the first is found. The second registers a type of its own. */
#define TAC__REGISTER(id, Name)                                                     \
    typedef struct TAC__PASTE(id, _unused) * TAC__PASTE(id, _spare);                \
    typedef TAC__TYPE_IF(TAC__IS_DISTINCT(Name) && !TAC__IS_REGISTERED(Name), Name, \
                         TAC__PASTE(id, _spare)) TAC__PASTE(id, _key);              \
    TAC__REGISTER_AS(id, TAC__PASTE(id, _key))

#ifdef __cplusplus

#define TAC__IS_ENUM(T) (std::is_enum_v<T>)

template <class T> struct tac__type_tag {};

inline const void *tac__registered(...) {
    return nullptr;
}

#define TAC__REGISTERED(T) tac__registered(tac__type_tag<T>{})
#define TAC__REGISTER_AS(id, T)                                     \
    extern "C++" {                                                  \
    TAC__INLINE const tac_type *tac__registered(tac__type_tag<T>) { \
        return &id;                                                 \
    }                                                               \
    }
#define TAC__REQUIRE_ROOM(T, where)

#else

/* An enum is compatible with its integer type but, unlike that type, with no other enum. */
enum tac__unsigned_enum { TAC__UNSIGNED_ENUM = 1 };
enum tac__signed_enum { TAC__SIGNED_ENUM = -1 };
#define TAC__IS_ENUM(T)                                                 \
    (TAC__SAME(T, unsigned) != TAC__SAME(T, enum tac__unsigned_enum) || \
     TAC__SAME(T, int) != TAC__SAME(T, enum tac__signed_enum))

#ifdef __clang__

TAC__INLINE __attribute__((overloadable)) const void *tac__registered(const volatile void *key) {
    (void)key;
    return NULL;
}

#define TAC__REGISTERED(T) tac__registered((T *)0)
#define TAC__REGISTER_AS(id, T)                                                \
    TAC__INLINE __attribute__((overloadable)) const tac_type *tac__registered( \
        T *tac__key TAC__UNUSED) {                                             \
        return &id;                                                            \
    }
#define TAC__REQUIRE_ROOM(T, where)

#else
#include <tactus/detail/slots.h>
#endif

#endif

#endif
