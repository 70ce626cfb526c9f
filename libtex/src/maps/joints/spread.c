#include "maps/joints/spread.h"

#include <math.h>

/* The threshold is midway between the two means, also where the bins there are empty. */
static void split_classes(tex_spread *spread) {
    const double count = (double)spread->count;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < TEX_SPREAD_BINS; i++) {
        sum += (double)i * spread->bins[i];
        squares += (double)(i * i) * spread->bins[i];
    }
    double below = 0;
    double below_sum = 0;
    double best = 0;
    for (size_t i = 0; i < TEX_SPREAD_BINS; i++) {
        below += spread->bins[i];
        below_sum += (double)i * spread->bins[i];
        if (below == 0 || below == count)
            continue;
        const double low = below_sum / below;
        const double high = (sum - below_sum) / (count - below);
        const double between = below * (count - below) / count * (high - low) * (high - low);
        if (between > best) {
            best = between;
            spread->threshold = spread->least + (float)((low + high + 1) / 2) * spread->bin_width;
            spread->contrast = (float)(high - low) * spread->bin_width;
            spread->separation = (float)(between / (squares - sum * sum / count));
        }
    }
}

void tex_measure_spread(tex_spread *spread, const tex_plane *plane) {
    const size_t count = tex_plane_count(plane);
    float least = plane->values[0];
    float most = least;
    for (size_t i = 1; i < count; i++) {
        least = TEX_MIN(least, plane->values[i]);
        most = TEX_MAX(most, plane->values[i]);
    }
    *spread = (tex_spread){.count = count, .least = least, .threshold = most};
    spread->bin_width = fmaxf((most - least) / TEX_SPREAD_BINS, 1e-12F);
    const float scale = 1 / spread->bin_width;
    for (size_t i = 0; i < count; i++)
        spread->bins[(int)tex_clampf((plane->values[i] - least) * scale, 0, TEX_SPREAD_BINS - 1)]++;
    split_classes(spread);
}

float tex_spread_top(const tex_spread *spread, float share) {
    float wanted = share * (float)spread->count;
    size_t bin = TEX_SPREAD_BINS - 1;
    while (bin > 0 && (float)spread->bins[bin] <= wanted)
        wanted -= (float)spread->bins[bin--];
    const float inside = wanted / fmaxf((float)spread->bins[bin], 1);
    return spread->least + ((float)bin + 1 - inside) * spread->bin_width;
}

void tex_add_standardized(tex_plane *sum, const tex_plane *term, float weight) {
    tex_spread spread;
    tex_measure_spread(&spread, term);
    const float scale = spread.contrast > 0 ? weight / spread.contrast : 0;
    for (size_t i = 0; i < tex_plane_count(sum); i++)
        sum->values[i] += (term->values[i] - spread.threshold) * scale;
}
