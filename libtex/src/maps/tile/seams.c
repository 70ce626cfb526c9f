/* Image quilting (Efros and Freeman, 2001) of a picture with itself: choose the overlap at which
 * its opposite borders match best, then the path of least difference through that overlap. */
#include "maps/tile/parts.h"
#include "pixel/blur.h"
#include "pixel/rescale.h"

#include <math.h>
#include <stdlib.h>

/* Overlaps are compared at up to TEX_PATTERN_SIDE texels, and then more closely on up to
 * MOST_LINES. */
enum { MOST_LINES = 512, LEAST_OVERLAP = 2 };

static const struct {
    float least_factor, most_factor; /* of the overlap asked for: room for a bond to come round */
    double drift_cost; /* in correlation, for an overlap e times larger or smaller than asked */
    float fine_sigma, broad_sigma; /* in coarse texels: the band that holds joints, not bricks */
    float line_sigma;              /* lets thin joints meet although the courses waver */
    float path_sigma;   /* in coarse texels, so that the path does not thread through noise */
    float border_cost;  /* against the mean, at the overlap's very ends */
    float hidden_share; /* of a mismatch, by lying in a joint */
    float face_cost,
        break_cost; /* in squared colour: for cutting a stone, and for ending a joint */
} tuning = {0.4F, 3, 0.08, 0.7F, 4, 1, 0.7F, 0.5F, 0.7F, 0.015F, 0.06F};

/* Planes as lines along either axis. */
typedef struct lines {
    const tex_plane *planes;
    size_t count;
    uint32_t length, lines;
    size_t step, line_step;
} lines;

static lines lines_of(const tex_plane *planes, size_t count, bool down) {
    const uint32_t width = planes->width, height = planes->height;
    return down ? (lines){planes, count, height, width, width, 1}
                : (lines){planes, count, width, height, 1, width};
}

/* Of the first `overlap` texels of each line with the last; the mean over the planes. */
static double correlation_at(const lines *all, uint32_t overlap) {
    const size_t shift = (all->length - overlap) * all->step;
    const size_t columns = all->step == 1 ? overlap : all->lines;
    const size_t rows = all->step == 1 ? all->lines : overlap;
    double total = 0;
    for (size_t p = 0; p < all->count; p++) {
        double product = 0;
        double squares = 1e-12;
        for (size_t y = 0; y < rows; y++) {
            const float *a = tex_plane_row(&all->planes[p], (uint32_t)y);
            for (size_t x = 0; x < columns; x++) {
                product += (double)(a[x] * a[x + shift]);
                squares += (double)(a[x] * a[x] + a[x + shift] * a[x + shift]);
            }
        }
        total += 2 * product / squares;
    }
    return total / (double)all->count;
}

static uint32_t choose_overlap(const lines *all, float wanted) {
    const uint32_t most = (uint32_t)fminf(wanted * tuning.most_factor + 1, (float)all->length / 2);
    uint32_t best = (uint32_t)lroundf(wanted);
    double best_score = -HUGE_VAL;
    for (uint32_t overlap = (uint32_t)ceilf(wanted * tuning.least_factor); overlap <= most;
         overlap++) {
        const double drift = log(overlap / (double)wanted);
        const double score = correlation_at(all, overlap) - tuning.drift_cost * drift * drift;
        if (score > best_score) {
            best_score = score;
            best = overlap;
        }
    }
    return best;
}

typedef struct cutting {
    const tex_image *image;
    const tex_context *context;
    tex_seams *seams;
    const tex_cut_params *params;
    tex_plane colors[3];
    /* The luma's band; its strength, which ignores a brick's colour; and that strength less the
     * bed joints, which would match just as well with the bond out of step. */
    tex_plane pattern[3];
    tex_plane scratch, costs;
} cutting;

