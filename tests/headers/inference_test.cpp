#include "inference_test.c" // NOLINT(bugprone-suspicious-include)
