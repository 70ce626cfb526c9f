#include "render/texture.h"

#include "color/spaces.h"
#include "core/parallel.h"
#include "pixel/layout.h"

#include <stdlib.h>

enum { ROWS_A_TASK = 64 };

typedef struct packing {
    const tex_texture *texture;
    const tex_image *image;
    uint32_t level;
    uint32_t channels;
    uint32_t source_channel[3];
    uint16_t flip[3];
    const uint16_t *table; /* from a stored code to its value */
} packing;

static void choose_channels(packing *job, tex_meaning meaning, tex_shape shape) {
    if (meaning.role == TEX_ROLE_NORMAL) {
        const tex_normal_form form = tex_normal_form_of(shape, meaning.layout, meaning.green, NULL);
        job->channels = 2;
        job->source_channel[0] = tex_x_channel(form);
        job->source_channel[1] = tex_y_channel(form);
        job->flip[1] = form.green_down ? UINT16_MAX : 0;
        return;
    }
    job->channels = meaning.role == TEX_ROLE_MASK ? 1 : 3;
    for (uint32_t c = 0; c < 3; c++)
        job->source_channel[c] = shape.channels < 3 ? 0 : c;
}

static uint16_t *make_table(tex_meaning meaning, tex_sample sample) {
    const bool decode = meaning.role == TEX_ROLE_COLOR && meaning.encoding == TEX_ENCODING_SRGB;
    const size_t max = sample == TEX_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
    uint16_t *table = malloc((max + 1) * sizeof *table);
    for (size_t code = 0; table && code <= max; code++) {
        const double value = (double)code / (double)max;
        table[code] = (uint16_t)lrint((decode ? tex_linear_from_srgb(value) : value) * UINT16_MAX);
    }
    return table;
}

TEX_INLINE uint16_t code_at(const void *row, size_t index, tex_sample sample) {
    if (sample == TEX_SAMPLE_F32)
        return (uint16_t)lrintf(tex_clampf(((const float *)row)[index], 0, 1) * UINT16_MAX);
    return sample == TEX_SAMPLE_U8 ? ((const uint8_t *)row)[index] : ((const uint16_t *)row)[index];
}

TEX_INLINE void pack_row(const packing *job, const void *row, tex_sample sample, uint16_t *values) {
    const tex_shape shape = job->image->shape;
    const size_t channels = job->channels;
    for (size_t c = 0; c < channels; c++) {
        const size_t from = job->source_channel[c];
        const uint16_t flip = job->flip[c];
        for (size_t x = 0; x < shape.width; x++)
            values[(x + 1) * channels + c] =
                job->table[code_at(row, x * shape.channels + from, sample)] ^ flip;
    }
    const bool wraps = job->texture->form.edge == TEX_EDGE_WRAP;
    const size_t left = wraps ? shape.width : 1;
    const size_t right = wraps ? 1 : shape.width;
    memcpy(values, values + left * channels, channels * sizeof *values);
    memcpy(values + (shape.width + 1) * channels, values + right * channels,
           channels * sizeof *values);
}

static tex_status pack_rows(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const packing *job = state;
    const tex_texture *texture = job->texture;
    const tex_shape shape = job->image->shape;
    const size_t end = TEX_MIN((index + 1) * ROWS_A_TASK, (size_t)shape.height + 2);
    for (size_t y = index * ROWS_A_TASK; y < end; y++) {
        const void *row = tex_image_row(
            job->image, tex_edge_index((int64_t)y - 1, shape.height, texture->form.edge));
        const size_t start = (size_t)texture->start[job->level] + y * (shape.width + 2);
        uint16_t *values = texture->values + start * job->channels;
        if (shape.sample == TEX_SAMPLE_U8)
            pack_row(job, row, TEX_SAMPLE_U8, values);
        else
            pack_row(job, row, shape.sample, values);
    }
    return TEX_OK;
}

/* Returns how many texels the levels take. The image limits keep their values within 2^31. */
static size_t lay_out(tex_texture *texture, const tex_mips *mips) {
    int32_t texels = 0;
    texture->level_count = texture->form.mipmapped ? mips->count : 1;
    for (uint32_t level = 0; level < texture->level_count; level++) {
        texture->width[level] = (int32_t)mips->levels[level].shape.width;
        texture->height[level] = (int32_t)mips->levels[level].shape.height;
        texture->start[level] = texels;
        texels += (texture->width[level] + 2) * (texture->height[level] + 2);
    }
    /* Two spare rows, so that what the sampler prefetches lies inside. */
    return (size_t)texels + 2 * ((size_t)texture->width[0] + 2);
}

static tex_status pack(tex_texture *texture, const tex_mips *mips, const tex_context *context,
                       tex_error *error) {
    const tex_shape top = mips->levels[0].shape;
    packing job = {.texture = texture};
    choose_channels(&job, texture->form.meaning, top);
    texture->values =
        calloc(lay_out(texture, mips) * job.channels + TEX_FETCH_VALUES, sizeof *texture->values);
    uint16_t *table = make_table(texture->form.meaning, top.sample);
    job.table = table;
    tex_status status = texture->values && table ? TEX_OK : TEX_FAIL_MEMORY(error);
    for (; status == TEX_OK && job.level < texture->level_count; job.level++) {
        job.image = &mips->levels[job.level];
        const size_t tasks = (job.image->shape.height + 2 + ROWS_A_TASK - 1) / ROWS_A_TASK;
        status = tex_parallel_for(context, tasks, pack_rows, &job, error);
    }
    free(table);
    return status;
}

bool tex_texture_has_form(const tex_texture *texture, tex_texture_form form) {
    const tex_texture_form own = texture->form;
    return texture->values && own.edge == form.edge && own.mipmapped == form.mipmapped &&
           memcmp(&own.meaning, &form.meaning, sizeof form.meaning) == 0;
}

tex_status tex_texture_pack(tex_texture *texture, const tex_mips *source, tex_texture_form form,
                            const tex_context *context, tex_error *error) {
    tex_texture_free(texture);
    texture->form = form;
    if (form.meaning.role == TEX_ROLE_NORMAL)
        TEX_TRY(tex_check_layout(source->levels[0].shape, form.meaning.layout, error));
    tex_mips built = {0};
    if (form.mipmapped && source->count == 1)
        TEX_TRY(tex_mips_build(&built, &source->levels[0], form.meaning, context, error));
    const tex_status status = pack(texture, built.count ? &built : source, context, error);
    tex_mips_free(&built);
    if (status != TEX_OK)
        tex_texture_free(texture);
    return status;
}

void tex_texture_free(tex_texture *texture) {
    free(texture->values);
    *texture = (tex_texture){0};
}
