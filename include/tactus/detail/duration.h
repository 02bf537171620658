/* What the units of time.h expand to, and how the library learns the program's resolution. */
#ifndef TACTUS_DETAIL_DURATION_H
#define TACTUS_DETAIL_DURATION_H

/* TAC__BY_RESOLUTION picks one of six, for the second down to the femtosecond. */
#if TAC_RESOLUTION == TAC_SECOND
#define TAC__BY_RESOLUTION(s, ms, us, ns, ps, fs) s
#elif TAC_RESOLUTION == TAC_MILLISECOND
#define TAC__BY_RESOLUTION(s, ms, us, ns, ps, fs) ms
#elif TAC_RESOLUTION == TAC_MICROSECOND
#define TAC__BY_RESOLUTION(s, ms, us, ns, ps, fs) us
#elif TAC_RESOLUTION == TAC_NANOSECOND
#define TAC__BY_RESOLUTION(s, ms, us, ns, ps, fs) ns
#elif TAC_RESOLUTION == TAC_PICOSECOND
#define TAC__BY_RESOLUTION(s, ms, us, ns, ps, fs) ps
#elif TAC_RESOLUTION == TAC_FEMTOSECOND
#define TAC__BY_RESOLUTION(s, ms, us, ns, ps, fs) fs
#else
#error "TAC_RESOLUTION is one of TAC_FEMTOSECOND, TAC_PICOSECOND, TAC_NANOSECOND, \
TAC_MICROSECOND, TAC_MILLISECOND and TAC_SECOND"
#define TAC__BY_RESOLUTION(s, ms, us, ns, ps, fs) ns
#endif

#ifdef TAC__ANY_RESOLUTION

/* Tactus itself is compiled once for all resolutions, so there the units are not constants. */
extern struct tac__resolution {
    int digits; /* of a second's fraction: 9 for nanoseconds; tactus-gdb.py reads it */
    tac_time second;
    double per_second; /* the same number */
} tac__resolution;

#define TAC__PER_SECOND tac__resolution.per_second
#define TAC__DURATION(count, unit, parts, name) TAC__SCALE_VARIABLE(count, unit, parts)

#else

TAC__BEGIN_API
/* Weak, so that a file that only names times needs no library. */
TAC__IF_LINKED void tac__resolution_declare(int digits, const char *file);
TAC__END_API

/* Each file tells the library its resolution, before any constructor of the program's runs. */
__attribute__((constructor(101))) static void tac__declare_this_file(void) {
    void (*declare)(int, const char *) = tac__resolution_declare;
    if (declare)
        declare(TAC__BY_RESOLUTION(0, 3, 6, 9, 12, 15), __BASE_FILE__);
}

#define TAC__PER_SECOND TAC__BY_RESOLUTION(1.0, 1e3, 1e6, 1e9, 1e12, 1e15)
#define TAC__DURATION(count, unit, parts, name)                                                \
    (__builtin_constant_p(count)                                                               \
         ? TAC__CHECK_ROUNDING(count, (unit) / (parts), name) * TAC__SCALE(count, unit, parts) \
         : TAC__SCALE_VARIABLE(count, unit, parts))

#endif

/* A count is multiplied by `unit` and divided by `parts`. Both are whole, and one of them is 1. */
#define TAC__SECONDS(count, seconds) TAC__DURATION(count, (seconds)*TAC__PER_SECOND, 1.0, S)
#define TAC__SUBSECONDS(count, per_second, name)                  \
    TAC__DURATION(count, TAC__RATIO(TAC__PER_SECOND, per_second), \
                  TAC__RATIO(per_second, TAC__PER_SECOND), name)
#define TAC__RATIO(a, b) ((a) > (b) ? (a) / (b) : 1.0)

/* The whole units are scaled as integers, so that a large count keeps its last digits. */
#define TAC__SCALE(count, unit, parts)                                                \
    (!TAC__IS_IN_RANGE((double)(count) * (unit) / (parts)) ? TAC__OUT_OF_RANGE(count) \
     : (parts) > 1 || !TAC__IS_IN_RANGE(unit)                                         \
         ? TAC__ROUND((double)(count) * (unit) / (parts))                             \
         : (tac_time)(count) * (tac_time)(unit) +                                     \
               TAC__ROUND((double)((count) - (__typeof__(count))(tac_time)(count)) * (unit)))
#define TAC__OUT_OF_RANGE(count) ((count) > 0 ? TAC_TIME_NEVER : TAC_TIME_INVALID)
#define TAC__IS_IN_RANGE(units) (__builtin_fabs(units) < 9.223372036854e18)
#define TAC__ROUND(units) ((tac_time)((units) + __builtin_copysign(0.5, units)))

#define TAC__SCALE_VARIABLE(count, unit, parts)                                                \
    (TAC__IS_FLOATING(__typeof__(count)) ? tac__scale_floating((double)(count), unit, parts)   \
     : (__typeof__(count))-1 > 0         ? tac__scale_unsigned((uint64_t)(count), unit, parts) \
                                         : tac__scale_signed((int64_t)(count), unit, parts))

TAC__INLINE tac_time tac__scale_floating(double count, double unit, double parts) {
    return TAC__SCALE(count, unit, parts);
}

