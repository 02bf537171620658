#include "experiment/rig.h"

TAC_DEFINE_QUEUEING(Shop);

int main(void) {
    return test_random() + test_statistics() + test_faults() + test_queueing() + test_studies();
}
