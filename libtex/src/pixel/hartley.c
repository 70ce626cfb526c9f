/* Half of the lines ride as the real parts of a complex FFT, and half as the imaginary. The FFT is
 * Stockham's, by way of Bluestein's convolution (1970) where the length has a large prime factor.
 * The cosine transform is Makhoul's (1980). */
#include "pixel/hartley.h"

#include "core/cpu.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_RADIX = 13 };

typedef float lanes __attribute__((vector_size(TEX_HARTLEY_LINES * 2), aligned(4), may_alias));

typedef struct __attribute__((may_alias)) complex_lanes {
    lanes re, im;
} complex_lanes;

typedef struct phasor {
    float re, im;
} phasor;

struct tex_hartley {
    size_t length;
    size_t padded; /* the FFT's length, which is greater for Bluestein's method */
    bool mirrored;
    phasor *roots;          /* of unity, `padded` of them */
    phasor *chirp;          /* Bluestein's, `length` long */
    phasor *chirp_spectrum; /* `padded` long */
    phasor *half_steps;     /* Makhoul's, `length` long */
    void (*transform)(const tex_hartley *plan, complex_lanes *values, complex_lanes *spare);
};

static phasor phasor_at(double turns) {
    return (phasor){(float)cos(2 * TEX_PI * turns), (float)sin(2 * TEX_PI * turns)};
}

TEX_INLINE void rotate(complex_lanes *result, const complex_lanes *value, phasor by) {
    *result = (complex_lanes){value->re * by.re - value->im * by.im,
                              value->re * by.im + value->im * by.re};
}

static size_t next_radix(size_t length) {
    size_t radix = length % 4 == 0 ? 4 : 2;
    while (length % radix != 0)
        radix++;
    return radix;
}

static bool has_small_factors(size_t length) {
    while (length > 1 && next_radix(length) <= LARGEST_RADIX)
        length /= next_radix(length);
    return length == 1;
}

TEX_INLINE void radix4_pass(complex_lanes *to, const complex_lanes *from, size_t stride,
                            const tex_hartley *plan) {
    const size_t part = plan->padded / 4;
    for (size_t first = 0; first < part; first += stride) {
        const phasor twiddles[] = {plan->roots[first], plan->roots[2 * first],
                                   plan->roots[3 * first]};
        for (size_t i = 0; i < stride; i++) {
            const complex_lanes *a = from + first + i, *b = a + part, *c = b + part, *d = c + part;
            const complex_lanes even = {a->re + c->re, a->im + c->im};
            const complex_lanes odd = {b->re + d->re, b->im + d->im};
            const complex_lanes gap = {a->re - c->re, a->im - c->im};
            const complex_lanes turned = {b->im - d->im, d->re - b->re};
            complex_lanes *out = to + 4 * first + i;
            *out = (complex_lanes){even.re + odd.re, even.im + odd.im};
            rotate(out + stride, &(complex_lanes){gap.re + turned.re, gap.im + turned.im},
                   twiddles[0]);
            rotate(out + 2 * stride, &(complex_lanes){even.re - odd.re, even.im - odd.im},
                   twiddles[1]);
            rotate(out + 3 * stride, &(complex_lanes){gap.re - turned.re, gap.im - turned.im},
                   twiddles[2]);
        }
    }
}

TEX_INLINE void any_radix_pass(complex_lanes *to, const complex_lanes *from, size_t stride,
                               size_t radix, const tex_hartley *plan) {
    const size_t part = plan->padded / radix;
    for (size_t first = 0; first < part; first += stride) {
        for (size_t i = 0; i < stride; i++) {
            for (size_t k = 0; k < radix; k++) {
                complex_lanes sum = from[first + i];
                for (size_t j = 1, root = k; j < radix; j++) {
                    complex_lanes term;
                    rotate(&term, &from[first + i + j * part], plan->roots[root * part]);
                    sum = (complex_lanes){sum.re + term.re, sum.im + term.im};
                    root += root + k < radix ? k : k - radix;
                }
                rotate(&to[radix * first + i + k * stride], &sum, plan->roots[first * k]);
            }
        }
    }
}

TEX_INLINE void fft(const tex_hartley *plan, complex_lanes *values, complex_lanes *spare) {
    complex_lanes *const buffers[] = {values, spare};
    size_t passes = 0;
    for (size_t stride = 1; stride < plan->padded; passes++) {
        const size_t radix = next_radix(plan->padded / stride);
        if (radix == 4)
            radix4_pass(buffers[1 - passes % 2], buffers[passes % 2], stride, plan);
        else
            any_radix_pass(buffers[1 - passes % 2], buffers[passes % 2], stride, radix, plan);
        stride *= radix;
    }
    if (passes % 2)
        memcpy(values, spare, plan->padded * sizeof *values);
}

/* The second FFT stands in for an inverse one, so its result is read backwards. */
TEX_INLINE void bluestein(const tex_hartley *plan, complex_lanes *values, complex_lanes *spare) {
    const size_t length = plan->length;
    for (size_t i = 0; i < length; i++)
        rotate(&values[i], &values[i], plan->chirp[i]);
    memset(values + length, 0, (plan->padded - length) * sizeof *values);
    fft(plan, values, spare);
    for (size_t i = 0; i < plan->padded; i++)
        rotate(&values[i], &values[i], plan->chirp_spectrum[i]);
    fft(plan, values, spare);
    for (size_t i = 1; i < length; i++)
        rotate(&values[i], &values[plan->padded - i], plan->chirp[i]);
}

