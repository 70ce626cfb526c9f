#include "fuzz/mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* In a folder that does not exist, so that relative paths lead nowhere. */
    fuzz_mesh(tex_read_gltf, "/nowhere/m.gltf", data, size);
    return 0;
}
