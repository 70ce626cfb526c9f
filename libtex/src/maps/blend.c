/* Reoriented normal mapping: Barré-Brisebois and Hill, "Blending in Detail" (2012). Each detail
 * normal is turned by the shortest rotation that takes a flat normal to the base's. */
#include <tex/normal.h>

#include "core/cpu.h"
#include "maps/carry.h"
#include "maps/enlarge.h"
#include "maps/normal_stream.h"
#include "maps/operation.h"
#include "pixel/background.h"
#include "pixel/between.h"

#include <math.h>

#define FIELD(...) TEX_FIELD(tex_blend_params, __VA_ARGS__)

static const tex_param blend_params[] = {
    TEX_INPUT_FORM_PARAMS(tex_blend_params),
    {FIELD("strength", strength, TEX_PARAM_NUMBER), .placeholder = "S", .initial = "1",
     .min = -1000, .max = 1000, .help = "Scale the detail's slopes"},
    {FIELD("tile", tile, TEX_PARAM_PAIR), .placeholder = "U,V", .initial = "1,1", .min = 0.001,
     .max = 1000, .help = "Repeat the detail this often across and up"},
    TEX_OUTPUT_FORM_PARAMS(tex_blend_params, NULL, "; otherwise as the input's"),
    TEX_BITS_PARAM(tex_blend_params, NULL),
};

TEX_DEFINE_PARAMS(blend, blend_params)

typedef struct blending {
    tex_normal_form base, detail, result;
    tex_image *tile; /* one repeat of the detail */
    uint32_t width, height;
    double strength;
    double repeats_up;
    void (*blend)(const struct blending *job, const tex_strip *strip);
    tex_between columns[];
} blending;

static tex_between look_up(uint32_t pixel, uint32_t pixels, double repeats, uint32_t texels) {
    return tex_between_at((pixel + 0.5) * repeats * texels / pixels, texels, TEX_EDGE_WRAP);
}

TEX_INLINE double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

/* Decodes the tile at the height of row `y` of the result. */
TEX_INLINE void load_detail_row(tex_normal_batch *row, const blending *job, uint32_t y) {
    const tex_shape shape = job->tile->shape;
    const tex_between up = look_up(job->height - 1 - y, job->height, job->repeats_up, shape.height);
    const uint8_t *lower = tex_image_row(job->tile, shape.height - 1 - up.before);
    const uint8_t *upper = tex_image_row(job->tile, shape.height - 1 - up.after);
    for (size_t x = 0; x < shape.width; x += TEX_NORMAL_BATCH, row++) {
        const size_t count = TEX_MIN(shape.width - x, TEX_NORMAL_BATCH);
        const size_t offset = x * tex_normal_bytes(job->detail);
        tex_load_batch(row, lower + offset, count, job->detail, TEX_READ_CENTERED);
        if (up.share == 0)
            continue;
        tex_normal_batch next;
        tex_load_batch(&next, upper + offset, count, job->detail, TEX_READ_CENTERED);
        for (size_t i = 0; i < count; i++) {
            row->x[i] = mix(row->x[i], next.x[i], up.share);
            row->y[i] = mix(row->y[i], next.y[i], up.share);
            row->z[i] = mix(row->z[i], next.z[i], up.share);
        }
    }
}

TEX_INLINE void sample_detail(tex_normal_batch *detail, const tex_normal_batch *row,
                              const tex_between *columns, size_t count) {
    detail->count = count;
    for (size_t i = 0; i < count; i++) {
        const tex_between at = columns[i];
        const tex_normal_batch *left = &row[at.before / TEX_NORMAL_BATCH];
        const tex_normal_batch *right = &row[at.after / TEX_NORMAL_BATCH];
        const size_t l = at.before % TEX_NORMAL_BATCH;
        const size_t r = at.after % TEX_NORMAL_BATCH;
        detail->x[i] = mix(left->x[l], right->x[r], at.share);
        detail->y[i] = mix(left->y[l], right->y[r], at.share);
        detail->z[i] = mix(left->z[l], right->z[r], at.share);
    }
}

