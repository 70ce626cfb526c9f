/* Deciding for each pixel whether it is face or joint.
 *
 * The network's valleys are a first guess. From it we learn what this wall's faces and joints look
 * like, as one Gaussian each over colour and grain, and ask those too. */
#include "core/parallel.h"
#include "maps/joints/steps.h"
#include "pixel/blur.h"

#include <math.h>

enum { MOST_FEATURES = TEX_MOST_CUES + 1, MOST_SAMPLES = 1 << 16, ROUNDS = 2, RUN = 256 };

/* Sums at first; take_moments and factorize make them the mean and
 * the covariance's Cholesky factor. */
typedef struct gaussian {
    size_t size;
    double count;
    double mean[MOST_FEATURES];
    double factor[MOST_FEATURES][MOST_FEATURES];
} gaussian;

static void add_sample(gaussian *model, const float *features) {
    model->count++;
    for (size_t i = 0; i < model->size; i++) {
        model->mean[i] += (double)features[i];
        for (size_t j = 0; j <= i; j++)
            model->factor[i][j] += (double)features[i] * (double)features[j];
    }
}

static void take_moments(gaussian *model) {
    const double count = fmax(model->count, 1);
    for (size_t i = 0; i < model->size; i++) {
        model->mean[i] /= count;
        for (size_t j = 0; j <= i; j++)
            model->factor[i][j] = model->factor[i][j] / count - model->mean[i] * model->mean[j];
    }
}

/* `noise` is a deviation that every feature is granted, so that no direction is ever certain. */
static void factorize(gaussian *model, double noise) {
    for (size_t i = 0; i < model->size; i++) {
        for (size_t j = 0; j <= i; j++) {
            double rest = model->factor[i][j];
            for (size_t k = 0; k < j; k++)
                rest -= model->factor[i][k] * model->factor[j][k];
            model->factor[i][j] =
                i == j ? sqrt(fmax(rest, 0) + noise * noise) : rest / model->factor[j][j];
        }
    }
}

/* An odd step, so that the samples do not keep to a few columns. */
static size_t sample_step(const tex_plane *plane) {
    return tex_plane_count(plane) / MOST_SAMPLES | 1;
}

typedef struct classifier {
    tex_plane features[MOST_FEATURES];
    size_t count;
    gaussian joint, face;
    tex_plane likeness; /* toward 1 for what looks like a face, and -1 like a joint */
} classifier;

static void train(classifier *judge, const tex_plane *verdict) {
    judge->joint = judge->face = (gaussian){.size = judge->count};
    for (size_t i = 0; i < tex_plane_count(verdict); i += sample_step(verdict)) {
        float features[MOST_FEATURES] = {0};
        for (size_t f = 0; f < judge->count; f++)
            features[f] = judge->features[f].values[i];
        add_sample(verdict->values[i] < 0 ? &judge->joint : &judge->face, features);
    }
    take_moments(&judge->joint);
    take_moments(&judge->face);
    factorize(&judge->joint, 0.003);
    factorize(&judge->face, 0.003);
}

/* Adds `sign` times the log of the model's density at each of `count` pixels. */
static void add_log_density(float *sums, float sign, const gaussian *model,
                            const tex_plane *features, size_t first, size_t count) {
    float white[MOST_FEATURES][RUN];
    for (size_t i = 0; i < model->size; i++) {
        const float mean = (float)model->mean[i];
        for (size_t x = 0; x < count; x++)
            white[i][x] = features[i].values[first + x] - mean;
        for (size_t j = 0; j < i; j++) {
            const float weight = (float)model->factor[i][j];
            for (size_t x = 0; x < count; x++)
                white[i][x] -= weight * white[j][x];
        }
        const float scale = (float)(1 / model->factor[i][i]);
        const float log_scale = logf(scale);
        for (size_t x = 0; x < count; x++) {
            white[i][x] *= scale;
            sums[x] += sign * (log_scale - white[i][x] * white[i][x] / 2);
        }
    }
}

static void classify(classifier *judge) {
    const size_t total = tex_plane_count(&judge->likeness);
    for (size_t first = 0; first < total; first += RUN) {
        const size_t count = TEX_MIN(RUN, total - first);
        float odds[RUN] = {0};
        add_log_density(odds, 1, &judge->face, judge->features, first, count);
        add_log_density(odds, -1, &judge->joint, judge->features, first, count);
        for (size_t x = 0; x < count; x++)
            judge->likeness.values[first + x] = odds[x] / sqrtf(odds[x] * odds[x] + 6);
    }
}

static tex_status add_valleys(tex_plane *verdict, const tex_plane *cue, float sign, float weight,
                              tex_filtering filtering, tex_error *error) {
    tex_plane depth = {0};
    const tex_status status = tex_valley_depth(&depth, cue, sign, filtering, error);
    if (status == TEX_OK)
        tex_add_standardized(verdict, &depth, weight);
    tex_plane_free(&depth);
    return status;
}

