/* Putting a normal map's diagnosis into words. */
#include "check/checks.h"
#include "core/path.h"
#include "params/table.h"
#include "pixel/layout.h"

#include <math.h>
#include <string.h>

/* Gives `finding` the --fix command, which keeps green as it is unless told otherwise. `extra` is
 * any further flag that the fixing takes, and `asked` whether this run has it. */
static void offer_fix(tex_check *check, tex_finding *finding, const char *extra, bool asked) {
    const tex_check_params *params = check->params;
    const tex_green green =
        params->green == TEX_GREEN_AUTO ? check->findings->meaning.green : params->green;
    const char *green_flag = params->green == TEX_GREEN_UP ? " --green up" : "";
    if (green == TEX_GREEN_DOWN)
        green_flag = " --green down";
    if (finding)
        finding->fixable = asked;
    tex_add_command(check, finding, "check", "fixed", "--role normal%s%s%s --fix%s",
                    params->layout ? " --layout " : "", tex_layout_keywords[params->layout],
                    green_flag, extra);
}

#define FIXABLE(check, ...) offer_fix(check, tex_add_finding(check, __VA_ARGS__), "", true)

static void report_content(tex_check *check, tex_content content) {
    const tex_check_params *params = check->params;
    if (content == TEX_CONTENT_GREY) {
        tex_finding *finding = tex_add_finding(
            check, TEX_NORMAL_IS_HEIGHT, TEX_ERROR,
            "the image is grey, so it is a height or bump map and not a normal map");
        if (finding)
            finding->fixable = true;
        tex_add_command(check, finding, "normal", "normal", "--layout %s --green %s",
                        tex_layout_keywords[tex_layout_or_rgb(params->layout)],
                        params->green == TEX_GREEN_DOWN ? "down" : "up");
    } else if (content == TEX_CONTENT_NO_ALPHA) {
        tex_add_finding(check, TEX_NORMAL_LOST_ALPHA, TEX_ERROR,
                        "this is the ag layout without its alpha, so x is lost; pack the original "
                        "again, into a format that has alpha");
    } else if (content == TEX_CONTENT_OBJECT_SPACE) {
        tex_add_finding(check, TEX_NORMAL_UNRECOGNIZED, TEX_ERROR,
                        "the vectors point every way, so this is an object-space map; bake it in "
                        "tangent space, or give it the role data");
    } else {
        tex_add_finding(check, TEX_NORMAL_UNRECOGNIZED, TEX_ERROR,
                        "the values fit no layout of normals, so this is a picture; give its role, "
                        "or if blue holds other data, the layout rg");
    }
}

static void report_damage(tex_check *check, const tex_diagnosis *found) {
    const tex_damage damage = found->damage;
    if (damage.swapped)
        FIXABLE(check, TEX_NORMAL_SWAPPED, TEX_ERROR,
                "red and blue have changed places, as when BGR pixels are saved as RGB");
    if (damage.curve != TEX_CURVE_NONE) {
        char curve[64] = "an sRGB curve";
        if (damage.curve == TEX_CURVE_POWER)
            tex_format_text(curve, sizeof curve, "a gamma of about %.2g", (double)damage.exponent);
        FIXABLE(check, TEX_NORMAL_GAMMA, TEX_ERROR,
                "flat is stored as %.0f and not 128, so every normal leans: %s is baked in, as "
                "when a map is %s as colour",
                (double)found->flat_code, curve, found->flat_code > 128 ? "saved" : "loaded");
    }
    if (damage.inverted_z)
        FIXABLE(check, TEX_NORMAL_Z_INVERTED, TEX_ERROR,
                "blue is inverted, so the vectors point into the surface, and a shader that reads "
                "blue lights it from behind; the bake had its z axis reversed");
    const bool sure = found->unsigned_z == TEX_CERTAIN;
    if (damage.unsigned_z)
        FIXABLE(check, TEX_NORMAL_Z_RANGE, sure ? TEX_WARNING : TEX_NOTE,
                "blue %s z as 0..1 and not -1..1, so a shader that reads blue makes slopes too "
                "steep; it is a setting of some bakers%s",
                sure ? "holds" : "may hold", sure ? "" : ", but shrinking a sharp map looks alike");
}

