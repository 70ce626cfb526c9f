/* Every operation, in the order of the help. */
#include <tex/operation.h>

#include "core/text.h"

extern const tex_operation tex_mask_operation, tex_normal_operation, tex_pack_operation,
    tex_blend_operation, tex_channels_operation, tex_convert_operation, tex_preview_operation,
    tex_height_operation, tex_occlusion_operation, tex_curvature_operation, tex_tile_operation,
    tex_bake_operation, tex_mix_operation, tex_noise_operation, tex_colorize_operation;

static const tex_operation *const operations[] = {
    &tex_mask_operation,      &tex_normal_operation,  &tex_pack_operation,
    &tex_blend_operation,     &tex_height_operation,  &tex_occlusion_operation,
    &tex_curvature_operation, &tex_tile_operation,    &tex_channels_operation,
    &tex_convert_operation,   &tex_preview_operation, &tex_bake_operation,
    &tex_mix_operation,       &tex_noise_operation,   &tex_colorize_operation,
};

const tex_operation *tex_operation_at(size_t index) {
    return index < TEX_COUNT_OF(operations) ? operations[index] : NULL;
}

const tex_operation *tex_operation_find(const char *name) {
    for (size_t i = 0; i < TEX_COUNT_OF(operations); i++) {
        if (tex_same_word(name, operations[i]->name))
            return operations[i];
    }
    return NULL;
}
