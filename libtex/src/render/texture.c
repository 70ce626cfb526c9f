#include "render/texture.h"

#include "color/spaces.h"
#include "pixel/layout.h"
#include "platform/system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Rec. 709 weights on stored values, as `channels` takes them. */
static const float LUMA[3] = {0.2126F, 0.7152F, 0.0722F};

typedef struct packing {
    tex_texture *texture;
    tex_shape source; /* of the top level */
    tex_shape shape;  /* the same, or one channel of it */
    tex_meaning meaning;
    uint32_t source_channel[3];
    uint16_t flip[3];
    uint16_t *table; /* from a stored code to its value */
    void *grey_row;
    tex_mip_rows *mips;
} packing;

uint64_t tex_next_serial(void) {
    static atomic_uint_fast64_t last;
    return atomic_fetch_add(&last, 1) + 1;
}

/* The image limits keep the indices of all levels' values within 2^31. */
tex_status tex_texture_allocate(tex_texture *texture, tex_error *error) {
    int32_t texels = 0;
    for (uint32_t level = texture->first_level; level < texture->level_count; level++) {
        texture->start[level] = texels;
        texels += (texture->width[level] + 2) * (texture->height[level] + 2);
    }
    /* Two spare rows, so that what the sampler prefetches lies inside. */
    const size_t spare = 2 * ((size_t)texture->width[texture->first_level] + 2);
    const size_t count = ((size_t)texels + spare) * texture->channels + TEX_FETCH_VALUES;
    texture->serial = tex_next_serial();
    texture->values = calloc(count, sizeof *texture->values);
    if (!texture->values)
        return TEX_FAIL_MEMORY(error);
    tex_ask_for_huge_pages(texture->values, count * sizeof *texture->values);
    return TEX_OK;
}

uint32_t tex_first_level(const tex_texture *texture, double footprint) {
    double texels = footprint * texture->width[0] * texture->height[0];
    uint32_t level = 0;
    for (; texels >= 4 && level + 2 < texture->level_count; level++)
        texels /= 4;
    return level;
}

bool tex_texture_resolves(const tex_texture *texture, double footprint) {
    return texture->values && texture->first_level <= tex_first_level(texture, footprint);
}

bool tex_same_form(const tex_texture_form *a, const tex_texture_form *b) {
    return a->meaning.role == b->meaning.role && a->meaning.encoding == b->meaning.encoding &&
           a->meaning.layout == b->meaning.layout && a->meaning.green == b->meaning.green &&
           a->channel == b->channel && a->edge[0] == b->edge[0] && a->edge[1] == b->edge[1] &&
           a->mipmapped == b->mipmapped;
}

void tex_texture_free(tex_texture *texture) {
    free(texture->values);
    *texture = (tex_texture){.form = texture->form};
}

static void choose_channels(packing *job) {
    tex_texture *texture = job->texture;
    const tex_meaning meaning = job->meaning;
    if (meaning.role == TEX_ROLE_NORMAL) {
        const tex_normal_form form =
            tex_normal_form_of(job->shape, meaning.layout, meaning.green, NULL);
        texture->channels = 2;
        texture->x_seems_in_alpha = meaning.layout != TEX_LAYOUT_AG && job->shape.channels == 4;
        job->source_channel[0] = tex_x_channel(form);
        job->source_channel[1] = tex_y_channel(form);
        job->flip[1] = form.green_down ? UINT16_MAX : 0;
    } else if (meaning.role == TEX_ROLE_MASK) {
        texture->channels = job->shape.channels = 1;
        if (texture->form.channel == TEX_CHANNEL_LUMA && job->source.channels >= 3)
            job->shape.sample = TEX_SAMPLE_U16;
    } else {
        texture->channels = 3;
        for (uint32_t c = 0; c < 3; c++)
            job->source_channel[c] = job->shape.channels < 3 ? 0 : c;
    }
}

static uint16_t *make_table(tex_meaning meaning, tex_sample sample) {
    const bool decode = meaning.role == TEX_ROLE_COLOR && meaning.encoding != TEX_ENCODING_LINEAR;
    const size_t max = sample == TEX_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
    uint16_t *table = malloc((max + 1) * sizeof *table);
    for (size_t code = 0; table && code <= max; code++) {
        const double value = (double)code / (double)max;
        table[code] = (uint16_t)lrint((decode ? tex_linear_from_srgb(value) : value) * UINT16_MAX);
    }
    return table;
}