TEX_INLINE void hartley(const tex_hartley *plan, complex_lanes *values, complex_lanes *spare) {
    if (plan->chirp)
        bluestein(plan, values, spare);
    else
        fft(plan, values, spare);
    for (size_t low = 1, high = plan->length - 1; low < high; low++, high--) {
        const complex_lanes a = values[low], b = values[high];
        const complex_lanes sum = {(a.re + b.re) * 0.5F, (a.im + b.im) * 0.5F};
        const complex_lanes gap = {(a.re - b.re) * 0.5F, (a.im - b.im) * 0.5F};
        values[low] = (complex_lanes){sum.re - gap.im, sum.im + gap.re};
        values[high] = (complex_lanes){sum.re + gap.im, sum.im - gap.re};
    }
}

static void hartley_plain(const tex_hartley *plan, complex_lanes *values, complex_lanes *spare) {
    hartley(plan, values, spare);
}

#if TEX_HAS_AVX2
TEX_AVX2 static void hartley_avx2(const tex_hartley *plan, complex_lanes *values,
                                  complex_lanes *spare) {
    hartley(plan, values, spare);
}
#endif

static tex_status plan_bluestein(tex_hartley *plan, tex_error *error) {
    const size_t length = plan->length;
    const size_t padded = plan->padded;
    plan->chirp = malloc(length * sizeof *plan->chirp);
    plan->chirp_spectrum = malloc(padded * sizeof *plan->chirp_spectrum);
    complex_lanes *room = calloc(2 * padded, sizeof *room);
    const bool allocated = plan->chirp && plan->chirp_spectrum && room;
    for (size_t i = 0; allocated && i < length; i++) {
        plan->chirp[i] = phasor_at(-(double)((uint64_t)i * i % (2 * length)) / 2 / (double)length);
        room[i].re[0] = plan->chirp[i].re / (float)padded;
        room[i].im[0] = -plan->chirp[i].im / (float)padded;
        room[i ? padded - i : 0] = room[i];
    }
    if (allocated)
        fft(plan, room, room + padded);
    for (size_t i = 0; allocated && i < padded; i++)
        plan->chirp_spectrum[i] = (phasor){room[i].re[0], room[i].im[0]};
    free(room);
    return allocated ? TEX_OK : TEX_FAIL_MEMORY(error);
}

/* Count phasors, `step` turns apart from `start`. */
static phasor *list_phasors(size_t count, double start, double step) {
    phasor *list = malloc(count * sizeof *list);
    for (size_t i = 0; list && i < count; i++)
        list[i] = phasor_at(start + step * (double)i);
    return list;
}

tex_status tex_hartley_create(tex_hartley **created, uint32_t length, tex_edge edge,
                              const tex_context *context, tex_error *error) {
    tex_hartley *plan = *created = malloc(sizeof *plan);
    if (!plan)
        return TEX_FAIL_MEMORY(error);
    *plan = (tex_hartley){
        length, length, edge == TEX_EDGE_CLAMP,
        .transform = TEX_CHOOSE_KERNELS(context, hartley_plain, hartley_avx2, hartley_plain)};
    if (!has_small_factors(length)) {
        plan->padded = 1;
        while (plan->padded < 2 * plan->length)
            plan->padded *= 2;
    }
    plan->roots = list_phasors(plan->padded, 0, -1 / (double)plan->padded);
    plan->half_steps = list_phasors(length, 1.0 / 8, 0.25 / length);
    if (!plan->roots || !plan->half_steps)
        return TEX_FAIL_MEMORY(error);
    return plan->padded > length ? plan_bluestein(plan, error) : TEX_OK;
}

void tex_hartley_free(tex_hartley *plan) {
    if (!plan)
        return;
    free(plan->roots);
    free(plan->chirp);
    free(plan->chirp_spectrum);
    free(plan->half_steps);
    free(plan);
}

size_t tex_hartley_room(const tex_hartley *plan) {
    return 2 * plan->padded;
}

double tex_hartley_frequency(const tex_hartley *plan, uint32_t index) {
    return (plan->mirrored ? TEX_PI : 2 * TEX_PI) * index / (double)plan->length;
}

/* Between Hartley and cosine coefficients, either way: a reflection is its own inverse. */
static void reflect(const tex_hartley *plan, complex_lanes *values) {
    for (size_t low = 1, high = plan->length - 1; low < high; low++, high--) {
        const complex_lanes a = values[low], b = values[high];
        const phasor by = plan->half_steps[low];
        values[low] = (complex_lanes){a.re * by.re + b.re * by.im, a.im * by.re + b.im * by.im};
        values[high] = (complex_lanes){a.re * by.im - b.re * by.re, a.im * by.im - b.im * by.re};
    }
}

/* The even pixels go first, and then the odd ones backwards. */
static size_t folded_index(size_t index, size_t length) {
    return index % 2 ? length - 1 - index / 2 : index / 2;
}

void tex_hartley_forward(const tex_hartley *plan, tex_line_values *room) {
    complex_lanes *values = (complex_lanes *)room;
    complex_lanes *spare = values + plan->padded;
    if (plan->mirrored) {
        memcpy(spare, values, plan->length * sizeof *values);
        for (size_t i = 0; i < plan->length; i++)
            values[folded_index(i, plan->length)] = spare[i];
    }
    plan->transform(plan, values, spare);
    if (plan->mirrored)
        reflect(plan, values);
}

void tex_hartley_backward(const tex_hartley *plan, tex_line_values *room) {
    complex_lanes *values = (complex_lanes *)room;
    complex_lanes *spare = values + plan->padded;
    if (plan->mirrored)
        reflect(plan, values);
    plan->transform(plan, values, spare);
    if (plan->mirrored) {
        memcpy(spare, values, plan->length * sizeof *values);
        for (size_t i = 0; i < plan->length; i++)
            values[i] = spare[folded_index(i, plan->length)];
    }
}