TAC__INLINE tac_time tac__scale_signed(int64_t count, double unit, double parts) {
    if (parts > 1)
        return count / (int64_t)parts + count % (int64_t)parts * 2 / (int64_t)parts;
    tac_time scaled = 0;
    if (TAC__IS_IN_RANGE(unit) ? __builtin_mul_overflow(count, (int64_t)unit, &scaled) : count != 0)
        return TAC__OUT_OF_RANGE(count);
    return scaled;
}

TAC__INLINE tac_time tac__scale_unsigned(uint64_t count, double unit, double parts) {
    if (parts > 1)
        return (tac_time)(count / (uint64_t)parts + count % (uint64_t)parts * 2 / (uint64_t)parts);
    return count > INT64_MAX ? TAC_TIME_NEVER : tac__scale_signed((int64_t)count, unit, parts);
}

/* Whether rounding would change `size` times `scale` units by over 1%. Neither is negative. */
#define TAC__IS_TOO_FINE(size, scale) \
    ((size) < 50 / (scale) &&         \
     __builtin_fabs((int)((size) * (scale) + 0.5) - (size) * (scale)) > 0.01 * (size) * (scale))

/* The advice is a step finer than the program's resolution, and as fine as the unit that it wrote.
 */
#define TAC__ADVISE(resolution) "compile with -DTAC_RESOLUTION=TAC_" #resolution " or finer"
#define TAC__TOO_FINE(s, ms, us, ns)                                                         \
    "rounding to the resolution would change this duration by over 1%: " TAC__BY_RESOLUTION( \
        TAC__ADVISE(s), TAC__ADVISE(ms), TAC__ADVISE(us), TAC__ADVISE(ns),                   \
        TAC__ADVISE(FEMTOSECOND), "none is finer than TAC_FEMTOSECOND")
#define TAC__TOO_FINE_S TAC__TOO_FINE(MILLISECOND, MICROSECOND, NANOSECOND, PICOSECOND)
#define TAC__TOO_FINE_MS TAC__TOO_FINE_S
#define TAC__TOO_FINE_US TAC__TOO_FINE(MICROSECOND, MICROSECOND, NANOSECOND, PICOSECOND)
#define TAC__TOO_FINE_NS TAC__TOO_FINE(NANOSECOND, NANOSECOND, NANOSECOND, PICOSECOND)
#define TAC__TOO_FINE_PS TAC__TOO_FINE(PICOSECOND, PICOSECOND, PICOSECOND, PICOSECOND)
#define TAC__TOO_FINE_FS TAC__TOO_FINE(FEMTOSECOND, FEMTOSECOND, FEMTOSECOND, FEMTOSECOND)

/* TAC__CHECK_ROUNDING is 1, if it compiles. Only what is constant as written is checked, so that
 * the optimiser has no say. Each compiler has its own way to test a floating constant. */
#define TAC__EACH_UNIT(X) X(S) X(MS) X(US) X(NS) X(PS) X(FS)
#if defined __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wgcc-compat"
#define TAC__DECLARE_CHECK(name)                                      \
    char tac__check_##name(double size, double scale) __attribute__(( \
        diagnose_if(TAC__IS_TOO_FINE(size, scale), TAC__TOO_FINE_##name, "error")));
TAC__EACH_UNIT(TAC__DECLARE_CHECK)
#pragma clang diagnostic pop
#define TAC__CHECK_ROUNDING(count, scale, name) \
    (int)sizeof tac__check_##name(__builtin_fabs((double)(count)), scale)
#elif defined __cplusplus
#define TAC__DECLARE_CHECK(name) \
    int tac__too_fine_##name() __attribute__((error(TAC__TOO_FINE_##name)));
TAC__EACH_UNIT(TAC__DECLARE_CHECK)
#define TAC__CHECK_ROUNDING(count, scale, name)                                     \
    (sizeof(char[__builtin_constant_p(count)                                        \
                     ? 1 + TAC__IS_TOO_FINE(__builtin_fabs((double)(count)), scale) \
                     : 1]) == 1                                                     \
         ? 1                                                                        \
         : tac__too_fine_##name())
#else
#define TAC__CHECK_ROUNDING(count, scale, name)                                                   \
    (int)__extension__ sizeof(struct {                                                            \
        static_assert(!TAC__IS_CERTAIN(TAC__IS_TOO_FINE(__builtin_fabs((double)(count)), scale)), \
                      TAC__TOO_FINE_##name);                                                      \
        char tac__unused;                                                                         \
    })
#define TAC__IS_CERTAIN(claim) __builtin_choose_expr(__builtin_constant_p(claim), claim, 0)
#endif

/* A function that takes a time has a macro of its own name, which passes it through this: 1.5 would
 * otherwise silently become one unit. */
#define TAC__NOT_A_TIME "a time or a delay is a tac_time, such as TAC_SECONDS(1.5)"
#ifdef __cplusplus
template <class T> constexpr tac_time tac__whole_time(T time) {
    static_assert(TAC__IS_INTEGER(T), TAC__NOT_A_TIME);
    return static_cast<tac_time>(time);
}
#define TAC__TIME(time) tac__whole_time(time)
#else
#define TAC__TIME(time)                                                        \
    __extension__({                                                            \
        TAC__REQUIRE(TAC__IS_INTEGER(TAC__VALUE_TYPE(time)), TAC__NOT_A_TIME); \
        time;                                                                  \
    })
#endif

#endif