static void end_packing(void *memory) {
    packing *job = memory;
    free(job->table);
    free(job->grey_row);
    tex_mip_rows_free(job->mips);
}

/* `job` holds only its meaning. */
static tex_status start_packing(packing *job, tex_texture *texture, tex_shape shape,
                                uint32_t level_count, tex_error *error) {
    const tex_texture_form *form = &texture->form;
    if (form->meaning.role == TEX_ROLE_NORMAL)
        TEX_TRY(tex_check_layout(shape, form->meaning.layout, error));
    job->texture = texture;
    job->source = job->shape = shape;
    choose_channels(job);
    texture->level_count = form->mipmapped ? level_count : 1;
    for (uint32_t level = 0; level < texture->level_count; level++) {
        texture->width[level] = (int32_t)tex_mip_shape(shape, level).width;
        texture->height[level] = (int32_t)tex_mip_shape(shape, level).height;
    }
    texture->first_level = tex_first_level(texture, form->least_footprint);
    job->table = make_table(job->meaning, job->shape.sample);
    job->grey_row = malloc(tex_row_bytes(job->shape));
    return job->table && job->grey_row ? tex_texture_allocate(texture, error)
                                       : TEX_FAIL_MEMORY(error);
}

TEX_INLINE uint16_t code_at(const void *row, size_t index, tex_sample sample) {
    if (sample == TEX_SAMPLE_F32)
        return (uint16_t)lrintf(tex_clampf(((const float *)row)[index], 0, 1) * UINT16_MAX);
    return sample == TEX_SAMPLE_U8 ? ((const uint8_t *)row)[index] : ((const uint16_t *)row)[index];
}

static void take_luma(uint16_t *grey, const void *row, size_t width, tex_shape shape) {
    const float scale = shape.sample == TEX_SAMPLE_U8 ? UINT16_MAX / UINT8_MAX : 1;
    for (size_t x = 0; x < width; x++) {
        float sum = 0;
        for (size_t c = 0; c < 3; c++)
            sum += LUMA[c] * (float)code_at(row, x * shape.channels + c, shape.sample);
        grey[x] = (uint16_t)(sum * scale + 0.5F);
    }
}

TEX_INLINE void take_channel(char *grey, const char *row, size_t width, size_t channels,
                             size_t bytes) {
    for (size_t x = 0; x < width; x++)
        memcpy(grey + x * bytes, row + x * channels * bytes, bytes);
}

/* A row of the source as `job->shape` has it. A missing alpha is 1. */
static const void *narrowed(const packing *job, const void *row, size_t width) {
    const tex_shape shape = job->source;
    const tex_channel channel = job->texture->form.channel;
    const size_t bytes = tex_sample_bytes(shape.sample);
    if (job->texture->channels > 1 || (shape.channels == 1 && channel != TEX_CHANNEL_A))
        return row;
    size_t from = shape.channels < 3 ? 0 : (size_t)channel - TEX_CHANNEL_R;
    from = channel == TEX_CHANNEL_A ? shape.channels - 1 : from;
    if (channel == TEX_CHANNEL_LUMA && shape.channels >= 3) {
        take_luma(job->grey_row, row, width, shape);
    } else if (channel == TEX_CHANNEL_A && !tex_has_alpha(shape)) {
        for (size_t x = 0; x < width; x++)
            tex_store_samples((char *)job->grey_row + x * bytes, &(float){1}, 1, shape.sample);
    } else if (bytes == 1) {
        take_channel(job->grey_row, (const char *)row + from, width, shape.channels, 1);
    } else {
        take_channel(job->grey_row, (const char *)row + from * bytes, width, shape.channels, bytes);
    }
    return job->grey_row;
}

TEX_INLINE void pack_values(const packing *job, const void *row, size_t width, tex_sample sample,
                            uint16_t *restrict values) {
    const size_t channels = job->texture->channels;
    const size_t step = job->shape.channels;
    const uint16_t *table = job->table;
    for (size_t c = 0; c < channels; c++) {
        const size_t from = job->source_channel[c];
        const uint16_t flip = job->flip[c];
        for (size_t x = 0; x < width; x++)
            values[x * channels + c] = table[code_at(row, x * step + from, sample)] ^ flip;
    }
}

