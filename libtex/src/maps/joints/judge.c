/* Deciding for each pixel whether it is face or joint.
 *
 * The network's valleys are a first guess. From it we learn what this wall's faces and joints look
 * like, as one Gaussian each over colour and grain, and ask those too. */
#include "maps/joints/gaussian.h"
#include "maps/joints/spread.h"
#include "maps/joints/steps.h"
#include "pixel/blur.h"

#include <math.h>

enum { ROUNDS = 2 };

typedef struct classifier {
    tex_plane features[TEX_MOST_FEATURES];
    size_t count;
    tex_gaussian joint, face;
    tex_plane likeness; /* toward 1 for what looks like a face, and -1 like a joint */
} classifier;

static void train(classifier *judge, const tex_plane *verdict) {
    judge->joint = judge->face = (tex_gaussian){.size = judge->count};
    for (size_t i = 0; i < tex_plane_count(verdict); i += tex_sample_step(verdict))
        tex_gaussian_add_pixel(verdict->values[i] < 0 ? &judge->joint : &judge->face,
                               judge->features, i);
    tex_gaussian_take_moments(&judge->joint);
    tex_gaussian_take_moments(&judge->face);
    tex_gaussian_factorize(&judge->joint, 0.003);
    tex_gaussian_factorize(&judge->face, 0.003);
}

static void classify(classifier *judge) {
    double odds_at_means = 0;
    for (size_t f = 0; f < judge->count; f++)
        odds_at_means += log(judge->joint.factor[f][f] / judge->face.factor[f][f]);
    const size_t count = tex_plane_count(&judge->likeness);
    float *odds = judge->likeness.values;
    for (size_t i = 0; i < count; i++)
        odds[i] = (float)odds_at_means;
    tex_gaussian_add_distances(&judge->likeness, -0.5F, &judge->face, judge->features);
    tex_gaussian_add_distances(&judge->likeness, 0.5F, &judge->joint, judge->features);
    for (size_t i = 0; i < count; i++)
        odds[i] /= sqrtf(odds[i] * odds[i] + 6);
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
    if (status == TEX_OK)
        status = tex_widen_by_color(verdict, judge.features, cues->count, filtering, error);
    tex_planes_free(judge.features, TEX_MOST_FEATURES);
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
    TEX_TRY(status);
    return tex_widen_by_relief(verdict, heights, sign, filtering, error);
}
