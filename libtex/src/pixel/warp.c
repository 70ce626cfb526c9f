#include "pixel/warp.h"

#include "core/cpu.h"
#include "pixel/between.h"
#include "pixel/layout.h"

#include <math.h>
#include <string.h>

/* The warp is exact at every so many pixels of a row, and straight between them. */
enum { SEGMENT = 16 };

typedef float floats __attribute__((vector_size(16)));
typedef int32_t integers __attribute__((vector_size(16)));
typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint16_t words __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

static tex_point bend_place(const tex_bend *bend, tex_point place, double along, double other) {
    if (bend->period <= 0)
        return place;
    const tex_between at =
        tex_between_at(other / bend->span * TEX_BEND_KNOTS, TEX_BEND_KNOTS, bend->edge);
    const tex_point a = bend->shifts[at.before], b = bend->shifts[at.after];
    const double weight = (along - 0.5) / bend->period;
    return (tex_point){place.x + weight * (a.x + (b.x - a.x) * at.share),
                       place.y + weight * (a.y + (b.y - a.y) * at.share)};
}

tex_point tex_warp_place(const tex_warp *warp, tex_point place) {
    place = bend_place(&warp->down, place, place.y, place.x);
    return tex_project(&warp->view, bend_place(&warp->across, place, place.x, place.y));
}

/* For the centre of a pixel of the result, in the source's pixels from its first one's centre. */
static tex_point source_of(const tex_warper *warper, uint32_t x, uint32_t y) {
    const tex_point unit = tex_warp_place(
        &warper->warp, (tex_point){(x + 0.5) / warper->width, (y + 0.5) / warper->height});
    return (tex_point){tex_clamp(unit.x, -1, 2) * warper->source.shape.width - 0.5,
                       tex_clamp(unit.y, -1, 2) * warper->source.shape.height - 0.5};
}

static size_t mirrored(int32_t index, uint32_t size) {
    const uint32_t place = tex_edge_index(index, 2 * size, TEX_EDGE_WRAP);
    return place < size ? place : 2 * size - 1 - place;
}

TEX_INLINE floats catmull_rom(float t) {
    const floats cubic = {-0.5F, 1.5F, -1.5F, 0.5F}, square = {1, -2.5F, 2, -0.5F};
    return ((cubic * t + square) * t + (floats){-0.5F, 0, 0.5F, 0}) * t + (floats){0, 1, 0, 0};
}

