#include "render/loaded.h"

#include "io/levels.h"
#include "params/table.h"
#include "ramp/images.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool takes_ramps(tex_slot slot) {
    return slot == TEX_SLOT_RAMP || slot == TEX_SLOT_TINT;
}

static tex_status copy_stored_levels(tex_mips *copy, tex_stream *stream, tex_error *error) {
    const tex_mips *stored = NULL;
    TEX_TRY(tex_stream_mips(stream, &stored, error));
    for (; copy->count < stored->count; copy->count++) {
        const tex_image *level = &stored->levels[copy->count];
        TEX_TRY(tex_image_create(&copy->levels[copy->count], level->shape, error));
        memcpy(copy->levels[copy->count].pixels, level->pixels,
               tex_row_bytes(level->shape) * level->shape.height);
    }
    return TEX_OK;
}

static tex_status read_stream(tex_loaded *source, tex_slot slot, tex_stream *stream,
                              tex_error *error) {
    if (takes_ramps(slot)) {
        source->encoding = tex_stream_meaning(stream).encoding;
        TEX_TRY(tex_ramp_carried(&source->ramp, stream, error));
    } else if (tex_stream_file_info(stream).levels > 1) {
        return copy_stored_levels(&source->images, stream, error);
    }
    source->images.count = 1;
    return tex_stream_collect(stream, &source->images.levels[0], error);
}

static tex_status read_named(tex_loaded *source, tex_slot slot, const tex_context *context,
                             tex_error *error) {
    if (takes_ramps(slot)) {
        source->images.count = 1;
        return tex_ramp_load_texture(&source->images.levels[0], &source->encoding, &source->ramp,
                                     source->name, context, error);
    }
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_open(&stream, source->name, context, error));
    const tex_status status = read_stream(source, slot, stream, error);
    tex_stream_close(stream);
    return status;
}

static tex_status finish(tex_loaded *source, tex_status status) {
    if (status != TEX_OK)
        tex_loaded_free(source);
    else if (source->ramp)
        source->encoding = tex_ramp_get_params(source->ramp).encoding;
    return status;
}

tex_status tex_loaded_open(tex_loaded *source, tex_slot slot, const char *name,
                           const tex_context *context, tex_error *error) {
    source->name = strdup(name);
    return finish(source,
                  source->name ? read_named(source, slot, context, error) : TEX_FAIL_MEMORY(error));
}

tex_status tex_loaded_read(tex_loaded *source, tex_slot slot, tex_stream *stream,
                           tex_error *error) {
    return finish(source, read_stream(source, slot, stream, error));
}

void tex_loaded_free(tex_loaded *source) {
    free(source->name);
    for (uint32_t level = 0; level < source->images.count; level++)
        tex_image_free(&source->images.levels[level]);
    tex_ramp_free(source->ramp);
    tex_texture_free(&source->texture);
    *source = (tex_loaded){0};
}

tex_status tex_loaded_find_row(const tex_loaded *source, const char *row, tex_scene_info *info,
                               tex_error *error) {
    info->ramp_has_row = row[0] || (source->ramp && tex_ramp_is_atlas(source->ramp));
    if (!info->ramp_has_row)
        return TEX_OK;
    if (source->ramp) {
        size_t index = 0;
        if (row[0])
            TEX_TRY(tex_ramp_find_row(source->ramp, row, &index, error));
        info->ramp_v = (float)tex_ramp_row_v(source->ramp, index);
        return TEX_OK;
    }
    const uint32_t height = source->images.levels[0].shape.height;
    double y = 0;
    if (!tex_parse_numbers(&y, 1, row) || y != floor(y) || y < 0 || y >= height)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "there is no row \"%.80s\"; this image carries no preset to name its rows, "
                        "so use a pixel row from 0 to %u",
                        row, height - 1);
    info->ramp_v = (float)(1 - (y + 0.5) / height);
    return TEX_OK;
}
