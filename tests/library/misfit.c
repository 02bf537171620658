/* Libraries that must be refused: one for each definition of the macros below. */
#include <tactus/library.h>

#ifdef CALLS_UNKNOWN
void tac_call_of_another_version(void);

tac__exports tac__exports_of_this_library(void) {
    tac_call_of_another_version();
    return (tac__exports){0};
}
#endif

#if defined OTHER_VERSION
tac__library_head tac__this_library = {TAC__LIBRARY_MARK, "7.3.1", TAC_SECONDS(1), 0};
#elif defined OTHER_RESOLUTION
tac__library_head tac__this_library = {TAC__LIBRARY_MARK, TAC_VERSION, 1000, 0};
#elif defined CALLS_UNKNOWN
tac__library_head tac__this_library = {TAC__LIBRARY_MARK, TAC_VERSION, TAC_SECONDS(1), 0};
#endif
