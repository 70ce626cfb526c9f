/* Gradient noise (Perlin, 2002) and cellular noise (Worley, 1996). Cells are hashed and not looked
 * up, and every inner loop runs along a batch of points, so that all of it vectorises. */
#include "layers/patterns.h"

#include "core/cpu.h"

#include <math.h>
#include <string.h>

enum { OCTAVES = 9, SPOT_SIZES = 4, SCRATCH_SIZES = 7 };

/* Where a batch of points lies in one lattice. */
typedef struct lattice {
    size_t count;
    float depth;                      /* 1 if solid, and else 0 */
    float texel;                      /* in cells */
    float within[3][TEX_NOISE_BATCH]; /* from the middle one of the three cells below */
    uint32_t key[3][3]
                [TEX_NOISE_BATCH]; /* along each axis, of the cell before, its own, and next */
} lattice;

TEX_INLINE uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return bits ^ bits >> 16;
}

/* One of the three numbers in 0..1 that a hash holds. */
TEX_INLINE float share_of(uint32_t hash, uint32_t index) {
    return (float)(int32_t)(hash >> 10 * index & 1023) * (1.0F / 1023);
}

/* `frequency` multiplies the pattern's scale, across and up. Each `level` is shifted and hashed
 * apart, so that no two lattices line up. */
TEX_INLINE void locate(lattice *cells, const tex_noise_pattern *pattern,
                       const tex_noise_points *points, float across, float up, uint32_t level) {
    const uint32_t seed = scramble(scramble(pattern->seed) + level);
    cells->count = points->count;
    cells->depth = pattern->solid;
    cells->texel = pattern->texel * pattern->scale * across;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float wanted = pattern->scale * (axis == 1 ? up * pattern->aspect : across);
        const float repeats = pattern->solid ? wanted : TEX_MAX(roundf(wanted), 1);
        const int32_t period = pattern->solid ? INT32_MAX : (int32_t)repeats;
        const float shift = 1 + 0.999F * share_of(seed, axis);
        const uint32_t salt = scramble(seed + axis);
        for (size_t i = 0; i < points->count; i++) {
            const float place = points->position[axis][i] * repeats + shift;
            int32_t cell = (int32_t)place - 1;
            cells->within[axis][i] = place - (float)(cell + 1);
            for (size_t step = 0; step < 3; step++, cell++) {
                cell -= cell >= period ? period : 0;
                cells->key[axis][step][i] = scramble((uint32_t)cell + salt);
            }
        }
    }
}

typedef struct neighbour {
    const uint32_t *key[3];
    float origin[3]; /* of that cell, from the point's own */
} neighbour;

/* Counts through a block of cells, `side` along each axis, that ends with the next one. */
TEX_INLINE neighbour neighbour_at(const lattice *cells, uint32_t index, uint32_t side) {
    neighbour cell;
    for (size_t axis = 0; axis < 3; axis++, index /= side) {
        const uint32_t step = 3 - side + index % side;
        cell.key[axis] = cells->key[axis][step];
        cell.origin[axis] = (float)step - 1;
    }
    return cell;
}

TEX_INLINE uint32_t neighbour_count(const lattice *cells, uint32_t side) {
    return side * side * (cells->depth > 0 ? side : 1);
}

TEX_INLINE uint32_t hash_of(const neighbour *cell, size_t i) {
    return scramble(cell->key[0][i] + cell->key[1][i] + cell->key[2][i]);
}