/* What looks like a joint counts for more where it is also thin. */
static tex_status revise(tex_plane *verdict, classifier *judge, tex_filtering filtering,
                         tex_error *error) {
    train(judge, verdict);
    classify(judge);
    for (size_t i = 0; i < tex_plane_count(verdict); i++)
        verdict->values[i] = verdict->values[i] * 0.4F + judge->likeness.values[i] * 0.35F;
    TEX_TRY(tex_blur(verdict, 0.6F * filtering.unit, filtering.edge, filtering.context, error));
    return add_valleys(verdict, &judge->likeness, 1, -0.3F, filtering, error);
}

tex_status tex_judge_by_color(tex_plane *verdict, const tex_cues *cues, const tex_plane *grain,
                              tex_network network, tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(verdict, grain->width, grain->height, error));
    TEX_TRY(add_valleys(verdict, &cues->planes[network.cue], network.sign, -2, filtering, error));
    classifier judge = {.count = cues->count + 1};
    tex_status status = tex_plane_create(&judge.likeness, grain->width, grain->height, error);
    for (size_t f = 0; f < judge.count && status == TEX_OK; f++)
        status = tex_blurred_copy(&judge.features[f], f < cues->count ? &cues->planes[f] : grain, 1,
                                  0.6F, filtering, error);
    for (int round = 0; round < ROUNDS && status == TEX_OK; round++)
        status = revise(verdict, &judge, filtering, error);
    tex_planes_free(judge.features, MOST_FEATURES);
    tex_plane_free(&judge.likeness);
    return status;
}

tex_status tex_judge_by_relief(tex_plane *verdict, const tex_plane *heights, bool raised,
                               tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(verdict, heights->width, heights->height, error));
    const float sign = raised ? -1 : 1;
    TEX_TRY(add_valleys(verdict, heights, sign, -sign * 0.4F, filtering, error));
    tex_plane above_surroundings = {0};
    const tex_status status =
        tex_blurred_copy(&above_surroundings, heights, -1, 6, filtering, error);
    if (status == TEX_OK) {
        for (size_t i = 0; i < tex_plane_count(heights); i++)
            above_surroundings.values[i] += heights->values[i];
        tex_add_standardized(verdict, &above_surroundings, 1.4F);
    }
    tex_plane_free(&above_surroundings);
    return status;
}

/* Fisher's linear discriminant, scaled so that faces lie 1 above joints. */
static void find_guide_weights(float weights[3], const tex_image *albedo,
                               const tex_plane *verdict) {
    gaussian joint = {.size = 3};
    gaussian face = joint;
    for (size_t i = 0; i < tex_plane_count(verdict); i += sample_step(verdict)) {
        const size_t x = (i % verdict->width * 2 + 1) * albedo->shape.width / verdict->width / 2;
        const size_t y = (i / verdict->width * 2 + 1) * albedo->shape.height / verdict->height / 2;
        float rgba[4];
        tex_image_pixel(albedo, (uint32_t)x, (uint32_t)y, rgba);
        add_sample(verdict->values[i] < 0 ? &joint : &face, rgba);
    }
    take_moments(&joint);
    take_moments(&face);
    double w[3];
    double gap = 1e-6;
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j <= i; j++)
            face.factor[i][j] += joint.factor[i][j];
    }
    factorize(&face, 0.015);
    for (size_t i = 0; i < 3; i++) {
        w[i] = face.mean[i] - joint.mean[i];
        for (size_t j = 0; j < i; j++)
            w[i] -= face.factor[i][j] * w[j];
        w[i] /= face.factor[i][i];
        gap += w[i] * w[i];
    }
    for (size_t i = 3; i-- > 0;) {
        for (size_t j = i + 1; j < 3; j++)
            w[i] -= face.factor[j][i] * w[j];
        w[i] /= face.factor[i][i];
        weights[i] = (float)(w[i] / gap);
    }
}

typedef struct guide_job {
    const tex_image *albedo;
    tex_plane *guide;
    float weights[3];
} guide_job;

static tex_status mix_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const guide_job *job = state;
    const tex_shape shape = job->albedo->shape;
    const size_t pixel_bytes = tex_row_bytes(shape) / shape.width;
    const uint8_t *pixels = tex_image_row(job->albedo, (uint32_t)y);
    float *row = tex_plane_row(job->guide, (uint32_t)y);
    for (size_t x = 0; x < shape.width; x += RUN) {
        const size_t count = TEX_MIN(RUN, shape.width - x);
        for (tex_channel c = 0; c < 3; c++) {
            float values[RUN];
            tex_load_channel(values, pixels + x * pixel_bytes, count, shape, TEX_CHANNEL_R + c);
            for (size_t i = 0; i < count; i++)
                row[x + i] += job->weights[c] * tex_clampf(values[i], 0, 1);
        }
    }
    return TEX_OK;
}

tex_status tex_color_guide(tex_plane *guide, const tex_image *albedo, const tex_plane *verdict,
                           const tex_context *context, tex_error *error) {
    guide_job job = {.albedo = albedo, .guide = guide};
    find_guide_weights(job.weights, albedo, verdict);
    TEX_TRY(tex_plane_create(guide, albedo->shape.width, albedo->shape.height, error));
    return tex_parallel_for(context, guide->height, mix_row, &job, error);
}
