/* Taking a ramp, a list of names or a texture from an opened source. */
#include "core/stream.h"
#include "params/table.h"
#include "ramp/fit.h"
#include "ramp/images.h"
#include "ramp/pick.h"
#include "ramp/source.h"

#include <math.h>

/* Of the rows from the first, but no more exact than is needed once it passes `enough`. */
static double spread_of_rows(const tex_image *image, double enough) {
    double spread = 0;
    for (uint32_t y = 1; y < image->shape.height && spread <= enough; y++)
        spread = fmax(spread, tex_row_distance(image, 0, image, y));
    return spread;
}

static tex_status fit_image(tex_ramp **ramp, const tex_source *source, const tex_image *image,
                            const tex_ramp_load_params *params, tex_error *error) {
    const tex_context *context = source->import.context;
    const char *name = source->import.name;
    const uint32_t height = image->shape.height;
    if (source->stream->preset)
        tex_notify(context, TEX_NOTE, "%s: the preset that it carries no longer gives its pixels",
                   name);
    size_t row = 0;
    if (params->pick[0]) {
        TEX_TRY(tex_pick(&row, params->pick, NULL, NULL, height, "pixel row", error));
        return tex_fit_rows(ramp, image, (uint32_t)row, 1, params->tolerance, error);
    }
    const double dither = image->shape.sample == TEX_SAMPLE_U8 ? params->tolerance : 0;
    const double spread = spread_of_rows(image, dither);
    if (spread > dither)
        tex_notify(context, TEX_WARNING,
                   "%s: its rows differ, and this is the top one; --pick takes any from 0 to %u",
                   name, height - 1);
    else if (spread > 0)
        tex_notify(context, TEX_NOTE,
                   "%s: its rows differ by up to %g of 255, so one ramp fits them all; --pick "
                   "takes just one",
                   name, spread);
    TEX_TRY(tex_fit_rows(ramp, image, 0, spread > dither ? 1 : height, params->tolerance, error));
    if (spread <= dither)
        (*ramp)->params.height = height;
    return TEX_OK;
}

/* Lines that were fitted to stored values are lines in linear light, if that is what is stored. */
static tex_status take_as_linear(tex_ramp **ramp, tex_error *error) {
    for (size_t i = 0; i < (*ramp)->rows->stop_count; i++)
        (*ramp)->rows->stops[i].color.space = TEX_SPACE_LINEAR;
    tex_ramp_params params = (*ramp)->params;
    params.mixing.space = TEX_SPACE_LINEAR;
    params.encoding = TEX_ENCODING_LINEAR;
    return tex_ramp_keep_if_ok(ramp, tex_ramp_set_params(*ramp, &params, error));
}

static void warn_of_far_stops(const tex_ramp *ramp, const tex_import *import) {
    const double far = 5;
    for (size_t row = 0; row < ramp->row_count; row++) {
        const double last = ramp->rows[row].stops[ramp->rows[row].stop_count - 1].position;
        if (last >= far) {
            tex_notify(import->context, TEX_WARNING,
                       "%s: a stop lies at %g, and the ramp ends at 1; did you mean \"%g%%\"?",
                       import->name, last, last);
            return;
        }
    }
}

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

static tex_status take_ramp(tex_ramp **ramp, tex_source *source, const tex_ramp_load_params *given,
                            tex_error *error) {
    const tex_ramp_load_params params = given ? *given : tex_ramp_load_defaults();
    TEX_TRY(tex_params_check(tex_ramp_load_table(), &params, error));
    const tex_image *image = NULL;
    TEX_TRY(look_at_image(&image, source, error));
    tex_import *import = &source->import;
    import->tolerance = params.tolerance;
    tex_status status = TEX_OK;
    if (source->importer)
        status = tex_import_build(ramp, import, source->importer, params.pick, error);
    else if (image)
        status = fit_image(ramp, source, image, &params, error);
    else
        status = take_preset(ramp, source, params.pick, error);
    if (status == TEX_OK && image && source->stream->meaning.encoding == TEX_ENCODING_LINEAR)
        status = take_as_linear(ramp, error);
    TEX_TRY(tex_at(import->name, status, error));
    if (!source->importer)
        warn_of_far_stops(*ramp, import);
    const size_t count = (*ramp)->rows->stop_count;
    if (image || (*ramp)->fit_error > 0.005)
        tex_notify(import->context, TEX_NOTE,
                   "%s: fitted with %zu stop%s; the largest error is %g of 255", import->name,
                   count, count == 1 ? "" : "s", tex_round_to((*ramp)->fit_error, 2));
    return TEX_OK;
}

tex_status tex_ramp_load(tex_ramp **ramp, const char *source, const tex_ramp_load_params *params,
                         const tex_context *context, tex_error *error) {
    *ramp = NULL;
    tex_source opened;
    tex_status status = tex_source_open(&opened, source, context, error);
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
    tex_status status =
        tex_source_decode(&opened, bytes, size, name ? name : "ramp", context, error);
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
    tex_status status = tex_source_open(&opened, source, context, error);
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
    tex_status status = tex_source_open(&opened, source, context, error);
    if (status == TEX_OK)
        status = take_texture(image, ramp, &opened, error);
    if (status == TEX_OK)
        *encoding = *ramp ? (*ramp)->params.encoding : opened.stream->meaning.encoding;
    tex_source_close(&opened);
    return tex_ramp_keep_if_ok(ramp, status);
}
