#include "texture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_texture(data, size, "DDS ", TEX_FORMAT_KTX2);
}
