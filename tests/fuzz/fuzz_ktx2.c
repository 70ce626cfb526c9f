#include "texture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_texture(data, size, "\xABKTX", TEX_FORMAT_DDS);
}
