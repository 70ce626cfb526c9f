/* Fixing a normal map: the stages that undo each part of its diagnosis, then a repacking. */
#include "maps/carry.h"
#include "meaning/role.h"
#include "params/table.h"
#include "pixel/layout.h"

#include <tex/normal.h>

#include <math.h>
#include <string.h>
#include <tex/check.h>

typedef struct fading {
    const tex_image *image;
    uint32_t reach[2]; /* from the side borders, and from the top and bottom; 0 for none */
} fading;

/* How much of its mirror image a pixel takes: half at the border, so that both sides agree. */
static float mirror_share(uint32_t position, uint32_t size, uint32_t reach) {
    const uint32_t distance = TEX_MIN(position, size - 1 - position);
    return distance < reach ? tex_smoothstepf(1 - ((float)distance + 0.5F) / (float)reach) / 2 : 0;
}

static tex_status fade_rows(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const fading *job = state;
    const tex_shape shape = job->image->shape;
    const size_t count = (size_t)shape.width * shape.channels;
    float *mirrored = strip->scratch;
    for (uint32_t y = strip->first_row; y < strip->first_row + strip->rows; y++) {
        float *row = (float *)strip->output + (y - strip->first_row) * count;
        tex_load_samples(row, tex_image_row(job->image, y), count, shape.sample);
        const float share = mirror_share(y, shape.height, job->reach[1]);
        tex_load_samples(mirrored, tex_image_row(job->image, shape.height - 1 - y), count,
                         shape.sample);
        for (size_t i = 0; i < count; i++)
            row[i] += (mirrored[i] - row[i]) * share;
        for (uint32_t x = 0; x < job->reach[0]; x++) {
            float *left = row + (size_t)x * shape.channels;
            float *right = row + (size_t)(shape.width - 1 - x) * shape.channels;
            for (size_t c = 0; c < shape.channels; c++) {
                const float step =
                    (right[c] - left[c]) * mirror_share(x, shape.width, job->reach[0]);
                left[c] += step;
                right[c] -= step;
            }
        }
    }
    return TEX_OK;
}

static uint32_t fade_reach(uint32_t side) {
    enum { PARTS = 32, FEWEST_TEXELS = 4 };
    return TEX_MAX(side / PARTS, FEWEST_TEXELS);
}

/* The stream, which is in memory, then gives floats. */
static tex_status fade_seams(tex_stream *stream, const bool seams[2], tex_error *error) {
    fading *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    const tex_shape shape = stream->shape;
    *job =
        (fading){stream->image,
                 {seams[0] ? fade_reach(shape.width) : 0, seams[1] ? fade_reach(shape.height) : 0}};
    tex_stage stage = {.run = fade_rows, .state = job, .shape = shape};
    stage.shape.sample = TEX_SAMPLE_F32;
    stage.scratch_bytes = tex_row_bytes(stage.shape);
    return tex_stream_add(stream, stage, error);
}

typedef struct straightening {
    tex_normal_form form; /* of floats */
    uint32_t width;
    tex_reading reading;
    double up[3]; /* the unit vector that is to become flat */
} straightening;

/* The shortest rotation that takes `up` to +z. */
static void rotate_upright(tex_normal_batch *batch, const double up[3]) {
    for (size_t i = 0; i < batch->count; i++) {
        const double along = batch->x[i] * up[0] + batch->y[i] * up[1] + batch->z[i] * up[2];
        const double turn = (along + batch->z[i]) / (1 + up[2]);
        batch->x[i] -= up[0] * turn;
        batch->y[i] -= up[1] * turn;
        batch->z[i] = fmax(along, 0);
    }
}

