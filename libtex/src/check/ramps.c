/* What can be wrong with the pixels of a lighting ramp. */
#include "check/checks.h"
#include "ramp/images.h"

#include <tex/ramp.h>

#include <math.h>

static const struct {
    double least_band, ample_band;
    float black, linear_black, hard_step, ringing;
} limits = {
    .least_band = 2,                /* texels; filtering mixes fewer with their neighbours */
    .ample_band = 4,                /* what a fixed ramp gets */
    .black = 4.5F / UINT8_MAX,      /* black, but for an image editor's dither */
    .linear_black = 0.002F,         /* about the same light */
    .hard_step = 24.0F / UINT8_MAX, /* more than the steepest smooth ramp climbs in a texel */
    .ringing = 0.5F,                /* of an edge's height, beside it in a lossy file */
};

static void check_rows(tex_check *check) {
    const tex_appearance *seen = &check->subject.appearance;
    if (seen->bands.count == 1)
        return;
    if (seen->runs_downward) {
        tex_add_finding(check, TEX_RAMP_ROWS, TEX_WARNING,
                        "the colours change from top to bottom, but shaders read a ramp from left "
                        "to right; turn it so that its dark end is on the left");
        return;
    }
    check->findings->atlas_rows = seen->bands.atlas_rows;
    if (seen->bands.atlas_rows)
        return;
    /* Compression blurs an atlas's bands beyond recognition. */
    const bool may_be_atlas = tex_is_lossy(check->subject.stream->file);
    tex_finding *finding =
        tex_add_finding(check, TEX_RAMP_ROWS, may_be_atlas ? TEX_NOTE : TEX_WARNING,
                        "the rows differ from row %u on, by up to %.0f of 255, and not in the even "
                        "bands of an atlas; a shader that reads the diagonal crosses them all",
                        seen->bands.first_change, tex_largest_row_change(check->subject.image));
    tex_add_command(check, finding, "ramp", "fixed", "--pick 0");
}

static void check_black(tex_check *check) {
    static const float black[4] = {0};
    for (uint32_t y = 0; y < check->subject.image->shape.height; y++) {
        float first[4];
        tex_image_pixel(check->subject.image, 0, y, first);
        const bool linear = check->findings->meaning.encoding == TEX_ENCODING_LINEAR;
        if (tex_pixel_distance(first, black, 3) > (linear ? limits.linear_black : limits.black))
            continue;
        tex_finding *finding =
            tex_add_finding(check, TEX_RAMP_BLACK, TEX_NOTE,
                            "the dark end is black: under the lit model with Lambert input, that "
                            "erases the ambient light over the whole dark side; lighten it, or use "
                            "half-Lambert input");
        tex_add_command(check, finding, "preview --ramp", "preview",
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

static void offer_width(tex_check *check, tex_finding *finding, double band) {
    uint32_t width = 256;
    while (width < TEX_MAX_SIDE && band * width < limits.ample_band)
        width *= 2;
    if (band * width >= limits.least_band)
        tex_add_command(check, finding, "ramp", "fixed", "--width %u", width);
}

static void check_stops(tex_check *check, const tex_ramp *ramp) {
    double band = 1;
    for (size_t row = 0; row < tex_ramp_row_count(ramp); row++)
        band = fmin(band, narrowest_band(ramp, row));
    const uint32_t width = check->subject.image->shape.width;
    if (band == 1 || band * width > limits.least_band - 1e-6)
        return;
    tex_finding *finding = tex_add_finding(
        check, TEX_RAMP_NARROW_BAND, TEX_WARNING,
        "a band is %.2g texels wide, so filtering blurs or skips it; %u texels are too "
        "few for these stops",
        band * width, width);
    offer_width(check, finding, band);
}

/* Without stops to go by, a band of one texel shows only if it is unlike both neighbours. One that
 * lies between two flat stretches may just as well be a smoothed edge. */
static void check_texels(tex_check *check) {
    const uint32_t width = check->subject.image->shape.width;
    /* Lossy compression rings beside an edge, by a part of its height. */
    const float ringing = tex_is_lossy(check->subject.stream->file) ? limits.ringing : 0;
    uint32_t suspect = 0;
    bool spike = false;
    for (uint32_t x = 2; x + 2 < width && !spike; x++) {
        float around[5][4];
        for (uint32_t i = 0; i < 5; i++)
            tex_image_pixel(check->subject.image, x + i - 2, 0, around[i]);
        const float edge = fmaxf(tex_pixel_distance(around[1], around[2], 4),
                                 tex_pixel_distance(around[2], around[3], 4));
        const float least = fmaxf(limits.hard_step, ringing * edge);
        for (size_t c = 0; c < 4; c++) {
            const float rise = around[2][c] - around[1][c];
            const float fall = around[2][c] - around[3][c];
            spike = spike || (rise * fall > 0 && fminf(fabsf(rise), fabsf(fall)) > least);
        }
        const bool between_flats = tex_pixel_distance(around[0], around[1], 4) == 0 &&
                                   tex_pixel_distance(around[3], around[4], 4) == 0 &&
                                   tex_pixel_distance(around[1], around[2], 4) > limits.hard_step &&
                                   tex_pixel_distance(around[2], around[3], 4) > limits.hard_step;
        suspect = spike || (between_flats && !suspect) ? x : suspect;
    }
    if (!suspect)
        return;
    tex_finding *finding = tex_add_finding(
        check, TEX_RAMP_NARROW_BAND, spike ? TEX_WARNING : TEX_NOTE,
        "texel %u is a band of its own%s, so filtering blurs it; %u texels are too few "
        "to show it",
        suspect, spike ? "" : ", unless it only smooths an edge", width);
    offer_width(check, finding, 1.0 / width);
}

tex_status tex_check_ramp(tex_check *check, tex_error *error) {
    tex_ramp *ramp = NULL;
    TEX_TRY(tex_ramp_carried(&ramp, check->subject.stream, error));
    if (ramp) {
        check->findings->meaning.encoding = tex_ramp_get_params(ramp).encoding;
        check->findings->atlas_rows =
            tex_ramp_row_count(ramp) > 1 ? (uint32_t)tex_ramp_row_count(ramp) : 0;
        check_stops(check, ramp);
    } else {
        /* With no preset to say otherwise, whoever turned sRGB off knew the values to be linear. */
        const tex_import_settings *settings = &check->subject.settings;
        if (settings->states_srgb && !settings->srgb && !settings->normal_map)
            check->findings->meaning.encoding = TEX_ENCODING_LINEAR;
        check_rows(check);
        check_texels(check);
    }
    check_black(check);
    tex_ramp_free(ramp);
    return TEX_OK;
}