TEX_INLINE float quintic(float t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

TEX_INLINE void add_gradients(float *restrict sums, const lattice *cells, float amplitude) {
    for (uint32_t corner = 0; corner < neighbour_count(cells, 2); corner++) {
        const neighbour cell = neighbour_at(cells, corner, 2);
        for (size_t i = 0; i < cells->count; i++) {
            const uint32_t hash = hash_of(&cell, i);
            const float x = cells->within[0][i] - cell.origin[0];
            const float y = cells->within[1][i] - cell.origin[1];
            const float z = (cells->within[2][i] - cell.origin[2]) * cells->depth;
            const float slope = (share_of(hash, 0) - 0.5F) * x + (share_of(hash, 1) - 0.5F) * y +
                                (share_of(hash, 2) - 0.5F) * z;
            sums[i] += amplitude * slope * quintic(1 - fabsf(x)) * quintic(1 - fabsf(y)) *
                       quintic(1 - fabsf(z));
        }
    }
}

/* About 0.5, with a deviation near 0.16 whatever the detail. */
TEX_INLINE void clouds(float *restrict values, lattice *cells, const tex_noise_pattern *pattern,
                       const tex_noise_points *points, float across, float up) {
    float power = 0;
    float amplitude = 1;
    memset(values, 0, points->count * sizeof *values);
    for (uint32_t octave = 0; octave < OCTAVES; octave++) {
        const float frequency = (float)(1U << octave);
        const float texel = pattern->texel * pattern->scale * across * frequency;
        if (texel < 1 && amplitude > 0.002F) {
            locate(cells, pattern, points, across * frequency, up * frequency, octave);
            add_gradients(values, cells, amplitude * (1 - texel * texel));
        }
        power += amplitude * amplitude;
        amplitude *= pattern->detail;
    }
    const float gain = (pattern->solid ? 1.7F : 1.8F) / sqrtf(power);
    for (size_t i = 0; i < points->count; i++)
        values[i] = tex_clampf(0.5F + gain * values[i], 0, 1);
}

/* From a point to a neighbour's feature, which is `inset` cells back along each axis. */
TEX_INLINE void offset_to(float offset[3], const lattice *cells, const neighbour *cell, size_t i,
                          uint32_t hash, float inset) {
    for (uint32_t axis = 0; axis < 3; axis++)
        offset[axis] = cell->origin[axis] - inset + share_of(hash, axis) - cells->within[axis][i];
    offset[2] *= cells->depth;
}

TEX_INLINE float dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Black along the borders between cells. */
TEX_INLINE void cell_borders(float *restrict values, lattice *cells,
                             const tex_noise_pattern *pattern, const tex_noise_points *points) {
    float second[TEX_NOISE_BATCH];
    locate(cells, pattern, points, 1, 1, 0);
    for (size_t i = 0; i < points->count; i++)
        values[i] = second[i] = 9;
    for (uint32_t n = 0; n < neighbour_count(cells, 3); n++) {
        const neighbour cell = neighbour_at(cells, n, 3);
        for (size_t i = 0; i < points->count; i++) {
            float offset[3];
            offset_to(offset, cells, &cell, i, hash_of(&cell, i), 0);
            const float square = dot(offset, offset);
            const float farther = TEX_MAX(values[i], square);
            second[i] = TEX_MIN(second[i], farther);
            values[i] = TEX_MIN(values[i], square);
        }
    }
    for (size_t i = 0; i < points->count; i++)
        values[i] =
            tex_clampf((sqrtf(second[i]) - sqrtf(values[i])) * (1.3F + cells->depth / 2), 0, 1);
}

/* A feature reaches half a cell at most, so two cells along each axis hold all that matter. */
TEX_INLINE void spots(float *restrict values, lattice *cells, const tex_noise_pattern *pattern,
                      const tex_noise_points *points) {
    float ragged[TEX_NOISE_BATCH];
    clouds(ragged, cells, pattern, points, 4, 4);
    memset(values, 0, points->count * sizeof *values);
    for (uint32_t size = 0; size < SPOT_SIZES; size++) {
        const float frequency = (float)(1U << size);
        locate(cells, pattern, points, frequency, frequency, OCTAVES + size);
        const float largest = (0.36F + 0.1F * cells->depth) - 0.05F * (float)size;
        for (uint32_t n = 0; n < neighbour_count(cells, 2); n++) {
            const neighbour cell = neighbour_at(cells, n, 2);
            for (size_t i = 0; i < points->count; i++) {
                const uint32_t hash = hash_of(&cell, i), more = scramble(hash);
                float offset[3];
                offset_to(offset, cells, &cell, i, hash, 0.5F);
                const float radius = largest * (1.5F * share_of(more, 0) - 0.5F);
                const float inside = radius - sqrtf(dot(offset, offset)) * (1 + 0.8F * ragged[i]);
                const float value =
                    (0.6F + 0.4F * share_of(more, 1)) *
                    tex_smoothstepf((inside + cells->texel / 4) / (0.07F + cells->texel / 2));
                values[i] = TEX_MAX(values[i], value);
            }
        }
    }
}

/* A scratch is where a thin, slightly bent disc cuts the surface. */
TEX_INLINE void add_scratches(float *restrict values, const lattice *cells, const neighbour *cell,
                              const tex_noise_points *points, float half_width) {
    const float blur = half_width + cells->texel;
    for (size_t i = 0; i < points->count; i++) {
        const uint32_t hash = hash_of(cell, i), turn = scramble(hash), more = scramble(turn);
        const float normal[3] = {points->normal[0][i], points->normal[1][i], points->normal[2][i]};
        const float axis[3] = {share_of(turn, 0) - 0.5F, share_of(turn, 1) - 0.5F,
                               (share_of(turn, 2) - 0.5F) * cells->depth};
        float offset[3];
        offset_to(offset, cells, cell, i, hash, 0.5F);
        const float square = dot(offset, offset);
        const float lean = dot(axis, normal) * cells->depth;
        const float aside =
            dot(offset, axis) / sqrtf(dot(axis, axis) - 0.99F * lean * lean + 1e-6F) +
            0.5F * (share_of(more, 0) - 0.5F) * square;
        const float radius = 0.5F - (0.35F - 0.25F * cells->depth) * share_of(more, 1);
        const float taper = tex_clampf(1 - square / (radius * radius), 0, 1);
        const float value = taper * (0.5F + 1.5F * share_of(more, 2)) * half_width / blur *
                            tex_clampf(1 - fabsf(aside) / blur, 0, 1);
        values[i] = TEX_MAX(values[i], value);
    }
}

TEX_INLINE void scratches(float *restrict values, lattice *cells, const tex_noise_pattern *pattern,
                          const tex_noise_points *points) {
    memset(values, 0, points->count * sizeof *values);
    for (uint32_t size = 0; size < SCRATCH_SIZES; size++) {
        const float frequency = 0.3F + 0.035F * (float)(size * size);
        locate(cells, pattern, points, frequency, frequency, OCTAVES + size);
        for (uint32_t n = 0; n < neighbour_count(cells, 2); n++) {
            const neighbour cell = neighbour_at(cells, n, 2);
            add_scratches(values, cells, &cell, points, 0.012F * sqrtf(frequency));
        }
    }
    for (size_t i = 0; i < points->count; i++)
        values[i] = TEX_MIN(values[i], 1);
}

TEX_INLINE void evaluate(float *restrict values, const tex_noise_pattern *pattern,
                         const tex_noise_points *points) {
    lattice cells;
    if (pattern->kind == TEX_NOISE_CELLS)
        cell_borders(values, &cells, pattern, points);
    else if (pattern->kind == TEX_NOISE_SPOTS)
        spots(values, &cells, pattern, points);
    else if (pattern->kind == TEX_NOISE_SCRATCHES)
        scratches(values, &cells, pattern, points);
    else if (pattern->kind == TEX_NOISE_STREAKS)
        clouds(values, &cells, pattern, points, 3, 0.2F);
    else
        clouds(values, &cells, pattern, points, 1, 1);
}

static void evaluate_plain(float values[TEX_NOISE_BATCH], const tex_noise_pattern *pattern,
                           const tex_noise_points *points) {
    evaluate(values, pattern, points);
}

static const tex_noise_kernels plain = {evaluate_plain};

#if TEX_HAS_AVX2
TEX_AVX2 static void evaluate_avx2(float values[TEX_NOISE_BATCH], const tex_noise_pattern *pattern,
                                   const tex_noise_points *points) {
    evaluate(values, pattern, points);
}

static const tex_noise_kernels avx2 = {evaluate_avx2};
#endif

const tex_noise_kernels *tex_noise_kernels_for(const tex_context *context) {
    return TEX_CHOOSE_KERNELS(context, &plain, &avx2, &plain);
}