static tex_status straighten_rows(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const straightening *job = state;
    const size_t total = (size_t)job->width * strip->rows;
    memcpy(strip->output, strip->input, strip->input_size);
    for (size_t first = 0; first < total; first += TEX_NORMAL_BATCH) {
        float *pixels = (float *)strip->output + first * job->form.channels;
        tex_normal_batch batch;
        tex_load_batch(&batch, pixels, TEX_MIN(TEX_NORMAL_BATCH, total - first), job->form,
                       job->reading);
        rotate_upright(&batch, job->up);
        tex_renormalize(&batch, 1, job->form);
        tex_store_batch(pixels, &batch, job->form);
    }
    return TEX_OK;
}

static tex_status straighten(tex_stream *stream, const tex_diagnosis *found, tex_error *error) {
    straightening *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->form = tex_normal_form_of(stream->shape, found->layout, found->green, &stream->context);
    job->width = stream->shape.width;
    job->reading =
        found->lengths == TEX_LENGTHS_BLUE_FILLED ? TEX_READ_CENTERED : TEX_READ_WITH_BLUE;
    const float x = (found->lean[0] + 1) / 2;
    const float center[4] = {x, (found->lean[1] + 1) / 2, 0, x};
    tex_normal_batch batch;
    tex_load_batch(&batch, center, 1, job->form, TEX_READ_AS_GPU);
    tex_renormalize(&batch, 1, job->form);
    job->up[0] = batch.x[0];
    job->up[1] = batch.y[0];
    job->up[2] = fmax(batch.z[0], 0);
    const tex_stage stage = {.run = straighten_rows, .state = job, .shape = stream->shape};
    return tex_stream_add(stream, stage, error);
}

/* For a stage that looks back at the pixels that fixing started from. */
typedef struct fix_source {
    tex_image original;
    tex_diagnosis found;
    tex_shape output;
} fix_source;

static tex_status add_source_stage(tex_stream *stream, tex_stage stage, const fix_source *source,
                                   tex_error *error) {
    stage.state = tex_stream_allocate(stream, sizeof *source, NULL);
    if (!stage.state)
        return TEX_FAIL_MEMORY(error);
    memcpy(stage.state, source, sizeof *source);
    return tex_stream_add(stream, stage, error);
}

/* Of floats. */
static tex_status flatten_background(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const fix_source *job = state;
    const tex_shape shape = job->original.shape;
    const tex_normal_form form = {.channels = shape.channels, .layout = job->found.layout};
    float *pixel = memcpy(strip->output, strip->input, strip->input_size);
    for (uint32_t y = strip->first_row; y < strip->first_row + strip->rows; y++) {
        for (uint32_t x = 0; x < shape.width; x++, pixel += shape.channels) {
            float stored[4];
            tex_image_pixel(&job->original, x, y, stored);
            if (!tex_is_blank_texel(stored, &job->found))
                continue;
            if (shape.channels >= 3 &&
                (form.layout == TEX_LAYOUT_RGB || form.layout == TEX_LAYOUT_AG))
                pixel[0] = pixel[2] = 1;
            pixel[tex_x_channel(form)] = pixel[tex_y_channel(form)] = 0.5F;
        }
    }
    return TEX_OK;
}

/* Leaves x and y alone where nothing is wrong with them, so that they keep their exact values. */
static tex_status restore(tex_stream *stream, const fix_source *source, bool seams,
                          tex_error *error) {
    const tex_diagnosis *found = &source->found;
    const bool fades = seams && (found->seams[0] || found->seams[1]);
    const bool bent =
        (found->lengths != TEX_LENGTHS_UNIT && found->lengths != TEX_LENGTHS_BLUE_FILLED) ||
        tex_is_damaged(found->damage) || tex_leans(found) || fades;
    if (!bent && found->blank_share == 0)
        return TEX_OK;
    if (fades)
        TEX_TRY(fade_seams(stream, found->seams, error));
    TEX_TRY(tex_stream_to_sample(stream, TEX_SAMPLE_F32, error));
    TEX_TRY(tex_stream_undo_damage(stream, found->damage, error));
    /* Grey and alpha can hold ag, but has no room for a vector. */
    if (bent && stream->shape.channels >= 3)
        TEX_TRY(straighten(stream, found, error));
    if (found->blank_share == 0)
        return TEX_OK;
    return add_source_stage(stream, (tex_stage){.run = flatten_background, .shape = stream->shape},
                            source, error);
}

