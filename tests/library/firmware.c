/* Models whose code keeps a global. */
#include <tactus/library.h>

uint64_t total = 100;

typedef struct {
    TAC_REPLIER(uint64_t, uint64_t) add;
} Counter;

TAC_ANSWER(Counter, add, uint64_t amount) {
    return total += amount;
}

TAC_MODEL(Counter, TAC_PORTS(add));

typedef struct {
    TAC_REPLIER(uint64_t, uint64_t) add;
} SavedCounter;

TAC_ANSWER(SavedCounter, add, uint64_t amount) {
    return total += amount;
}

TAC_SAVE(SavedCounter) {
    tac_save_value(archive, "total", uint64_t, &total);
}

TAC_LOAD(SavedCounter) {
    tac_load_value(archive, "total", uint64_t, &total);
}

TAC_MODEL(SavedCounter, TAC_PORTS(add));

TAC_LIBRARY("Firmware.", TAC_EXPORT_WITH_GLOBALS(Counter, "Adds up."),
            TAC_EXPORT_WITH_GLOBALS(SavedCounter, "Adds up, and can be saved."));
