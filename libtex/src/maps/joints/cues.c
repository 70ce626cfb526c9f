/* The planes that joints are looked for in. */
#include "color/spaces.h"
#include "core/parallel.h"
#include "maps/joints/spread.h"
#include "maps/joints/steps.h"
#include "pixel/resize.h"

enum { RUN = 256, LINEAR_STEPS = 4081 };

typedef struct color_job {
    const tex_image *image;
    tex_cues *cues;
    float linear[LINEAR_STEPS]; /* 16 steps for each of 8 bits */
} color_job;

static tex_status convert_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const color_job *job = state;
    const tex_shape shape = job->image->shape;
    const size_t pixel_bytes = tex_pixel_bytes(shape);
    const uint8_t *row = tex_image_row(job->image, (uint32_t)y);
    for (size_t x = 0; x < shape.width; x += RUN) {
        const size_t count = TEX_MIN(RUN, shape.width - x);
        float rgb[3][RUN];
        float cues[TEX_MOST_CUES][RUN];
        for (tex_channel c = 0; c < 3; c++) {
            tex_load_channel(rgb[c], row + x * pixel_bytes, count, shape, TEX_CHANNEL_R + c);
            for (size_t i = 0; i < count; i++)
                rgb[c][i] = job->linear[(int)(tex_clampf(rgb[c][i], 0, 1) * (LINEAR_STEPS - 1))];
        }
        for (size_t i = 0; i < count; i++) {
            float lab[3];
            tex_oklab_from_linearf(lab, rgb[0][i], rgb[1][i], rgb[2][i]);
            cues[TEX_CUE_LIGHTNESS][i] = lab[0];
            cues[TEX_CUE_CHROMA][i] = sqrtf(lab[1] * lab[1] + lab[2] * lab[2]);
            cues[TEX_CUE_RED_GREEN][i] = lab[1];
            cues[TEX_CUE_YELLOW_BLUE][i] = lab[2];
        }
        for (size_t c = 0; c < job->cues->count; c++)
            memcpy(tex_plane_row(&job->cues->planes[c], (uint32_t)y) + x, cues[c],
                   count * sizeof(float));
    }
    return TEX_OK;
}

/* Points `*view` at `image`, or at `copy` if it had to be shrunk to fit within the size. */
static tex_status shrink_to(const tex_image **view, tex_image *copy, const tex_image *image,
                            uint32_t width, uint32_t height, tex_meaning meaning,
                            const tex_context *context, tex_error *error) {
    *view = image;
    if (image->shape.width <= width && image->shape.height <= height)
        return TEX_OK;
    *view = copy;
    return tex_resize(copy, image, TEX_MIN(width, image->shape.width),
                      TEX_MIN(height, image->shape.height), meaning, context, error);
}

tex_status tex_color_cues(tex_cues *cues, const tex_image *albedo, uint32_t width, uint32_t height,
                          const tex_context *context, tex_error *error) {
    cues->count = albedo->shape.channels < 3 ? 1 : TEX_MOST_CUES;
    for (size_t c = 0; c < cues->count; c++)
        TEX_TRY(tex_plane_create(&cues->planes[c], width, height, error));
    color_job job = {.cues = cues};
    tex_fill_linear_table(job.linear, LINEAR_STEPS);
    tex_image copy = {0};
    tex_status status = shrink_to(&job.image, &copy, albedo, width, height,
                                  (tex_meaning){.role = TEX_ROLE_DATA}, context, error);
    if (status == TEX_OK)
        status = tex_parallel_for(context, height, convert_row, &job, error);
    tex_image_free(&copy);
    return status;
}

static tex_status heights_of_normals(tex_plane *heights, const tex_joints_input *input,
                                     tex_green green, uint32_t width, uint32_t height,
                                     tex_filtering filtering, tex_error *error) {
    const tex_meaning meaning = {.role = TEX_ROLE_NORMAL, .layout = input->layout, .green = green};
    const tex_image *normals = NULL;
    tex_image copy = {0};
    tex_status status =
        shrink_to(&normals, &copy, input->normal, width, height, meaning, filtering.context, error);
    if (status == TEX_OK) {
        const tex_normal_form form =
            tex_normal_form_of(normals->shape, meaning.layout, meaning.green, filtering.context);
        status = tex_integrate_normals(heights, normals, form, filtering, error);
    }
    tex_image_free(&copy);
    return status;
}

/* Height maps use any part of their range, and float ones any unit. */
static void stretch(tex_plane *heights) {
    tex_spread spread;
    tex_measure_spread(&spread, heights);
    const float range = fmaxf(spread.bin_width * TEX_SPREAD_BINS, 1e-4F);
    for (size_t i = 0; i < tex_plane_count(heights); i++)
        heights->values[i] = tex_clampf((heights->values[i] - spread.least) / range, 0, 1);
}

tex_status tex_relief_cue(tex_cues *cues, const tex_joints_input *input, tex_green green,
                          uint32_t width, uint32_t height, const tex_context *context,
                          tex_error *error) {
    const tex_filtering filtering = {.edge = input->edge, .context = context};
    tex_plane heights = {0};
    tex_status status =
        input->height
            ? tex_plane_from_image(&heights, input->height, TEX_CHANNEL_LUMA, context, error)
            : heights_of_normals(&heights, input, green, width, height, filtering, error);
    cues->count = 1;
    cues->relief = true;
    if (status == TEX_OK) {
        stretch(&heights);
        status = tex_resample(&cues->planes[0], &heights, width, height, filtering, error);
    }
    tex_plane_free(&heights);
    return status;
}
