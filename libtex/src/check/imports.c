/* What an engine's import settings, beside the image, will do wrong, and fixing them. */
#include "check/checks.h"
#include "core/path.h"
#include "engine/engine.h"
#include "params/table.h"

/* `of_role` is false for a fault that is one whatever the image is for. */
static void report(tex_check *check, tex_code code, tex_severity severity, bool of_role,
                   const char *fault) {
    const tex_subject *subject = &check->subject;
    const tex_check_params *params = check->params;
    tex_finding *finding = tex_add_finding(check, code, severity, "%s %s",
                                           tex_path_name(subject->settings.path), fault);
    if (!finding)
        return;
    finding->engine = subject->engine;
    if (!of_role) {
        finding->severity = severity;
        finding->guessed = false;
    }
    if (severity == TEX_NOTE)
        return;
    const bool green_stated = params->green != TEX_GREEN_AUTO;
    tex_add_command(check, finding, "check", NULL, "--role %s%s%s%s%s --fix --engine %s",
                    tex_role_keywords[subject->role], params->layout ? " --layout " : "",
                    tex_layout_keywords[params->layout], green_stated ? " --green " : "",
                    green_stated ? tex_green_keywords[params->green] : "",
                    tex_engine_keywords[subject->engine]);
}

static void warn(tex_check *check, tex_code code, const char *fault) {
    report(check, code, TEX_WARNING, true, fault);
}

static void check_ramp_settings(tex_check *check) {
    const tex_import_settings *settings = &check->subject.settings;
    if (settings->repeats)
        warn(check, TEX_IMPORT_REPEAT,
             "makes the ramp repeat, which bleeds its far end into the brightest spot; it should "
             "clamp");
    if (settings->compressed) {
        char fault[TEX_MESSAGE_SIZE];
        tex_format_text(fault, sizeof fault,
                        "lets the ramp be compressed%s%s, which shifts its colours and breaks it "
                        "into steps",
                        settings->compressed_on[0] ? " for " : "", settings->compressed_on);
        warn(check, TEX_IMPORT_COMPRESSED, fault);
    }
    if (settings->flips_green)
        warn(check, TEX_IMPORT_GREEN,
             "inverts green, as for a normal map, which recolours the ramp");
    if (settings->mips)
        report(check, TEX_IMPORT_MIPS, TEX_NOTE, true,
               "gives the ramp mip levels, which blur its bands wherever the light changes fast; "
               "turn them off");
}

/* Unity's specular workflow reads such a map as a colour, and other shaders as a level. */
static bool is_specular_map(const tex_subject *subject) {
    const char *name = tex_path_name(subject->stream->name);
    return (subject->name.kind == TEX_KIND_MASK || subject->name.channels[1] == TEX_KIND_MASK) &&
           !tex_strcasestr(name, "mask") && !tex_strcasestr(name, "level");
}

static bool is_srgb_wrong(const tex_check *check) {
    const tex_subject *subject = &check->subject;
    const tex_import_settings *settings = &subject->settings;
    return settings->states_srgb && !settings->normal_map && !subject->project.gamma_space &&
           !subject->appearance.binary && !is_specular_map(subject) &&
           settings->srgb != tex_is_srgb(check->findings->meaning);
}

static void check_normal_settings(tex_check *check) {
    const tex_import_settings *settings = &check->subject.settings;
    const tex_meaning meaning = check->findings->meaning;
    if (settings->from_heights)
        warn(check, TEX_IMPORT_FROM_HEIGHTS,
             "has \"Create from Grayscale\" on, so the engine takes these normals for heights and "
             "derives others from them");
    if (settings->flips_green && meaning.green == TEX_GREEN_UP &&
        check->params->green != TEX_GREEN_DOWN)
        warn(check, TEX_IMPORT_GREEN,
             "flips green, which points up already, so bumps are lit from the wrong side");
    if (settings->needs_normal_type && !settings->normal_map && meaning.layout == TEX_LAYOUT_RGB &&
        !is_srgb_wrong(check))
        report(check, TEX_IMPORT_TYPE, TEX_NOTE, true,
               "does not give this normal map the Normal map type, which the engine's own shaders "
               "expect");
}

