#include "maps/joints/gaussian.h"

#include <math.h>

void tex_gaussian_add(tex_gaussian *model, const float *features) {
    model->count++;
    for (size_t i = 0; i < model->size; i++) {
        model->mean[i] += (double)features[i];
        for (size_t j = 0; j <= i; j++)
            model->factor[i][j] += (double)features[i] * (double)features[j];
    }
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
