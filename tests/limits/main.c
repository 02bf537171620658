#include "limits/edge.h"

int main(void) {
    return test_engine() + test_experiments();
}
