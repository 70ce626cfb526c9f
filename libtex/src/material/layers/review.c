/* What a mesh's UVs keep its layers from doing. */
#include "bake/texels.h"
#include "core/cache.h"
#include "material/material.h"

#include <string.h>

tex_status tex_review_layers(const tex_material *material, const tex_context *context,
                             tex_error *error) {
    if (!context->notice || material->is_all_parts)
        return TEX_OK;
    const char *part = material->part ? material->part : "without a material";
    if (material->lacks_layers) {
        tex_note_once(context,
                      "the part %s has no UVs, or they repeat too often, so it goes without the "
                      "layers that need them",
                      part);
        return TEX_OK;
    }
    char asked[2 * TEX_TEXT_SIZE];
    tex_format_text(asked, sizeof asked, "overlap %s %s", material->mesh, part);
    const tex_hash key = tex_hash_bytes(asked, strlen(asked));
    if (!material->layers_on_uvs || tex_cache_find(context->cache, key))
        return TEX_OK;
    bool has_own = true;
    TEX_TRY(tex_part_has_own_texels(&has_own, material->model, material->part, error));
    tex_cache_mark(context->cache, key);
    if (!has_own)
        tex_note_once(context,
                      "%s: faces%s%s lie over each other in the UVs, so they share their layers; "
                      "unwrap them to give each its own",
                      material->mesh, material->part ? " of " : "", material->part ? part : "");
    return TEX_OK;
}
