/* Guessing what an image is for. */
#include "check/findings.h"
#include "check/names.h"
#include "pixel/normals/surface.h"
#include "pixel/samples.h"
#include "ramp/images.h"

#include <tex/ramp.h>

#include <math.h>

static bool looks_like_ramp(const tex_image *image, tex_file_info file, bool colored) {
    const tex_shape shape = image->shape;
    /* Every row of a photographed trim strip differs from the last. */
    if (shape.width >= 16 * shape.height)
        return shape.height <= 16 || tex_find_row_bands(image, file).count <= shape.height / 2;
    /* Ramps are RGB; a grey image whose rows are alike is more likely stripes. */
    if (shape.channels < 3 || (!colored && shape.width < 2 * shape.height))
        return false;
    float ends[2][4];
    tex_image_pixel(image, 0, 0, ends[0]);
    tex_image_pixel(image, shape.width - 1, 0, ends[1]);
    if (tex_pixel_distance(ends[0], ends[1], 3) < 0.1F)
        return false;
    const tex_row_bands bands = tex_find_row_bands(image, file);
    return bands.count == 1 || (bands.even && shape.width >= 4 * shape.height);
}

/* Whether green goes up and down many times along lines across the image, or else down it. */
static bool wanders(const tex_image *image, bool across) {
    enum { LINES = 3, POINTS = 64 };
    const tex_shape shape = image->shape;
    float travel = 0;
    float span = 0;
    for (uint32_t line = 1; line <= LINES; line++) {
        const uint32_t aside = line * POINTS / (LINES + 1);
        float values[POINTS];
        for (uint32_t i = 0; i < POINTS; i++) {
            float pixel[4];
            tex_image_pixel(image, (across ? i : aside) * shape.width / POINTS,
                            (across ? aside : i) * shape.height / POINTS, pixel);
            values[i] = tex_clampf(pixel[1], 0, 1);
            travel += i ? fabsf(values[i] - values[i - 1]) : 0;
        }
        span += tex_quantile(values, POINTS, 1) - tex_quantile(values, POINTS, 0);
    }
    return travel > 4 * span;
}

/* What the pixels look like, whatever the name says. */
typedef struct look {
    tex_diagnosis as_normals;
    bool grey;
    bool ramp_like;
    bool textured; /* as no gradient is, however faulty */
} look;

static tex_status take_look(look *seen, tex_stream *stream, tex_error *error) {
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    TEX_TRY(tex_diagnose_values(&seen->as_normals, image, stream->file, TEX_LAYOUT_RGB, error));
    seen->grey = seen->as_normals.content == TEX_CONTENT_GREY;
    seen->ramp_like = looks_like_ramp(image, stream->file, !seen->grey);
    seen->textured = !seen->ramp_like && wanders(image, true) && wanders(image, false);
    return TEX_OK;
}

static bool is_usual_for(tex_role role, const look *seen) {
    switch (role) {
    case TEX_ROLE_COLOR:
        return !seen->ramp_like;
    case TEX_ROLE_DATA:
    case TEX_ROLE_MASK:
        return seen->grey;
    case TEX_ROLE_NORMAL:
        return seen->as_normals.content == TEX_CONTENT_NORMALS;
    case TEX_ROLE_RAMP:
        return seen->ramp_like;
    default:
        return false;
    }
}

/* A word may only name the thing pictured, as in "gas_mask", and a letter may only count variants.
 * So the pixels choose between the two, and overrule both where they leave no doubt. */
static tex_role role_by_name(tex_name_hints hints, const look *seen) {
    const tex_diagnosis *normals = &seen->as_normals;
    if (normals->likeness == TEX_LIKENESS_STRONG && normals->layout == TEX_LAYOUT_RGB &&
        normals->has_relief && !seen->ramp_like)
        return TEX_ROLE_NORMAL;
    if (!is_usual_for(hints.word, seen) && is_usual_for(hints.suffix, seen))
        return hints.suffix;
    return hints.word == TEX_ROLE_RAMP && seen->textured ? TEX_ROLE_AUTO : hints.word;
}

static tex_role role_by_look(const look *seen, const tex_stream *stream) {
    const tex_shape shape = stream->shape;
    if (seen->as_normals.likeness >= (seen->ramp_like ? TEX_LIKENESS_STRONG : TEX_LIKENESS_FAIR))
        return TEX_ROLE_NORMAL;
    if (seen->ramp_like)
        return TEX_ROLE_RAMP;
    if (stream->meaning.role != TEX_ROLE_AUTO)
        return stream->meaning.role;
    if (shape.sample == TEX_SAMPLE_F32 || stream->meaning.encoding == TEX_ENCODING_LINEAR)
        return TEX_ROLE_DATA;
    if (seen->grey && !tex_has_alpha(shape))
        return shape.sample == TEX_SAMPLE_U8 ? TEX_ROLE_MASK : TEX_ROLE_DATA;
    return TEX_ROLE_COLOR;
}

tex_status tex_find_role(tex_role *role, bool *sure, tex_stream *stream, tex_error *error) {
    const tex_name_hints hints = tex_read_name(stream->name);
    *role = stream->preset ? TEX_ROLE_RAMP : hints.word;
    *sure = true;
    if (stream->preset || (hints.word == TEX_ROLE_NORMAL && hints.suffix == TEX_ROLE_AUTO))
        return TEX_OK;
    look seen;
    TEX_TRY(take_look(&seen, stream, error));
    *role = role_by_name(hints, &seen);
    if (*role == TEX_ROLE_AUTO) {
        *role = role_by_look(&seen, stream);
        *sure = *role == TEX_ROLE_NORMAL;
    }
    return TEX_OK;
}

tex_status tex_guess_role(tex_stream *stream, tex_meaning *meaning, tex_error *error) {
    bool sure = false;
    if (meaning->role == TEX_ROLE_AUTO)
        TEX_TRY(tex_find_role(&meaning->role, &sure, stream, error));
    if (meaning->role == TEX_ROLE_NORMAL) {
        tex_diagnosis diagnosis;
        const tex_image *image = NULL;
        TEX_TRY(tex_stream_snapshot(stream, &image, error));
        TEX_TRY(tex_diagnose_values(&diagnosis, image, stream->file, meaning->layout, error));
        TEX_TRY(tex_refine_layout(&diagnosis, stream, meaning->layout, error));
        meaning->layout = diagnosis.layout;
    } else if (meaning->role == TEX_ROLE_RAMP) {
        tex_ramp *ramp = NULL;
        TEX_TRY(tex_ramp_carried(&ramp, stream, error));
        meaning->encoding = ramp ? tex_ramp_get_params(ramp).encoding : stream->meaning.encoding;
        tex_ramp_free(ramp);
    }
    return TEX_OK;
}