static void report_lengths(tex_check *check, const tex_diagnosis *found) {
    const double median = (double)found->median_length;
    if (found->lengths == TEX_LENGTHS_BLUE_FILLED)
        FIXABLE(check, TEX_NORMAL_LENGTH, TEX_WARNING,
                "blue is at its maximum even on slopes, so the vectors are too long; z was never "
                "worked out from x and y");
    else if (found->lengths == TEX_LENGTHS_SHORT)
        FIXABLE(check, TEX_NORMAL_LENGTH, TEX_WARNING,
                "the vectors are too short (median length %.2f), as after a change of levels, "
                "contrast or opacity in an image editor",
                median);
    else if (found->lengths == TEX_LENGTHS_LONG)
        FIXABLE(check, TEX_NORMAL_LENGTH, TEX_WARNING,
                "the vectors on slopes are too long, as after a change of levels or contrast in "
                "an image editor");
    else if (found->lengths == TEX_LENGTHS_UNEVEN && !tex_is_damaged(found->damage))
        FIXABLE(check, TEX_NORMAL_UNEVEN, TEX_NOTE,
                "the vectors stray from unit length (median %.2f), as resizing and lossy "
                "compression leave them; shaders that normalise do not mind",
                median);
}

/* Unity needs these stored from the bottom row, which reverses green, and DDS cannot say so. */
static bool may_be_upside_down(const tex_subject *subject) {
    const tex_file_info file = subject->stream->file;
    return subject->engine == TEX_ENGINE_UNITY && file.format == TEX_FORMAT_DDS &&
           (file.codec == TEX_CODEC_BC7 || file.codec == TEX_CODEC_RAW);
}

/* `build` writes NAME_normal beside NAME.shader or NAME.gdshader, which may turn green over itself.
 * Flipping it on import as well would break a material that works. */
static bool has_shader_that_flips_green(tex_check *check) {
    static const char *const extensions[] = {"shader", "gdshader"};
    static const char suffix[] = "_normal";
    const char *path = check->subject.stream->name;
    const size_t stem = strlen(path) - strlen(tex_path_extension(path));
    if (stem < strlen(suffix) || strncmp(path + stem - strlen(suffix), suffix, strlen(suffix)) != 0)
        return false;
    bool flips = false;
    for (size_t i = 0; i < TEX_COUNT_OF(extensions) && !flips; i++) {
        char shader[TEX_TEXT_SIZE];
        tex_buffer text = {0};
        if (!tex_format_text(shader, sizeof shader, "%.*s.%s", (int)(stem - strlen(suffix)), path,
                             extensions[i]) ||
            !tex_file_exists(shader))
            continue;
        const tex_status status = tex_read_file(&text, shader, TEX_MAX_TEXT_BYTES, NULL);
        check->failed |= status == TEX_ERROR_MEMORY;
        flips = status == TEX_OK && text.data && strstr(text.data, "xy.y = -xy.y;");
        tex_buffer_free(&text);
    }
    return flips;
}

/* The import settings can fix this without touching the image, where they can flip green. */
static void report_green_down(tex_check *check, tex_severity severity, const char *message) {
    const tex_subject *subject = &check->subject;
    const tex_layout layout = subject->normals.layout;
    tex_finding *finding = tex_add_finding(check, TEX_NORMAL_GREEN, severity, "%s", message);
    if (!finding)
        return;
    finding->fixable = true;
    if (subject->settings.can_flip_green && layout != TEX_LAYOUT_HEMI_OCT) {
        finding->engine = subject->engine;
        tex_add_command(check, finding, "check", NULL, "--role normal --fix --engine %s",
                        tex_engine_keywords[subject->engine]);
    } else {
        tex_add_command(check, finding, "check", "fixed", "--role normal%s%s --green up --fix",
                        check->params->layout ? " --layout " : "",
                        tex_layout_keywords[check->params->layout]);
    }
}

/* The stated green may describe the file or what the shader gets, so either is accepted. A green-up
 * map that is flipped on import is a fault of the settings. */