static tex_status band_pass(tex_plane *plane, float fine, float broad, cutting *work,
                            tex_error *error) {
    tex_plane_free(&work->scratch);
    TEX_TRY(tex_plane_copy(&work->scratch, plane, error));
    TEX_TRY(tex_blur(&work->scratch, broad, TEX_EDGE_CLAMP, work->context, error));
    TEX_TRY(tex_blur(plane, fine, TEX_EDGE_CLAMP, work->context, error));
    for (size_t i = 0; i < tex_plane_count(plane); i++)
        plane->values[i] -= work->scratch.values[i];
    return TEX_OK;
}

static void remove_line_means(const tex_plane *plane, bool down) {
    const lines all = lines_of(plane, 1, down);
    for (size_t line = 0; line < all.lines; line++) {
        float *values = plane->values + line * all.line_step;
        float sum = 0;
        for (size_t i = 0; i < all.length; i++)
            sum += values[i * all.step];
        for (size_t i = 0; i < all.length; i++)
            values[i * all.step] -= sum / (float)all.length;
    }
}

static tex_status take_pattern(cutting *work, tex_error *error) {
    const tex_shape shape = work->image->shape;
    tex_plane *colors = work->colors;
    TEX_TRY(tex_color_planes(colors, work->image, TEX_MIN(shape.width, TEX_PATTERN_SIDE),
                             TEX_MIN(shape.height, TEX_PATTERN_SIDE), TEX_EDGE_CLAMP, work->context,
                             error));
    for (size_t c = 0; c < 3; c++)
        TEX_TRY(band_pass(&colors[c], tuning.fine_sigma, tuning.broad_sigma, work, error));
    for (size_t p = 0; p < 2; p++)
        TEX_TRY(tex_plane_create(&work->pattern[p], colors->width, colors->height, error));
    for (size_t i = 0; i < tex_plane_count(colors); i++) {
        const float r = colors[0].values[i], g = colors[1].values[i], b = colors[2].values[i];
        work->pattern[0].values[i] = r + g + b;
        work->pattern[1].values[i] = fabsf(r) + fabsf(g) + fabsf(b);
    }
    TEX_TRY(band_pass(&work->pattern[1], tuning.line_sigma, 4 * tuning.broad_sigma, work, error));
    TEX_TRY(tex_plane_copy(&work->pattern[2], &work->pattern[1], error));
    remove_line_means(&work->pattern[2], false);
    remove_line_means(&work->pattern[2], true);
    return TEX_OK;
}

/* The squared difference between a texel of the overlap and the one laid over it. Going down, the
 * lines are those of the picture as already cut across. If it `steers`, it also draws the cut
 * into joints that both layers have. */
static float mismatch(const cutting *work, bool down, uint32_t line, uint32_t place,
                      uint32_t period, bool steers) {
    const tex_seam *across = &work->seams->across;
    const tex_plane *joints = work->params->joints;
    const tex_shape shape = work->image->shape;
    float pixels[2][4], jointed[2] = {0};
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t along = place + i * period;
        const uint32_t x = down ? line + (line < across->path[along] ? across->period : 0) : along;
        const uint32_t y = down ? along : line;
        tex_image_pixel(work->image, x, y, pixels[i]);
        if (joints->values && steers)
            jointed[i] = tex_plane_row(joints, y * joints->height /
                                                   shape.height)[x * joints->width / shape.width];
    }
    float sum = 0;
    for (size_t c = 0; c < 4; c++) {
        const float gap = tex_clampf(pixels[0][c] - pixels[1][c], -1, 1);
        sum += gap * gap;
    }
    if (!joints->values || !steers)
        return sum;
    const float on_face = 1 - tex_clampf(fminf(jointed[0], jointed[1]), 0, 1);
    const float broken = jointed[0] - jointed[1];
    return sum * (1 - tuning.hidden_share * (1 - on_face)) + tuning.face_cost * on_face +
           tuning.break_cost * broken * broken;
}

