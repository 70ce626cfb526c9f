/* Histograms, split by Otsu's method (1979). */
#include "maps/joints/relief.h"

#include <math.h>

/* The threshold is midway between the two means, also where the bins there are empty. */
static void split_classes(tex_histogram *histogram) {
    const double count = (double)histogram->count;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < TEX_HISTOGRAM_BINS; i++) {
        sum += (double)i * histogram->bins[i];
        squares += (double)(i * i) * histogram->bins[i];
    }
    double below = 0;
    double below_sum = 0;
    double best = 0;
    for (size_t i = 0; i < TEX_HISTOGRAM_BINS; i++) {
        below += histogram->bins[i];
        below_sum += (double)i * histogram->bins[i];
        if (below == 0 || below == count)
            continue;
        const double low = below_sum / below;
        const double high = (sum - below_sum) / (count - below);
        const double between = below * (count - below) / count * (high - low) * (high - low);
        if (between > best) {
            best = between;
            histogram->threshold =
                histogram->least + (float)((low + high + 1) / 2) * histogram->bin_width;
            histogram->contrast = (float)(high - low) * histogram->bin_width;
            histogram->separation = (float)(between / (squares - sum * sum / count));
        }
    }
}

void tex_take_histogram(tex_histogram *histogram, const tex_plane *plane) {
    const size_t count = tex_plane_count(plane);
    float least = plane->values[0];
    float most = least;
    for (size_t i = 1; i < count; i++) {
        least = TEX_MIN(least, plane->values[i]);
        most = TEX_MAX(most, plane->values[i]);
    }
    *histogram = (tex_histogram){.count = count, .least = least, .threshold = most};
    histogram->bin_width = fmaxf((most - least) / TEX_HISTOGRAM_BINS, 1e-12F);
    const float scale = 1 / histogram->bin_width;
    for (size_t i = 0; i < count; i++)
        histogram->bins[(int)tex_clampf((plane->values[i] - least) * scale, 0,
                                        TEX_HISTOGRAM_BINS - 1)]++;
    split_classes(histogram);
}

float tex_histogram_top(const tex_histogram *histogram, float share) {
    float wanted = share * (float)histogram->count;
    size_t bin = TEX_HISTOGRAM_BINS - 1;
    while (bin > 0 && (float)histogram->bins[bin] <= wanted)
        wanted -= (float)histogram->bins[bin--];
    const float inside = wanted / fmaxf((float)histogram->bins[bin], 1);
    return histogram->least + ((float)bin + 1 - inside) * histogram->bin_width;
}

void tex_add_standardized(tex_plane *sum, const tex_plane *term, float weight) {
    tex_histogram histogram;
    tex_take_histogram(&histogram, term);
    const float scale = histogram.contrast > 0 ? weight / histogram.contrast : 0;
    for (size_t i = 0; i < tex_plane_count(sum); i++)
        sum->values[i] += (term->values[i] - histogram.threshold) * scale;
}
