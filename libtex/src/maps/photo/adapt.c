/* The network knows walls in general; this learns the wall at hand, as GrabCut does (Rother,
 * Kolmogorov and Blake, 2004). One distribution over colour and grain is fitted to the faces and
 * one to the joints, and the log of their ratio is added to the network's odds. Where mortar has a
 * colour of its own, that outvotes the network. Elsewhere it changes little. */
#include "maps/photo/photo.h"
#include "pixel/blur.h"

#include <math.h>

enum { GRAIN = 3, FEATURES, ROUNDS = 2, LEAST_SAMPLES = 200 };

static const struct {
    float sigma;  /* of the features' blur, in pixels */
    double noise; /* a deviation that every feature is granted, so that none is ever certain */
    float tail;   /* the squared distance past which a stain stops counting as ever less likely */
    float weight; /* of the log ratio, in a field of faces */
    float relief; /* how far a pixel sinks when a sure face turns out to be a sure joint */
} tuning = {1.2F, 0.004, 20, 0.1F, 0.8F};

typedef struct gaussian {
    double count;
    double mean[FEATURES];
    double factor[FEATURES][FEATURES]; /* Cholesky's, of the covariance: the lower triangle */
    double log_volume;
} gaussian;

static void factorize(gaussian *model) {
    for (size_t i = 0; i < FEATURES; i++) {
        model->mean[i] /= model->count;
        for (size_t j = 0; j <= i; j++) {
            double rest = model->factor[i][j] / model->count - model->mean[i] * model->mean[j];
            for (size_t k = 0; k < j; k++)
                rest -= model->factor[i][k] * model->factor[j][k];
            model->factor[i][j] = i == j ? sqrt(fmax(rest, 0) + tuning.noise * tuning.noise)
                                         : rest / model->factor[j][j];
        }
        model->log_volume += log(model->factor[i][i]);
    }
}

/* Of faces and of joints. Returns false if there is too little of either. */
static bool fit(gaussian models[2], const tex_plane features[FEATURES], const tex_plane *faces) {
    for (size_t at = 0; at < tex_plane_count(faces); at++) {
        gaussian *model = &models[faces->values[at] < 0];
        model->count++;
        for (size_t i = 0; i < FEATURES; i++) {
            model->mean[i] += (double)features[i].values[at];
            for (size_t j = 0; j <= i; j++)
                model->factor[i][j] +=
                    (double)features[i].values[at] * (double)features[j].values[at];
        }
    }
    if (fmin(models[0].count, models[1].count) < LEAST_SAMPLES)
        return false;
    factorize(&models[0]);
    factorize(&models[1]);
    return true;
}

static float squared_distance(const gaussian *model, const tex_plane features[FEATURES],
                              size_t at) {
    double whitened[FEATURES];
    double sum = 0;
    for (size_t i = 0; i < FEATURES; i++) {
        whitened[i] = (double)features[i].values[at] - model->mean[i];
        for (size_t j = 0; j < i; j++)
            whitened[i] -= model->factor[i][j] * whitened[j];
        whitened[i] /= model->factor[i][i];
        sum += whitened[i] * whitened[i];
    }
    return (float)sum;
}

/* Mortar and stone often differ in roughness even where they share a colour. */
static tex_status take_features(tex_plane features[FEATURES], const tex_plane colors[3],
                                tex_edge edge, const tex_context *context, tex_error *error) {
    for (size_t c = 0; c < 3; c++) {
        TEX_TRY(tex_plane_copy(&features[c], &colors[c], error));
        TEX_TRY(tex_blur(&features[c], tuning.sigma, edge, context, error));
    }
    TEX_TRY(tex_plane_create(&features[GRAIN], colors->width, colors->height, error));
    for (size_t i = 0; i < tex_plane_count(colors); i++)
        features[GRAIN].values[i] = sqrtf(fabsf(colors[1].values[i] - features[1].values[i])) / 2;
    return tex_blur(&features[GRAIN], tuning.sigma, edge, context, error);
}

static void revise(tex_photo *photo, const tex_plane features[FEATURES], const float *prior) {
    float *faces = photo->faces.values;
    const size_t count = tex_plane_count(&photo->faces);
    for (size_t round = 0; round < ROUNDS; round++) {
        gaussian models[2] = {{0}};
        if (!fit(models, features, &photo->faces))
            break;
        const float at_means = (float)(models[1].log_volume - models[0].log_volume);
        for (size_t i = 0; i < count; i++) {
            const float ratio = (tuning.tail + squared_distance(&models[1], features, i)) /
                                (tuning.tail + squared_distance(&models[0], features, i));
            faces[i] = prior[i] + tuning.weight * (at_means + tuning.tail / 2 * logf(ratio));
        }
    }
    for (size_t i = 0; i < count; i++)
        photo->relief.values[i] += tuning.relief * (tex_smoothstepf(0.5F + faces[i] / 2) -
                                                    tex_smoothstepf(0.5F + prior[i] / 2));
}

tex_status tex_photo_adapt(tex_photo *photo, tex_edge edge, const tex_context *context,
                           tex_error *error) {
    tex_plane features[FEATURES] = {0};
    tex_plane prior = {0};
    tex_status status = take_features(features, photo->colors, edge, context, error);
    if (status == TEX_OK)
        status = tex_plane_copy(&prior, &photo->faces, error);
    if (status == TEX_OK)
        revise(photo, features, prior.values);
    tex_planes_free(features, FEATURES);
    tex_plane_free(&prior);
    return status;
}
