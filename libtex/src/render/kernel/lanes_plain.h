/* One sample at a time. This file says what each primitive of lanes.h means. */
#ifndef TEX_RENDER_KERNEL_LANES_PLAIN_H
#define TEX_RENDER_KERNEL_LANES_PLAIN_H

#include <math.h>
#include <string.h>

#define LANE_TARGET

typedef float lanes;
typedef int32_t int_lanes;

TEX_INLINE lanes splat(float value) {
    return value;
}

TEX_INLINE int_lanes splat_int(int32_t value) {
    return value;
}

/* Each lane's place in its span. */
TEX_INLINE lanes places(size_t group) {
    return (float)group;
}

TEX_INLINE lanes load(const float *values, size_t group) {
    return values[group];
}

TEX_INLINE void store(float *values, size_t group, lanes value) {
    values[group] = value;
}

TEX_INLINE lanes lanes_min(lanes a, lanes b) {
    return a < b ? a : b;
}

TEX_INLINE lanes lanes_max(lanes a, lanes b) {
    return a > b ? a : b;
}

TEX_INLINE lanes if_below(lanes a, lanes b, lanes then, lanes otherwise) {
    return a < b ? then : otherwise;
}

TEX_INLINE lanes lanes_sqrt(lanes value) {
    return sqrtf(value);
}

TEX_INLINE lanes lanes_floor(lanes value) {
    return floorf(value);
}

TEX_INLINE int_lanes to_int(lanes value) {
    return (int32_t)value;
}

TEX_INLINE lanes to_float(int_lanes value) {
    return (float)value;
}

TEX_INLINE int_lanes bits_of(lanes value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

TEX_INLINE lanes from_bits(int_lanes bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Bit i is the sign of lane i. */
TEX_INLINE uint32_t sign_bits(int_lanes value) {
    return value < 0;
}

TEX_INLINE int_lanes look_up(const int32_t table[TEX_MOST_LEVELS], int_lanes index) {
    return table[index];
}

/* The run of values that starts at each lane's `*index`. */
TEX_INLINE void fetch(const uint16_t *values, const int_lanes *index, lanes run[TEX_FETCH_VALUES]) {
    for (int32_t i = 0; i < TEX_FETCH_VALUES; i++)
        run[i] = values[*index + i];
}

/* Four 32-bit words, from each lane's `*index` times four words into `records`. */
TEX_INLINE void fetch_words(const void *records, const int_lanes *index, int_lanes words[4]) {
    memcpy(words, (const char *)records + (size_t)*index * sizeof(int32_t[4]), sizeof(int32_t[4]));
}

TEX_INLINE void store_rgba8(uint8_t *pixels, size_t group, const int_lanes rgba[4]) {
    for (size_t c = 0; c < 4; c++)
        pixels[4 * group + c] = (uint8_t)rgba[c];
}

TEX_INLINE void store_rgba16(uint16_t *pixels, size_t group, const int_lanes rgba[4]) {
    for (size_t c = 0; c < 4; c++)
        pixels[4 * group + c] = (uint16_t)rgba[c];
}

#endif