/* The engine's normal map keeps red and green, and rebuilds z from them. */
static void check_type(tex_check *check) {
    const tex_import_settings *settings = &check->subject.settings;
    const tex_meaning meaning = check->findings->meaning;
    const bool suits = meaning.role == TEX_ROLE_NORMAL
                           ? meaning.layout == TEX_LAYOUT_RGB || meaning.layout == TEX_LAYOUT_RG
                           : settings->from_heights && meaning.role != TEX_ROLE_RAMP;
    if (settings->normal_map && !suits)
        warn(check, TEX_IMPORT_TYPE,
             "has the engine repack this as a normal map with x and y in red and green, which it "
             "is not");
}

static void check_alpha(tex_check *check) {
    const tex_subject *subject = &check->subject;
    const tex_import_settings *settings = &subject->settings;
    const tex_appearance *seen = &subject->appearance;
    const bool holds_x =
        subject->role == TEX_ROLE_NORMAL && check->findings->meaning.layout == TEX_LAYOUT_AG;
    /* An ORM has no use for alpha, but a packing that the name leaves open may. */
    const bool may_pack_alpha =
        subject->name.packed ? subject->name.channels[3] != TEX_KIND_NONE
                             : subject->evidence == TEX_EVIDENCE_NAME && check->findings->packed;
    const bool holds_map = may_pack_alpha && seen->alpha_varies;
    const bool holds_values = subject->role != TEX_ROLE_COLOR && subject->role != TEX_ROLE_RAMP;
    if (settings->drops_alpha && (holds_x || holds_map))
        warn(check, TEX_IMPORT_ALPHA,
             holds_x
                 ? "does not take alpha from the image, and alpha holds x"
                 : "does not take alpha from the image, and alpha holds one of the packed maps");
    else if (settings->premultiplies &&
             (holds_x || (holds_values && seen->alpha_varies && !seen->cut_out)))
        warn(check, TEX_IMPORT_ALPHA,
             "multiplies the other channels by alpha, which is no opacity here");

    const bool loses_all = !seen->alpha_varies && !settings->alpha_from_grey;
    if (settings->alpha_only && seen->grey && !seen->alpha_varies &&
        (loses_all || subject->role == TEX_ROLE_MASK))
        report(check, TEX_IMPORT_ALPHA_ONLY, TEX_WARNING, !loses_all,
               "keeps only alpha (Alpha8), so a shader that reads red gets 0");
}

void tex_check_import_settings(tex_check *check) {
    const tex_subject *subject = &check->subject;
    const tex_import_settings *settings = &subject->settings;
    if (subject->settings_error.status != TEX_OK) {
        tex_finding *finding = tex_add_finding(check, TEX_IMPORT_UNREADABLE, TEX_WARNING, "%s",
                                               subject->settings_error.message);
        if (finding)
            *finding = (tex_finding){finding->code, TEX_WARNING, .message = finding->message};
    }
    if (!settings->found)
        return;
    if (subject->role == TEX_ROLE_RAMP)
        check_ramp_settings(check);
    if (subject->role == TEX_ROLE_NORMAL && subject->normals.content == TEX_CONTENT_NORMALS)
        check_normal_settings(check);
    /* A sprite's colour space is its author's choice. */
    if (is_srgb_wrong(check) && subject->evidence != TEX_EVIDENCE_SETTINGS)
        warn(check, TEX_IMPORT_SRGB,
             settings->srgb
                 ? "has sRGB on, so the GPU darkens values that are linear already (128 becomes 55)"
                 : "has sRGB off, so the colours are taken as linear, and wash out");
    check_type(check);
    if (!settings->picture)
        check_alpha(check);
    const tex_shape shape = subject->image->shape;
    if (settings->max_side && TEX_MAX(shape.width, shape.height) > settings->max_side) {
        char fault[TEX_MESSAGE_SIZE];
        tex_format_text(fault, sizeof fault,
                        "has a size limit of %u, which shrinks this %ux%u image",
                        settings->max_side, shape.width, shape.height);
        report(check, TEX_IMPORT_SIZE, TEX_NOTE, false, fault);
    }
}

