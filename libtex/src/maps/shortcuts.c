#include "maps/shortcuts.h"

#if TEX_HAS_AVX2

#include <immintrin.h>
#include <math.h>

#define KERNEL TEX_AVX2 TEX_INLINE

/* Eight pixels, four in each half. The upper half ends where they do, so nothing is overread. */
KERNEL __m256i load_pixels(const uint8_t *pixels, size_t channels) {
    return _mm256_loadu2_m128i((const __m128i *)(pixels + TEX_SHORTCUT_PIXELS * channels - 16),
                               (const __m128i *)pixels);
}

/* The shuffle that takes two channels of those pixels to the halves of each 32-bit lane. */
KERNEL __m256i pair_shuffle(uint32_t channels, uint32_t low, uint32_t high) {
    uint32_t lanes[TEX_SHORTCUT_PIXELS];
    for (uint32_t i = 0; i < TEX_SHORTCUT_PIXELS; i++) {
        const uint32_t start = i < 4 ? i * channels : 16 - (TEX_SHORTCUT_PIXELS - i) * channels;
        lanes[i] = 0x80008000U | (start + low) | (start + high) << 16;
    }
    return _mm256_loadu_si256((const __m256i *)lanes);
}

/* Stores eight pixels, given x and y in the halves of each lane and z in a lane of its own. A
 * fourth channel that does not hold x is left to the caller. */
KERNEL void store_normals(uint8_t *pixels, __m256i xy, __m256i z, tex_normal_form form) {
    const tex_layout layout = form.layout;
    if (layout == TEX_LAYOUT_AG) {
        const __m256i ones = _mm256_set1_epi32(0x00ff00ff);
        const __m256i yx = _mm256_or_si256(_mm256_srli_epi32(xy, 8), _mm256_slli_epi32(xy, 24));
        _mm256_storeu_si256((__m256i *)pixels, _mm256_or_si256(yx, ones));
        return;
    }
    const __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 2, 1, 4, 6, 5, 8, 10, 9, 12, 14, 13, -1, -1, -1, -1));
    const __m256i xzy = layout == TEX_LAYOUT_RG ? xy : _mm256_or_si256(xy, _mm256_slli_epi32(z, 8));
    if (form.channels == 4) {
        const __m256i with_alpha = _mm256_broadcastsi128_si256(
            _mm_setr_epi8(0, 2, 1, -1, 4, 6, 5, -1, 8, 10, 9, -1, 12, 14, 13, -1));
        _mm256_storeu_si256((__m256i *)pixels, _mm256_shuffle_epi8(xzy, with_alpha));
        return;
    }
    const __m256i rgb = _mm256_shuffle_epi8(xzy, order);
    _mm_storeu_si128((__m128i *)pixels, _mm256_castsi256_si128(rgb));
    _mm_storeu_si128((__m128i *)(pixels + 12), _mm256_extracti128_si256(rgb, 1));
}

KERNEL __m256i green_flip(bool flip) {
    return _mm256_set1_epi32(flip ? UINT8_MAX << 16 : 0);
}

TEX_AVX2 static size_t grey_avx2(uint8_t *grey, const uint8_t *pixels, size_t count,
                                 uint32_t channels, tex_channel channel) {
    enum { VECTORS = 4, STEP = VECTORS * TEX_SHORTCUT_PIXELS };
    int32_t weights[TEX_MAX_CHANNELS] = {TEX_LUMA_RED, TEX_LUMA_GREEN, TEX_LUMA_BLUE, 0};
    for (uint32_t c = 0; c < TEX_MAX_CHANNELS && channel != TEX_CHANNEL_LUMA; c++)
        weights[c] = c + TEX_CHANNEL_R == channel ? TEX_LUMA_WHOLE : 0;
    const __m256i take_rg = pair_shuffle(channels, 0, 1);
    const __m256i take_ba = pair_shuffle(channels, 2, channels - 1);
    const __m256i weigh_rg = _mm256_set1_epi32(weights[0] | weights[1] << 16);
    const __m256i weigh_ba = _mm256_set1_epi32(weights[2] | weights[3] << 16);
    /* The extra half keeps every quotient further from a whole number than floats can err. */
    const __m256 half = _mm256_set1_ps(TEX_LUMA_WHOLE / 2.0F + 0.5F);
    const __m256 share = _mm256_set1_ps(1.0F / TEX_LUMA_WHOLE);

    size_t done = 0;
    for (; done + STEP <= count; done += STEP) {
        __m256i codes[VECTORS];
        for (size_t v = 0; v < VECTORS; v++, pixels += TEX_SHORTCUT_PIXELS * channels) {
            const __m256i bytes = load_pixels(pixels, channels);
            const __m256i sum =
                _mm256_add_epi32(_mm256_madd_epi16(_mm256_shuffle_epi8(bytes, take_rg), weigh_rg),
                                 _mm256_madd_epi16(_mm256_shuffle_epi8(bytes, take_ba), weigh_ba));
            codes[v] = _mm256_cvttps_epi32((_mm256_cvtepi32_ps(sum) + half) * share);
        }
        const __m256i packed = _mm256_packus_epi16(_mm256_packus_epi32(codes[0], codes[1]),
                                                   _mm256_packus_epi32(codes[2], codes[3]));
        const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        _mm256_storeu_si256((__m256i *)(grey + done), _mm256_permutevar8x32_epi32(packed, order));
    }
    return done;
}

