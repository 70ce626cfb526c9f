/* What can be wrong with the pixels of a specular mask. */
#include "check/findings.h"
#include "pixel/normals/surface.h"
#include "pixel/samples.h"

static const float least_range = 0.08F;
/* Stray pixels do not count toward the range, but a few small highlights do. */
static const float stray_share = 0.0002F;

static void check_range(tex_checkup *checkup, tex_samples *samples) {
    const float low = tex_channel_quantile(samples, 0, stray_share);
    const float high = tex_channel_quantile(samples, 0, 1 - stray_share);
    if (high - low >= least_range)
        return;
    if (tex_channel_quantile(samples, 3, 1) - tex_channel_quantile(samples, 3, 0) > least_range) {
        tex_add_finding(
            checkup, "mask-range", TEX_WARNING,
            "only alpha varies, and shaders read red; the mask was saved as transparency");
        tex_add_command(checkup, "mask", "fixed", "--source a");
    } else if (high > low) {
        tex_add_finding(checkup, "mask-range", TEX_WARNING,
                        "the values span only %.0f to %.0f of 255, so the surface shines alike "
                        "everywhere; its source had little contrast",
                        (double)low * UINT8_MAX, (double)high * UINT8_MAX);
        tex_add_command(checkup, "mask", "fixed", "--source r --levels %.5g,%.5g", (double)low,
                        (double)high);
    } else {
        tex_add_finding(checkup, "mask-range", TEX_WARNING,
                        "the value is %.0f of 255 throughout; make the mask again from its albedo, "
                        "or drop it and set the specular colour instead",
                        (double)low * UINT8_MAX);
    }
}

tex_status tex_check_mask(tex_checkup *checkup, tex_error *error) {
    tex_samples samples;
    TEX_TRY(tex_samples_take(&samples, checkup->image, 1 << 16, error));
    const tex_file_info file = checkup->stream->file;
    const float color = tex_color_quantile(&samples, 0.99F) * UINT8_MAX;
    /* BC5 has no blue to be grey with, and BC1 tints greys with its uneven bits. */
    if (file.codec != TEX_CODEC_BC5 && color > (tex_is_lossy(file) ? 16 : 6)) {
        tex_add_finding(
            checkup, "mask-color", TEX_WARNING,
            "the channels differ by up to %.0f of 255, and shaders read only red; it is "
            "a colour picture, or several masks packed together (--role data)",
            (double)color);
        tex_add_command(checkup, "mask", "fixed", "--levels auto");
    } else {
        check_range(checkup, &samples);
    }
    tex_samples_free(&samples);
    return TEX_OK;
}
