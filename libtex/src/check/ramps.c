/* What can be wrong with the pixels of a lighting ramp. */
#include "check/findings.h"
#include "pixel/normals/surface.h"
#include "pixel/samples.h"
#include "ramp/fit.h"
#include "ramp/images.h"

#include <tex/ramp.h>

#include <math.h>

/* Filtering mixes a band of fewer texels with its neighbours at every point but one. */
enum { LEAST_BAND_TEXELS = 2, AMPLE_BAND_TEXELS = 4 };

static const float blackest_useful = 4.5F / UINT8_MAX;
static const float hard_step = 24.0F / UINT8_MAX;

tex_row_bands tex_find_row_bands(const tex_image *image, tex_file_info file) {
    /* Image editors dither their gradients by up to two steps either way. */
    const double tolerance = tex_is_lossy(file) ? 16.5 : 4.5;
    tex_row_bands bands = {.count = 1, .even = true};
    uint32_t band_top = 0;
    for (uint32_t y = 1; y < image->shape.height; y++) {
        if (tex_row_distance(image, band_top, image, y) <= tolerance)
            continue;
        bands.first_change = bands.count++ == 1 ? y : bands.first_change;
        bands.even = bands.even && y % bands.first_change == 0 && bands.first_change > 1 &&
                     image->shape.height % bands.first_change == 0;
        bands.largest_change = fmax(bands.largest_change, tex_row_distance(image, 0, image, y));
        band_top = y;
    }
    return bands;
}

static bool runs_downward(const tex_image *image) {
    for (uint32_t y = 0; y < image->shape.height; y++) {
        float row[3][4];
        for (uint32_t i = 0; i < 3; i++)
            tex_image_pixel(image, i * (image->shape.width - 1) / 2, y, row[i]);
        if (fmaxf(tex_pixel_distance(row[0], row[1], 4), tex_pixel_distance(row[0], row[2], 4)) >
            blackest_useful)
            return false;
    }
    return true;
}

static void check_rows(tex_checkup *checkup) {
    const tex_file_info file = checkup->stream->file;
    const tex_row_bands bands = tex_find_row_bands(checkup->image, file);
    if (bands.count == 1)
        return;
    /* Only a PNG can say that it is an atlas, so any other file gets the benefit of the doubt. */
    const bool may_be_atlas = file.format != TEX_FORMAT_PNG && (bands.even || tex_is_lossy(file));
    if (runs_downward(checkup->image)) {
        tex_add_finding(checkup, "ramp-rows", TEX_WARNING,
                        "the colours change from top to bottom, but shaders read a ramp from left "
                        "to right; turn it so that its dark end is on the left");
        return;
    }
    tex_add_finding(checkup, "ramp-rows", may_be_atlas ? TEX_NOTE : TEX_WARNING,
                    "the rows differ from row %u on, by up to %.0f of 255, and the file does not "
                    "say that it is an atlas; a shader that reads the diagonal crosses them all",
                    bands.first_change, bands.largest_change);
    tex_add_command(checkup, "ramp", "fixed", "--pick 0");
}

static void check_black(tex_checkup *checkup) {
    static const float black[4] = {0};
    for (uint32_t y = 0; y < checkup->image->shape.height; y++) {
        float first[4];
        tex_image_pixel(checkup->image, 0, y, first);
        const bool linear = checkup->findings->meaning.encoding == TEX_ENCODING_LINEAR;
        if (tex_pixel_distance(first, black, 3) > (linear ? 0.002F : blackest_useful))
            continue;
        tex_add_finding(checkup, "ramp-black", TEX_NOTE,
                        "the dark end is black: under the lit model with Lambert input, that "
                        "erases the ambient light over the whole dark side; lighten it, or use "
                        "half-Lambert input");
        tex_add_command(checkup, "preview --ramp", "preview",
                        "--model lit --ramp-input half-lambert");
        return;
    }
}

static bool same_color(tex_color a, tex_color b) {
    a = tex_color_convert(a, TEX_SPACE_SRGB);
    b = tex_color_convert(b, TEX_SPACE_SRGB);
    double distance = fabs(a.alpha - b.alpha);
    for (size_t c = 0; c < 3; c++)
        distance = fmax(distance, fabs(a.components[c] - b.components[c]));
    return distance < 1.0 / UINT8_MAX;
}