/* In half steps, x and y are odd integers, so the square under the root is exact. */
KERNEL __m256i rebuild_z(__m256i xy) {
    const __m256i half_steps =
        _mm256_sub_epi16(_mm256_add_epi16(xy, xy), _mm256_set1_epi16(UINT8_MAX));
    const __m256i square = _mm256_sub_epi32(_mm256_set1_epi32(UINT8_MAX * UINT8_MAX),
                                            _mm256_madd_epi16(half_steps, half_steps));
    const __m256 root =
        _mm256_sqrt_ps(_mm256_cvtepi32_ps(_mm256_max_epi32(square, _mm256_setzero_si256())));
    return _mm256_add_epi32(_mm256_srli_epi32(_mm256_cvttps_epi32(root), 1),
                            _mm256_set1_epi32(128));
}

TEX_AVX2 static size_t repack_avx2(uint8_t *packed, tex_normal_form to, const uint8_t *pixels,
                                   tex_normal_form from, size_t count) {
    const __m256i take_xy = pair_shuffle(from.channels, tex_x_channel(from), tex_y_channel(from));
    const __m256i flip = green_flip(from.green_down != to.green_down);
    size_t done = 0;
    for (; done + TEX_SHORTCUT_PIXELS <= count; done += TEX_SHORTCUT_PIXELS) {
        const __m256i bytes = load_pixels(pixels + done * from.channels, from.channels);
        const __m256i xy = _mm256_xor_si256(_mm256_shuffle_epi8(bytes, take_xy), flip);
        const __m256i z = to.layout == TEX_LAYOUT_RGB ? rebuild_z(xy) : xy;
        store_normals(packed + done * to.channels, xy, z, to);
    }
    return done;
}

/* Floats put a component within this share of its true size. */
static const float FLOAT_ERROR = 0x1p-20F;

/* The codes of components that a scale takes to -127.5..127.5. They are worked out at
 * both ends of the possible error, and any difference is added to `doubt`. */
KERNEL __m256i codes_of(__m256 component, __m256 least_scale, __m256 most_scale, __m256i *doubt) {
    const float nudge = (float)TEX_TIE_NUDGE;
    const __m256 one_end = _mm256_floor_ps(component * least_scale + nudge * 0.999F);
    const __m256 other_end = _mm256_floor_ps(component * most_scale + nudge * 1.001F);
    *doubt |= _mm256_castps_si256(_mm256_cmp_ps(one_end, other_end, _CMP_NEQ_UQ));
    return _mm256_cvttps_epi32(one_end + 128.0F);
}

/* Three short loops, since one long chain through the square root would stall the processor. */
TEX_AVX2 static uint32_t slopes_avx2(uint8_t *normals, tex_normal_form form, tex_height_rows rows,
                                     tex_stencil stencil, size_t count) {
    float x[TEX_NORMAL_BATCH];
    float y[TEX_NORMAL_BATCH];
    float z[TEX_NORMAL_BATCH];
    const size_t whole = count - count % TEX_SHORTCUT_PIXELS;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)whole; i++) {
        x[i] = tex_fall_right(rows, stencil, i) * (float)stencil.scale;
        y[i] = tex_fall_up(rows, stencil, i) * (float)stencil.scale;
    }
    for (size_t i = 0; i < whole; i++)
        z[i] = 127.5F / sqrtf(x[i] * x[i] + y[i] * y[i] + 1);

    const __m256i flip = green_flip(form.green_down);
    uint32_t undone = whole < count ? 1U << whole / TEX_SHORTCUT_PIXELS : 0;
    for (size_t i = 0; i < whole; i += TEX_SHORTCUT_PIXELS) {
        const __m256 least = _mm256_loadu_ps(z + i) * (1 - FLOAT_ERROR);
        const __m256 most = _mm256_loadu_ps(z + i) * (1 + FLOAT_ERROR);
        const __m256i blue = _mm256_cvttps_epi32(least);
        /* A z of 0 is a slope whose square overflowed. */
        __m256i doubt = (blue ^ _mm256_cvttps_epi32(most)) |
                        _mm256_cmpeq_epi32(_mm256_castps_si256(least), _mm256_setzero_si256());
        const __m256i red = codes_of(_mm256_loadu_ps(x + i), least, most, &doubt);
        const __m256i green = codes_of(_mm256_loadu_ps(y + i), least, most, &doubt);
        store_normals(normals + i * form.channels, (red | _mm256_slli_epi32(green, 16)) ^ flip,
                      blue | _mm256_set1_epi32(128), form);
        undone |= (uint32_t)!_mm256_testz_si256(doubt, doubt) << i / TEX_SHORTCUT_PIXELS;
    }
    return undone;
}

static const tex_shortcuts avx2 = {grey_avx2, repack_avx2, slopes_avx2};

#endif

const tex_shortcuts *tex_shortcuts_for(const tex_context *context) {
    static const tex_shortcuts none = {0};
    return TEX_CHOOSE_KERNELS(context, &none, &avx2, &none);
}
