/* Each distribution against GSL's, by chi-squared over cells that grow rarer towards both tails. */
#include "measures.h"
#include "statistics/summary.h"

#include <gsl/gsl_cdf.h>

#define DOUBT 1e-5 /* a fit that is less likely than this fails */

enum { DRAWS = 200000, ZIGGURAT_DRAWS = 8000000, EVEN_CELLS = 64, TAIL_CELLS = 24 };
enum { CELLS = EVEN_CELLS + 2 * TAIL_CELLS, LEAST_EXPECTED = 10 };

static double triangular_cdf(double x, double low, double mode, double high) {
    if (x <= low || x >= high)
        return x >= high;
    return x < mode ? pow(x - low, 2) / (high - low) / (mode - low)
                    : 1 - pow(high - x, 2) / (high - low) / (high - mode);
}

static double whole_cdf(tac_distribution of, unsigned k) {
    const double *p = of.parameters;
    switch (of.family) {
    case TAC_FAMILY_POISSON:
        return gsl_cdf_poisson_P(k, p[0]);
    case TAC_FAMILY_BINOMIAL:
        return gsl_cdf_binomial_P(k, p[1], (unsigned)p[0]);
    case TAC_FAMILY_GEOMETRIC:
        return gsl_cdf_geometric_P(k, p[0]);
    default:
        return gsl_cdf_binomial_P(k, p[0], 1);
    }
}

/* The chance of `x` or less. */
static double cdf(tac_distribution of, double x) {
    const double *p = of.parameters;
    switch (of.family) {
    case TAC_FAMILY_UNIFORM:
        return gsl_cdf_flat_P(x, p[0], p[1]);
    case TAC_FAMILY_UNIFORM_INT:
        return gsl_cdf_flat_P(floor(x), p[0] - 1, p[1]);
    case TAC_FAMILY_EXPONENTIAL:
        return gsl_cdf_exponential_P(x, p[0]);
    case TAC_FAMILY_NORMAL:
        return gsl_cdf_gaussian_P(x - p[0], p[1]);
    case TAC_FAMILY_LOGNORMAL:
        return x > 0 ? gsl_cdf_lognormal_P(x, p[0], p[1]) : 0;
    case TAC_FAMILY_GAMMA:
        return gsl_cdf_gamma_P(x, p[0], p[1]);
    case TAC_FAMILY_ERLANG:
        return gsl_cdf_gamma_P(x, p[0], p[1] / p[0]);
    case TAC_FAMILY_BETA:
        return gsl_cdf_beta_P(x, p[0], p[1]);
    case TAC_FAMILY_WEIBULL:
        return x > 0 ? gsl_cdf_weibull_P(x, p[1], p[0]) : 0;
    case TAC_FAMILY_TRIANGULAR:
        return triangular_cdf(x, p[0], p[1], p[2]);
    case TAC_FAMILY_PARETO:
        return gsl_cdf_pareto_P(x, p[0], p[1]);
    default:
        return x < 0 ? 0 : whole_cdf(of, (unsigned)x);
    }
}

static double quantile(tac_distribution of, double share) {
    double high = 1;
    while (cdf(of, high) < share || cdf(of, -high) >= share)
        high *= 2;
    double low = -high;
    for (double middle; (middle = (low + high) / 2) != low && middle != high;)
        *(cdf(of, middle) < share ? &low : &high) = middle;
    return high;
}

static double share_below(size_t cell) {
    if (cell < TAIL_CELLS)
        return ldexp(1.0 / (int)EVEN_CELLS, (int)cell - TAIL_CELLS);
    if (cell < TAIL_CELLS + EVEN_CELLS - 1)
        return (double)(cell - TAIL_CELLS + 1) / (int)EVEN_CELLS;
    return 1 - share_below(CELLS - 2 - cell);
}

typedef struct {
    double top, expected, seen;
} Cell;

static size_t make_cells(Cell *cells, tac_distribution of, double draws) {
    size_t count = 0;
    double below = 0;
    for (size_t i = 0; i < CELLS - 1; i++) {
        double top = quantile(of, share_below(i));
        double expected = draws * cdf(of, top) - below;
        if (expected >= (int)LEAST_EXPECTED && draws - below - expected >= (int)LEAST_EXPECTED) {
            cells[count++] = (Cell){top, expected, 0};
            below += expected;
        }
    }
    cells[count] = (Cell){INFINITY, draws - below, 0};
    return count + 1;
}

