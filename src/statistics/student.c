#include "statistics/student.h"

#include <math.h>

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
