#include "fuzz/ramp_source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_ramp_source("\n", data, size);
}
