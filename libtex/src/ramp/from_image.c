#include "ramp/from_image.h"

#include "core/stream.h"
#include "ramp/fit.h"
#include "ramp/pick.h"

#include <math.h>
#include <string.h>

/* Of the rows from the first, but no more exact than is needed once it passes `enough`. */
static double spread_of_rows(const tex_image *image, double enough) {
    double spread = 0;
    for (uint32_t y = 1; y < image->shape.height && spread <= enough; y++)
        spread = fmax(spread, tex_row_distance(image, 0, image, y));
    return spread;
}

/* The left column from the bottom up, as a row. It is empty unless the other columns repeat it. */
static tex_status column_as_row(tex_image *row, const tex_image *image, double tolerance,
                                tex_error *error) {
    const tex_shape shape = image->shape;
    const size_t pixel_bytes = tex_pixel_bytes(shape);
    TEX_TRY(
        tex_image_create(row, (tex_shape){shape.height, 2, shape.channels, shape.sample}, error));
    for (uint32_t x = 0; x < shape.width; x++) {
        uint8_t *pixel = tex_image_row(row, x > 0);
        for (uint32_t y = shape.height; y-- > 0; pixel += pixel_bytes)
            memcpy(pixel, (const uint8_t *)tex_image_row(image, y) + x * pixel_bytes, pixel_bytes);
        if (x > 0 && tex_row_distance(row, 0, row, 1) > tolerance) {
            tex_image_free(row);
            break;
        }
    }
    return TEX_OK;
}

/* An atlas has bands of equal rows, or else few rows. */
static bool looks_like_a_photograph(const tex_image *image) {
    enum { FEWEST_ROWS = 32 };
    uint32_t changes = 0;
    for (uint32_t y = 1; y < image->shape.height; y++)
        changes += tex_row_distance(image, y, image, y - 1) > 0;
    return image->shape.height >= FEWEST_ROWS && 4 * changes > 3 * image->shape.height;
}

static tex_status fit_unlike_rows(tex_ramp **ramp, const tex_import *import, const tex_image *image,
                                  double dither, tex_error *error) {
    tex_image column = {0};
    if (image->shape.height >= image->shape.width)
        TEX_TRY(column_as_row(&column, image, dither, error));
    tex_notify(import->context, TEX_WARNING,
               "%s: its rows differ, and %s; --pick takes any row from 0 to %u", import->name,
               column.pixels ? "its columns do not, so it is read from the bottom up, as a shader "
                               "would (--reverse turns that round)"
                             : "this is the top one",
               image->shape.height - 1);
    if (!column.pixels)
        tex_notify(import->context, TEX_NOTE, "%s: %s", import->name,
                   looks_like_a_photograph(image)
                       ? "it looks like a photograph; --from-colors makes a ramp of its colours"
                       : "--all takes every band, as an atlas");
    const tex_status status =
        tex_fit_rows(ramp, column.pixels ? &column : image, 0, 1, import->tolerance, error);
    tex_image_free(&column);
    return status;
}

static tex_status fit_values(tex_ramp **ramp, const tex_source *source, const tex_image *image,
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
        return fit_unlike_rows(ramp, &source->import, image, dither, error);
    if (spread > 0)
        tex_notify(context, TEX_NOTE,
                   "%s: its rows differ by up to %g of 255, so one ramp fits them all; --pick "
                   "takes just one",
                   name, spread);
    TEX_TRY(tex_fit_rows(ramp, image, 0, height, params->tolerance, error));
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

bool tex_source_is_linear(const tex_source *source, const tex_ramp_load_params *params) {
    return params->from_encoding ? params->from_encoding == TEX_ENCODING_LINEAR
                                 : source->stream->meaning.encoding == TEX_ENCODING_LINEAR;
}

/* The rows of an atlas are all as tall: this is the most that lets each be one ramp. */
static uint32_t band_height(const tex_image *image, double dither) {
    const uint32_t height = image->shape.height;
    for (uint32_t band = height; band > 1; band--) {
        bool even = height % band == 0;
        for (uint32_t y = 0; even && y < height; y++)
            even = tex_row_distance(image, y, image, y - y % band) <= dither;
        if (even)
            return band;
    }
    return 1;
}

typedef struct bands {
    const tex_image *image;
    uint32_t height;
    double tolerance;
    bool linear;
} bands;

static tex_status fit_band(tex_ramp **ramp, void *state, size_t index, tex_error *error) {
    const bands *all = state;
    TEX_TRY(tex_fit_rows(ramp, all->image, (uint32_t)index * all->height, all->height,
                         all->tolerance, error));
    (*ramp)->params.height = all->height;
    return all->linear ? take_as_linear(ramp, error) : TEX_OK;
}

tex_status tex_ramp_from_image(tex_ramp **ramp, const tex_source *source, const tex_image *image,
                               const tex_ramp_load_params *params, tex_error *error) {
    const bool linear = tex_source_is_linear(source, params);
    if (!params->all) {
        TEX_TRY(fit_values(ramp, source, image, params, error));
        return linear ? take_as_linear(ramp, error) : TEX_OK;
    }
    bands all = {image, band_height(image, 0), params->tolerance, linear};
    if (all.height == 1 && image->shape.sample == TEX_SAMPLE_U8)
        all.height = band_height(image, params->tolerance);
    return tex_stack_rows(ramp, image->shape.height / all.height, fit_band, &all, error);
}