/* Interleaving with zeros is the widening that compilers turn into one instruction. */
TEX_INLINE words widen(uint64_t eight) {
    return (words)__builtin_shufflevector((bytes)(halves){eight}, (bytes){0}, 0, 16, 1, 17, 2, 18,
                                          3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

TEX_INLINE floats first_four(words wide) {
    return __builtin_convertvector(
        (integers)__builtin_shufflevector(wide, (words){0}, 0, 8, 1, 9, 2, 10, 3, 11), floats);
}

/* Photographs are 8-bit RGB, so that goes down two pixels at once, with weights of 7 bits. The
 * sums are offset to stay positive, since Catmull-Rom overshoots. */
TEX_INLINE floats mix_rgb8(const uint8_t *pixels, size_t step, floats across, floats down) {
    enum { ONE = 128, OFFSET = 64 };
    const integers weights =
        __builtin_convertvector(down * (float)ONE + (ONE + 0.5F), integers) - ONE;
    const int32_t rows[4] = {weights[0], ONE - weights[0] - weights[2] - weights[3], weights[2],
                             weights[3]};
    floats sum = {0};
    for (size_t pair = 0; pair < 2; pair++) {
        words both = (words){0} + OFFSET * ONE;
        for (size_t row = 0; row < 4; row++) {
            uint64_t stored = 0;
            memcpy(&stored, pixels + row * step + pair * 6, sizeof stored);
            both += widen(stored) * (uint16_t)rows[row];
        }
        const words next = __builtin_shufflevector(both, (words){0}, 3, 4, 5, 6, 7, 8, 9, 10);
        sum += first_four(both) * across[2 * pair] + first_four(next) * across[2 * pair + 1];
    }
    return sum * (1.0F / ONE) - (float)OFFSET;
}

/* Four samples as stored. Those past the pixel's own channels are never used. */
TEX_INLINE floats load_four(const uint8_t *pixel, tex_sample sample) {
    if (sample == TEX_SAMPLE_F32) {
        floats values;
        memcpy(&values, pixel, sizeof values);
        return values;
    }
    uint64_t stored = 0;
    memcpy(&stored, pixel, 4 * tex_sample_bytes(sample));
    const words wide = sample == TEX_SAMPLE_U8 ? widen(stored) : (words)(halves){stored};
    return first_four(wide);
}

TEX_INLINE floats interpolate(const tex_image *source, tex_point place, tex_sample sample) {
    const tex_shape shape = source->shape;
    const int32_t x = (int32_t)(place.x + 2 * TEX_MAX_SIDE) - 2 * TEX_MAX_SIDE;
    const int32_t y = (int32_t)(place.y + 2 * TEX_MAX_SIDE) - 2 * TEX_MAX_SIDE;
    const floats across = catmull_rom((float)(place.x - x));
    const floats down = catmull_rom((float)(place.y - y));
    const size_t size = shape.channels * tex_sample_bytes(sample);
    const uint8_t *pixels = source->pixels;
    size_t step = shape.width * size;
    uint8_t border[(16 + 1) * sizeof(floats)];
    /* The row to spare keeps load_four within the picture. */
    if (x >= 1 && y >= 1 && x + 2 < (int32_t)shape.width && y + 3 < (int32_t)shape.height) {
        pixels += (size_t)(y - 1) * step + (size_t)(x - 1) * size;
    } else {
        memset(border, 0, sizeof border);
        for (int32_t i = 0; i < 16; i++)
            memcpy(border + (size_t)i * size,
                   pixels + mirrored(y - 1 + i / 4, shape.height) * step +
                       mirrored(x - 1 + i % 4, shape.width) * size,
                   size);
        pixels = border;
        step = 4 * size;
    }
    if (sample == TEX_SAMPLE_U8 && shape.channels == 3)
        return mix_rgb8(pixels, step, across, down);
    floats sum = {0};
    for (size_t i = 0; i < 4; i++, pixels += size)
        sum += (load_four(pixels, sample) * down[0] + load_four(pixels + step, sample) * down[1] +
                (load_four(pixels + 2 * step, sample) * down[2] +
                 load_four(pixels + 3 * step, sample) * down[3])) *
               across[i];
    return sum;
}

TEX_INLINE void sample_line(uint8_t *restrict pixels, const tex_image *source, tex_point start,
                            tex_point step, uint32_t first, uint32_t count, tex_sample sample) {
    const uint32_t channels = source->shape.channels;
    const int32_t max = sample == TEX_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
    for (uint32_t i = first; i < first + count; i++) {
        const floats values =
            interpolate(source, (tex_point){start.x + step.x * i, start.y + step.y * i}, sample);
        integers codes = (integers)values;
        if (sample != TEX_SAMPLE_F32) {
            codes = __builtin_convertvector(values + 0.5F, integers);
            codes = ((codes & (codes > 0)) | (codes > max)) & max;
        }
        /* Little-endian, as every platform is. */
        for (uint32_t c = 0; c < channels; c++, pixels += tex_sample_bytes(sample)) {
            const int32_t code = codes[c];
            memcpy(pixels, &code, tex_sample_bytes(sample));
        }
    }
}

static void copy_line(uint8_t *pixels, const tex_image *source, tex_point start, tex_point step,
                      uint32_t first, uint32_t count) {
    const size_t size = tex_pixel_bytes(source->shape), line = tex_row_bytes(source->shape);
    for (uint32_t i = first; i < first + count; i++, pixels += size)
        memcpy(pixels,
               (const uint8_t *)source->pixels +
                   mirrored((int32_t)(start.y + step.y * i + 0.5), source->shape.height) * line +
                   mirrored((int32_t)(start.x + step.x * i + 0.5), source->shape.width) * size,
               size);
}

static void turn_folded_normals(void *pixels, uint32_t count, tex_normal_form form, double angle) {
    tex_normal_batch batch;
    tex_load_batch(&batch, pixels, count, form, TEX_READ_CENTERED);
    for (size_t i = 0; i < count; i++) {
        const double x = batch.x[i], y = batch.y[i];
        batch.x[i] = x * cos(angle) - y * sin(angle);
        batch.y[i] = x * sin(angle) + y * cos(angle);
    }
    tex_store_batch(pixels, &batch, form);
}

/* Anticlockwise. Channels that hold something else stay as they are. */
static void turn_normals(void *pixels, uint32_t count, const tex_warper *warper, double angle) {
    const tex_shape shape = warper->source.shape;
    const tex_layout layout = tex_layout_or_rgb(warper->meaning.layout);
    const tex_normal_form form = tex_normal_form_of(shape, layout, warper->meaning.green, NULL);
    if (tex_layout_is_octahedral(layout)) {
        turn_folded_normals(pixels, count, form, angle);
        return;
    }
    const float cosine = (float)cos(angle), sine = (float)sin(form.green_down ? -angle : angle);
    const uint32_t x_channel = layout == TEX_LAYOUT_AG && shape.channels == 4 ? 3 : 0;
    float values[SEGMENT * TEX_MAX_CHANNELS];
    tex_load_samples(values, pixels, (size_t)count * shape.channels, shape.sample);
    for (float *pixel = values; pixel < values + (size_t)count * shape.channels;
         pixel += shape.channels) {
        const float x = pixel[x_channel] - 0.5F, y = pixel[1] - 0.5F, z = pixel[2] - 0.5F;
        /* Interpolation changes a unit vector's length a little. A blue of data changes it more. */
        const float length = 2 * sqrtf(x * x + y * y + z * z);
        const bool is_unit =
            layout == TEX_LAYOUT_RGB && !warper->warp.copies && fabsf(length - 1) < 0.3F;
        const float scale = is_unit ? 1 / length : 1;
        pixel[x_channel] = 0.5F + (x * cosine - y * sine) * scale;
        pixel[1] = 0.5F + (x * sine + y * cosine) * scale;
        pixel[2] = is_unit ? 0.5F + z * scale : pixel[2];
    }
    tex_store_samples(pixels, values, (size_t)count * shape.channels, shape.sample);
}

void tex_warp_pixels(const tex_warper *warper, uint32_t x, uint32_t y, uint32_t count,
                     void *pixels) {
    const tex_image *source = &warper->source;
    const bool turns = warper->meaning.role == TEX_ROLE_NORMAL && !warper->warp.keeps_vectors &&
                       source->shape.channels >= 3;
    uint32_t first = x % SEGMENT;
    tex_point start = source_of(warper, x -= first, y);
    for (uint8_t *output = pixels; count > 0; x += SEGMENT, first = 0) {
        const uint32_t length = TEX_MIN(count, SEGMENT - first);
        const uint32_t reach = TEX_MIN(SEGMENT, TEX_MAX(warper->width - 1 - x, 1));
        const tex_point end = source_of(warper, x + reach, y);
        const tex_point step = {(end.x - start.x) / reach, (end.y - start.y) / reach};
        if (warper->warp.copies)
            copy_line(output, source, start, step, first, length);
        else if (source->shape.sample == TEX_SAMPLE_U8 && source->shape.channels == 3)
            sample_line(output,
                        &(tex_image){{source->shape.width, source->shape.height, 3, TEX_SAMPLE_U8},
                                     .pixels = source->pixels},
                        start, step, first, length, TEX_SAMPLE_U8);
        else if (source->shape.sample == TEX_SAMPLE_U8)
            sample_line(output, source, start, step, first, length, TEX_SAMPLE_U8);
        else if (source->shape.sample == TEX_SAMPLE_U16)
            sample_line(output, source, start, step, first, length, TEX_SAMPLE_U16);
        else
            sample_line(output, source, start, step, first, length, TEX_SAMPLE_F32);
        if (turns) {
            const tex_point below = source_of(warper, x, y + 1);
            /* The rotation that is nearest to the warp. */
            turn_normals(output, length, warper,
                         atan2(step.y - (below.x - start.x), step.x + (below.y - start.y)));
        }
        output += length * tex_pixel_bytes(source->shape);
        count -= length;
        start = end;
    }
}

static tex_status warp_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tex_warper *warper = state;
    const size_t row_bytes = warper->width * tex_pixel_bytes(warper->source.shape);
    for (uint32_t y = 0; y < strip->rows; y++)
        tex_warp_pixels(warper, 0, strip->first_row + y, warper->width,
                        (uint8_t *)strip->output + y * row_bytes);
    return TEX_OK;
}

tex_status tex_stream_warp(tex_stream *stream, const tex_warp *warp, uint32_t width,
                           uint32_t height, tex_error *error) {
    TEX_TRY(tex_at(stream->name, tex_check_size(width, height, error), error));
    tex_warper *warper = tex_stream_allocate(stream, sizeof *warper, NULL);
    if (!warper)
        return TEX_FAIL_MEMORY(error);
    const tex_image *source = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &source, error));
    *warper = (tex_warper){*warp, *source, stream->meaning, width, height};
    const tex_shape shape = {width, height, source->shape.channels, source->shape.sample};
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    stream->preset = NULL;
    return tex_stream_add(stream, (tex_stage){warp_strip, warper, .shape = shape}, error);
}

tex_status tex_warp_image(tex_image *warped, const tex_image *image, const tex_warp *warp,
                          uint32_t width, uint32_t height, const tex_context *context,
                          tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_from_image(&stream, image, context, error);
    if (status == TEX_OK) {
        stream->meaning = (tex_meaning){.role = TEX_ROLE_DATA};
        status = tex_stream_warp(stream, warp, width, height, error);
    }
    return tex_stream_finish(stream, status, warped, error);
}
