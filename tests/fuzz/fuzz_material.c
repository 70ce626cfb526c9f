/* Materials, and through their sections every table that a preset can set. */
#include "fuzz/fuzz.h"
#include "material/plan.h"
#include "material/ramps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    tex_material *material = NULL;
    /* In a folder that does not exist, so that relative paths lead nowhere. */
    if (tex_material_decode(&material, (const char *)data, size, "/nowhere/m.json", NULL) != TEX_OK)
        return 0;
    for (size_t i = 0; i < material->count; i++) {
        tex_stream *stream = NULL;
        if (material->maps[i]->method == TEX_MAP_RAMP_INLINE)
            tex_open_ramp_map(&stream, material, material->maps[i], NULL, NULL, NULL);
        tex_stream_close(stream);
    }
    tex_material_set(material, "normal.depth", "3%", NULL);
    tex_plan plan;
    tex_plan_outputs(&plan, material, NULL);
    tex_plan_free(&plan);
    tex_material_free(material);
    return 0;
}
