#include "render/loaded.h"

#include "core/path.h"
#include "io/evidence.h"
#include "io/levels.h"
#include "io/profile.h"
#include "params/table.h"
#include "pixel/layout.h"
#include "ramp/images.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tex_status copy_stored_levels(tex_mips *copy, tex_stream *stream, tex_error *error) {
    const tex_mips *stored = NULL;
    TEX_TRY(tex_stream_mips(stream, &stored, error));
    for (; copy->count < stored->count; copy->count++) {
        const tex_image *level = &stored->levels[copy->count];
        TEX_TRY(tex_image_create(&copy->levels[copy->count], level->shape, error));
        memcpy(copy->levels[copy->count].pixels, level->pixels,
               tex_row_bytes(level->shape) * level->shape.height);
        copy->levels[copy->count].meaning = stream->meaning;
    }
    return TEX_OK;
}

static void note_ramp(tex_loaded *source) {
    if (source->ramp)
        source->encoding = tex_ramp_get_params(source->ramp).encoding;
}

tex_status tex_loaded_hold(tex_loaded *source, tex_stream *stream, tex_error *error) {
    TEX_TRY(tex_stream_use_profile(stream, source->is_color, error));
    source->encoding = tex_stream_meaning(stream).encoding;
    if (source->takes_ramps)
        TEX_TRY(tex_ramp_carried(&source->ramp, stream, error));
    else if (tex_stream_file_info(stream).levels > 1)
        return copy_stored_levels(&source->images, stream, error);
    note_ramp(source);
    source->images.count = 1;
    return tex_stream_collect(stream, &source->images.levels[0], error);
}

tex_status tex_loaded_hold_named(tex_loaded *source, const tex_context *context, tex_error *error) {
    if (source->takes_ramps) {
        source->images.count = 1;
        TEX_TRY(tex_ramp_load_texture(&source->images.levels[0], &source->encoding, &source->ramp,
                                      source->name, context, error));
        note_ramp(source);
        return TEX_OK;
    }
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_open(&stream, source->name, context, error));
    const tex_status status = tex_loaded_hold(source, stream, error);
    tex_stream_close(stream);
    return status;
}

/* All but those that `frame` wants. No frame is 0. */
static void drop_forms(tex_loaded *source, uint64_t frame) {
    for (tex_packed **link = &source->forms; *link;) {
        tex_packed *packed = *link;
        if (packed->used == frame) {
            link = &packed->next;
            continue;
        }
        *link = packed->next;
        tex_texture_free(&packed->texture);
        free(packed);
    }
}

void tex_loaded_free(tex_loaded *source) {
    free(source->name);
    for (uint32_t level = 0; level < source->images.count; level++)
        tex_image_free(&source->images.levels[level]);
    tex_ramp_free(source->ramp);
    drop_forms(source, 0);
    *source = (tex_loaded){.next = source->next};
}

bool tex_is_mostly_binary(const tex_image *image, tex_channel channel) {
    enum { STRIDE = 7, MOST_LOOKS = 1 << 18 };
    const size_t count = tex_pixel_count(image->shape);
    const size_t step = count / MOST_LOOKS / STRIDE * STRIDE + (count > MOST_LOOKS ? STRIDE : 1);
    size_t between = 0;
    for (size_t i = 0; i < count; i += step) {
        float rgba[4];
        tex_image_pixel(image, (uint32_t)(i % image->shape.width),
                        (uint32_t)(i / image->shape.width), rgba);
        const float value = rgba[channel == TEX_CHANNEL_LUMA ? 1 : channel - TEX_CHANNEL_R];
        between += value > 0.04F && value < 0.96F;
    }
    return 4 * between * step <= count;
}

tex_status tex_loaded_is_binary(tex_loaded *source, tex_channel channel, const tex_context *context,
                                bool *binary, tex_error *error) {
    const uint8_t bit = (uint8_t)(1U << channel);
    if (!source->images.count)
        TEX_TRY(tex_loaded_hold_named(source, context, error));
    if (!(source->looked_at & bit) && tex_is_mostly_binary(&source->images.levels[0], channel))
        source->binary |= bit;
    source->looked_at |= bit;
    *binary = source->binary & bit;
    return TEX_OK;
}

const char *tex_loaded_name(const tex_loaded *source, const char *otherwise) {
    if (source->embedded)
        return source->embedded->name;
    return source->name ? tex_input_name(source->name) : otherwise;
}

tex_texture *tex_loaded_want(tex_loaded *source, tex_texture_form form, uint64_t frame) {
    tex_packed *packed = source->forms;
    while (packed && !tex_same_form(&packed->texture.form, &form))
        packed = packed->next;
    if (!packed) {
        packed = malloc(sizeof *packed);
        if (!packed)
            return NULL;
        *packed = (tex_packed){.texture.form = form, .next = source->forms};
        source->forms = packed;
    }
    tex_texture *texture = &packed->texture;
    if (!tex_texture_resolves(texture, form.least_footprint)) {
        tex_texture_free(texture);
        texture->form.least_footprint = fmin(texture->form.least_footprint, form.least_footprint);
    }
    packed->used = frame;
    return texture;
}

static tex_status pack_levels(tex_loaded *source, const tex_mips *levels, tex_meaning found,
                              const char *name, tex_error *error) {
    source->lacks_alpha = !tex_has_alpha(levels->levels[0].shape);
    for (tex_packed *packed = source->forms; packed; packed = packed->next) {
        if (!packed->texture.values)
            TEX_TRY(tex_at(name, tex_texture_pack_levels(&packed->texture, levels, found, error),
                           error));
    }
    return TEX_OK;
}

