#include "meaning/settle.h"

#include "meaning/role.h"
#include "params/table.h"
#include "pixel/green.h"
#include "pixel/layout.h"
#include "ramp/images.h"

#include <tex/ramp.h>

/* A compressed format that tells the role is believed, and its blocks can then be copied. */
static bool lacks_role(const tex_stream *stream) {
    return !stream->meaning.role || (stream->meaning.evidence.role == TEX_EVIDENCE_FILE &&
                                     stream->file.codec == TEX_CODEC_RAW);
}

static tex_status study(tex_stream *stream, bool for_role, bool for_layout, tex_error *error) {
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

static tex_status find_green(tex_stream *stream, tex_error *error) {
    tex_meaning *meaning = &stream->meaning;
    const tex_layout layout = tex_layout_or_rgb(meaning->layout);
    const tex_image *normals = NULL;
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, layout, error), error));
    TEX_TRY(tex_stream_snapshot(stream, &normals, error));
    TEX_TRY(tex_find_green_quickly(&meaning->green, normals, layout, &stream->context, error));
    meaning->evidence.green = meaning->green ? TEX_EVIDENCE_PIXELS : TEX_EVIDENCE_GUESS;
    meaning->green = meaning->green ? meaning->green : TEX_GREEN_UP;
    return TEX_OK;
}

tex_status tex_stream_settle(tex_stream *stream, tex_meaning stated, unsigned aspects,
                             tex_error *error) {
    const tex_meaning *meaning = &stream->meaning;
    tex_stream_state(stream, stated);
    const bool for_role = aspects & TEX_ASPECT_ROLE && lacks_role(stream);
    const bool for_layout = aspects & TEX_ASPECT_LAYOUT && !meaning->layout;
    if (for_role || (for_layout && meaning->role == TEX_ROLE_NORMAL))
        TEX_TRY(study(stream, for_role, for_layout, error));
    if (aspects & TEX_ASPECT_ROLE && meaning->role == TEX_ROLE_RAMP &&
        meaning->evidence.encoding != TEX_EVIDENCE_STATED)
        TEX_TRY(take_ramp_encoding(stream, error));
    if (aspects & TEX_ASPECT_GREEN && meaning->role == TEX_ROLE_NORMAL && !meaning->green)
        TEX_TRY(find_green(stream, error));
    return TEX_OK;
}

static bool was_decided(tex_evidence before, tex_evidence now) {
    return now != TEX_EVIDENCE_NONE && now != TEX_EVIDENCE_STATED && before <= TEX_EVIDENCE_FILE &&
           (now != before || now == TEX_EVIDENCE_FILE);
}

void tex_tell_decisions(const tex_stream *stream, tex_meaning before, tex_input_flags flags) {
    static const char *const roles[] = {"data",   "colour",       "data",
                                        "a mask", "a normal map", "a ramp"};
    const tex_meaning now = stream->meaning;
    const tex_context *context = &stream->context;
    const bool of_role = flags.role && was_decided(before.evidence.role, now.evidence.role);
    const bool of_layout = flags.layout && now.role == TEX_ROLE_NORMAL &&
                           was_decided(before.evidence.layout, now.evidence.layout);
    if (of_role && of_layout)
        tex_notify(context, TEX_NOTE,
                   "%s: guessed to be a normal map in the %s layout; if not, give %s or %s",
                   stream->name, tex_layout_keywords[now.layout], flags.role, flags.layout);
    else if (of_role)
        tex_notify(context, TEX_NOTE, "%s: guessed to be %s; if not, give %s", stream->name,
                   roles[now.role], flags.role);
    else if (of_layout && now.layout != TEX_LAYOUT_RGB)
        tex_notify(context, TEX_NOTE, "%s: taken to be in the %s layout; if not, give %s",
                   stream->name, tex_layout_keywords[now.layout], flags.layout);
    if (!flags.green || !was_decided(before.evidence.green, now.evidence.green))
        return;
    if (now.evidence.green == TEX_EVIDENCE_GUESS)
        tex_notify(context, TEX_NOTE,
                   "%s: the pixels do not show which way green points, so it is taken as %s; if "
                   "you know, give %s up or down",
                   stream->name, tex_green_keywords[now.green], flags.green);
    else
        tex_notify(context, TEX_NOTE, "%s: green points %s; if not, give %s %s", stream->name,
                   tex_green_keywords[now.green], flags.green,
                   now.green == TEX_GREEN_UP ? "down" : "up");
}
