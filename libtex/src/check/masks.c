/* What can be wrong with the pixels of a specular mask. */
#include "check/checks.h"

static const struct {
    size_t samples;
    float least_range, stray_share, colored_share, color_steps, lossy_color_steps;
} limits = {
    .samples = 1 << 16,      /* enough to hold a dozen strays */
    .least_range = 0.08F,    /* less gives a highlight that looks the same everywhere */
    .stray_share = 0.0002F,  /* stray pixels do not count, but a few small highlights do */
    .colored_share = 0.01F,  /* a mask packed into one channel may be this sparse */
    .color_steps = 6,        /* a colour profile tints greys by less */
    .lossy_color_steps = 16, /* BC1 tints them with its uneven bits */
};

static void check_range(tex_check *check, tex_samples *samples) {
    const double low = (double)tex_channel_quantile(samples, 0, limits.stray_share);
    const double high = (double)tex_channel_quantile(samples, 0, 1 - limits.stray_share);
    if (high - low >= (double)limits.least_range)
        return;
    if (check->subject.appearance.alpha_varies) {
        tex_finding *finding = tex_add_finding(
            check, TEX_MASK_RANGE, TEX_WARNING,
            "only alpha varies, and shaders read red; the mask was saved as transparency");
        tex_add_command(check, finding, "mask", "fixed", "--source a");
    } else if (high > low) {
        tex_finding *finding =
            tex_add_finding(check, TEX_MASK_RANGE, TEX_WARNING,
                            "the values span only %.0f to %.0f of 255, so the surface shines alike "
                            "everywhere; its source had little contrast",
                            low * UINT8_MAX, high * UINT8_MAX);
        tex_add_command(check, finding, "mask", "fixed", "--source r --levels %.5g,%.5g", low,
                        high);
    } else {
        tex_add_finding(check, TEX_MASK_RANGE, TEX_WARNING,
                        "the value is %.0f of 255 throughout; make the mask again from its albedo, "
                        "or drop it and set the specular colour instead",
                        low * UINT8_MAX);
    }
}

tex_status tex_check_mask(tex_check *check, tex_error *error) {
    tex_samples samples;
    TEX_TRY(tex_samples_take(&samples, check->subject.image, limits.samples, error));
    const tex_file_info file = check->subject.stream->file;
    const float color = tex_color_quantile(&samples, 1 - limits.colored_share) * UINT8_MAX;
    /* BC5 has no blue to be grey with. */
    if (file.codec != TEX_CODEC_BC5 &&
        color > (tex_is_lossy(file) ? limits.lossy_color_steps : limits.color_steps)) {
        tex_finding *finding = tex_add_finding(
            check, TEX_MASK_COLOR, TEX_WARNING,
            "the channels differ by up to %.0f of 255, and shaders read only red; it is "
            "a colour picture, or several masks packed together, whose role is data",
            (double)color);
        tex_add_command(check, finding, "mask", "fixed", "--levels auto");
    } else {
        check_range(check, &samples);
    }
    tex_samples_free(&samples);
    return TEX_OK;
}