/* For a normal map whose layout or green was not stated. */
static tex_status settle_normals(const tex_loaded *source, tex_stream *stream, const char *name,
                                 tex_error *error) {
    for (const tex_packed *packed = source->forms; packed; packed = packed->next) {
        const tex_meaning wanted = packed->texture.form.meaning;
        const tex_meaning before = stream->meaning;
        if (wanted.role != TEX_ROLE_NORMAL ||
            tex_check_layout(stream->shape, wanted.layout, NULL) != TEX_OK)
            continue;
        stream->name = name;
        stream->meaning.role = TEX_ROLE_NORMAL;
        stream->meaning.layout = wanted.layout ? wanted.layout : before.layout;
        TEX_TRY(tex_settle_x_in_alpha(stream, error));
        if (!wanted.green)
            TEX_TRY(tex_settle_green(stream, error));
        const bool found_ag = !wanted.layout && stream->meaning.layout == TEX_LAYOUT_AG;
        tex_tell_decisions(
            stream, before,
            (tex_input_flags){.layout = found_ag ? "--layout" : NULL,
                              .green = stream->meaning.green == TEX_GREEN_DOWN ? "--green" : NULL});
    }
    return TEX_OK;
}

static tex_status pack_stream(tex_loaded *source, tex_stream *stream, const char *name,
                              tex_error *error) {
    TEX_TRY(tex_stream_use_profile(stream, source->is_color, error));
    TEX_TRY(settle_normals(source, stream, name, error));
    if (source->images.count)
        source->images.levels[0].meaning.green = stream->meaning.green;
    if (source->images.count > 1)
        return pack_levels(source, &source->images, stream->meaning, name, error);
    if (tex_stream_file_info(stream).levels > 1) {
        const tex_mips *stored = NULL;
        TEX_TRY(tex_stream_mips(stream, &stored, error));
        return pack_levels(source, stored, stream->meaning, name, error);
    }
    source->lacks_alpha = !tex_has_alpha(stream->shape);
    for (tex_packed *packed = source->forms; packed; packed = packed->next) {
        if (!packed->texture.values)
            TEX_TRY(tex_at(name, tex_texture_tap(&packed->texture, stream, error), error));
    }
    return tex_stream_run(stream, error);
}

static tex_status open_image(tex_stream **stream, const tex_loaded *source, const char *name,
                             const tex_context *context, tex_error *error) {
    if (source->images.count) {
        TEX_TRY(tex_stream_from_image(stream, &source->images.levels[0], context, error));
        (*stream)->meaning.encoding = source->encoding;
        return TEX_OK;
    }
    if (source->embedded)
        return tex_mesh_open_image(stream, source->embedded, context, error);
    if (source->name)
        return tex_stream_open(stream, source->name, context, error);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "%s: the scene kept only what its plan needed; give it the texture again",
                    name);
}

static tex_status pack_image(tex_loaded *source, const char *name, const tex_context *context,
                             tex_error *error) {
    tex_stream *stream = NULL;
    TEX_TRY(open_image(&stream, source, name, context, error));
    const tex_status status = pack_stream(source, stream, name, error);
    tex_stream_close(stream);
    return status;
}

tex_status tex_loaded_pack(tex_loaded *source, tex_stream *stream, uint64_t frame, const char *what,
                           const tex_context *context, tex_error *error) {
    bool lacking = false;
    for (const tex_packed *packed = source->forms; packed; packed = packed->next)
        lacking |= packed->used == frame && !packed->texture.values;
    if (!lacking)
        return TEX_OK;
    drop_forms(source, frame);
    const char *name = tex_loaded_name(source, what);
    const tex_status status = stream ? pack_stream(source, stream, name, error)
                                     : pack_image(source, name, context, error);
    if (status != TEX_OK)
        drop_forms(source, 0);
    for (const tex_packed *packed = source->forms; packed; packed = packed->next) {
        if (packed->texture.x_seems_in_alpha && packed->texture.serial > frame)
            tex_notify(context, TEX_WARNING, "%s: X seems to be in alpha; if so, give --layout ag",
                       name);
    }
    return status;
}

tex_status tex_loaded_find_row(const tex_loaded *source, const char *row, tex_surface *surface,
                               tex_error *error) {
    const uint32_t height = source->images.levels[0].shape.height;
    surface->ramp_rows = source->ramp ? (uint32_t)tex_ramp_row_count(source->ramp) : height;
    surface->ramp_has_row = row[0] || (source->ramp && tex_ramp_is_atlas(source->ramp));
    if (!surface->ramp_has_row)
        return TEX_OK;
    if (source->ramp) {
        size_t index = 0;
        if (row[0])
            TEX_TRY(tex_ramp_find_row(source->ramp, row, &index, error));
        surface->ramp_v = (float)tex_ramp_row_v(source->ramp, index);
        tex_format_text(surface->ramp_row_name, sizeof surface->ramp_row_name, "%s",
                        tex_ramp_row_name(source->ramp, index));
        return TEX_OK;
    }
    double y = 0;
    if (!tex_parse_numbers(&y, 1, row) || y != floor(y) || y < 0 || y >= height)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "there is no row \"%.80s\"; this image carries no preset to name its rows, "
                        "so use a pixel row from 0 to %u",
                        row, height - 1);
    surface->ramp_v = (float)(1 - (y + 0.5) / height);
    return TEX_OK;
}
