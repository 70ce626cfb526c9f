#include "maps/relief.h"

#include "pixel/normals/diagnosis.h"

enum { SAMPLES = 1024, PEEKED_PIXELS = 1 << 20 };
static const float trace = 2.5F / UINT8_MAX; /* of colour, as lossy files leave in grey */

tex_status tex_role_of_heights(tex_role *role, tex_stream *stream, tex_error *error) {
    *role = TEX_ROLE_DATA;
    if (stream->shape.channels < 3)
        return TEX_OK;
    const tex_image *image = NULL;
    tex_samples samples;
    /* Heights that were saved as RGB show it in their first rows, and need not be held so. */
    TEX_TRY(tex_stream_peek(stream, PEEKED_PIXELS, &image, error));
    tex_image top = *image;
    top.shape.height = TEX_MIN(top.shape.height, PEEKED_PIXELS / top.shape.width);
    TEX_TRY(tex_samples_take(&samples, &top, SAMPLES, error));
    const bool has_grey_relief =
        tex_color_quantile(&samples, 1) < trace &&
        tex_channel_quantile(&samples, 0, 0.75F) - tex_channel_quantile(&samples, 0, 0.25F) > trace;
    tex_samples_free(&samples);
    if (has_grey_relief)
        return TEX_OK;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    TEX_TRY(tex_samples_take(&samples, image, SAMPLES, error));
    const bool is_grey = tex_color_quantile(&samples, 0.9F) < trace;
    const tex_diagnosis found = tex_diagnose_samples(&samples, stream->file);
    const bool are_normals = found.likeness >= TEX_LIKENESS_FAIR &&
                             found.layout == TEX_LAYOUT_RGB && !tex_is_damaged(found.damage) &&
                             !tex_leans(&found) && found.lengths <= TEX_LENGTHS_UNEVEN;
    tex_samples_free(&samples);
    if (is_grey)
        return TEX_OK;
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE, error));
    const tex_meaning meaning = stream->meaning;
    if (meaning.role != TEX_ROLE_NORMAL || meaning.evidence.role != TEX_EVIDENCE_GUESS ||
        are_normals)
        *role = meaning.role;
    return TEX_OK;
}
