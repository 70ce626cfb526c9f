/* Materials, and through their sections every table that a preset can set. */
#include "fuzz/fuzz.h"
#include "material/textures.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tex_buffer text = {0};
    tex_buffer_append(&text, data, size);
    tex_material *material = NULL;
    /* In a folder that does not exist, so that relative paths lead nowhere. */
    if (!text.failed &&
        tex_material_parse(&material, text.data, size, "/nowhere/m.json", NULL) == TEX_OK) {
        for (tex_slot slot = TEX_SLOT_RAMP; slot < TEX_SLOT_COUNT; slot++) {
            tex_stream *stream = NULL;
            if (material->maps[slot].method == TEX_MAP_RAMP_INLINE)
                tex_material_stream(&stream, material, slot, NULL, NULL);
            tex_stream_close(stream);
        }
    }
    tex_material_free(material);
    tex_buffer_free(&text);
    return 0;
}
