/* Taking a ramp, a list of names or a texture from an opened source. */
#include "core/stream.h"
#include "params/table.h"
#include "ramp/fit.h"
#include "ramp/from_image.h"
#include "ramp/images.h"
#include "ramp/source.h"

/* Sets source->preset if an image carries one that holds, and else `*image`. */
static tex_status look_at_image(const tex_image **image, tex_source *source, tex_error *error) {
    *image = NULL;
    if (source->stream)
        TEX_TRY(tex_ramp_carried(&source->preset, source->stream, error));
    if (source->stream && !source->preset)
        return tex_stream_snapshot(source->stream, image, error);
    return TEX_OK;
}

static tex_status take_preset(tex_ramp **ramp, tex_source *source, const char *pick,
                              tex_error *error) {
    if (pick[0]) {
        size_t row = 0;
        TEX_TRY(tex_ramp_find_row(source->preset, pick, &row, error));
        tex_ramp_keep_row(source->preset, row);
    }
    *ramp = source->preset;
    source->preset = NULL;
    return TEX_OK;
}

/* One gradient of a kind that cannot be read does not spoil a collection. */
static tex_status build_gradient(tex_ramp **ramp, void *state, size_t index, tex_error *error) {
    tex_source *source = state;
    tex_error failure;
    const tex_status status =
        tex_import_build_at(ramp, &source->import, source->importer, index, &failure);
    if (status == TEX_OK)
        return TEX_OK;
    if (status == TEX_ERROR_MEMORY || source->import.count == 1)
        return TEX_FAIL(error, status, "%s", failure.message);
    tex_notify(source->import.context, TEX_WARNING, "%s: left out %s", source->import.name,
               failure.message);
    return TEX_OK;
}

static tex_status take_colors(tex_ramp **ramp, tex_source *source,
                              const tex_ramp_load_params *params, tex_error *error) {
    const tex_image *image = NULL;
    if (!source->stream)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "is no image, so --from-colors cannot read it");
    TEX_TRY(tex_stream_snapshot(source->stream, &image, error));
    TEX_TRY(tex_ramp_from_colors(ramp, image, tex_source_is_linear(source, params),
                                 params->from_colors, error));
    if ((*ramp)->rows->stop_count < params->from_colors)
        tex_notify(source->import.context, TEX_NOTE, "%s: has only %zu colours to take",
                   source->import.name, (*ramp)->rows->stop_count);
    return TEX_OK;
}

static tex_status take_ramp(tex_ramp **ramp, tex_source *source, const tex_ramp_load_params *given,
                            tex_error *error) {
    const tex_ramp_load_params params = given ? *given : tex_ramp_load_defaults();
    TEX_TRY(tex_params_check(tex_ramp_load_table(), &params, error));
    if (params.all + (params.pick[0] != '\0') + (params.from_colors > 0) > 1)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "give only one of --pick, --all and --from-colors");
    if (params.from_colors)
        return tex_at(source->import.name, take_colors(ramp, source, &params, error), error);
    const tex_image *image = NULL;
    TEX_TRY(look_at_image(&image, source, error));
    tex_import *import = &source->import;
    import->tolerance = params.tolerance;
    tex_status status = TEX_OK;
    if (source->importer && params.all)
        status = tex_stack_rows(ramp, import->count, build_gradient, source, error);
    else if (source->importer)
        status = tex_import_build(ramp, import, source->importer, params.pick, error);
    else if (image)
        status = tex_ramp_from_image(ramp, source, image, &params, error);
    else
        status = take_preset(ramp, source, params.pick, error);
    TEX_TRY(tex_at(import->name, status, error));
    size_t count = 0;
    for (size_t i = 0; i < (*ramp)->row_count; i++)
        count += (*ramp)->rows[i].stop_count;
    if (image || (source->importer && (*ramp)->fit_error > 0.005))
        tex_notify(import->context, TEX_NOTE,
                   "%s: fitted with %zu stop%s; the largest error is %g of 255", import->name,
                   count, count == 1 ? "" : "s", tex_round_to((*ramp)->fit_error, 2));
    return TEX_OK;
}

tex_status tex_ramp_load(tex_ramp **ramp, const char *source, const tex_ramp_load_params *params,
                         const tex_context *context, tex_error *error) {
    return tex_ramp_load_with(ramp, source, params, &(tex_row_loader){.context = context}, error);
}

tex_status tex_ramp_load_with(tex_ramp **ramp, const char *source,
                              const tex_ramp_load_params *params, tex_row_loader *loader,
                              tex_error *error) {
    *ramp = NULL;
    tex_source opened;
    tex_status status = tex_source_open(&opened, source, loader, error);
    if (status == TEX_OK)
        status = take_ramp(ramp, &opened, params, error);
    tex_source_close(&opened);
    return status;
}

tex_status tex_ramp_decode(tex_ramp **ramp, const void *bytes, size_t size, const char *name,
                           const tex_ramp_load_params *params, const tex_context *context,
                           tex_error *error) {
    *ramp = NULL;
    tex_source opened;
    tex_row_loader loader = {.context = context};
    tex_status status =
        tex_source_decode(&opened, bytes, size, name ? name : "ramp", &loader, error);
    if (status == TEX_OK)
        status = take_ramp(ramp, &opened, params, error);
    tex_source_close(&opened);
    return status;
}

static tex_status list_source(tex_source *source, tex_ramp_lister *each, void *user,
                              tex_error *error) {
    const tex_image *image = NULL;
    TEX_TRY(look_at_image(&image, source, error));
    const tex_ramp *preset = source->preset;
    for (size_t i = 0; i < source->import.count; i++)
        each(user, i, tex_import_name_at(&source->import, i));
    for (size_t i = 0; preset && i < preset->row_count; i++)
        each(user, i, preset->atlas ? tex_ramp_row_name(preset, i) : tex_ramp_name(preset));
    for (uint32_t y = 0; image && y < image->shape.height; y++) {
        if (y == 0 || tex_row_distance(image, y, image, y - 1) > 0)
            each(user, y, "");
    }
    return TEX_OK;
}

tex_status tex_ramp_list(const char *source, tex_ramp_lister *each, void *user,
                         const tex_context *context, tex_error *error) {
    tex_source opened;
    tex_row_loader loader = {.context = context};
    tex_status status = tex_source_open(&opened, source, &loader, error);
    if (status == TEX_OK)
        status = list_source(&opened, each, user, error);
    tex_source_close(&opened);
    return status;
}

static tex_status take_texture(tex_image *image, tex_ramp **ramp, tex_source *source,
                               tex_error *error) {
    if (source->stream) {
        TEX_TRY(tex_ramp_carried(ramp, source->stream, error));
        return tex_stream_collect(source->stream, image, error);
    }
    TEX_TRY(take_ramp(ramp, source, NULL, error));
    return tex_ramp_bake(image, *ramp, error);
}

tex_status tex_ramp_load_texture(tex_image *image, tex_encoding *encoding, tex_ramp **ramp,
                                 const char *source, const tex_context *context, tex_error *error) {
    *image = (tex_image){0};
    *ramp = NULL;
    tex_source opened;
    tex_row_loader loader = {.context = context};
    tex_status status = tex_source_open(&opened, source, &loader, error);
    if (status == TEX_OK)
        status = take_texture(image, ramp, &opened, error);
    if (status == TEX_OK)
        *encoding = *ramp ? (*ramp)->params.encoding : opened.stream->meaning.encoding;
    tex_source_close(&opened);
    return tex_ramp_keep_if_ok(ramp, status);
}
