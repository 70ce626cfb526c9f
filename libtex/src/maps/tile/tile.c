/* `tile`: lays a picture's far borders over its near ones, as far as the seams. */
#include "maps/tile/tile.h"

#include "maps/operation.h"
#include "params/table.h"

#include <math.h>
#include <string.h>

static const tex_param tile_params[] = {
    {TEX_FIELD(tex_tile_params, "overlap", overlap, TEX_PARAM_LENGTH), .initial = "10%",
     .max = TEX_MAX_SIDE, .help = "About how much of each side is given up to hide the seam"},
    {TEX_FIELD(tex_tile_params, "flatten", flatten, TEX_PARAM_SWITCH),
     .help = "First even out the lighting of a colour image"},
};

TEX_DEFINE_PARAMS(tile, tile_params)

/* A seam in the texels of another map of the set. */
static tex_status rescale(tex_seam *scaled, const tex_seam *seam, uint32_t side, uint32_t lines,
                          tex_stream *stream, tex_error *error) {
    const double scale = (double)side / seam->side;
    *scaled = (tex_seam){side, (uint32_t)fmax(1, round(seam->period * scale)), lines,
                         tex_stream_allocate(stream, lines * sizeof(uint32_t), NULL)};
    if (!scaled->path)
        return TEX_FAIL_MEMORY(error);
    for (uint32_t line = 0; line < lines; line++) {
        const uint32_t place = seam->path[(2 * (uint64_t)line + 1) * seam->lines / lines / 2];
        scaled->path[line] = TEX_MIN((uint32_t)ceil(place * scale), side - scaled->period);
    }
    return TEX_OK;
}

typedef struct tiling {
    tex_image image; /* borrowed */
    tex_seams seams;
} tiling;

static tex_status tile_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tiling *job = state;
    const tex_seam *across = &job->seams.across, *down = &job->seams.down;
    const size_t bytes = tex_pixel_bytes(job->image.shape);
    uint8_t *output = strip->output;
    for (uint32_t y = strip->first_row; y < strip->first_row + strip->rows; y++) {
        for (uint32_t x = 0, end = 0; x < across->period; x = end) {
            const bool covered = y < down->path[x];
            const uint32_t row = y + (covered ? down->period : 0);
            const bool wrapped = x < across->path[row];
            const uint32_t limit =
                wrapped ? TEX_MIN(across->path[row], across->period) : across->period;
            while (end < limit && (y < down->path[end]) == covered)
                end++;
            const uint8_t *source = tex_image_row(&job->image, row);
            memcpy(output, source + (x + (wrapped ? across->period : 0)) * bytes,
                   (end - x) * bytes);
            output += (end - x) * bytes;
        }
    }
    return TEX_OK;
}

static tex_status follow_seams(tex_stream *stream, const tex_image *image, const tex_seams *seams,
                               tex_error *error) {
    tiling *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->image = *image;
    tex_shape shape = image->shape;
    TEX_TRY(rescale(&job->seams.across, &seams->across, shape.width, shape.height, stream, error));
    shape.width = job->seams.across.period;
    TEX_TRY(rescale(&job->seams.down, &seams->down, shape.height, shape.width, stream, error));
    shape.height = job->seams.down.period;
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    stream->preset = NULL;
    return tex_stream_add(stream, (tex_stage){tile_strip, job, .shape = shape}, error);
}

/* Grey that leads a set may be a photograph; later in the set it is roughness or the like. */
static tex_status flatten_if_color(tex_stream *stream, bool leads, tex_error *error) {
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE, error));
    const tex_meaning meaning = stream->meaning;
    if (meaning.role == TEX_ROLE_COLOR ||
        (leads && (meaning.role == TEX_ROLE_MASK || meaning.role == TEX_ROLE_RAMP)))
        return tex_stream_flatten(stream, error);
    if (leads)
        tex_notify(&stream->context, TEX_NOTE, "%s: is no colour image, so it is not flattened",
                   stream->name);
    return TEX_OK;
}

static tex_status take_overlaps(float overlaps[2], const tex_stream *stream, tex_length overlap,
                                tex_error *error) {
    const uint32_t sides[] = {stream->shape.width, stream->shape.height};
    for (size_t i = 0; i < 2; i++) {
        overlaps[i] = tex_length_in_pixels(overlap, sides[i]);
        if (2 * overlaps[i] > (float)sides[i])
            return TEX_FAIL(
                error, TEX_ERROR_ARGUMENT,
                "%s: an overlap of %g pixels is more than half of its side of %u; use a "
                "smaller one",
                stream->name, (double)overlaps[i], sides[i]);
    }
    return TEX_OK;
}

tex_status tex_stream_tile(tex_stream *stream, const tex_tile_params *given, tex_error *error) {
    const tex_tile_params params = given ? *given : tex_tile_defaults();
    TEX_TRY(tex_params_check(tex_tile_table(), &params, error));
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, 0, error));
    const tex_seams *known = params.seams ? *params.seams : NULL;
    float overlaps[2] = {0};
    if (!known)
        TEX_TRY(take_overlaps(overlaps, stream, params.overlap, error));
    if (params.flatten)
        TEX_TRY(flatten_if_color(stream, !known, error));
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    if (known)
        return follow_seams(stream, image, known, error);
    tex_seams *found = NULL;
    tex_status status = tex_find_seams(&found, image, overlaps, &stream->context, error);
    if (status == TEX_OK)
        status = follow_seams(stream, image, found, error);
    if (status == TEX_OK && params.seams)
        *params.seams = found;
    else
        tex_seams_free(found);
    return status;
}

tex_status tex_tile_image(tex_image *tiled, const tex_image *image, const tex_tile_params *params,
                          tex_error *error) {
    TEX_RETURN_IN_MEMORY(tiled, image, tex_stream_tile(stream, params, error), error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_tile_params params = *(const tex_tile_params *)call->params;
    tex_seams *seams = call->memo;
    params.seams = &seams;
    const tex_status status = tex_stream_tile(*stream, &params, error);
    call->memo = seams;
    return status;
}

static void forget(void *seams) {
    tex_seams_free(seams);
}

const tex_operation tex_tile_operation = {
    .name = "tile",
    .suffix = "_tiled",
    .table = tex_tile_table,
    .ports = {{.key = "input"}},
    .apply = apply,
    .forget = forget,
    .arguments = "IMAGE... [-o OUT]",
    .summary = "Make a picture tile, by cutting along the least visible seam",
    .details =
        "Opposite borders are overlapped where their pattern falls in step, so the result is "
        "smaller by about the overlap. Nothing is blurred or mirrored.\n"
        "Several inputs are one set: all are cut where the first is, so give the albedo "
        "first.",
    .examples =
        {
            "texkit tile albedo.png --flatten -o tiled.png",
            "texkit tile albedo.png normal.png --overlap 15% -o tiled/",
        },
};
