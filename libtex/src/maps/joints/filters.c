#include "maps/joints/filters.h"

#include "pixel/blur.h"
#include "pixel/resize.h"

#include <math.h>
#include <stdlib.h>

void tex_planes_free(tex_plane *planes, size_t count) {
    for (size_t i = 0; i < count; i++)
        tex_plane_free(&planes[i]);
}

tex_status tex_blurred_copy(tex_plane *copy, const tex_plane *plane, float factor, float units,
                            tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(copy, plane->width, plane->height, error));
    for (size_t i = 0; i < tex_plane_count(plane); i++)
        copy->values[i] = plane->values[i] * factor;
    return tex_blur(copy, units * filtering.unit, filtering.edge, filtering.context, error);
}

tex_status tex_resample(tex_plane *resampled, const tex_plane *plane, uint32_t width,
                        uint32_t height, tex_filtering filtering, tex_error *error) {
    if (width <= plane->width && height <= plane->height) {
        const tex_image image = tex_plane_as_image(plane);
        tex_image shrunk = {0};
        TEX_TRY(tex_resize(&shrunk, &image, width, height, (tex_meaning){.role = TEX_ROLE_DATA},
                           filtering.context, error));
        *resampled = tex_image_as_plane(&shrunk);
        return TEX_OK;
    }
    TEX_TRY(tex_plane_create(resampled, width, height, error));
    tex_between *columns = malloc(width * sizeof *columns);
    if (!columns)
        return TEX_FAIL_MEMORY(error);
    for (uint32_t x = 0; x < width; x++)
        columns[x] = tex_between_under(x, width, plane->width, filtering.edge);
    for (uint32_t y = 0; y < height; y++) {
        const tex_between rows = tex_between_under(y, height, plane->height, filtering.edge);
        float *row = tex_plane_row(resampled, y);
        for (uint32_t x = 0; x < width; x++)
            row[x] = tex_interpolate(plane, columns[x], rows);
    }
    free(columns);
    return TEX_OK;
}

static void keep_largest(float *restrict largest, const float *a, const float *b, const float *c,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float larger = TEX_MAX(a[i], b[i]);
        largest[i] = TEX_MAX(larger, c[i]);
    }
}

/* The largest of nine pixels that lie `step` apart. `line` has room for a row and two steps. */
static void dilate_once(tex_plane *result, const tex_plane *plane, uint32_t step, tex_edge edge,
                        float *line) {
    const uint32_t width = plane->width;
    float *middle = line + step;
    for (uint32_t y = 0; y < plane->height; y++) {
        const uint32_t above = tex_edge_index((int64_t)y - step, plane->height, edge);
        const uint32_t below = tex_edge_index((int64_t)y + step, plane->height, edge);
        keep_largest(middle, tex_plane_row(plane, above), tex_plane_row(plane, y),
                     tex_plane_row(plane, below), width);
        for (uint32_t i = 0; i < step; i++) {
            line[i] = middle[tex_edge_index((int64_t)i - step, width, edge)];
            middle[width + i] = middle[tex_edge_index(width + i, width, edge)];
        }
        keep_largest(tex_plane_row(result, y), line, middle, middle + step, width);
    }
}

typedef struct closing_room {
    tex_plane image, dilated, closed, spare, line;
} closing_room;

/* Widens a dilation by a square from one radius to another. Each pass can triple its side. */
static void dilate(tex_plane *plane, uint32_t from, uint32_t to, tex_edge edge,
                   closing_room *room) {
    while (from < to) {
        const uint32_t step = TEX_MIN(to - from, from + 1);
        dilate_once(&room->spare, plane, step, edge, room->line.values);
        const tex_plane used = *plane;
        *plane = room->spare;
        room->spare = used;
        from += step;
    }
}

static uint32_t radius_of(float units, tex_filtering filtering) {
    return (uint32_t)fmaxf(1, roundf(units * filtering.unit));
}

static tex_status sum_closings(tex_plane *depth, closing_room *room, tex_filtering filtering,
                               tex_error *error) {
    static const float radii[] = {2, 4, 8};
    const tex_plane *image = &room->image;
    const size_t count = tex_plane_count(image);
    TEX_TRY(tex_plane_create(depth, image->width, image->height, error));
    TEX_TRY(tex_blurred_copy(&room->dilated, image, 1, 0, filtering, error));
    TEX_TRY(tex_plane_create(&room->closed, image->width, image->height, error));
    TEX_TRY(tex_plane_create(&room->spare, image->width, image->height, error));
    /* As rows, since a padded row can be wider than any plane may be. */
    TEX_TRY(
        tex_plane_create(&room->line, TEX_MAX(image->width, radius_of(8, filtering)), 3, error));
    uint32_t reached = 0;
    for (size_t size = 0; size < TEX_COUNT_OF(radii); size++) {
        const uint32_t radius = radius_of(radii[size], filtering);
        dilate(&room->dilated, reached, radius, filtering.edge, room);
        reached = radius;
        /* Eroding is dilating the negative. */
        for (size_t i = 0; i < count; i++)
            room->closed.values[i] = -room->dilated.values[i];
        dilate(&room->closed, 0, radius, filtering.edge, room);
        for (size_t i = 0; i < count; i++)
            depth->values[i] -= (room->closed.values[i] + image->values[i]) * (1.0F / 3);
    }
    return TEX_OK;
}

tex_status tex_valley_depth(tex_plane *depth, const tex_plane *cue, float sign,
                            tex_filtering filtering, tex_error *error) {
    closing_room room = {0};
    tex_status status = tex_blurred_copy(&room.image, cue, sign, 1, filtering, error);
    if (status == TEX_OK)
        status = sum_closings(depth, &room, filtering, error);
    tex_plane used[] = {room.image, room.dilated, room.closed, room.spare, room.line};
    tex_planes_free(used, TEX_COUNT_OF(used));
    TEX_TRY(status);
    return tex_blur(depth, 0.7F * filtering.unit, filtering.edge, filtering.context, error);
}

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
