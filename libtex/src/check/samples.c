#include "check/samples.h"

#include "pixel/background.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 1 << 16 };

typedef struct place {
    uint32_t x, y;
} place;

static size_t sample_count(tex_shape shape) {
    return TEX_MIN(tex_pixel_count(shape), MOST_SAMPLES);
}

/* One from each stretch, at a place that no regular pattern keeps step with. */
static place take_sample(float pixel[4], const tex_image *image, size_t i) {
    const uint64_t total = tex_pixel_count(image->shape);
    const size_t count = sample_count(image->shape);
    const uint64_t jitter = (uint32_t)(i * 2654435769U) * (total / count) >> 32;
    const uint64_t index = i * total / count + jitter;
    const place at = {(uint32_t)(index % image->shape.width),
                      (uint32_t)(index / image->shape.width)};
    tex_image_pixel(image, at.x, at.y, pixel);
    for (size_t c = 0; c < 4; c++)
        pixel[c] = tex_clampf(pixel[c], 0, 1);
    return at;
}

void tex_sample_all(tex_samples *samples, const tex_image *image) {
    samples->count = sample_count(image->shape);
    for (size_t i = 0; i < samples->count; i++)
        take_sample(samples->pixels[i], image, i);
}

tex_status tex_samples_take(tex_samples *samples, const tex_image *image, tex_error *error) {
    const size_t count = sample_count(image->shape);
    *samples = (tex_samples){count, malloc(count * sizeof *samples->pixels),
                             malloc(count * sizeof *samples->values)};
    if (!samples->pixels || !samples->values) {
        tex_samples_free(samples);
        return TEX_FAIL_MEMORY(error);
    }
    tex_sample_all(samples, image);
    return TEX_OK;
}

static bool touches_background(const tex_image *image, place at, bool alpha_cuts_out,
                               uint32_t reach) {
    for (int64_t i = 0; i < 9; i++) {
        float pixel[4];
        tex_image_pixel(
            image, tex_edge_index(at.x + (i % 3 - 1) * reach, image->shape.width, TEX_EDGE_CLAMP),
            tex_edge_index(at.y + (i / 3 - 1) * reach, image->shape.height, TEX_EDGE_CLAMP), pixel);
        if (tex_is_background(pixel, alpha_cuts_out))
            return true;
    }
    return false;
}

void tex_sample_islands(tex_samples *samples, const tex_image *image, bool alpha_cuts_out,
                        uint32_t border) {
    const size_t all = sample_count(image->shape);
    samples->count = 0;
    for (size_t i = 0; i < all; i++) {
        const place at = take_sample(samples->pixels[samples->count], image, i);
        samples->count += !touches_background(image, at, alpha_cuts_out, border);
    }
    if (samples->count <= all / 200)
        tex_sample_all(samples, image);
}

void tex_samples_free(tex_samples *samples) {
    free(samples->pixels);
    free(samples->values);
    *samples = (tex_samples){0};
}

static void swap(float *a, float *b) {
    const float kept = *a;
    *a = *b;
    *b = kept;
}

/* Hoare's selection, parting three ways since most values are tied. */
float tex_quantile(float *values, size_t count, float share) {
    if (count == 0)
        return 0;
    const size_t wanted = (size_t)(share * (float)(count - 1) + 0.5F);
    size_t begin = 0;
    size_t end = count;
    for (size_t round = 1; end > begin; round++) {
        const float pivot = values[begin + round * 2654435769U % (end - begin)];
        size_t below = begin;
        size_t above = end;
        for (size_t i = begin; i < above;) {
            if (values[i] > pivot)
                swap(&values[i], &values[--above]);
            else if (values[i++] < pivot)
                swap(&values[i - 1], &values[below++]);
        }
        if (wanted < below)
            end = below;
        else if (wanted >= above)
            begin = above;
        else
            break;
    }
    return values[wanted];
}

float tex_channel_quantile(tex_samples *samples, size_t channel, float share) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = samples->pixels[i][channel];
    return tex_quantile(samples->values, samples->count, share);
}

float tex_color_quantile(tex_samples *samples, float share) {
    for (size_t i = 0; i < samples->count; i++) {
        const float *p = samples->pixels[i];
        const float turned[4] = {p[1], p[2], p[0]};
        samples->values[i] = tex_pixel_distance(p, turned, 3);
    }
    return tex_quantile(samples->values, samples->count, share);
}

float tex_channel_correlation(const tex_samples *samples, size_t channel) {
    double a = 0;
    double b = 0;
    double aa = 0;
    double bb = 0;
    double ab = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const double u = (double)(samples->values[i] - samples->values[0]);
        const double v = (double)(samples->pixels[i][channel] - samples->pixels[0][channel]);
        a += u;
        b += v;
        aa += u * u;
        bb += v * v;
        ab += u * v;
    }
    const double n = (double)samples->count;
    const double spread = (n * aa - a * a) * (n * bb - b * b);
    return spread > 0 ? (float)((n * ab - a * b) / sqrt(spread)) : 0;
}

float tex_pixel_distance(const float a[4], const float b[4], size_t channels) {
    float largest = 0;
    for (size_t c = 0; c < channels; c++)
        largest = TEX_MAX(largest, fabsf(a[c] - b[c]));
    return largest;
}