/* The coarse overlap is only good to a coarse texel. Ties go to the nearest. */
static uint32_t refine_overlap(const cutting *work, const tex_seam *seam, bool down, float coarse,
                               float texel) {
    const uint32_t most =
        work->params->periods[0] > 0 ? seam->side - LEAST_OVERLAP : seam->side / 2;
    const uint32_t middle = (uint32_t)tex_clampf(roundf(coarse), LEAST_OVERLAP, (float)most);
    const uint32_t reach = texel > 1 ? (uint32_t)ceilf(texel) : 0;
    const uint32_t least = middle > reach + LEAST_OVERLAP ? middle - reach : LEAST_OVERLAP;
    uint32_t best = middle;
    double best_cost = HUGE_VAL;
    for (uint32_t overlap = least; overlap <= TEX_MIN(middle + reach, most); overlap++) {
        double cost = 1e-9 * fabs((double)overlap - middle);
        for (uint32_t line = 0; line < seam->lines; line += seam->lines / MOST_LINES * 4 + 1) {
            for (uint32_t place = line % (reach + 1); place < least; place += reach + 1)
                cost += (double)mismatch(work, down, line, place, seam->side - overlap, false);
        }
        if (cost < best_cost) {
            best_cost = cost;
            best = overlap;
        }
    }
    return best;
}

static size_t cheapest(const float *totals, size_t first, size_t last) {
    size_t best = first;
    for (size_t i = first + 1; i <= last; i++)
        best = totals[i] < totals[best] ? i : best;
    return best;
}

static size_t cheapest_beside(const float *totals, size_t place, size_t width) {
    const size_t beside = cheapest(totals, place - (place > 0), TEX_MIN(place + 1, width - 1));
    return totals[beside] < totals[place] ? beside : place;
}

/* Dynamic programming over all the lines, from `start` round to the one before it. Unless `anchor`
 * is NULL, the path leaves from that place and returns beside it. One that `sidesteps` may run
 * along a line, as it must to go round a brick. */
static void trace_path(uint32_t *path, const tex_plane *totals, const tex_plane *costs,
                       uint32_t start, const uint32_t *anchor, bool sidesteps) {
    const uint32_t width = costs->width, count = costs->height;
    for (uint32_t x = 0; x < width; x++)
        totals->values[x] = !anchor || x == *anchor ? tex_plane_row(costs, start)[x] : INFINITY;
    for (uint32_t i = 1; i < count; i++) {
        const float *before = tex_plane_row(totals, i - 1);
        float *row = tex_plane_row(totals, i);
        const float *cost = tex_plane_row(costs, (start + i) % count);
        for (uint32_t x = 0; x < width; x++)
            row[x] = cost[x] + before[cheapest_beside(before, x, width)];
        for (uint32_t x = 1; x < width && sidesteps; x++)
            row[x] = fminf(row[x], row[x - 1] + cost[x]);
        for (uint32_t x = width - 1; x > 0 && sidesteps; x--)
            row[x - 1] = fminf(row[x - 1], row[x] + cost[x - 1]);
    }
    size_t place = anchor ? *anchor : cheapest(tex_plane_row(totals, count - 1), 0, width - 1);
    for (uint32_t i = count; i-- > 0;) {
        const float *row = tex_plane_row(totals, i);
        place = cheapest_beside(row, place, width);
        path[(start + i) % count] = (uint32_t)place;
        while (sidesteps && i > 0) {
            const float *before = tex_plane_row(totals, i - 1);
            const size_t beside = cheapest_beside(row, place, width);
            if (row[beside] >= fminf(row[place], before[cheapest_beside(before, place, width)]))
                break;
            place = beside;
        }
    }
}

