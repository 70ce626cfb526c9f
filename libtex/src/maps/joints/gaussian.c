#include "maps/joints/gaussian.h"

#include <math.h>

enum { RUN = 256 };

void tex_gaussian_add(tex_gaussian *model, const float *features) {
    model->count++;
    for (size_t i = 0; i < model->size; i++) {
        model->mean[i] += (double)features[i];
        for (size_t j = 0; j <= i; j++)
            model->factor[i][j] += (double)features[i] * (double)features[j];
    }
}

void tex_gaussian_add_pixel(tex_gaussian *model, const tex_plane *features, size_t index) {
    float values[TEX_MOST_FEATURES] = {0};
    for (size_t i = 0; i < model->size; i++)
        values[i] = features[i].values[index];
    tex_gaussian_add(model, values);
}

void tex_gaussian_take_moments(tex_gaussian *model) {
    const double count = fmax(model->count, 1);
    for (size_t i = 0; i < model->size; i++) {
        model->mean[i] /= count;
        for (size_t j = 0; j <= i; j++)
            model->factor[i][j] = model->factor[i][j] / count - model->mean[i] * model->mean[j];
    }
}

void tex_gaussian_factorize(tex_gaussian *model, double noise) {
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

void tex_gaussian_add_distances(tex_plane *sums, float weight, const tex_gaussian *model,
                                const tex_plane *features) {
    for (size_t first = 0; first < tex_plane_count(sums); first += RUN) {
        const size_t count = TEX_MIN(RUN, tex_plane_count(sums) - first);
        float white[TEX_MOST_FEATURES][RUN];
        for (size_t i = 0; i < model->size; i++) {
            const float mean = (float)model->mean[i];
            for (size_t x = 0; x < count; x++)
                white[i][x] = features[i].values[first + x] - mean;
            for (size_t j = 0; j < i; j++) {
                const float factor = (float)model->factor[i][j];
                for (size_t x = 0; x < count; x++)
                    white[i][x] -= factor * white[j][x];
            }
            const float scale = (float)(1 / model->factor[i][i]);
            for (size_t x = 0; x < count; x++) {
                white[i][x] *= scale;
                sums->values[first + x] += weight * white[i][x] * white[i][x];
            }
        }
    }
}
