/* Finding out what an image means. */
#include "io/evidence.h"

#include "io/profile.h"
#include "meaning/role.h"
#include "ramp/images.h"

#include <tex/ramp.h>

/* A compressed format that tells the role is believed, and its blocks can then be copied. */
static bool lacks_role(const tex_stream *stream) {
    return !stream->meaning.role || (stream->meaning.evidence.role == TEX_EVIDENCE_FILE &&
                                     stream->file.codec == TEX_CODEC_RAW);
}

/* A large picture's first rows are proof enough of colour, and then it need not be held whole. */
static tex_status study_top(tex_stream *stream, bool *is_color, tex_error *error) {
    enum { PEEKED_PIXELS = 3 << 19 };
    if (tex_pixel_count(stream->shape) <= 4 * PEEKED_PIXELS || stream->preset)
        return TEX_OK;
    const tex_image *rows = NULL;
    TEX_TRY(tex_stream_peek(stream, PEEKED_PIXELS, &rows, error));
    tex_stream *top = NULL;
    TEX_TRY(tex_stream_create(&top, stream->name, &stream->context, error));
    top->file = stream->file;
    top->meaning = stream->meaning;
    tex_subject subject;
    tex_status status = tex_stream_restart(top, rows, error);
    if (status == TEX_OK)
        status = tex_study_subject(&subject, top, TEX_ROLE_AUTO, TEX_LAYOUT_RGB, error);
    tex_stream_close(top);
    TEX_TRY(status);
    const tex_appearance *seen = &subject.appearance;
    *is_color = subject.role == TEX_ROLE_COLOR && seen->textured && !seen->grey && !seen->packed &&
                !subject.misnamed;
    if (*is_color) {
        stream->meaning.role = subject.role;
        stream->meaning.evidence.role = subject.evidence;
    }
    return TEX_OK;
}

static tex_status study(tex_stream *stream, bool for_role, bool for_layout, tex_error *error) {
    bool is_color = false;
    if (for_role)
        TEX_TRY(study_top(stream, &is_color, error));
    if (is_color)
        return TEX_OK;
    tex_meaning *meaning = &stream->meaning;
    tex_subject subject;
    TEX_TRY(tex_study_subject(&subject, stream, for_role ? TEX_ROLE_AUTO : meaning->role,
                              tex_layout_or_rgb(meaning->layout), error));
    if (for_role) {
        meaning->role = subject.role;
        meaning->evidence.role = subject.evidence;
    }
    if (meaning->role != TEX_ROLE_NORMAL || !for_layout)
        return TEX_OK;
    TEX_TRY(tex_refine_layout(&subject.normals, stream, subject.expected, error));
    meaning->layout = subject.normals.layout;
    meaning->evidence.layout = TEX_EVIDENCE_PIXELS;
    return TEX_OK;
}

static tex_status take_ramp_encoding(tex_stream *stream, tex_error *error) {
    tex_ramp *ramp = NULL;
    TEX_TRY(tex_ramp_carried(&ramp, stream, error));
    if (ramp) {
        stream->meaning.encoding = tex_ramp_get_params(ramp).encoding;
        stream->meaning.evidence.encoding = TEX_EVIDENCE_PRESET;
    }
    tex_ramp_free(ramp);
    return TEX_OK;
}

tex_status tex_stream_settle(tex_stream *stream, tex_meaning stated, unsigned aspects,
                             tex_error *error) {
    const tex_meaning *meaning = &stream->meaning;
    tex_stream_state(stream, stated);
    const bool for_role = (aspects & TEX_ASPECT_ROLE || stream->profile) && lacks_role(stream);
    const bool for_layout = aspects & TEX_ASPECT_LAYOUT && !meaning->layout;
    if (for_role || (for_layout && meaning->role == TEX_ROLE_NORMAL))
        TEX_TRY(study(stream, for_role, for_layout, error));
    TEX_TRY(tex_stream_use_profile(
        stream, meaning->role == TEX_ROLE_COLOR || meaning->role == TEX_ROLE_RAMP, error));
    if (aspects & TEX_ASPECT_ROLE && meaning->role == TEX_ROLE_RAMP &&
        meaning->evidence.encoding != TEX_EVIDENCE_STATED)
        TEX_TRY(take_ramp_encoding(stream, error));
    if (aspects & TEX_ASPECT_GREEN && meaning->role == TEX_ROLE_NORMAL)
        TEX_TRY(tex_settle_green(stream, error));
    if (aspects & TEX_ASPECT_ALPHA && meaning->role <= TEX_ROLE_COLOR)
        TEX_TRY(tex_settle_alpha(stream, error));
    return TEX_OK;
}

tex_status tex_image_load(tex_image *image, const char *path, tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_open(&stream, path, NULL, error);
    if (status == TEX_OK)
        status = tex_stream_settle(stream, (tex_meaning){0}, 0, error);
    return tex_stream_finish(stream, status, image, error);
}
