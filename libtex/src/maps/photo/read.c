/* Shows the network a picture in several views at two sizes, and averages what it says. */
#include "core/cache.h"
#include "core/text.h"
#include "maps/photo/photo.h"
#include "maps/photo/unet.h"
#include "pixel/blur.h"

#include <math.h>

/* Lengths are in pixels of the working size, and sides are those of a square of the same area. */
static const struct {
    float side;           /* that most of the training pictures had */
    float least_side;     /* a smaller picture is doubled, to keep its joints a few pixels wide */
    float window;         /* the sigma over which colour is normalised: about a training crop */
    float least_variance; /* as in training: keeps the noise of even colour from being amplified */
    float even_variance;  /* about one 8-bit step, below which there is nothing to read */
    float coarse_share;   /* of the half size, which sees large stones whole */
    float joint_width;    /* at which the network is surest */
    float least_span;     /* of faces, below which the size is doubled */
    float least_joint;    /* the same, of joints that the half size does not show */
    float most_span;      /* of joints, above which it is halved */
    float sure_jointed;   /* the log odds of joints at which one size overrules another */
    float told_odds;      /* what a stated width adds to those odds */
    float sure_odds;      /* the log odds of a face that count as 1 */
} tuning = {.side = 512,
            .least_side = 256,
            .window = 46,
            .least_variance = 2e-4F,
            .even_variance = 2e-5F,
            .coarse_share = 0.15F,
            .joint_width = 5,
            .least_span = 7,
            .least_joint = 1.2F,
            .most_span = 12,
            .sure_jointed = 1.5F,
            .told_odds = 1.5F,
            .sure_odds = 3};

enum { MOST_SIDE = 4096, FINE_VIEWS = 4, COARSE_VIEWS = 2 };

/* The shifts put the picture on the network's strides in as many different ways as they can. */
static const tex_view views[FINE_VIEWS] = {{false, false, false, 0},
                                           {true, true, true, 5},
                                           {false, true, true, 10},
                                           {true, false, false, 3}};

typedef struct reading {
    const tex_image *albedo;
    tex_edge edge;
    const tex_context *context;
    bool glances; /* one view at each size */
    tex_unet *unet;
    tex_plane features[TEX_UNET_FEATURES];
    tex_plane variance, scratch;
    tex_plane other_colors[3];
    tex_prediction fine, coarse;
} reading;

void tex_photo_free(tex_photo *photo) {
    tex_planes_free(photo->colors, 3);
    tex_plane_free(&photo->relief);
    tex_plane_free(&photo->faces);
}

static void free_prediction(tex_prediction *prediction) {
    tex_plane_free(&prediction->relief);
    tex_plane_free(&prediction->faces);
}

static void free_planes(reading *work) {
    tex_planes_free(work->features, TEX_UNET_FEATURES);
    tex_planes_free(work->other_colors, 3);
    tex_plane_free(&work->variance);
    tex_plane_free(&work->scratch);
    free_prediction(&work->fine);
    free_prediction(&work->coarse);
}

static tex_status renew(tex_plane *plane, const tex_plane *like, tex_error *error) {
    tex_plane_free(plane);
    return tex_plane_create(plane, like->width, like->height, error);
}

/* As features_of in tools/learn/network.py. */
static tex_status take_features(reading *work, const tex_plane colors[3], tex_error *error) {
    tex_plane *features = work->features;
    const size_t count = tex_plane_count(colors);
    for (size_t f = 0; f < TEX_UNET_FEATURES; f++)
        TEX_TRY(renew(&features[f], colors, error));
    for (size_t i = 0; i < count; i++) {
        const float r = colors[0].values[i], g = colors[1].values[i], b = colors[2].values[i];
        const float luma = features[0].values[i] = 0.3F * r + 0.5F * g + 0.2F * b;
        const float red = features[1].values[i] = 1.5F * (r - g);
        const float yellow = features[2].values[i] = 0.75F * (r + g) - 1.5F * b;
        features[3].values[i] = (fabsf(red) + fabsf(yellow)) / (luma + 0.15F);
    }
    TEX_TRY(renew(&work->variance, colors, error));
    float *variance = work->variance.values;
    for (size_t f = 0; f < 3; f++) {
        tex_plane_free(&work->scratch);
        TEX_TRY(tex_plane_copy(&work->scratch, &features[f], error));
        TEX_TRY(tex_blur(&work->scratch, tuning.window, work->edge, work->context, error));
        for (size_t i = 0; i < count; i++) {
            features[f].values[i] -= work->scratch.values[i];
            variance[i] += features[f].values[i] * features[f].values[i];
        }
    }
    TEX_TRY(tex_blur(&work->variance, tuning.window, work->edge, work->context, error));
    for (size_t f = 0; f < 3; f++) {
        for (size_t i = 0; i < count; i++)
            features[f].values[i] /= sqrtf(variance[i] + tuning.least_variance);
    }
    return TEX_OK;
}

