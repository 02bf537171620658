#include <tactus/time.h>

tac_time delay(void) {
#ifdef STRUCT_FOR_A_COUNT /* refused: aggregate | arithmetic | invalid cast | cannot convert */
    tac_error error = {TAC_OK, ""};
    return TAC_SECONDS(error);
#endif
    return TAC_SECONDS(1.5);
}