/* Takes a unit base and a detail of any length. Leaves z no lower than `lowest`. */
TEX_INLINE void reorient(tex_normal_batch *restrict detail, const tex_normal_batch *restrict base,
                         double strength, double lowest) {
    for (size_t i = 0; i < detail->count; i++) {
        const double x = detail->x[i] * strength;
        const double y = detail->y[i] * strength;
        /* A detail with no length would lose the base too. */
        const double z = x == 0 && y == 0 && detail->z[i] == 0 ? 1 : detail->z[i];
        const double lift = 1 + base->z[i];
        const double along = z - (base->x[i] * x + base->y[i] * y) / (lift > 0 ? lift : 1);
        detail->x[i] = base->x[i] * along + x;
        detail->y[i] = base->y[i] * along + y;
        detail->z[i] = TEX_MAX(lift * along - z, lowest);
    }
}

TEX_INLINE void blend(const blending *job, const tex_strip *strip) {
    /* Two steep slopes can add up past the horizon, which only oct can store. */
    const double lowest = job->result.layout == TEX_LAYOUT_OCT ? -HUGE_VAL : 0;
    const uint8_t *input = strip->input;
    uint8_t *output = strip->output;
    for (uint32_t y = 0; y < strip->rows; y++) {
        load_detail_row(strip->scratch, job, strip->first_row + y);
        for (size_t x = 0; x < job->width; x += TEX_NORMAL_BATCH) {
            const size_t count = TEX_MIN(job->width - x, TEX_NORMAL_BATCH);
            tex_normal_batch base;
            tex_normal_batch detail;
            tex_load_batch(&base, input, count, job->base, TEX_READ_CENTERED);
            tex_renormalize(&base, 1, job->result);
            sample_detail(&detail, strip->scratch, job->columns + x, count);
            reorient(&detail, &base, job->strength, lowest);
            tex_renormalize(&detail, 1, job->result);
            tex_store_batch(output, &detail, job->result);
            input += count * tex_normal_bytes(job->base);
            output += count * tex_normal_bytes(job->result);
        }
    }
}

static void blend_plain(const blending *job, const tex_strip *strip) {
    blend(job, strip);
}

#if TEX_HAS_AVX2
TEX_AVX2 static void blend_avx2(const blending *job, const tex_strip *strip) {
    blend(job, strip);
}
#endif

static tex_status blend_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const blending *job = state;
    job->blend(job, strip);
    tex_carry_rest(strip->output, job->result, strip->input, job->base,
                   (size_t)strip->rows * job->width);
    return TEX_OK;
}

/* Looking up between texels enlarges well, but shrinking must average, or the detail aliases. */
static uint32_t tile_side(uint32_t texels, uint32_t pixels, float repeats) {
    return (uint32_t)tex_clamp(round(pixels / (double)repeats), 1, texels);
}

/* Where a baked detail has no normal, the base shows through. */
static void flatten_background(tex_image *tile, tex_normal_form form) {
    if (form.channels < 3 || tex_layout_is_octahedral(form.layout))
        return;
    const size_t count = tex_pixel_count(tile->shape);
    for (size_t i = tex_next_black(tile->pixels, tile->shape, 0, count); i < count;
         i = tex_next_black(tile->pixels, tile->shape, i + 1, count))
        tex_store_samples((uint8_t *)tile->pixels + i * tex_normal_bytes(form),
                          (const float[]){0.5F, 0.5F, 1, 0.5F}, form.channels, form.sample);
}

static tex_status hold_tile(blending *job, tex_stream *detail, const float repeats[2],
                            tex_error *error) {
    const tex_shape shape = detail->shape;
    tex_notify_enlarged(detail, fmax(job->width / (double)repeats[0], 1),
                        fmax(job->height / (double)repeats[1], 1));
    TEX_TRY(tex_stream_resize(detail, tile_side(shape.width, job->width, repeats[0]),
                              tile_side(shape.height, job->height, repeats[1]), error));
    TEX_TRY(tex_stream_collect(detail, job->tile, error));
    flatten_background(job->tile, job->detail);
    for (uint32_t x = 0; x < job->width; x++)
        job->columns[x] = look_up(x, job->width, (double)repeats[0], job->tile->shape.width);
    job->repeats_up = (double)repeats[1];
    return TEX_OK;
}

