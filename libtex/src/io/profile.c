/* The adapter for Little CMS. */
#include "io/profile.h"

#include "color/spaces.h"
#include "core/cache.h"
#include "io/format.h"

#include <errno.h>
#include <lcms2.h>
#include <math.h>

struct tex_profile {
    cmsHPROFILE own, srgb;
    cmsHTRANSFORM transform;
    size_t pixel_bytes;
    char title[64];
};

enum { CURVE_POINTS = 32 };
/* Of H.273. */
enum { BT709 = 1, BT2020 = 9, DISPLAY_P3 = 12, LINEAR = 8, PQ = 16, HLG = 18 };

static const cmsCIExyY d65 = {0.3127, 0.3290, 1};
static const cmsCIExyYTRIPLE bt709 = {{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
static const cmsCIExyYTRIPLE bt2020 = {{0.708, 0.292, 1}, {0.17, 0.797, 1}, {0.131, 0.046, 1}};
static const cmsCIExyYTRIPLE display_p3 = {{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};

static void release(void *memory) {
    const tex_profile *profile = memory;
    if (profile->transform)
        cmsDeleteTransform(profile->transform);
    if (profile->own)
        cmsCloseProfile(profile->own);
    if (profile->srgb)
        cmsCloseProfile(profile->srgb);
}

/* With sRGB's curve or with none, and grey if there are no primaries. */
static cmsHPROFILE create_profile(const cmsCIExyYTRIPLE *primaries, bool linear) {
    const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve =
        linear ? cmsBuildGamma(NULL, 1) : cmsBuildParametricToneCurve(NULL, 4, srgb);
    if (!curve)
        return NULL;
    cmsHPROFILE profile =
        primaries ? cmsCreateRGBProfile(&d65, primaries, (cmsToneCurve *[]){curve, curve, curve})
                  : cmsCreateGrayProfile(cmsD50_xyY(), curve);
    cmsFreeToneCurve(curve);
    return profile;
}

/* To about half an 8-bit step. */
static bool has_srgb_curve(cmsHPROFILE profile, cmsTagSignature tag) {
    const cmsToneCurve *curve = cmsReadTag(profile, tag);
    bool same = curve != NULL;
    for (size_t i = 0; same && i <= CURVE_POINTS; i++) {
        const float code = (float)i / CURVE_POINTS;
        const double light = (double)cmsEvalToneCurveFloat(curve, code);
        same = fabs(tex_srgb_from_linear(light) - (double)code) < 0.6 / UINT8_MAX;
    }
    return same;
}

/* Dozens of profiles mean sRGB, and a file with one of them must cost nothing and change nothing.
 */
static bool is_srgb(cmsHPROFILE profile) {
    static const struct {
        cmsTagSignature colorant, curve;
        cmsCIEXYZ adapted;
    } channels[] = {{cmsSigRedColorantTag, cmsSigRedTRCTag, {0.4361, 0.2225, 0.0139}},
                    {cmsSigGreenColorantTag, cmsSigGreenTRCTag, {0.3851, 0.7169, 0.0971}},
                    {cmsSigBlueColorantTag, cmsSigBlueTRCTag, {0.1431, 0.0606, 0.7141}}};
    if (cmsGetColorSpace(profile) == cmsSigGrayData)
        return has_srgb_curve(profile, cmsSigGrayTRCTag);
    bool same = true;
    for (size_t c = 0; same && c < 3; c++) {
        const cmsCIEXYZ *own = cmsReadTag(profile, channels[c].colorant), is = channels[c].adapted;
        same = own && fabs(own->X - is.X) + fabs(own->Y - is.Y) + fabs(own->Z - is.Z) < 0.002 &&
               has_srgb_curve(profile, channels[c].curve);
    }
    return same;
}

/* Little CMS does not tell a damaged profile from a lack of memory. */
static tex_status fail_or_warn(const tex_stream *stream, tex_error *error) {
    if (errno == ENOMEM)
        return TEX_FAIL_MEMORY(error);
    tex_note_oddity(stream, "its colour profile is damaged or of another kind of image");
    return TEX_OK;
}

static tex_status take(tex_stream *stream, cmsHPROFILE own, const char *title, tex_error *error) {
    if (!own)
        return fail_or_warn(stream, error);
    tex_profile *profile = tex_stream_allocate(stream, sizeof *profile, release);
    if (!profile) {
        cmsCloseProfile(own);
        return TEX_FAIL_MEMORY(error);
    }
    profile->own = own;
    if (title)
        tex_format_text(profile->title, sizeof profile->title, "%s", title);
    else
        cmsGetProfileInfoASCII(own, cmsInfoDescription, "en", "US", profile->title,
                               sizeof profile->title);
    stream->profile = is_srgb(own) ? NULL : profile;
    stream->file.has_profile = stream->profile != NULL;
    return TEX_OK;
}

tex_status tex_take_icc(tex_stream *stream, const uint8_t *bytes, size_t size, tex_error *error) {
    if (stream->context.reading.profile == TEX_TAG_IGNORE)
        return TEX_OK;
    errno = 0;
    const bool fits = size > 0 && size <= TEX_MOST_PROFILE_BYTES;
    return take(stream, fits ? cmsOpenProfileFromMem(bytes, (uint32_t)size) : NULL, NULL, error);
}

/* The curves of video differ from sRGB's, but every viewer shows a still picture as if not. */
tex_status tex_take_cicp(tex_stream *stream, uint32_t primaries, uint32_t transfer,
                         tex_error *error) {
    const bool wide = primaries == BT2020 || primaries == DISPLAY_P3;
    if (stream->context.reading.profile == TEX_TAG_IGNORE)
        return TEX_OK;
    if (transfer == PQ || transfer == HLG)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "is in HDR (%s), which would look washed out; export it as SDR, or give "
                        "--profile ignore",
                        transfer == PQ ? "PQ" : "HLG");
    if (!wide && transfer != LINEAR)
        return TEX_OK;
    errno = 0;
    const bool is_p3 = primaries == DISPLAY_P3;
    return take(stream,
                create_profile(!wide   ? &bt709
                               : is_p3 ? &display_p3
                                       : &bt2020,
                               transfer == LINEAR),
                !wide   ? "linear light"
                : is_p3 ? "Display P3"
                        : "Rec. 2020",
                error);
}

bool tex_profile_is_cmyk(const tex_stream *stream) {
    return stream->profile && cmsGetColorSpace(stream->profile->own) == cmsSigCmykData;
}

static tex_status convert_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tex_profile *profile = state;
    cmsDoTransform(profile->transform, strip->input, strip->output,
                   (uint32_t)(strip->input_size / profile->pixel_bytes));
    return TEX_OK;
}

static uint32_t format_of(tex_shape shape) {
    const bool grey = shape.channels < 3;
    return COLORSPACE_SH(grey ? (uint32_t)PT_GRAY : PT_RGB) | CHANNELS_SH(grey ? 1U : 3U) |
           EXTRA_SH((uint32_t)tex_has_alpha(shape)) |
           BYTES_SH((uint32_t)tex_sample_bytes(shape.sample)) |
           FLOAT_SH((uint32_t)(shape.sample == TEX_SAMPLE_F32));
}

tex_status tex_stream_use_profile(tex_stream *stream, bool is_color, tex_error *error) {
    tex_profile *profile = stream->profile;
    const bool inked = tex_profile_is_cmyk(stream) && stream->file.format == TEX_FORMAT_JPEG &&
                       stream->shape.channels == 4;
    stream->profile = NULL;
    if (!profile || !is_color)
        return TEX_OK;
    tex_shape shape = stream->shape;
    profile->pixel_bytes = tex_pixel_bytes(shape);
    shape.channels -= inked;
    /* Its shortcuts are exact to 8 bits only. */
    const uint32_t flags = cmsFLAGS_NOCACHE | cmsFLAGS_BLACKPOINTCOMPENSATION |
                           (inked ? 0 : cmsFLAGS_COPY_ALPHA) |
                           (shape.sample == TEX_SAMPLE_U8 ? 0 : cmsFLAGS_NOOPTIMIZE);
    errno = 0;
    profile->srgb =
        create_profile(shape.channels < 3 ? NULL : &bt709, shape.sample == TEX_SAMPLE_F32);
    if (profile->srgb)
        profile->transform = cmsCreateTransform(
            profile->own, inked ? TYPE_CMYK_8_REV : format_of(shape), profile->srgb,
            format_of(shape), INTENT_RELATIVE_COLORIMETRIC, flags);
    if (!profile->transform)
        return fail_or_warn(stream, error);
    tex_note_once(&stream->context,
                  "%s: its colours are converted from %s to sRGB; to take them as stored, give "
                  "--profile ignore",
                  stream->name, profile->title[0] ? profile->title : "its profile");
    stream->preset = NULL;
    return tex_stream_add(stream, (tex_stage){convert_strip, profile, .shape = shape}, error);
}
