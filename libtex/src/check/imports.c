/* What an engine's import settings, beside the image, will do wrong. */
#include "check/findings.h"
#include "core/path.h"
#include "engine/settings.h"
#include "params/table.h"

typedef struct import_check {
    tex_checkup *checkup;
    tex_engine engine;
    tex_import_settings settings;
    tex_meaning meaning;
} import_check;

static void report(const import_check *check, const char *code, tex_severity severity,
                   const char *fault) {
    tex_finding *finding = tex_add_finding(check->checkup, code, severity, "%s %s",
                                           tex_path_name(check->settings.path), fault);
    if (finding)
        finding->engine = check->engine;
    tex_add_command(check->checkup, "check", NULL, "--role %s --fix --engine %s",
                    tex_role_keywords[check->meaning.role], tex_engine_keywords[check->engine]);
}

static void check_ramp_settings(const import_check *check) {
    if (check->settings.repeats)
        report(check, "import-repeat", TEX_WARNING,
               "makes the ramp repeat, which bleeds its far end into the brightest spot; it should "
               "clamp");
    if (check->settings.compressed)
        report(check, "import-compressed", TEX_WARNING,
               "lets the ramp be compressed, which shifts its colours and breaks it into steps");
    if (check->settings.mips)
        report(check, "import-mips", TEX_NOTE,
               "gives the ramp mip levels, which blur its bands wherever the light changes fast");
}

static void check_srgb(const import_check *check) {
    const tex_checkup *checkup = check->checkup;
    const tex_import_settings *settings = &check->settings;
    if (!settings->states_srgb || settings->normal_map ||
        settings->srgb == tex_is_srgb(check->meaning))
        return;
    if (settings->srgb)
        report(check, "import-srgb", TEX_WARNING,
               "has sRGB on, so the GPU darkens values that are linear already (128 becomes 55)");
    else
        report(check, "import-srgb",
               checkup->role_is_sure && checkup->encoding_is_sure ? TEX_WARNING : TEX_NOTE,
               "has sRGB off, so if the colours are sRGB they are taken as linear, and wash out");
}

static void check_normal_settings(const import_check *check) {
    if (check->settings.from_heights)
        report(
            check, "import-from-heights", TEX_WARNING,
            "has \"Create from Grayscale\" on, so the engine takes these normals for heights and "
            "derives others from them");
    if (check->settings.flips_green && check->meaning.green == TEX_GREEN_UP)
        report(check, "import-green", TEX_WARNING,
               "flips green, which points up already, so bumps are lit from the wrong side");
}

static void check_settings(const import_check *check) {
    const tex_shape shape = check->checkup->image->shape;
    if (check->meaning.role == TEX_ROLE_RAMP)
        check_ramp_settings(check);
    if (check->checkup->holds_normals)
        check_normal_settings(check);
    check_srgb(check);
    if (check->settings.normal_map && !tex_is_plain_normal_map(check->meaning))
        report(check, "import-type", TEX_WARNING,
               "has the engine repack this as an rgb normal map, which it is not");
    if (check->settings.max_side && TEX_MAX(shape.width, shape.height) > check->settings.max_side)
        report(check, "import-size", TEX_NOTE, "has a size limit that shrinks this image");
}

tex_status tex_check_import_settings(tex_checkup *checkup, tex_error *error) {
    const tex_stream *stream = checkup->stream;
    if (stream->file.format == TEX_FORMAT_AUTO || !tex_file_exists(stream->name))
        return TEX_OK;
    import_check check = {.checkup = checkup, .meaning = checkup->findings->meaning};
    for (check.engine = TEX_ENGINE_UNITY; check.engine <= TEX_ENGINE_GODOT; check.engine++) {
        tex_error failure;
        const tex_status status =
            tex_import_settings_read(&check.settings, check.engine, stream->name, &failure);
        if (status == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
        if (status != TEX_OK)
            tex_add_finding(checkup, "import-unreadable", TEX_WARNING, "%s", failure.message);
        else if (check.settings.found)
            check_settings(&check);
    }
    return TEX_OK;
}

bool tex_import_flips_green(const tex_stream *stream) {
    for (tex_engine engine = TEX_ENGINE_UNITY; engine <= TEX_ENGINE_GODOT; engine++) {
        tex_import_settings settings;
        if (tex_import_settings_read(&settings, engine, stream->name, NULL) == TEX_OK &&
            settings.flips_green)
            return true;
    }
    return false;
}

tex_status tex_mend_import_settings(const tex_stream *stream, tex_engine engine, tex_meaning found,
                                    tex_error *error) {
    tex_meaning meaning = found;
    /* The engine's shaders get green up from a map that it flips. */
    if (found.green == TEX_GREEN_AUTO || tex_import_flips_green(stream))
        meaning.green = TEX_GREEN_UP;
    TEX_TRY(tex_engine_write_settings(engine, stream->name, stream->shape, meaning, NULL,
                                      &stream->context, error));
    tex_buffer changes = {0};
    const tex_status status =
        found.green == TEX_GREEN_UP && tex_import_flips_green(stream)
            ? tex_import_settings_mend(engine, stream->name, TEX_FIX_REVERSE_GREEN, &changes, error)
            : TEX_OK;
    tex_buffer_free(&changes);
    return status;
}
