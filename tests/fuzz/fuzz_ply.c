#include "fuzz/mesh.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_mesh(tex_read_ply, "/nowhere/m.ply", data, size);
    return 0;
}
