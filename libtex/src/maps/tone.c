#include "maps/tone.h"

#include "core/cpu.h"
#include "core/text.h"

#include <math.h>

double tex_as_typed(float setting) {
    const tex_decimal decimal = tex_decimal_of_float(setting);
    const char *cursor = decimal.text;
    double value = 0;
    return tex_scan_number(&cursor, &value) ? value : (double)setting;
}

tex_tone tex_tone_of(const tex_mask_params *params) {
    const tex_levels levels = params->levels;
    return (tex_tone){
        .low = levels.automatic ? 0 : tex_as_typed(levels.low),
        .high = levels.automatic ? 1 : tex_as_typed(levels.high),
        .exponent = 1 / tex_as_typed(params->gamma),
        .steps = params->threshold.enabled,
        .threshold = tex_as_typed(params->threshold.at),
        .softness = tex_as_typed(params->threshold.softness),
        .black = tex_as_typed(params->range[params->invert]),
        .white = tex_as_typed(params->range[!params->invert]),
    };
}

bool tex_tone_changes_nothing(const tex_tone *tone) {
    return tone->low == 0 && tone->high == 1 && tone->exponent == 1 && !tone->steps &&
           tone->black == 0 && tone->white == 1;
}

TEX_INLINE void apply(double *values, size_t count, tex_tone tone) {
    const double stretch = 1 / (tone.high - tone.low);
    for (size_t i = 0; i < count; i++)
        values[i] = tex_clamp((values[i] - tone.low) * stretch, 0, 1);
    if (tone.exponent != 1) {
        for (size_t i = 0; i < count; i++)
            values[i] = pow(values[i], tone.exponent);
    }
    if (tone.steps && tone.softness > 0) {
        const double steepness = 1 / tone.softness;
        for (size_t i = 0; i < count; i++)
            values[i] = tex_smoothstep((values[i] - tone.threshold) * steepness + 0.5);
    } else if (tone.steps) {
        /* As floats, so that a value on the threshold is not tipped below it by rounding. */
        for (size_t i = 0; i < count; i++)
            values[i] = (float)values[i] >= (float)tone.threshold ? 1 : 0;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = tone.black + (tone.white - tone.black) * values[i];
}

static void apply_plain(double *values, size_t count, const tex_tone *tone) {
    apply(values, count, *tone);
}

#if TEX_HAS_AVX2
TEX_AVX2 static void apply_avx2(double *values, size_t count, const tex_tone *tone) {
    apply(values, count, *tone);
}
#endif

tex_tone_kernel *tex_tone_kernel_for(const tex_context *context) {
    return TEX_CHOOSE_KERNELS(context, apply_plain, apply_avx2, apply_plain);
}
