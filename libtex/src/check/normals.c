/* Putting a normal map's diagnosis into words. */
#include "check/findings.h"
#include "core/path.h"
#include "params/table.h"
#include "pixel/layout.h"
#include "pixel/normals/surface.h"

#include <math.h>

/* Gives `finding` the --fix command, which keeps green as it is unless told otherwise. `extra` is
 * any further flag that the mending takes, and `asked` whether this run has it. */
static void offer_fix(tex_checkup *checkup, tex_finding *finding, const char *extra, bool asked) {
    const tex_check_params *params = checkup->params;
    const tex_green green =
        params->green == TEX_GREEN_AUTO ? checkup->findings->meaning.green : params->green;
    const char *green_flag = params->green == TEX_GREEN_UP ? " --green up" : "";
    if (green == TEX_GREEN_DOWN)
        green_flag = " --green down";
    if (finding)
        finding->mendable = asked;
    tex_add_command(checkup, "check", "fixed", "--role normal%s%s%s --fix%s",
                    params->layout_stated ? " --layout " : "",
                    params->layout_stated ? tex_layout_keywords[params->layout] : "", green_flag,
                    extra);
}

#define MENDABLE(checkup, ...) offer_fix(checkup, tex_add_finding(checkup, __VA_ARGS__), "", true)

static void report_content(tex_checkup *checkup, tex_content content) {
    const tex_check_params *params = checkup->params;
    if (content == TEX_CONTENT_GREY) {
        tex_finding *finding = tex_add_finding(
            checkup, "normal-is-height", TEX_ERROR,
            "the image is grey, so it is a height or bump map and not a normal map");
        if (finding)
            finding->mendable = true;
        tex_add_command(checkup, "normal", "normal", "--layout %s --green %s",
                        tex_layout_keywords[params->layout_stated ? params->layout : 0],
                        params->green == TEX_GREEN_DOWN ? "down" : "up");
    } else if (content == TEX_CONTENT_NO_ALPHA) {
        tex_add_finding(checkup, "normal-lost-alpha", TEX_ERROR,
                        "this is the ag layout without its alpha, so x is lost; pack the original "
                        "again, into a format that has alpha");
    } else {
        tex_add_finding(checkup, "normal-unrecognized", TEX_ERROR,
                        "the values fit no layout of tangent-space normals, so this is a picture "
                        "or an object-space map; give its --role, or bake it in tangent space; if "
                        "blue holds other data, give --layout rg");
    }
}

static void report_damage(tex_checkup *checkup, const tex_diagnosis *found) {
    const tex_damage damage = found->damage;
    if (damage.swapped)
        MENDABLE(checkup, "normal-swapped", TEX_ERROR,
                 "red and blue have changed places, as when BGR pixels are saved as RGB");
    if (damage.curve != TEX_CURVE_NONE) {
        char curve[64] = "an sRGB curve";
        if (damage.curve == TEX_CURVE_POWER)
            tex_format_text(curve, sizeof curve, "a gamma of about %.2g", (double)damage.exponent);
        MENDABLE(checkup, "normal-gamma", TEX_ERROR,
                 "flat is stored as %.0f and not 128, so every normal leans: %s is baked in, as "
                 "when a map is %s as colour",
                 (double)found->flat_code, curve, found->flat_code > 128 ? "saved" : "loaded");
    }
    if (damage.inverted_z)
        MENDABLE(checkup, "normal-z-inverted", TEX_ERROR,
                 "blue is inverted, so the vectors point into the surface, and a shader that reads "
                 "blue lights it from behind; the bake had its z axis reversed");
    if (damage.unsigned_z)
        MENDABLE(checkup, "normal-z-range", TEX_WARNING,
                 "blue holds z as 0..1 and not -1..1, so a shader that reads blue makes slopes too "
                 "steep; it is a setting of some bakers");
}

static void report_lengths(tex_checkup *checkup, const tex_diagnosis *found) {
    const double median = (double)found->median_length;
    if (found->lengths == TEX_LENGTHS_BLUE_FILLED)
        MENDABLE(checkup, "normal-length", TEX_WARNING,
                 "blue is at its maximum even on slopes, so the vectors are too long; z was never "
                 "worked out from x and y");
    else if (found->lengths == TEX_LENGTHS_SHORT)
        MENDABLE(checkup, "normal-length", TEX_WARNING,
                 "the vectors are too short (median length %.2f), as after a change of levels, "
                 "contrast or opacity in an image editor",
                 median);
    else if (found->lengths == TEX_LENGTHS_LONG)
        MENDABLE(checkup, "normal-length", TEX_WARNING,
                 "the vectors on slopes are too long, as after a change of levels or contrast in "
                 "an image editor");
    else if (found->lengths == TEX_LENGTHS_UNEVEN && !tex_is_damaged(found->damage))
        MENDABLE(checkup, "normal-uneven", TEX_NOTE,
                 "the vectors stray from unit length (median %.2f), as resizing and lossy "
                 "compression leave them; shaders that normalise do not mind",
                 median);
}

