/* What C11, C++17 and the systems spell differently, so that every other header is written once. */
#ifndef TACTUS_DETAIL_COMPILER_H
#define TACTUS_DETAIL_COMPILER_H

#include <assert.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TAC__INLINE static inline __attribute__((always_inline, unused))
#define TAC__UNUSED __attribute__((unused))
#define TAC__LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TAC__UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A shared library's calls reach its own definition, whatever else in the process has that name. */
#ifdef __ELF__
#define TAC__NOT_INTERPOSED __attribute__((visibility("protected")))
#else
#define TAC__NOT_INTERPOSED
#endif

#ifdef _WIN32
#define TAC__PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#define TAC__IF_LINKED /* a weak name would never be looked for in a DLL */
#else
#define TAC__PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define TAC__IF_LINKED __attribute__((weak))
#endif

/* An address that is the calling thread's alone. */
TAC__INLINE void *tac__this_thread(void) {
    void *address;
#if defined(_WIN32)
    __asm__ volatile("mov %%gs:0x30, %0" : "=r"(address));
#elif defined(__APPLE__) && defined(__x86_64__)
    __asm__ volatile("mov %%gs:0, %0" : "=r"(address));
#elif defined(__APPLE__)
    __asm__ volatile("mrs %0, tpidrro_el0\n and %0, %0, #-8" : "=r"(address));
#else
    address = __builtin_thread_pointer();
#endif
    return address;
}

#ifdef __OPTIMIZE__
#define TAC__IS_OPTIMISED true
#else
#define TAC__IS_OPTIMISED false
#endif

/* A member as an expression, for `sizeof` and `__typeof__`. */
#define TAC__MEMBER(Struct, member) (((Struct *)0)->member)

#ifdef __cplusplus

#include <cstddef>
#include <type_traits>

#define TAC__EXTERN extern "C"
#define TAC__BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define TAC__END_API \
    }                \
    _Pragma("GCC visibility pop")

#define TAC__REQUIRE(condition, message) static_assert(condition, message)
#define TAC__IF_VALID(...)

#define TAC__SAME(A, B) (std::is_same_v<std::remove_cv_t<A>, std::remove_cv_t<B>>)
#define TAC__IS_INTEGER(T) (std::is_integral_v<T> || std::is_enum_v<T>)
#define TAC__IS_FLOATING(T) (std::is_floating_point_v<T>)
#define TAC__IS_ARRAY(lvalue) (std::is_array_v<__typeof__(lvalue)>)
#define TAC__IS_POINTER(lvalue) (std::is_pointer_v<__typeof__(lvalue)>)
#define TAC__IS_PLAIN(T) (std::is_trivially_copyable_v<T> && !std::is_array_v<T>)
#define TAC__TYPE_IF(condition, A, B) __typeof__(std::conditional_t<(condition), A, B>)
#define TAC__ELEMENT(lvalue) std::remove_pointer_t<std::decay_t<__typeof__(lvalue)>>
#define TAC__VALUE_TYPE(...) std::decay_t<decltype(__VA_ARGS__)>

#else

#define TAC__EXTERN extern
#define TAC__BEGIN_API _Pragma("GCC visibility push(default)")
#define TAC__END_API _Pragma("GCC visibility pop")

/* A static assertion within a function. Clang quotes the condition, so that is given a name. */
#define TAC__REQUIRE(condition, message)    \
    {                                       \
        enum { tac__holds = (condition) };  \
        static_assert(tac__holds, message); \
    }                                       \
    (void)0

/* `TAC__IF_VALID(arguments...)(expression)` is the expression. But after an error in the arguments
 * gcc skips it, rather than report all that follows from that error, as clang knows not to. */
#ifdef __clang__
#define TAC__IF_VALID(...)
#else
int tac__never_called(int, ...);
#define TAC__IF_VALID(...) _Generic(tac__never_called(0, __VA_ARGS__), default: TAC__THEN
#define TAC__THEN(...) __VA_ARGS__)
#endif

#define TAC__SAME(A, B) __builtin_types_compatible_p(A, B)
#define TAC__IS_INTEGER(T)                                                                       \
    _Generic((__typeof__(T) *)0, bool * : 1, char * : 1, signed char * : 1, unsigned char * : 1, \
             short * : 1, unsigned short * : 1, int * : 1, unsigned * : 1, long * : 1,           \
             unsigned long * : 1, long long * : 1, unsigned long long * : 1, default : 0)
#define TAC__IS_FLOATING(T) \
    (TAC__SAME(T, float) || TAC__SAME(T, double) || TAC__SAME(T, long double))
#define TAC__IS_ARRAY(lvalue) (!TAC__SAME(__typeof__(lvalue), TAC__VALUE_TYPE(lvalue)))
#define TAC__IS_POINTER(lvalue) (TAC__DECAYS_TO_POINTER(lvalue) && !TAC__IS_ARRAY(lvalue))
#define TAC__IS_PLAIN(T) (!TAC__IS_ARRAY(*(__typeof__(T) *)0))
#define TAC__DECAYS_TO_POINTER(lvalue) \
    (__builtin_classify_type(lvalue) == __builtin_classify_type((void *)0))
#define TAC__TYPE_IF(condition, A, B) \
    __typeof__(*__builtin_choose_expr(condition, (__typeof__(A) *)0, (__typeof__(B) *)0))
/* The element type of an array or pointer; of anything else, its own type. */
#define TAC__ELEMENT(lvalue) \
    __typeof__(*__builtin_choose_expr(TAC__DECAYS_TO_POINTER(lvalue), lvalue, &(lvalue)))
/* The type of an expression with arrays decayed and qualifiers dropped. */
#define TAC__VALUE_TYPE(...) __typeof__((void)0, (__VA_ARGS__))

#endif

/* Whether a port or a queue of `T` takes a `Value`: nothing is converted but a number, and no
 * fraction is lost. */
#define TAC__FITS(Value, T)                                                     \
    (TAC__SAME(Value, T) ||                                                     \
     (TAC__IS_INTEGER(Value) && (TAC__IS_INTEGER(T) || TAC__IS_FLOATING(T))) || \
     (TAC__IS_FLOATING(Value) && TAC__IS_FLOATING(T)))

/* An lvalue that is never evaluated. At a null pointer, clang 23 would warn all the same. */
#define TAC__SOME(T) (*(T *)1)

#endif
