#include "statistics/summary.h"

#include <math.h>

/* Student's t distribution, for confidence intervals. */

/* The chance that |t| is below sqrt(freedom) tan(angle), which is a finite sum. */
static double central_share(size_t freedom, double angle) {
    double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1;
    double sum = 0;
    for (size_t k = freedom % 2 + 2; k <= freedom; k += 2) {
        sum += term;
        term *= cosine * cosine * (double)(k - 1) / (double)k;
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

/* Fisher's expansion about the normal quantile. */
static double student_975_for_many(double freedom) {
    const double z = 1.959963984540054;
    const double s = z * z;
    double third = (((3 * s + 19) * s + 17) * s - 15) / 384;
    double second = ((5 * s + 16) * s + 3) / 96;
    return z * (1 + ((s + 1) / 4 + (second + third / freedom) / freedom) / freedom);
}

double tac__student_975(size_t freedom) {
    enum { MANY = 200, HALVINGS = 52 };
    if (freedom >= MANY)
        return student_975_for_many((double)freedom);
    double angle = 0;
    for (int i = 0; i < HALVINGS; i++) {
        double further = angle + ldexp(M_PI_4, -i);
        if (central_share(freedom, further) < 0.95)
            angle = further;
    }
    return sqrt((double)freedom) * tan(angle);
}

/* Summaries. */

static tac_level up_to(tac_time now, const tac_level *level) {
    tac_level settled = *level;
    tac__level_hold(&settled, now);
    return settled;
}

static tac__total weighted(const tac_tally *tally, double weight) {
    return (tac__total){tally->mean * weight, weight};
}

static const tac_tally *tally_in(tac_statistic_kind kind, const void *statistic) {
    return kind == TAC_STATISTIC_HISTOGRAM ? &((const tac_histogram *)statistic)->tally : statistic;
}

tac__total tac__total_of(tac_time now, tac_statistic_kind kind, const void *statistic) {
    if (kind == TAC_STATISTIC_COUNTER)
        return (tac__total){(double)((const tac_counter *)statistic)->count, (double)now};
    if (kind == TAC_STATISTIC_LEVEL) {
        tac_level level = up_to(now, statistic);
        return weighted(&level.past, (double)level.span);
    }
    const tac_tally *tally = tally_in(kind, statistic);
    return weighted(tally, (double)tally->count);
}

static void add_moments(tac_summary *summary, const tac_tally *tally, double freedom) {
    summary->count = tally->count;
    if (!tally->count)
        return;
    summary->mean = tally->mean;
    summary->deviation = freedom > 0 ? sqrt(tally->squares / freedom) : NAN;
    summary->min = tally->min;
    summary->max = tally->max;
}

tac_summary tac__summary_of(tac_time now, tac_statistic_kind kind, const void *statistic) {
    tac_summary summary = {kind, 0, 0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (kind == TAC_STATISTIC_COUNTER) {
        summary.count = ((const tac_counter *)statistic)->count;
    } else if (kind == TAC_STATISTIC_LEVEL) {
        tac_level level = up_to(now, statistic);
        add_moments(&summary, &level.past, (double)level.span);
    } else {
        const tac_tally *tally = tally_in(kind, statistic);
        add_moments(&summary, tally, (double)tally->count - 1);
    }
    if (kind == TAC_STATISTIC_HISTOGRAM) {
        summary.p50 = tac_histogram_quantile(statistic, 0.5);
        summary.p90 = tac_histogram_quantile(statistic, 0.9);
        summary.p99 = tac_histogram_quantile(statistic, 0.99);
    }
    return summary;
}

double tac__margin_of(const tac_tally *observations) {
    double count = (double)observations->count;
    if (count < 2)
        return NAN;
    return tac__student_975(observations->count - 1) * sqrt(observations->squares / (count - 1)) /
           sqrt(count);
}