static tex_status take_costs(cutting *work, const tex_seam *seam, bool down, float texel,
                             uint32_t overlap, tex_error *error) {
    tex_plane *costs = &work->costs;
    tex_plane_free(costs);
    TEX_TRY(tex_plane_create(costs, overlap, seam->lines, error));
    double sum = 0;
    for (uint32_t line = 0; line < seam->lines; line++) {
        float *row = tex_plane_row(costs, line);
        for (uint32_t x = 0; x < overlap; x++)
            sum += (double)(row[x] = mismatch(work, down, line, x, seam->period, true));
    }
    TEX_TRY(tex_blur(costs, tuning.path_sigma * texel, TEX_EDGE_CLAMP, work->context, error));
    const float border = tuning.border_cost * (float)(sum / (double)tex_plane_count(costs)) + 1e-9F;
    for (uint32_t line = 0; line < seam->lines; line++) {
        for (uint32_t x = 0; x < overlap; x++) {
            const float off_centre = ((float)x * 2 + 1) / (float)overlap - 1;
            tex_plane_row(costs, line)[x] +=
                border * (off_centre * off_centre) * (off_centre * off_centre);
        }
    }
    return TEX_OK;
}

static tex_status cut(tex_seam *seam, cutting *work, bool down, float wanted, tex_error *error) {
    seam->period = seam->side;
    seam->path = calloc(seam->lines, sizeof *seam->path);
    if (!seam->path)
        return TEX_FAIL_MEMORY(error);
    if (wanted <= 0 || seam->side < 2 * LEAST_OVERLAP)
        return TEX_OK;
    const float texel = fmaxf(1, (float)seam->side / TEX_PATTERN_SIDE);
    uint32_t room = seam->side;
    if (work->params->periods[0] > 0) {
        seam->period -= refine_overlap(
            work, seam, down, (float)seam->side - work->params->periods[down], work->params->slack);
        room = TEX_MAX(LEAST_OVERLAP, seam->period);
    } else {
        const lines pattern = lines_of(work->pattern, TEX_COUNT_OF(work->pattern), down);
        const float coarse =
            wanted < texel ? wanted : (float)choose_overlap(&pattern, wanted / texel) * texel;
        seam->period -= refine_overlap(work, seam, down, coarse, texel);
    }
    TEX_TRY(take_costs(work, seam, down, texel, TEX_MIN(room, seam->side - seam->period), error));
    tex_plane_free(&work->scratch);
    TEX_TRY(tex_plane_copy(&work->scratch, &work->costs, error));
    const bool sidesteps = work->params->joints->values != NULL;
    trace_path(seam->path, &work->scratch, &work->costs, 0, NULL, sidesteps);
    /* The second cut runs round a picture that already tiles, so it must end where it began. */
    const uint32_t anchor = seam->path[seam->lines / 2];
    if (down)
        trace_path(seam->path, &work->scratch, &work->costs, seam->lines / 2, &anchor, sidesteps);
    /* The first texel always comes from the far border, which is what the last one adjoins. */
    for (uint32_t line = 0; line < seam->lines; line++)
        seam->path[line] = TEX_MAX(seam->path[line], 1);
    return TEX_OK;
}

static tex_status cut_both(cutting *work, const float overlaps[2], tex_error *error) {
    const tex_shape shape = work->image->shape;
    tex_seams *seams = work->seams;
    if (work->params->periods[0] <= 0)
        TEX_TRY(take_pattern(work, error));
    seams->across = (tex_seam){.side = shape.width, .lines = shape.height};
    TEX_TRY(cut(&seams->across, work, false, overlaps[0], error));
    seams->down = (tex_seam){.side = shape.height, .lines = seams->across.period};
    return cut(&seams->down, work, true, overlaps[1], error);
}

tex_status tex_cut_seams(tex_seams *seams, const tex_image *image, const tex_cut_params *params,
                         const tex_context *context, tex_error *error) {
    cutting work = {image, context, seams, .params = params};
    const tex_status status = cut_both(&work, params->overlaps, error);
    tex_planes_free(work.colors, TEX_COUNT_OF(work.colors));
    tex_planes_free(work.pattern, TEX_COUNT_OF(work.pattern));
    tex_plane_free(&work.scratch);
    tex_plane_free(&work.costs);
    return status;
}

void tex_seams_free(tex_seams *seams) {
    if (!seams)
        return;
    free(seams->across.path);
    free(seams->down.path);
    free(seams);
}