static Cell *cell_of(Cell *cells, size_t count, double x) {
    for (; count > 1; count -= count / 2)
        cells += x > cells[count / 2 - 1].top ? count / 2 : 0;
    return cells;
}

/* The chance of a fit this poor, if what is drawn has the distribution expected. */
static double fit(tac_distribution drawn, tac_distribution expected, size_t draws) {
    Cell cells[CELLS];
    size_t count = make_cells(cells, expected, (double)draws);
    tac_sim *sim = seeded(1);
    for (size_t i = 0; i < draws; i++)
        cell_of(cells, count, tac_draw(sim, drawn))->seen++;
    assert_string_equal(tac_sim_error(sim), "");
    tac_sim_free(sim);
    double chi_squared = 0;
    for (size_t i = 0; i < count; i++)
        chi_squared += pow(cells[i].seen - cells[i].expected, 2) / cells[i].expected;
    assert_true(count > 1);
    return gsl_cdf_chisq_Q(chi_squared, (double)count - 1);
}

#define OF(...) (tac_distribution) TAC_DISTRIBUTION(__VA_ARGS__)

TEST(every_distribution_fits) {
    const tac_distribution all[] = {
        OF(UNIFORM, -2, 5),
        OF(UNIFORM_INT, -3, 9),
        OF(UNIFORM_INT, -0x1p62, 0x1p61),
        OF(BERNOULLI, 0.3),
        OF(BERNOULLI, 0.001),
        OF(LOGNORMAL, 1, 0.7),
        OF(GAMMA, 0.05, 2),
        OF(GAMMA, 0.9, 1),
        OF(GAMMA, 1, 3),
        OF(GAMMA, 7.5, 0.5),
        OF(GAMMA, 5000, 1),
        OF(ERLANG, 3, 6),
        OF(BETA, 2, 5),
        OF(BETA, 0.5, 0.5),
        OF(BETA, 0.1, 3),
        OF(WEIBULL, 0.7, 2),
        OF(WEIBULL, 4, 10),
        OF(TRIANGULAR, 1, 2, 7),
        OF(TRIANGULAR, 0, 0, 1),
        OF(PARETO, 1.5, 2),
        OF(POISSON, 0.2),
        OF(POISSON, 15),
        OF(POISSON, 17),
        OF(POISSON, 5000),
        OF(BINOMIAL, 10, 0.3),
        OF(BINOMIAL, 17, 0.9),
        OF(BINOMIAL, 5000, 0.5),
        OF(BINOMIAL, 100000, 0.00002),
        OF(GEOMETRIC, 0.6),
        OF(GEOMETRIC, 0.001),
    };
    for (size_t i = 0; i < LENGTH(all); i++)
        if (!(fit(all[i], all[i], DRAWS) > DOUBT))
            fail_msg("distribution %zu, of family %d, does not fit", i, all[i].family);
}

/* The ziggurats' tails start at shares of 1 in 2,200 and 1 in 7,800. */
TEST(the_ziggurats_fit_far_into_their_tails) {
    assert_true(fit(OF(EXPONENTIAL, 2), OF(EXPONENTIAL, 2), ZIGGURAT_DRAWS) > DOUBT);
    assert_true(fit(OF(NORMAL, 1, 3), OF(NORMAL, 1, 3), ZIGGURAT_DRAWS) > DOUBT);
}

TEST(a_near_miss_does_not_fit) {
    assert_true(fit(OF(NORMAL, 0, 1.02), OF(NORMAL, 0, 1), DRAWS) < DOUBT);
    assert_true(fit(OF(POISSON, 17.1), OF(POISSON, 17), DRAWS) < DOUBT);
}

TEST(students_t_is_exact) {
    for (size_t freedom = 1; freedom < 100000; freedom += 1 + freedom / 50)
        assert_near(tac__student_975(freedom), gsl_cdf_tdist_Pinv(0.975, (double)freedom), 1e-8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_distribution_fits),
        cmocka_unit_test(the_ziggurats_fit_far_into_their_tails),
        cmocka_unit_test(a_near_miss_does_not_fit),
        cmocka_unit_test(students_t_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
