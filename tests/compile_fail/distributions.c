#include <tactus/random.h>

tac_distribution chosen(int which) {
    const tac_distribution all[] = {
        TAC_DISTRIBUTION(NORMAL, 10, 3),
        TAC_TRUNCATED(0, 20, NORMAL, 10, 3),
        TAC_DISTRIBUTION(DISCRETE, 1, 0.5, 2, 0.5),
#ifdef TOO_FEW /* refused: requires 2 arguments | too few arguments */
        TAC_DISTRIBUTION(NORMAL, 10),
#endif
#ifdef TOO_MANY /* refused: takes just 1 | too many arguments */
        TAC_DISTRIBUTION(EXPONENTIAL, 5, 10),
#endif
#ifdef TRUNCATED_WITH_TOO_FEW /* refused: requires 3 arguments | too few arguments */
        TAC_TRUNCATED(0, 5, PERT, 1, 2),
#endif
#ifdef HALF_A_PAIR /* refused: negative | narrow */
        TAC_DISTRIBUTION(DISCRETE, 1, 0.5, 2),
#endif
    };
    return all[which];
}
