/* What an image's header and pixels say, for holding its name to them. */
#include "material/import/sets.h"
#include "meaning/appearance.h"
#include "pixel/normals/diagnosis.h"

#include <math.h>
#include <string.h>

static const struct {
    size_t samples;
    float chroma, stray_share, leak, extreme, least_share, binary_share;
} limits = {
    .samples = 1 << 14,
    .chroma = 16.0F / 255, /* JPEG leaves less than this between the channels of a grey texel */
    .stray_share = 0.02F,  /* of coloured texels that a grey map may have, from stray paint */
    .leak = 0.3F,          /* of one channel's spread that JPEG carries into the others */
    .extreme = 0.05F,      /* from 0 or 1 */
    .least_share = 0.001F, /* of clear texels, and of solid ones, in a cut-out */
    .binary_share = 0.8F,  /* the rest are smoothed edges */
};

void tex_leave_out(tex_set_image *image, const char *reason) {
    if (!image->reason[0])
        tex_format_text(image->reason, sizeof image->reason, "%s", reason);
}

/* A channel that varies far more than the others, or else the only one that is not black. */
static tex_channel find_only_channel(const tex_samples *samples, bool grey) {
    float means[4] = {0};
    float spreads[4] = {0};
    for (size_t c = 0; c < 4; c++) {
        double sum = 0;
        double squares = 0;
        for (size_t i = 0; i < samples->count; i++) {
            const double value = (double)(samples->pixels[i][c] - samples->pixels[0][c]);
            sum += value / (double)samples->count;
            squares += value * value / (double)samples->count;
        }
        means[c] = samples->pixels[0][c] + (float)sum;
        spreads[c] = (float)sqrt(fmax(squares - sum * sum, 0));
    }
    const float widest = fmaxf(fmaxf(spreads[0], spreads[1]), spreads[2]);
    if (widest == 0 && spreads[3] > 0 && grey)
        return TEX_CHANNEL_A;
    const float *sizes = widest > 0 ? spreads : means;
    for (size_t c = 0; c < 3 && !grey; c++) {
        if (fmaxf(sizes[(c + 1) % 3], sizes[(c + 2) % 3]) < limits.leak * sizes[c])
            return (tex_channel)(TEX_CHANNEL_R + c);
    }
    return TEX_CHANNEL_LUMA;
}

static void measure(tex_set_pixels *found, const tex_samples *samples) {
    float coloured = 0;
    float clear = 0;
    float solid = 0;
    float extremes = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const float *pixel = samples->pixels[i];
        coloured += fmaxf(fabsf(pixel[0] - pixel[1]), fabsf(pixel[2] - pixel[1])) > limits.chroma;
        clear += pixel[3] < limits.extreme;
        solid += pixel[3] > 1 - limits.extreme;
        extremes += fminf(pixel[1], 1 - pixel[1]) < limits.extreme;
        found->uses_alpha |= pixel[3] < 1;
        found->blue_varies |= pixel[2] != samples->pixels[0][2];
    }
    const float count = (float)samples->count;
    found->grey = coloured <= limits.stray_share * count;
    found->cut_out = fminf(clear, solid) > limits.least_share * count;
    found->binary = (found->uses_alpha ? clear + solid : extremes) > limits.binary_share * count;
    found->only = find_only_channel(samples, found->grey);
}

static tex_status look(tex_set_pixels *found, tex_stream *stream, tex_error *error) {
    const tex_image *image = NULL;
    TEX_TRY(
        tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE | TEX_ASPECT_LAYOUT, error));
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    if (stream->meaning.role == TEX_ROLE_NORMAL) {
        tex_diagnosis normals;
        TEX_TRY(tex_diagnose_values(&normals, image, stream->file, stream->meaning.layout, error));
        found->are_normals = normals.content == TEX_CONTENT_NORMALS;
    }
    tex_samples samples;
    TEX_TRY(tex_samples_take(&samples, image, limits.samples, error));
    measure(found, &samples);
    found->packed = !found->grey && tex_has_unrelated_channels(&samples);
    tex_samples_free(&samples);
    if (found->are_normals)
        TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_GREEN, error));
    found->meaning = stream->meaning;
    return TEX_OK;
}

static tex_status read_image(tex_set_image *image, bool pixels, const tex_context *context,
                             tex_error *error) {
    tex_error failure;
    tex_stream *stream = NULL;
    if (image->reason[0] || (pixels ? image->has_pixels : image->has_header))
        return TEX_OK;
    /* What there is to say of a file is said by the build that uses it. */
    const tex_context quiet = {.threads = context->threads};
    tex_status status = tex_stream_open(&stream, image->path, &quiet, &failure);
    if (status == TEX_OK) {
        image->shape = stream->shape;
        image->file = stream->file;
        image->has_header = true;
    }
    if (status == TEX_OK && pixels)
        status = look(&image->pixels, stream, &failure);
    image->has_pixels = pixels && status == TEX_OK;
    tex_stream_close(stream);
    if (status == TEX_ERROR_MEMORY || status == TEX_ERROR_CANCELLED)
        return TEX_FAIL(error, status, "%s", failure.message);
    const size_t length = strlen(image->path);
    if (status != TEX_OK) {
        const bool names_it =
            strncmp(failure.message, image->path, length) == 0 && failure.message[length] == ':';
        tex_leave_out(image, failure.message + (names_it ? length + 2 : 0));
    }
    return TEX_OK;
}

tex_status tex_read_set_header(tex_set_image *image, const tex_context *context, tex_error *error) {
    return read_image(image, false, context, error);
}

tex_status tex_read_set_pixels(tex_set_image *image, const tex_context *context, tex_error *error) {
    return read_image(image, true, context, error);
}
