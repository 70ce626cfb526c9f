#include "pixel/samples.h"

#include "pixel/correlation.h"

#include <math.h>
#include <stdlib.h>

/* One from each stretch, at a place that no regular pattern keeps step with. */
tex_sample_place tex_place_of_sample(tex_shape shape, size_t i, size_t count) {
    const uint64_t total = tex_pixel_count(shape);
    const uint64_t jitter = (uint32_t)(i * 2654435769U) * (total / count) >> 32;
    const uint64_t index = i * total / count + jitter;
    return (tex_sample_place){(uint32_t)(index % shape.width), (uint32_t)(index / shape.width)};
}

tex_status tex_samples_create(tex_samples *samples, size_t count, tex_error *error) {
    *samples = (tex_samples){count, malloc(count * sizeof *samples->pixels),
                             malloc(count * sizeof *samples->values)};
    if (!samples->pixels || !samples->values) {
        tex_samples_free(samples);
        return TEX_FAIL_MEMORY(error);
    }
    return TEX_OK;
}

tex_status tex_samples_take(tex_samples *samples, const tex_image *image, size_t most,
                            tex_error *error) {
    TEX_TRY(tex_samples_create(samples, TEX_MIN(tex_pixel_count(image->shape), most), error));
    for (size_t i = 0; i < samples->count; i++) {
        const tex_sample_place at = tex_place_of_sample(image->shape, i, samples->count);
        float *pixel = samples->pixels[i];
        tex_image_pixel(image, at.x, at.y, pixel);
        for (size_t c = 0; c < 4; c++)
            pixel[c] = tex_clampf(pixel[c], 0, 1);
    }
    return TEX_OK;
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

enum { BINS = 1024 };

/* The bins span -1..3, which holds stored values, their differences, tilts and lengths. */
static int bin_of(float value) {
    return (int)tex_clampf((value + 1) * BINS / 4, 0, BINS - 1);
}

/* Moves the values of the histogram bin that holds rank `*wanted` to the front, and gives how many.
 * Counting has no branch to mispredict, as selecting among them all has. */
static size_t narrow_to_bin(float *values, size_t count, size_t *wanted) {

    if (count < BINS)
        return count;
    uint32_t sizes[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        sizes[bin_of(values[i])]++;
    int bin = 0;
    for (; *wanted >= sizes[bin]; bin++)
        *wanted -= sizes[bin];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (bin_of(values[i]) == bin)
            swap(&values[i], &values[kept++]);
    }
    return kept;
}

/* Hoare's selection, parting three ways since most values are tied. */
float tex_quantile(float *values, size_t count, float share) {
    if (count == 0)
        return 0;
    size_t wanted = (size_t)(share * (float)(count - 1) + 0.5F);
    size_t begin = 0;
    size_t end = narrow_to_bin(values, count, &wanted);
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
    return tex_correlation(samples->values, (const float *)samples->pixels + channel, 4,
                           samples->count);
}

float tex_pixel_distance(const float a[4], const float b[4], size_t channels) {
    float largest = 0;
    for (size_t c = 0; c < channels; c++)
        largest = TEX_MAX(largest, fabsf(a[c] - b[c]));
    return largest;
}
