/* Reading texels and vertices, and writing pixels, one sample at a time. */
#ifndef TEX_RENDER_KERNEL_FETCH_PLAIN_H
#define TEX_RENDER_KERNEL_FETCH_PLAIN_H

LANE_INLINE vint look_up(const int32_t table[TEX_MOST_LEVELS], vint index) {
    return table[index];
}

/* The run of values that starts at each lane's `*index`. */
LANE_INLINE void fetch(const uint16_t *values, const vint *index, vfloat run[TEX_FETCH_VALUES]) {
    for (int32_t i = 0; i < TEX_FETCH_VALUES; i++)
        run[i] = values[*index + i];
}

/* Four 32-bit words, from each lane's `*index` times four words into `records`. */
LANE_INLINE void fetch_words(const void *records, const vint *index, vint words[4]) {
    memcpy(words, (const char *)records + (size_t)*index * sizeof(int32_t[4]), sizeof(int32_t[4]));
}

LANE_INLINE void store_rgba8(uint8_t *pixels, size_t group, const vint rgba[4]) {
    for (size_t c = 0; c < 4; c++)
        pixels[4 * group + c] = (uint8_t)rgba[c];
}

LANE_INLINE void store_rgba16(uint16_t *pixels, size_t group, const vint rgba[4]) {
    for (size_t c = 0; c < 4; c++)
        pixels[4 * group + c] = (uint16_t)rgba[c];
}

#endif
