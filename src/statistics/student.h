/* Student's t distribution, for confidence intervals. */
#ifndef TACTUS_STATISTICS_STUDENT_H
#define TACTUS_STATISTICS_STUDENT_H

#include <stddef.h>

/* The value that t exceeds one time in 40, with so many degrees of freedom. */
double tac__student_975(size_t freedom);

#endif