static tex_import_fix srgb_fix(tex_meaning meaning) {
    if (tex_is_plain_normal_map(meaning))
        return TEX_FIX_NORMAL_TYPE;
    return tex_is_srgb(meaning) ? TEX_FIX_SRGB_ON : TEX_FIX_SRGB_OFF;
}

static tex_status fix_finding(tex_finding *finding, const char *image_path, tex_meaning meaning,
                              tex_error *error) {
    /* The sRGB flag, which the normal-map type overrode, comes into force without that type. */
    const tex_import_fix fixes[TEX_CODE_COUNT][2] = {
        [TEX_NORMAL_GREEN] = {TEX_FIX_REVERSE_GREEN},
        [TEX_IMPORT_REPEAT] = {TEX_FIX_CLAMP},
        [TEX_IMPORT_COMPRESSED] = {TEX_FIX_UNCOMPRESS},
        [TEX_IMPORT_SRGB] = {srgb_fix(meaning)},
        [TEX_IMPORT_TYPE] = {TEX_FIX_PLAIN_TYPE, srgb_fix(meaning)},
        [TEX_IMPORT_GREEN] = {TEX_FIX_REVERSE_GREEN},
        [TEX_IMPORT_FROM_HEIGHTS] = {TEX_FIX_NOT_FROM_HEIGHTS},
        [TEX_IMPORT_ALPHA] = {TEX_FIX_KEEP_ALPHA},
        [TEX_IMPORT_ALPHA_ONLY] = {TEX_FIX_KEEP_RED},
    };
    const tex_import_fix *steps = fixes[tex_code_of(finding)];
    tex_buffer changes = {0};
    tex_status status = TEX_OK;
    for (size_t i = 0; i < 2 && steps[i] != TEX_FIX_NONE && status == TEX_OK; i++) {
        const size_t saved = changes.size;
        status = tex_import_settings_fix(finding->engine, image_path, steps[i], &changes, error);
        if (status != TEX_OK && changes.data)
            changes.data[saved] = '\0';
    }
    finding->fixed = status == TEX_OK && changes.size > 0;
    finding->changes = changes.data;
    return status;
}

/* Unity flips green only under the normal-map type, which another fix may just have set. */
static tex_status fix_green_after_type(tex_findings *findings, const char *image_path,
                                       tex_engine engine, tex_error *error) {
    for (size_t i = 0; i < findings->count; i++) {
        tex_finding *finding = &findings->items[i];
        if (tex_code_of(finding) != TEX_NORMAL_GREEN || !tex_finding_fails(finding) ||
            findings->meaning.green != TEX_GREEN_DOWN || finding->engine != TEX_ENGINE_NONE)
            continue;
        tex_import_settings settings;
        TEX_TRY(tex_import_settings_read(&settings, engine, image_path, error));
        if (settings.can_flip_green && !settings.flips_green) {
            finding->engine = engine;
            return fix_finding(finding, image_path, findings->meaning, error);
        }
    }
    return TEX_OK;
}

tex_status tex_findings_fix_settings(tex_findings *findings, const char *image_path,
                                     tex_engine engine, tex_error *error) {
    for (size_t i = 0; i < findings->count; i++) {
        tex_finding *finding = &findings->items[i];
        const bool wanted = engine == TEX_ENGINE_NONE ||
                            tex_engine_of(finding->engine)->editor == tex_engine_of(engine)->editor;
        if (finding->engine == TEX_ENGINE_NONE || !wanted || !tex_finding_fails(finding) ||
            finding->changes)
            continue;
        TEX_TRY(fix_finding(finding, image_path, findings->meaning, error));
        if (tex_code_of(finding) == TEX_IMPORT_SRGB && tex_is_plain_normal_map(findings->meaning))
            TEX_TRY(fix_green_after_type(findings, image_path, finding->engine, error));
    }
    return TEX_OK;
}
