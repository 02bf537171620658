/* The check on an argument that must be a model or the simulation.
 *
 * A model is any struct of the user's, so functions take it as `const void *`. Each has a macro of
 * its own name that passes the argument through TAC__AS_MODEL, which refuses all that cannot be
 * one: whatever is not a pointer to a struct, and NULL, a port, a sink or a program. Any other
 * struct is refused when the program runs. A `void *` is taken on trust, so that functions which
 * pass a model on do not check it again; and in optimised code, so is `self`.
 */
#ifndef TACTUS_DETAIL_MODEL_ARGUMENT_H
#define TACTUS_DETAIL_MODEL_ARGUMENT_H

#include <tactus/detail/engine.h>

struct tac_sim;

/* Never defined. In a program's hooks a parameter hides it, and has the type of their `self`. */
void tac__program(void);

#define TAC__NOT_A_MODEL "this argument must be a pointer to a model, or the simulation"
#define TAC__PROGRAM_IS_NO_MODEL "a program is not a model: pass sim"

#define TAC__IS_SELF(given) \
    (TAC__IS_OPTIMISED && __builtin_strcmp(__extension__ #given, "self") == 0)

#ifdef __cplusplus

#define TAC__PORT_TYPE(members) \
    struct {                    \
        members                 \
    }

template <class T, class = void> constexpr bool tac__is_port = false;
template <class T> constexpr bool tac__is_port<T, std::void_t<decltype(&T::tac__kind)>> = true;

template <class Program, class Given>
static inline const void *tac__as_model(const Given &given, bool is_self) {
    using Target = std::remove_cv_t<std::remove_pointer_t<std::decay_t<Given>>>;
    static_assert(std::is_pointer_v<std::decay_t<Given>> && !tac__is_port<Target> &&
                      (std::is_class_v<Target> || std::is_void_v<Target>),
                  TAC__NOT_A_MODEL);
    static_assert(!std::is_same_v<Target *, Program>, TAC__PROGRAM_IS_NO_MODEL);
    return is_self || std::is_void_v<Target> || std::is_same_v<Target, tac_sim>
               ? given
               : tac__checked_model(given);
}

#define TAC__AS_MODEL(given) tac__as_model<decltype(tac__program)>(given, TAC__IS_SELF(given))

#else

/* C cannot ask whether a struct has a member, but it can tell a struct from a union. */
#define TAC__PORT_TYPE(members) \
    union {                     \
        struct {                \
            members             \
        };                      \
    }

// clang-format off
/* An expression of the type that `Given` points to; a struct if there is nothing to check. */
#define TAC__TARGET_OF(Given)                                                                      \
    *_Generic((Given *)0,                                                                          \
              void **: (tac__model *)0,                                                            \
              const void **: (tac__model *)0,                                                      \
              struct tac_sim **: (tac__model *)0,                                                  \
              const struct tac_sim **: (tac__model *)0,                                            \
              default: __builtin_choose_expr(TAC__DECAYS_TO_POINTER(TAC__SOME(Given)), TAC__SOME(Given), ""))
// clang-format on

/* In `?:`, a `void *` takes on the type of the other pointer only if it is a null constant. */
#define TAC__IS_NULL(given) TAC__SAME(__typeof__(1 ? (char *)0 : TAC__IF_UNTYPED(given)), char *)
#define TAC__IF_UNTYPED(given) \
    __builtin_choose_expr(TAC__SAME(TAC__VALUE_TYPE(given), void *), given, (void *)"")

#define TAC__IS_STRUCT(lvalue) \
    (__builtin_classify_type(lvalue) == __builtin_classify_type(TAC__SOME(tac__model)))

#define TAC__IS_TRUSTED(given)                                          \
    _Generic(given, void * : 1, const void * : 1, struct tac_sim * : 1, \
             const struct tac_sim * : 1, default : 0)

TAC__INLINE const void *tac__as_model(const void *given, bool is_trusted) {
    return is_trusted ? given : tac__checked_model(given);
}

#define TAC__AS_MODEL(given)                                                             \
    __extension__({                                                                      \
        static_assert(!TAC__IS_NULL(given), TAC__NOT_A_MODEL);                           \
        {                                                                                \
            typedef TAC__VALUE_TYPE(given) tac__Given;                                   \
            static_assert(TAC__IS_STRUCT(TAC__TARGET_OF(tac__Given)), TAC__NOT_A_MODEL); \
            static_assert(!TAC__SAME(tac__Given, __typeof__(tac__program)),              \
                          TAC__PROGRAM_IS_NO_MODEL);                                     \
        }                                                                                \
        tac__as_model(given, TAC__IS_TRUSTED(given) || TAC__IS_SELF(given));             \
    })

#endif

#endif