tex_status tex_stream_blend(tex_stream *stream, tex_stream *detail, const tex_blend_params *params,
                            tex_error *error) {
    const tex_blend_params defaults = tex_blend_defaults();
    params = params ? params : &defaults;
    TEX_TRY(tex_params_check(tex_blend_table(), params, error));
    const uint32_t width = TEX_MAX(stream->shape.width, detail->shape.width);
    const uint32_t height = TEX_MAX(stream->shape.height, detail->shape.height);
    TEX_TRY(tex_at(stream->name, tex_check_size(width, height, error), error));
    blending *job = tex_stream_allocate(stream, sizeof *job + width * sizeof(tex_between), NULL);
    tex_image *tile = tex_stream_keep_image(stream);
    if (!job || !tile)
        return TEX_FAIL_MEMORY(error);
    *job = (blending){
        .tile = tile,
        .width = width,
        .height = height,
        .strength = (double)params->strength,
        .blend = TEX_CHOOSE_KERNELS(&stream->context, blend_plain, blend_avx2, blend_plain)};
    const tex_meaning stated = {.layout = params->from, .green = params->from_green};
    TEX_TRY(tex_stream_take_normals(&job->base, stream, stated, true, params->green, error));
    const tex_green green = params->green ? params->green : stream->meaning.green;
    TEX_TRY(tex_stream_take_normals(&job->detail, detail, stated, true, green, error));
    const tex_sample deeper = TEX_MAX(job->base.sample, job->detail.sample);
    const tex_sample sample = tex_sample_for(params->bits, deeper);
    job->result =
        tex_with_alpha_of(tex_written_form(stream, params->layout, green, sample), job->base);
    TEX_TRY(tex_stream_watch_losses(stream, &job->result, error));
    TEX_TRY(tex_stream_watch_losses(detail, NULL, error));
    TEX_TRY(tex_stream_enlarge(stream, width, height, error));
    TEX_TRY(hold_tile(job, detail, params->tile, error));

    const size_t batches = (tile->shape.width + TEX_NORMAL_BATCH - 1) / TEX_NORMAL_BATCH;
    const tex_stage stage = {blend_strip, job, .scratch_bytes = batches * sizeof(tex_normal_batch)};
    return tex_stream_add_normals(stream, stage, job->result, error);
}

tex_status tex_normal_blend(tex_image *blended, const tex_image *base, const tex_image *detail,
                            const tex_blend_params *params, tex_error *error) {
    tex_stream *stream = NULL;
    tex_stream *details = NULL;
    tex_status status = tex_stream_from_image(&stream, base, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_from_image(&details, detail, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_blend(stream, details, params, error);
    tex_stream_close(details);
    return tex_stream_finish(stream, status, blended, error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_stream *detail = NULL;
    TEX_TRY(tex_port_image(&detail, call, "detail", 0, error));
    return tex_stream_blend(*stream, detail, call->params, error);
}

const tex_operation tex_blend_operation = {
    .name = "blend",
    .suffix = "_normal",
    .table = tex_blend_table,
    .ports = {{"input", .needs = TEX_ROLE_NORMAL}, {"detail", .needs = TEX_ROLE_NORMAL}},
    .gives = TEX_ROLE_NORMAL,
    .apply = apply,
    .arguments = "BASE DETAIL [-o OUT]",
    .summary = "Lay a detail normal map over a base one",
    .details =
        "The detail is turned to follow the base's surface (reoriented normal mapping), so "
        "tilts add up and a flat detail changes nothing. --from and --from-green describe "
        "both inputs. The output has the larger size and depth of the two, and the base's alpha.",
    .examples =
        {
            "texkit normal albedo.png --source luma --depth 2px -o grain.png",
            "texkit blend normal.png grain.png -o blended.png",
            "texkit blend normal.png grain.png --tile 4,4 --strength 0.5 -o blended.png",
        },
};
