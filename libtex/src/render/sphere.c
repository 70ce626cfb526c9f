/* The exact sphere: rays through every pixel near its outline, a row at a time. */
#include "render/canvas.h"

#include <math.h>

/* How many pixels at each end of row `y` lie well clear of the sphere. */
static uint32_t margin_of(const tex_camera *camera, uint32_t y) {
    const double radius =
        sqrt((double)TEX_OUTLINE_SQUARED) / camera->half_view * camera->size / 2 + 0.5;
    const double height = fmax(fabs(y + 0.5 - camera->size / 2.0) - 0.5, 0);
    const double reach = sqrt(fmax(radius * radius - height * height, 0));
    return (uint32_t)fmax(camera->size / 2.0 - reach, 0);
}

static void draw_patch(tex_canvas *canvas, tex_patch patch) {
    const tex_frame *frame = canvas->frame;
    const uint32_t samples = frame->camera.samples;
    const float centre = (float)frame->camera.size / 2;
    tex_span span = {.runs = (uint16_t)((patch.width + TEX_RUN - 1) / TEX_RUN)};
    for (size_t run = 0; run < TEX_SPAN_RUNS; run++)
        span.column[run] = (uint8_t)(run * TEX_RUN);
    tex_canvas_begin(canvas, patch);
    for (uint32_t down = 0; down < samples; down++) {
        for (size_t run = 0; run < TEX_SPAN_RUNS; run++)
            span.y[run] = centre - (float)patch.top - tex_sample_offset(down, samples);
        for (uint32_t across = 0; across < samples; across++) {
            span.x = (float)patch.left - centre + tex_sample_offset(across, samples);
            tex_surfaces *surfaces = tex_canvas_room(canvas, &span);
            frame->kernels->trace_sphere(frame, surfaces);
            tex_canvas_add(canvas, surfaces);
        }
    }
    tex_canvas_end(canvas);
}

void tex_draw_sphere(tex_canvas *canvas, uint32_t end_row) {
    const tex_camera *camera = &canvas->frame->camera;
    for (uint32_t y = canvas->first_row; y < end_row; y++) {
        const uint32_t margin = margin_of(camera, y);
        const uint32_t end = camera->size - margin;
        for (uint32_t x = margin; x < end; x += TEX_SPAN)
            draw_patch(canvas,
                       (tex_patch){.left = x, .top = y, .width = TEX_MIN(TEX_SPAN, end - x)});
    }
}