static void pack_row(void *state, uint32_t level, uint32_t y, const void *row) {
    const packing *job = state;
    const tex_texture *texture = job->texture;
    if (level < texture->first_level)
        return;
    const int32_t width = texture->width[level];
    const int32_t height = texture->height[level];
    const int32_t at = (int32_t)y;
    uint16_t *values = tex_texel(texture, level, 0, at);
    if (job->shape.sample == TEX_SAMPLE_U8)
        pack_values(job, row, (size_t)width, TEX_SAMPLE_U8, values);
    else
        pack_values(job, row, (size_t)width, job->shape.sample, values);

    const size_t bytes = texture->channels * sizeof *values;
    const tex_edge *edge = texture->form.edge;
    const int32_t columns[] = {-1, width};
    const int32_t rows[] = {-1, height};
    for (size_t i = 0; i < 2; i++) {
        const uint32_t from = tex_edge_index(columns[i], (uint32_t)width, edge[0]);
        memcpy(tex_texel(texture, level, columns[i], at), values + from * texture->channels, bytes);
    }
    for (size_t i = 0; i < 2; i++) {
        if (tex_edge_index(rows[i], (uint32_t)height, edge[1]) == y)
            memcpy(tex_texel(texture, level, -1, rows[i]), tex_texel(texture, level, -1, at),
                   ((size_t)width + 2) * bytes);
    }
}

/* No other layout has red at its highest all along the diagonal, under an alpha that is not. */
static void look_for_x_in_alpha(const packing *job, uint32_t y, const void *row) {
    if (!job->texture->x_seems_in_alpha)
        return;
    float pixel[4];
    tex_load_samples(pixel,
                     (const char *)row + y % job->source.width * tex_pixel_bytes(job->source), 4,
                     job->source.sample);
    job->texture->x_seems_in_alpha = pixel[0] == 1 && (y > 0 || pixel[3] < 1);
}

static tex_status pack_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    packing *job = state;
    for (uint32_t i = 0; i < strip->rows; i++) {
        const uint32_t y = strip->first_row + i;
        const void *row = (const char *)strip->input + i * tex_row_bytes(job->source);
        look_for_x_in_alpha(job, y, row);
        row = narrowed(job, row, job->source.width);
        pack_row(job, 0, y, row);
        if (job->mips)
            tex_mip_rows_add(job->mips, y, row);
    }
    strip->result = strip->input;
    return TEX_OK;
}

static tex_meaning meaning_of(const tex_texture *texture, tex_meaning found) {
    tex_meaning meaning = texture->form.meaning;
    meaning.green = meaning.green ? meaning.green : found.green;
    if (meaning.role == TEX_ROLE_NORMAL && !meaning.layout && found.layout == TEX_LAYOUT_AG)
        meaning.layout = TEX_LAYOUT_AG;
    return meaning;
}

tex_status tex_texture_tap(tex_texture *texture, tex_stream *stream, tex_error *error) {
    packing *job = tex_stream_allocate(stream, sizeof *job, end_packing);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->meaning = meaning_of(texture, stream->meaning);
    /* EXR and HDR hold light itself, where any other colour map is taken for sRGB. */
    if (stream->shape.sample == TEX_SAMPLE_F32 && stream->meaning.encoding == TEX_ENCODING_LINEAR)
        job->meaning.encoding = TEX_ENCODING_LINEAR;
    TEX_TRY(start_packing(job, texture, stream->shape, tex_mip_count(stream->shape), error));
    if (texture->level_count > 1)
        TEX_TRY(tex_mip_rows_start(&job->mips, job->shape, job->meaning, pack_row, job,
                                   &stream->context, error));
    const tex_stage stage = {
        .run = pack_strip, .state = job, .shape = stream->shape, .ordered = true};
    return tex_stream_add(stream, stage, error);
}

tex_status tex_texture_pack_levels(tex_texture *texture, const tex_mips *stored, tex_meaning found,
                                   tex_error *error) {
    packing job = {.meaning = meaning_of(texture, found)};
    const tex_status status =
        start_packing(&job, texture, stored->levels[0].shape, stored->count, error);
    for (uint32_t level = 0; status == TEX_OK && level < texture->level_count; level++) {
        const tex_image *image = &stored->levels[level];
        for (uint32_t y = 0; y < image->shape.height; y++) {
            const void *row = tex_image_row(image, y);
            if (level == 0)
                look_for_x_in_alpha(&job, y, row);
            pack_row(&job, level, y, narrowed(&job, row, image->shape.width));
        }
    }
    end_packing(&job);
    return status;
}
