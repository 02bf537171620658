#include <tactus/time.h>

tac_time delay(void) {
#ifdef STRUCT_FOR_A_COUNT /* refused: aggregate | arithmetic | invalid cast | cannot convert */
    tac_error error = {TAC_OK, ""};
    return TAC_SECONDS(error);
#endif
#ifdef SPOILT_BY_ROUNDING /* refused in C: compile with -DTAC_RESOLUTION=TAC_PICOSECOND */
    return TAC_NS(1 / 2.4);
#endif
#ifdef BELOW_THE_RESOLUTION /* refused in C: compile with -DTAC_RESOLUTION=TAC_FEMTOSECOND */
    return TAC_FS(3);
#endif
    return TAC_SECONDS(1.5) + TAC_PS(2000) + TAC_NS(50.5);
}
