/* Where the network sees joints, they are the best cue by far, since grain leaves no trace in them.
 * Colour tells of the rest: chequers, dots and weaves, and which tile is which. */
#include "maps/photo/photo.h"
#include "maps/tile/lattice.h"
#include "pixel/blur.h"
#include "pixel/rescale.h"

#include <math.h>

enum { LIGHTNESS, HUE, EDGES, JOINTS, CUES };

static const struct {
    float fine_sigma, broad_sigma; /* the band that holds joints, not stones */
    float edge_sigma;              /* lets thin joints meet although they waver */
    float faintest;                /* a deviation below which a band is only rounding and noise */
    float strongest;               /* in deviations, so that a leaf cannot outvote the joints */
    float joints_weight;           /* against each other cue, if they are certain */
} tuning = {0.8F, 5, 1, 0.002F, 2, 2};

typedef struct finding {
    const tex_context *context;
    tex_plane planes[CUES], broad;
    tex_photo photo;
    tex_plane *joints;
} finding;

static tex_status band_pass(finding *work, tex_plane *plane, float fine, float broad,
                            tex_error *error) {
    tex_plane_free(&work->broad);
    TEX_TRY(tex_plane_copy(&work->broad, plane, error));
    TEX_TRY(tex_blur(&work->broad, broad, TEX_EDGE_CLAMP, work->context, error));
    TEX_TRY(tex_blur(plane, fine, TEX_EDGE_CLAMP, work->context, error));
    const size_t count = tex_plane_count(plane);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        plane->values[i] -= work->broad.values[i];
        squares += (double)(plane->values[i] * plane->values[i]);
    }
    const float scale = 1 / ((float)sqrt(squares / (double)count) + tuning.faintest);
    for (size_t i = 0; i < count; i++) {
        const float value = plane->values[i] * scale;
        plane->values[i] = value / (1 + fabsf(value) / (2 * tuning.strongest));
    }
    return TEX_OK;
}

/* Hue is the mix of the two opponent colours that varies most. */
static void split_colors(const tex_plane planes[3], const tex_image *colors) {
    float *red_green = planes[1].values, *yellow_blue = planes[2].values;
    const size_t count = tex_plane_count(planes);
    double sums[2] = {0}, squares[2] = {0}, product = 0;
    for (size_t i = 0; i < count; i++) {
        float rgba[4];
        tex_image_pixel(colors, (uint32_t)(i % planes->width), (uint32_t)(i / planes->width), rgba);
        for (size_t c = 0; c < 3; c++)
            rgba[c] = tex_clampf(rgba[c], 0, 1) * tex_clampf(rgba[3], 0, 1);
        planes[LIGHTNESS].values[i] = (rgba[0] + rgba[1] + rgba[2]) / 3;
        const double a = (double)(red_green[i] = (rgba[0] - rgba[1]) / 2);
        const double b = (double)(yellow_blue[i] = (rgba[0] + rgba[1]) / 4 - rgba[2] / 2);
        sums[0] += a, sums[1] += b, squares[0] += a * a, squares[1] += b * b, product += a * b;
    }
    const double n = (double)count;
    const double angle =
        atan2(2 * (product - sums[0] * sums[1] / n),
              squares[0] - squares[1] - (sums[0] * sums[0] - sums[1] * sums[1]) / n);
    const float cosine = (float)cos(angle / 2), sine = (float)sin(angle / 2);
    for (size_t i = 0; i < count; i++)
        planes[HUE].values[i] = red_green[i] * cosine + yellow_blue[i] * sine;
}

static float edge_between(const tex_plane *planes, size_t a, size_t b) {
    return fabsf(planes[LIGHTNESS].values[a] - planes[LIGHTNESS].values[b]) +
           fabsf(planes[HUE].values[a] - planes[HUE].values[b]) / 2;
}

static tex_status take_joints(finding *work, const tex_image *colors, tex_error *error) {
    tex_plane *joints = &work->planes[JOINTS];
    TEX_TRY(tex_photo_glance(&work->photo, colors, work->context, error));
    TEX_TRY(tex_plane_resample(joints, &work->photo.faces, colors->shape.width,
                               colors->shape.height, TEX_EDGE_CLAMP, work->context, error));
    for (size_t i = 0; i < tex_plane_count(joints); i++)
        joints->values[i] = 0.5F - tex_clampf(joints->values[i], -1, 1) / 2;
    if (work->photo.confidence > 0.5F)
        TEX_TRY(tex_plane_copy(work->joints, joints, error));
    TEX_TRY(band_pass(work, joints, tuning.edge_sigma, 3 * tuning.broad_sigma, error));
    for (size_t i = 0; i < tex_plane_count(joints); i++)
        joints->values[i] *= tuning.joints_weight * work->photo.confidence;
    return TEX_OK;
}

static tex_status find(finding *work, tex_image *cues, const tex_image *colors, tex_error *error) {
    const uint32_t width = colors->shape.width, height = colors->shape.height;
    tex_plane *planes = work->planes;
    for (size_t p = 0; p < JOINTS; p++)
        TEX_TRY(tex_plane_create(&planes[p], width, height, error));
    split_colors(planes, colors);
    for (size_t p = LIGHTNESS; p <= HUE; p++)
        TEX_TRY(band_pass(work, &planes[p], tuning.fine_sigma, tuning.broad_sigma, error));
    for (size_t y = 0, i = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, i++)
            planes[EDGES].values[i] =
                edge_between(planes, i - (x > 0), i + (x + 1 < width)) +
                edge_between(planes, y > 0 ? i - width : i, y + 1 < height ? i + width : i);
    }
    TEX_TRY(band_pass(work, &planes[EDGES], tuning.edge_sigma, 2 * tuning.broad_sigma, error));
    TEX_TRY(take_joints(work, colors, error));
    TEX_TRY(tex_image_create(cues, (tex_shape){width, height, CUES, TEX_SAMPLE_F32}, error));
    float *values = cues->pixels;
    for (size_t i = 0; i < tex_plane_count(planes) * CUES; i++)
        values[i] = planes[i % CUES].values[i / CUES];
    return TEX_OK;
}

tex_status tex_find_cues(tex_image *cues, tex_plane *joints, const tex_image *colors,
                         const tex_context *context, tex_error *error) {
    finding work = {context, .joints = joints};
    const tex_status status = find(&work, cues, colors, error);
    tex_planes_free(work.planes, CUES);
    tex_plane_free(&work.broad);
    tex_photo_free(&work.photo);
    return status;
}