static tex_status predict(tex_prediction *mean, reading *work, const tex_plane colors[3],
                          size_t view_count, tex_error *error) {
    TEX_TRY(take_features(work, colors, error));
    TEX_TRY(renew(&mean->relief, colors, error));
    TEX_TRY(renew(&mean->faces, colors, error));
    mean->jointed = 0;
    for (size_t i = 0; i < view_count; i++)
        TEX_TRY(tex_unet_predict(mean, 1 / (float)view_count, work->unet, work->features, views[i],
                                 work->edge, error));
    return TEX_OK;
}

static uint32_t working_side(uint32_t side, float scale) {
    const float strides = roundf((float)side * scale / TEX_UNET_STRIDE);
    return TEX_UNET_STRIDE * (uint32_t)tex_clampf(strides, 1, (float)MOST_SIDE / TEX_UNET_STRIDE);
}

static tex_status mix_sizes(tex_plane *mixed, const tex_plane *fine, const tex_plane *coarse,
                            const reading *work, tex_error *error) {
    TEX_TRY(tex_plane_resample(mixed, coarse, fine->width, fine->height, work->edge, work->context,
                               error));
    for (size_t i = 0; i < tex_plane_count(fine); i++)
        mixed->values[i] += (fine->values[i] - mixed->values[i]) * (1 - tuning.coarse_share);
    return TEX_OK;
}

static tex_status read_at(tex_photo *photo, reading *work, float scale, tex_error *error) {
    const tex_shape shape = work->albedo->shape;
    tex_photo_free(photo);
    free_planes(work);
    const uint32_t width = working_side(shape.width, scale);
    const uint32_t height = working_side(shape.height, scale);
    TEX_TRY(tex_color_planes(photo->colors, work->albedo, width, height, work->edge, work->context,
                             error));
    for (size_t c = 0; c < 3; c++)
        TEX_TRY(tex_plane_resample(&work->other_colors[c], &photo->colors[c],
                                   working_side(width, 0.5F), working_side(height, 0.5F),
                                   work->edge, work->context, error));
    TEX_TRY(
        predict(&work->coarse, work, work->other_colors, work->glances ? 1 : COARSE_VIEWS, error));
    TEX_TRY(predict(&work->fine, work, photo->colors, work->glances ? 1 : FINE_VIEWS, error));
    TEX_TRY(mix_sizes(&photo->relief, &work->fine.relief, &work->coarse.relief, work, error));
    TEX_TRY(mix_sizes(&photo->faces, &work->fine.faces, &work->coarse.faces, work, error));
    bool even = true;
    for (size_t i = 0; i < tex_plane_count(&photo->faces); i++) {
        const float variance = TEX_MAX(work->variance.values[i], 0);
        even = even && variance < tuning.even_variance / 100;
        photo->relief.values[i] *= variance / (variance + tuning.even_variance);
        photo->faces.values[i] /= tuning.sure_odds;
    }
    if (even)
        work->fine.jointed = -INFINITY;
    return TEX_OK;
}

typedef struct spans {
    float joints, faces;
} spans;

/* A long strip's width is twice its area over its outline's length. */
static spans measure_spans(const tex_plane *faces) {
    size_t crossings = 1;
    size_t joints = 0;
    for (uint32_t y = 1; y < faces->height; y++) {
        const float *row = tex_plane_row(faces, y);
        const float *above = tex_plane_row(faces, y - 1);
        for (uint32_t x = 1; x < faces->width; x++) {
            joints += row[x] < 0;
            crossings +=
                (size_t)((row[x] < 0) != (row[x - 1] < 0)) + ((row[x] < 0) != (above[x] < 0));
        }
    }
    const float scale = 2 / (float)crossings;
    return (spans){(float)joints * scale, (float)(tex_plane_count(faces) - joints) * scale};
}