/* The least distance between two hard edges, or from one to an end; 1 if there are none. */
static double narrowest_band(const tex_ramp *ramp, size_t row) {
    const tex_stop *stops = NULL;
    const size_t count = tex_ramp_stops(ramp, row, &stops);
    const tex_ease usual = tex_ramp_get_params(ramp).mixing.ease;
    double narrowest = 1;
    double last_edge = 0;
    for (size_t i = 1; i < count; i++) {
        const tex_stop *left = &stops[i - 1];
        const double at = stops[i].position;
        const bool holds =
            (left->ease == TEX_EASE_DEFAULT ? usual : left->ease) == TEX_EASE_CONSTANT;
        if ((holds || left->position == at) && at > last_edge && at < 1 &&
            !same_color(left->color, stops[i].color)) {
            narrowest = fmin(narrowest, at - last_edge);
            last_edge = at;
        }
    }
    return fmin(narrowest, 1 - last_edge);
}

static void offer_width(tex_checkup *checkup, double band) {
    uint32_t width = 256;
    while (width < TEX_MAX_SIDE && band * width < AMPLE_BAND_TEXELS)
        width *= 2;
    if (band * width >= LEAST_BAND_TEXELS)
        tex_add_command(checkup, "ramp", "fixed", "--width %u", width);
}

static void check_stops(tex_checkup *checkup, const tex_ramp *ramp) {
    double band = 1;
    for (size_t row = 0; row < tex_ramp_row_count(ramp); row++)
        band = fmin(band, narrowest_band(ramp, row));
    const uint32_t width = checkup->image->shape.width;
    if (band == 1 || band * width > LEAST_BAND_TEXELS - 1e-6)
        return;
    tex_add_finding(checkup, "ramp-narrow-band", TEX_WARNING,
                    "a band is %.2g texels wide, so filtering blurs or skips it; %u texels are too "
                    "few for these stops",
                    band * width, width);
    offer_width(checkup, band);
}

/* Without stops to go by, a band of one texel shows only if it is unlike both neighbours. One that
 * lies between two flat stretches may just as well be a smoothed edge. */
static void check_texels(tex_checkup *checkup) {
    const uint32_t width = checkup->image->shape.width;
    /* Lossy compression rings beside an edge, by a part of its height. */
    const float ringing = tex_is_lossy(checkup->stream->file) ? 0.5F : 0;
    uint32_t suspect = 0;
    bool spike = false;
    for (uint32_t x = 2; x + 2 < width && !spike; x++) {
        float around[5][4];
        for (uint32_t i = 0; i < 5; i++)
            tex_image_pixel(checkup->image, x + i - 2, 0, around[i]);
        const float edge = fmaxf(tex_pixel_distance(around[1], around[2], 4),
                                 tex_pixel_distance(around[2], around[3], 4));
        const float least = fmaxf(hard_step, ringing * edge);
        for (size_t c = 0; c < 4; c++) {
            const float rise = around[2][c] - around[1][c];
            const float fall = around[2][c] - around[3][c];
            spike = spike || (rise * fall > 0 && fminf(fabsf(rise), fabsf(fall)) > least);
        }
        const bool between_flats = tex_pixel_distance(around[0], around[1], 4) == 0 &&
                                   tex_pixel_distance(around[3], around[4], 4) == 0 &&
                                   tex_pixel_distance(around[1], around[2], 4) > hard_step &&
                                   tex_pixel_distance(around[2], around[3], 4) > hard_step;
        suspect = spike || (between_flats && !suspect) ? x : suspect;
    }
    if (!suspect)
        return;
    tex_add_finding(checkup, "ramp-narrow-band", spike ? TEX_WARNING : TEX_NOTE,
                    "texel %u is a band of its own%s, so filtering blurs it; %u texels are too few "
                    "to show it",
                    suspect, spike ? "" : ", unless it only smooths an edge", width);
    offer_width(checkup, 1.0 / width);
}

tex_status tex_check_ramp(tex_checkup *checkup, tex_error *error) {
    tex_ramp *ramp = NULL;
    TEX_TRY(tex_ramp_carried(&ramp, checkup->stream, error));
    checkup->encoding_is_sure = ramp != NULL;
    if (ramp) {
        checkup->findings->meaning.encoding = tex_ramp_get_params(ramp).encoding;
        check_stops(checkup, ramp);
    } else {
        check_rows(checkup);
        check_texels(checkup);
    }
    check_black(checkup);
    tex_ramp_free(ramp);
    return TEX_OK;
}