/* The stages before it may have bent or faded what is no part of the normal. */
static tex_status put_back_other_data(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const fix_source *source = state;
    const tex_shape from = source->original.shape;
    const void *rows = tex_image_row(&source->original, strip->first_row);
    const size_t count = (size_t)from.width * strip->rows;
    memcpy(strip->output, strip->input, strip->input_size);
    if (source->found.blue_is_data)
        tex_carry_channel(strip->output, source->output, 2, rows, from, 2, count);
    if (from.channels == 4 && source->output.channels == 4)
        tex_carry_channel(strip->output, source->output, 3, rows, from, 3, count);
    return TEX_OK;
}

static tex_status repack(tex_stream *stream, fix_source source, const tex_pack_params *pack,
                         tex_error *error) {
    TEX_TRY(tex_stream_pack(stream, pack, error));
    source.output = stream->shape;
    source.found.blue_is_data = source.found.blue_is_data && pack->layout != TEX_LAYOUT_RGB;
    if (pack->from == TEX_LAYOUT_AG || pack->layout == TEX_LAYOUT_AG)
        return TEX_OK;
    return add_source_stage(stream, (tex_stage){.run = put_back_other_data, .shape = stream->shape},
                            &source, error);
}

static tex_status diagnose(tex_diagnosis *found, tex_stream *stream, const tex_check_params *params,
                           tex_error *error) {
    tex_subject subject;
    TEX_TRY(tex_study_subject(&subject, stream, params->role, tex_layout_or_rgb(params->layout),
                              error));
    if (subject.role != TEX_ROLE_NORMAL && !subject.misnamed)
        return TEX_FAIL(
            error, TEX_ERROR_ARGUMENT,
            "%s: only a normal map's pixels can be fixed, and this one's role is %s; run "
            "the command that its finding gives, or give it the role normal",
            stream->name, tex_role_keywords[subject.role]);
    *found = subject.normals;
    return tex_diagnose_surface(found, stream, subject.expected, error);
}

tex_status tex_stream_mend(tex_stream *stream, const tex_check_params *params, tex_error *error) {
    const tex_check_params defaults = tex_check_defaults();
    params = params ? params : &defaults;
    TEX_TRY(tex_params_check(tex_check_table(), params, error));
    tex_diagnosis found;
    TEX_TRY(diagnose(&found, stream, params, error));
    tex_pack_params pack = tex_pack_defaults();
    pack.from = found.layout;
    pack.layout = params->layout ? params->layout : found.layout;
    pack.green = params->green == TEX_GREEN_DOWN ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    pack.bits = stream->shape.sample == TEX_SAMPLE_U8 ? TEX_BITS_8 : TEX_BITS_16;
    if (found.green == TEX_GREEN_AUTO)
        found.green = pack.green;
    pack.from_green = found.green;
    if (found.content == TEX_CONTENT_GREY) {
        tex_notify(
            &stream->context, TEX_NOTE,
            "%s: taken as a height map of the default depth; use `texkit normal` for another",
            stream->name);
        tex_normal_params normal = tex_normal_defaults();
        normal.layout = pack.layout;
        normal.green = pack.green;
        return tex_stream_normal(stream, &normal, error);
    }
    if (found.content != TEX_CONTENT_NORMALS)
        return TEX_FAIL(
            error, TEX_ERROR_ARGUMENT,
            "%s: the normals cannot be recovered from these pixels; export the map again",
            stream->name);
    if (!params->lean && !tex_lean_is_fault(&found))
        found.lean[0] = found.lean[1] = 0;
    const fix_source source = {.original = *stream->image, .found = found};
    TEX_TRY(restore(stream, &source, params->seams, error));
    return repack(stream, source, &pack, error);
}