/* After a reading at `scale`: 2 for tiny stones, a half for huge ones, and otherwise 1. */
static tex_status choose_zoom(float *zoom, const tex_photo *photo, reading *work, float scale,
                              tex_error *error) {
    const spans found = measure_spans(&photo->faces);
    const float odds = work->fine.jointed;
    const bool sure = odds > tuning.sure_jointed;
    const bool shrunk = scale <= 0.75F;
    const bool blurred = shrunk && found.joints < tuning.least_joint && work->coarse.jointed < 0;
    *zoom = 1;
    if (odds > 0 && (found.faces < tuning.least_span || blurred))
        *zoom = 2;
    else if (sure ? found.joints > tuning.most_span : work->coarse.jointed > tuning.sure_jointed)
        *zoom = 0.5F;
    if (sure || *zoom == 2 || !shrunk)
        return TEX_OK;
    /* Shrinking may have hidden the joints altogether. */
    const tex_shape shape = work->albedo->shape;
    tex_planes_free(work->other_colors, 3);
    TEX_TRY(tex_color_planes(work->other_colors, work->albedo, working_side(shape.width, 2 * scale),
                             working_side(shape.height, 2 * scale), work->edge, work->context,
                             error));
    TEX_TRY(predict(&work->coarse, work, work->other_colors, 1, error));
    if (work->coarse.jointed > tuning.sure_jointed)
        *zoom = 2;
    return TEX_OK;
}

static tex_status read_photo(tex_photo *photo, reading *work, float joint_width, tex_error *error) {
    TEX_TRY(tex_unet_create(&work->unet, work->context, error));
    const tex_shape shape = work->albedo->shape;
    const float side = sqrtf((float)tex_pixel_count(shape));
    const float usual = tex_clampf(side, fminf(2 * side, tuning.least_side), tuning.side) / side;
    const bool told = joint_width > 0;
    const float scale =
        told ? tex_clampf(tuning.joint_width / joint_width, usual / 4, usual * 2) : usual;
    TEX_TRY(read_at(photo, work, scale, error));
    float odds = work->fine.jointed + (told ? tuning.told_odds : 0);
    float zoom = 1;
    if (!told)
        TEX_TRY(choose_zoom(&zoom, photo, work, scale, error));
    if (zoom != 1) {
        TEX_TRY(read_at(photo, work, zoom * scale, error));
        odds = fmaxf(odds, work->fine.jointed);
    }
    if (fmaxf(2 * joint_width, TEX_UNET_STRIDE) > (float)TEX_MIN(shape.width, shape.height))
        odds = -INFINITY;
    photo->confidence = 1 / (1 + expf(-odds));
    if (odds > 0)
        tex_photo_settle_faces(photo);
    photo->joint_width =
        measure_spans(&photo->faces).joints * (float)shape.width / (float)photo->faces.width;
    if (odds <= 0 || work->glances)
        return TEX_OK;
    TEX_TRY(tex_photo_sink_patches(photo, work->edge, error));
    return tex_photo_adapt(photo, work->edge, work->context, error);
}

static tex_status read_afresh(tex_photo *photo, reading work, float joint_width, tex_error *error) {
    const tex_status status = read_photo(photo, &work, joint_width, error);
    free_planes(&work);
    tex_unet_free(work.unet);
    return status;
}

tex_status tex_photo_glance(tex_photo *photo, const tex_image *albedo, const tex_context *context,
                            tex_error *error) {
    *photo = (tex_photo){0};
    return read_afresh(photo, (reading){albedo, TEX_EDGE_CLAMP, context, .glances = true}, 0,
                       error);
}

static tex_status copy_photo(tex_photo *copy, const tex_photo *photo, tex_error *error) {
    *copy = (tex_photo){.confidence = photo->confidence, .joint_width = photo->joint_width};
    for (size_t c = 0; c < 3; c++)
        TEX_TRY(tex_plane_copy(&copy->colors[c], &photo->colors[c], error));
    TEX_TRY(tex_plane_copy(&copy->relief, &photo->relief, error));
    return tex_plane_copy(&copy->faces, &photo->faces, error);
}

static void release_photo(void *photo) {
    tex_photo_free(photo);
}

tex_status tex_photo_read(tex_photo *photo, const tex_image *albedo, float joint_width,
                          tex_edge edge, const tex_context *context, tex_error *error) {
    *photo = (tex_photo){0};
    const reading work = {albedo, edge, .context = context};
    if (!context || !context->cache)
        return read_afresh(photo, work, joint_width, error);
    const tex_shape shape = albedo->shape;
    char text[sizeof(tex_hash) + 64];
    tex_format_text(text, sizeof text, "relief %s %u %u %d %s %d",
                    tex_hash_bytes(albedo->pixels, shape.height * tex_row_bytes(shape)).text,
                    shape.width, shape.channels, shape.sample,
                    tex_decimal_of_float(joint_width).text, edge);
    const tex_hash key = tex_hash_bytes(text, strlen(text));
    const tex_photo *known = tex_cache_find(context->cache, key);
    if (!known) {
        TEX_TRY(read_afresh(photo, work, joint_width, error));
        known = tex_cache_keep(context->cache, key, photo, sizeof *photo, release_photo);
    }
    return known ? copy_photo(photo, known, error) : TEX_FAIL_MEMORY(error);
}
