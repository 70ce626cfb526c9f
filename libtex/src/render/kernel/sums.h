/* From lit samples to pixels: adding up, then averaging, encoding and the background. */
#ifndef TEX_RENDER_KERNEL_SUMS_H
#define TEX_RENDER_KERNEL_SUMS_H

#include "render/kernel/sampler.h"

/* Kept surfaces lie in the order in which they are lit. Each of four passes asks for a quarter of
 * the next span's, since the processor stalls if it is asked for many lines at once. A prefetch
 * cannot fault, so it does no harm where there is no span. */
LANE_INLINE void prefetch_next(const tex_surfaces *surfaces, uint32_t planes, size_t group,
                               size_t pass) {
    enum { CACHE_LINE = 64, QUARTER = MOST_GROUPS * LANES / TEX_RUN * CACHE_LINE };
    const char *line = (const char *)surfaces + tex_surfaces_bytes(planes) + pass * QUARTER +
                       group / RUN_GROUPS * CACHE_LINE;
    if (group % RUN_GROUPS != 0)
        return;
    __builtin_prefetch(line);
    if (planes > TEX_CLASSIC_PLANES && (pass < 2 || planes > TEX_CHARACTER_PLANES))
        __builtin_prefetch(line + 4 * QUARTER);
}

LANE_INLINE void draw_outline(const tex_shading *shading, vfloat color[3]) {
    for (size_t c = 0; c < 3; c++)
        color[c] = (float)shading->outline_color.components[c] *
                   mix(splat(1), color[c], splat(shading->outline_lighting));
}

/* `weight_plane` may be 0. */
LANE_INLINE void add_samples(const tex_surfaces *surfaces, size_t weight_plane, size_t g,
                             const vfloat color[3], bool first, tex_sums *restrict patch) {
    const tex_span *span = &surfaces->span;
    tex_sums *sums = &patch[span->row[g / RUN_GROUPS]];
    const size_t at = span->column[g / RUN_GROUPS] + g % RUN_GROUPS * LANES;
    vfloat hit = from_span_bits(span->hits, g);
    if (weight_plane)
        hit *= load(surfaces->planes[weight_plane], g);
    for (size_t c = 0; c < 3; c++) {
        const vfloat seen = clamped(color[c], 0, 1) * hit;
        store(sums->color[c] + at, 0, first ? seen : load(sums->color[c] + at, 0) + seen);
    }
    store(sums->hits + at, 0, first ? hit : load(sums->hits + at, 0) + hit);
}

/* Samples are averaged in the workflow's space, as a GPU resolves them. The background goes in
 * after encoding, as it would if a viewer showed the transparent picture over it. `alone` is for
 * one opaque sample a pixel, which leaves nothing to divide. */
LANE_INLINE void resolve_groups(bool alone, const tex_frame *frame, const tex_sums *sums,
                                uint32_t column, size_t groups, void *restrict pixels) {
    const float *hits = sums->hits + column;
    samples mean;
    const bool encode = frame->encode;
    for (size_t g = 0; g < groups; g++) {
        const vfloat share = alone ? splat(1) : 1.0F / lanes_max(load(hits, g), splat(1e-20F));
        for (size_t c = 0; c < 3; c++) {
            const vfloat value = load(sums->color[c] + column, g) * share;
            mean.channel[c][g] = encode ? encode_srgb(value) : value;
        }
    }
    const float *background = frame->background;
    const bool on_black = background[0] + background[1] + background[2] == 0;
    const float sample_share =
        alone ? 1 : 1 / (float)(frame->camera.samples * frame->camera.samples);
    const float max = tex_sample_max(frame->shape.sample);
    for (size_t g = 0; g < groups; g++) {
        const vfloat cover = load(hits, g) * sample_share;
        const vfloat alpha = cover + background[3] * (1.0F - cover);
        const vfloat share = alone ? cover : cover / lanes_max(alpha, splat(1e-9F));
        vint rgba[4];
        for (size_t c = 0; c < 3; c++) {
            const vfloat value = mean.channel[c][g];
            rgba[c] = to_int(
                (alone && on_black ? value : mix(splat(background[c]), value, share)) * max + 0.5F);
        }
        rgba[3] = to_int(alpha * max + 0.5F);
        if (frame->shape.sample == TEX_SAMPLE_U8)
            store_rgba8(pixels, g, rgba);
        else
            store_rgba16(pixels, g, rgba);
    }
}

LANE_PASS void resolve_runs(const tex_frame *frame, const tex_sums *sums, uint32_t column,
                            uint32_t runs, void *restrict pixels) {
    if (frame->camera.samples == 1 && !frame->blends)
        resolve_groups(true, frame, sums, column, groups_of(runs), pixels);
    else
        resolve_groups(false, frame, sums, column, groups_of(runs), pixels);
}

#endif
