#include "render/frame.h"

#include "core/cpu.h"
#include "render/colors.h"

#include <math.h>
#include <string.h>

static void turn_axes(const float degrees[2], float axes[3][3]) {
    const double yaw = (double)degrees[0] * TEX_PI / 180;
    const double pitch = (double)degrees[1] * TEX_PI / 180;
    const double spun[3][3] = {{cos(yaw), 0, -sin(yaw)}, {0, 1, 0}, {sin(yaw), 0, cos(yaw)}};
    for (size_t i = 0; i < 3; i++) {
        axes[i][0] = (float)spun[i][0];
        axes[i][1] = (float)(spun[i][1] * cos(pitch) - spun[i][2] * sin(pitch));
        axes[i][2] = (float)(spun[i][1] * sin(pitch) + spun[i][2] * cos(pitch));
    }
}

static void set_up_surface(tex_surface_setup *surface, const tex_preview_params *params,
                           const tex_texture *const *textures) {
    *surface = (tex_surface_setup){
        .albedo = textures[TEX_SLOT_ALBEDO],
        .normal = textures[TEX_SLOT_NORMAL],
        .mask = textures[TEX_SLOT_MASK],
        .tint = textures[TEX_SLOT_TINT],
        .size = params->size ? params->size : TEX_PREVIEW_SIZE,
        .samples = params->samples,
        .filter = params->filter,
        .tile = {params->tile[0], params->tile[1]},
        .bump_scale = params->bump_scale,
    };
    turn_axes(params->turn, surface->axes);
    tex_working_color(params->base_color, params->workflow, surface->base_color);
}

static void set_up_light(tex_light_setup *light, const tex_preview_params *params) {
    light->ramp_input = params->ramp_input;
    light->view = params->view;
    light->gloss = params->gloss;
    tex_light_direction(params, light->direction);
    tex_working_color(params->light_color, params->workflow, light->color);
    tex_working_color(params->specular_color, params->workflow, light->specular);
    tex_working_color(params->ambient, params->workflow, light->ambient);
    for (size_t c = 0; c < 3; c++)
        light->specular[c] *= light->color[c];
}

tex_frame tex_frame_of(const tex_preview_params *params, const tex_texture *const *textures,
                       const tex_scene_info *scene, const tex_context *context) {
    const bool shows_data = params->view == TEX_VIEW_NORMAL || params->view == TEX_VIEW_MASK;
    tex_frame frame = {
        .light = {.ramp = textures[TEX_SLOT_RAMP], .scene = *scene},
        .encode = params->workflow == TEX_WORKFLOW_LINEAR && !shows_data,
        .kernel = tex_use_avx2(context) ? &tex_avx2_kernel : &tex_plain_kernel,
    };
    set_up_surface(&frame.surface, params, textures);
    set_up_light(&frame.light, params);
    tex_stored_color(params->background, frame.background);
    frame.shape = (tex_shape){frame.surface.size, frame.surface.size, 4,
                              tex_sample_for(params->bits, TEX_SAMPLE_U8)};
    return frame;
}

static size_t spans_in_row(const tex_surface_setup *surface) {
    return (size_t)(surface->size + TEX_SPAN - 1) / TEX_SPAN * surface->samples * surface->samples;
}

size_t tex_frame_span_count(const tex_frame *frame) {
    return spans_in_row(&frame->surface) * frame->surface.size;
}

/* How many pixels at each end of row `y` lie well clear of the sphere. */
static uint32_t margin_of(uint32_t size, uint32_t y) {
    const double radius = sqrt((double)TEX_OUTLINE_SQUARED) / TEX_HALF_VIEW * size / 2 + 0.5;
    const double height = fmax(fabs(y + 0.5 - size / 2.0) - 0.5, 0);
    const double reach = sqrt(fmax(radius * radius - height * height, 0));
    return (uint32_t)fmax(size / 2.0 - reach, 0);
}

/* Adds up every ray of `count` pixels from (x, y). `store` points at the first one's surfaces. */
static void sum_rays(const tex_frame *frame, tex_surface_store store, uint32_t x, uint32_t y,
                     uint32_t count, tex_sums *sums) {
    const uint32_t samples = frame->surface.samples;
    const float centre = (float)frame->surface.size / 2;
    tex_surfaces passing;
    for (uint32_t ray = 0; ray < samples * samples; ray++) {
        const uint32_t column = ray % samples;
        const uint32_t row = ray / samples;
        const tex_span span = {
            .x = (float)x - centre + ((float)column + 0.5F) / (float)samples,
            .y = centre - (float)y - ((float)row + 0.5F) / (float)samples,
            .pixel = (float)TEX_HALF_VIEW / centre,
            .count = count,
        };
        tex_surfaces *surfaces = store.spans ? &store.spans[ray] : &passing;
        if (!store.filled)
            frame->kernel->trace(&frame->surface, span, surfaces);
        frame->kernel->light(frame, span, surfaces, ray == 0, sums);
    }
}

void tex_frame_render_row(const tex_frame *frame, tex_surface_store store, uint32_t y, void *row) {
    const uint32_t size = frame->surface.size;
    const uint32_t margin = margin_of(size, y);
    const size_t pixel_bytes = 4 * tex_sample_bytes(frame->shape.sample);
    char *bytes = row;
    tex_fill_pixels(bytes, margin, frame->background, frame->shape.sample);
    memcpy(bytes + (size - margin) * pixel_bytes, bytes, margin * pixel_bytes);

    if (store.spans)
        store.spans += y * spans_in_row(&frame->surface);
    for (uint32_t x = margin; x < size - margin; x += TEX_SPAN) {
        const uint32_t count = TEX_MIN(TEX_SPAN, size - margin - x);
        tex_sums sums;
        sum_rays(frame, store, x, y, count, &sums);
        uint16_t short_span[4 * TEX_SPAN];
        char *pixels = bytes + x * pixel_bytes;
        frame->kernel->resolve(frame, &sums, count,
                               count == TEX_SPAN ? pixels : (void *)short_span);
        if (count < TEX_SPAN)
            memcpy(pixels, short_span, count * pixel_bytes);
        if (store.spans)
            store.spans += (size_t)frame->surface.samples * frame->surface.samples;
    }
}