static bool is_dds_for_unity(const tex_stream *stream) {
    char meta[TEX_TEXT_SIZE];
    return stream->file.format == TEX_FORMAT_DDS &&
           tex_format_text(meta, sizeof meta, "%s.meta", stream->name) && tex_file_exists(meta);
}

static void report_green(tex_checkup *checkup, tex_green found) {
    static const char *const described[] = {"up (OpenGL, Unity, Godot)", "down (DirectX, Unreal)"};
    const tex_green stated = checkup->params->green;
    if (found == TEX_GREEN_AUTO || found == stated)
        return;
    if (is_dds_for_unity(checkup->stream)) {
        tex_add_finding(checkup, "normal-green", TEX_NOTE,
                        "green seems to point %s, but DDS cannot say whether its rows were flipped "
                        "for Unity, which would reverse that",
                        described[found]);
    } else if (stated != TEX_GREEN_AUTO) {
        MENDABLE(checkup, "normal-green", TEX_ERROR,
                 "green points %s and not %s, so bumps are lit from the wrong side",
                 described[found], tex_green_keywords[stated]);
    } else if (found == TEX_GREEN_DOWN && !tex_import_flips_green(checkup->stream)) {
        tex_finding *finding = tex_add_finding(
            checkup, "normal-green", TEX_NOTE,
            "green points %s; OpenGL, Unity and Godot need it up", described[found]);
        if (finding)
            finding->mendable = true;
        tex_add_command(checkup, "check", "fixed", "--role normal --layout %s --green up --fix",
                        tex_layout_keywords[checkup->findings->meaning.layout]);
    }
}

static void report_surface(tex_checkup *checkup, const tex_diagnosis *found) {
    const tex_check_params *params = checkup->params;
    if (found->blank_share > 0)
        MENDABLE(checkup, "normal-background", TEX_NOTE,
                 "%.3g%% of the texels are background and hold no normal, so they bleed into the "
                 "islands in mip levels; bake with a margin, or at least make them flat",
                 (double)found->blank_share * 100);
    if (tex_leans(found)) {
        const bool fault = tex_lean_is_fault(found);
        const double sine = fmin((double)hypotf(found->lean[0], found->lean[1]), 1);
        offer_fix(checkup,
                  tex_add_finding(checkup, "normal-lean", fault ? TEX_WARNING : TEX_NOTE,
                                  "the whole map leans by about %.0f degrees; unless it is meant "
                                  "to, a channel was shifted, or the bake was tilted",
                                  asin(sine) * 180 / TEX_PI),
                  fault ? "" : " --lean", fault || params->lean);
    }
    if (!found->seams[0] && !found->seams[1])
        return;
    const char *borders = found->seams[0] ? "left and right borders" : "top and bottom borders";
    offer_fix(checkup,
              tex_add_finding(checkup, "normal-seam", TEX_NOTE,
                              "the %s do not meet, so a seam shows if the map is tiled; it was "
                              "cropped, or made without wrapping",
                              found->seams[0] && found->seams[1] ? "opposite borders" : borders),
              " --seams", params->seams);
}

tex_status tex_check_normal_map(tex_checkup *checkup, tex_error *error) {
    const tex_check_params *params = checkup->params;
    tex_diagnosis found;
    const tex_layout expected = params->layout_stated ? params->layout : TEX_LAYOUT_RGB;
    TEX_TRY(tex_diagnose_values(&found, checkup->image, checkup->stream->file, expected, error));
    TEX_TRY(tex_diagnose_surface(&found, checkup->stream, expected, error));
    checkup->findings->meaning.layout = found.layout;
    checkup->findings->meaning.green = found.green;
    if (found.content != TEX_CONTENT_NORMALS) {
        report_content(checkup, found.content);
        return TEX_OK;
    }
    checkup->holds_normals = true;
    /* A shader for rg never reads blue, so it reads an rgb map correctly. */
    const bool harmless = found.layout == TEX_LAYOUT_RGB && params->layout == TEX_LAYOUT_RG;
    /* BC5 has no other place for x and y, whatever layout they came from. */
    const bool as_due = checkup->stream->file.codec == TEX_CODEC_BC5 &&
                        found.layout == TEX_LAYOUT_RG && !tex_layout_is_octahedral(params->layout);
    if (params->layout_stated && found.layout != params->layout && !as_due)
        MENDABLE(checkup, "normal-layout", harmless ? TEX_WARNING : TEX_ERROR,
                 "the channels are in the %s layout and not %s, so it was packed for another "
                 "shader%s",
                 tex_layout_keywords[found.layout], tex_layout_keywords[params->layout],
                 harmless ? "; x and y are still read correctly" : "");
    report_damage(checkup, &found);
    report_lengths(checkup, &found);
    report_green(checkup, found.green);
    report_surface(checkup, &found);
    return TEX_OK;
}