static void report_green(tex_check *check, tex_green found) {
    const tex_subject *subject = &check->subject;
    const tex_green stated = check->params->green;
    if (found == TEX_GREEN_AUTO || found == stated || subject->settings.flips_green)
        return;
    if (found == TEX_GREEN_DOWN && subject->engine != TEX_ENGINE_NONE &&
        has_shader_that_flips_green(check))
        return;
    if (may_be_upside_down(subject)) {
        tex_add_finding(check, TEX_NORMAL_GREEN, TEX_NOTE,
                        "green seems to point %s, but DDS cannot say whether its rows were flipped "
                        "for Unity, which would reverse that",
                        tex_green_keywords[found]);
    } else if (stated == TEX_GREEN_DOWN) {
        FIXABLE(check, TEX_NORMAL_GREEN, TEX_ERROR,
                "green points up (OpenGL, Unity, Godot) and not down, so bumps are lit from the "
                "wrong side");
    } else if (stated == TEX_GREEN_UP) {
        report_green_down(
            check, TEX_ERROR,
            "green points down (DirectX, Unreal) and not up, so bumps are lit from the wrong side");
    } else if (found == TEX_GREEN_DOWN && subject->engine != TEX_ENGINE_NONE) {
        report_green_down(check, TEX_WARNING,
                          "green points down (DirectX, Unreal) and is not flipped on import, so "
                          "the engine lights bumps from the wrong side");
    } else if (found == TEX_GREEN_DOWN) {
        report_green_down(
            check, TEX_NOTE,
            "green points down (DirectX, Unreal); OpenGL, Unity and Godot need it up");
    }
}

static void report_surface(tex_check *check, const tex_diagnosis *found) {
    const tex_check_params *params = check->params;
    if (found->blank_share > 0)
        FIXABLE(check, TEX_NORMAL_BACKGROUND, TEX_NOTE,
                "%.3g%% of the texels are background and hold no normal, so they bleed into the "
                "islands in mip levels; bake with a margin, or at least make them flat",
                (double)found->blank_share * 100);
    else if (found->atlas == TEX_ATLAS_UNPADDED)
        tex_add_finding(check, TEX_NORMAL_BACKGROUND, TEX_NOTE,
                        "the islands seem to have no padding, so the flat background bleeds into "
                        "them in mip levels; bake with a margin");
    if (tex_leans(found)) {
        const bool fault = tex_lean_is_fault(found);
        const double sine = fmin((double)hypotf(found->lean[0], found->lean[1]), 1);
        offer_fix(check,
                  tex_add_finding(check, TEX_NORMAL_LEAN, fault ? TEX_WARNING : TEX_NOTE,
                                  "the whole map leans by about %.0f degrees; unless it is meant "
                                  "to, a channel was shifted, or the bake was tilted",
                                  asin(sine) * 180 / TEX_PI),
                  fault ? "" : " --lean", fault || params->lean);
    }
    if (!found->seams[0] && !found->seams[1])
        return;
    const char *borders = found->seams[0] ? "left and right borders" : "top and bottom borders";
    offer_fix(check,
              tex_add_finding(check, TEX_NORMAL_SEAM, TEX_NOTE,
                              "the %s do not meet, so a seam shows if the map is tiled; it was "
                              "cropped, or made without wrapping",
                              found->seams[0] && found->seams[1] ? "opposite borders" : borders),
              " --seams", params->seams);
}

tex_status tex_check_normal_map(tex_check *check, tex_error *error) {
    const tex_check_params *params = check->params;
    tex_subject *subject = &check->subject;
    TEX_TRY(tex_diagnose_surface(&subject->normals, subject->stream, subject->expected, error));
    const tex_diagnosis found = subject->normals;
    check->findings->meaning.layout = found.layout;
    check->findings->meaning.green = found.green;
    if (found.content != TEX_CONTENT_NORMALS) {
        report_content(check, found.content);
        return TEX_OK;
    }
    /* A shader for rg never reads blue, so it reads an rgb map correctly. */
    const bool harmless = found.layout == TEX_LAYOUT_RGB && params->layout == TEX_LAYOUT_RG;
    /* BC5 has no other place for x and y, whatever layout they came from. */
    const bool as_due = check->subject.stream->file.codec == TEX_CODEC_BC5 &&
                        found.layout == TEX_LAYOUT_RG && !tex_layout_is_octahedral(params->layout);
    if (params->layout && found.layout != params->layout && !as_due)
        FIXABLE(check, TEX_NORMAL_LAYOUT, harmless ? TEX_WARNING : TEX_ERROR,
                "the channels are in the %s layout and not %s, so it was packed for another "
                "shader%s",
                tex_layout_keywords[found.layout], tex_layout_keywords[params->layout],
                harmless ? "; x and y are still read correctly" : "");
    report_damage(check, &found);
    report_lengths(check, &found);
    report_green(check, found.green);
    report_surface(check, &found);
    return TEX_OK;
}
