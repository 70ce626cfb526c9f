#include "render/canvas.h"

#include "platform/system.h"
#include "render/colors.h"

#include <string.h>

enum { FIRST_CAPACITY = 1 << 16, PATCH_BYTES = _Alignof(tex_surfaces) };

void tex_kept_spans_free(tex_kept_spans *kept) {
    tex_aligned_free(kept->bytes);
    *kept = (tex_kept_spans){0};
}

/* NULL if nothing is being kept. */
static void *keep(tex_kept_spans *kept, size_t bytes) {
    if (kept && kept->limit && kept->size + bytes > kept->limit)
        kept->incomplete = true;
    if (!kept || kept->incomplete)
        return NULL;
    /* The last record, too, is read as a whole struct. */
    if (kept->size + sizeof(tex_surfaces) > kept->capacity) {
        const size_t capacity = TEX_MAX(2 * kept->capacity, FIRST_CAPACITY);
        char *larger = tex_aligned_alloc(_Alignof(tex_surfaces), capacity);
        kept->incomplete = !larger;
        if (!larger)
            return NULL;
        if (kept->size)
            memcpy(larger, kept->bytes, kept->size);
        tex_aligned_free(kept->bytes);
        kept->bytes = larger;
        kept->capacity = capacity;
    }
    kept->size += bytes;
    return kept->bytes + kept->size - bytes;
}

static size_t bytes_of(const tex_frame *frame, const tex_span *span) {
    return tex_surfaces_bytes(frame->materials[span->material].surface.all_planes);
}

void tex_canvas_clear(const tex_canvas *canvas, uint32_t rows) {
    const tex_frame *frame = canvas->frame;
    const size_t row_bytes = tex_row_bytes(frame->shape);
    tex_fill_pixels(canvas->pixels, frame->shape.width, frame->background, frame->shape.sample);
    for (uint32_t row = 1; row < rows; row++)
        memcpy(canvas->pixels + row * row_bytes, canvas->pixels, row_bytes);
}

void tex_canvas_begin(tex_canvas *canvas, tex_patch patch) {
    canvas->patch = patch;
    canvas->patch_offset = canvas->kept ? canvas->kept->size : 0;
    keep(canvas->kept, PATCH_BYTES);
}

tex_surfaces *tex_canvas_room(tex_canvas *canvas, const tex_span *span) {
    tex_surfaces *room = keep(canvas->kept, bytes_of(canvas->frame, span));
    room = room ? room : &canvas->passing;
    room->span = *span;
    canvas->patch.span_count++;
    return room;
}

static uint8_t bit_of_run(const tex_span *span, size_t run) {
    return (uint8_t)(1U << span->column[run] / TEX_RUN);
}

static void clear_run(tex_sums *sums, size_t column) {
    for (size_t c = 0; c < 3; c++)
        memset(&sums->color[c][column], 0, sizeof(float[TEX_RUN]));
    memset(&sums->hits[column], 0, sizeof(float[TEX_RUN]));
}

void tex_canvas_add(tex_canvas *canvas, const tex_surfaces *surfaces) {
    const tex_span *span = &surfaces->span;
    const size_t runs = span->runs;
    uint8_t summed = 0;
    for (size_t run = 0; run < runs; run++)
        summed |= canvas->summed[span->row[run]] & bit_of_run(span, run);
    for (size_t run = 0; run < runs; run++) {
        if (summed && !(canvas->summed[span->row[run]] & bit_of_run(span, run)))
            clear_run(&canvas->sums[span->row[run]], span->column[run]);
        canvas->summed[span->row[run]] |= bit_of_run(span, run);
    }
    canvas->frame->kernels->light(canvas->frame, surfaces, !summed, canvas->sums);
}

static void resolve_runs(const tex_canvas *canvas, uint32_t row, uint32_t first, uint32_t runs) {
    const tex_frame *frame = canvas->frame;
    const size_t pixel_bytes = tex_pixel_bytes(frame->shape);
    const uint32_t column = first * TEX_RUN;
    const size_t y = canvas->patch.top + row - canvas->first_row;
    char *pixels =
        canvas->pixels + (y * frame->shape.width + canvas->patch.left + column) * pixel_bytes;
    const bool whole = column + runs * TEX_RUN <= canvas->patch.width;
    uint16_t overlong[4 * TEX_SPAN];
    frame->kernels->resolve(frame, &canvas->sums[row], column, runs,
                            whole ? pixels : (void *)overlong);
    if (!whole)
        memcpy(pixels, overlong, (canvas->patch.width - column) * pixel_bytes);
}

static void resolve_patch(tex_canvas *canvas) {
    static const uint8_t none[TEX_PATCH_ROWS];
    for (uint32_t row = 0; memcmp(canvas->summed, none, sizeof none) != 0; row++) {
        for (unsigned left = canvas->summed[row]; left;) {
            const uint32_t first = (uint32_t)__builtin_ctz(left);
            const uint32_t runs = (uint32_t)__builtin_ctz(~(left >> first));
            resolve_runs(canvas, row, first, runs);
            left &= ~0U << (first + runs);
        }
        canvas->summed[row] = 0;
    }
}

void tex_canvas_end(tex_canvas *canvas) {
    if (canvas->kept && !canvas->kept->incomplete)
        memcpy(canvas->kept->bytes + canvas->patch_offset, &canvas->patch, sizeof canvas->patch);
    resolve_patch(canvas);
}

void tex_canvas_relight(tex_canvas *canvas, const tex_kept_spans *kept) {
    for (size_t offset = 0; offset < kept->size;) {
        canvas->patch = *(const tex_patch *)(kept->bytes + offset);
        offset += PATCH_BYTES;
        for (uint32_t i = 0; i < canvas->patch.span_count; i++) {
            const tex_surfaces *surfaces = (const tex_surfaces *)(kept->bytes + offset);
            tex_canvas_add(canvas, surfaces);
            offset += bytes_of(canvas->frame, &surfaces->span);
        }
        resolve_patch(canvas);
    }
}

/* `x` and `y` count from the patch's corner. */
static bool find_hit(const tex_span *span, uint32_t x, uint32_t y, size_t *place) {
    for (size_t run = 0; run < span->runs; run++) {
        *place = run * TEX_RUN + x % TEX_RUN;
        if (span->row[run] == y && span->column[run] == x - x % TEX_RUN && span->hits >> *place & 1)
            return true;
    }
    return false;
}

const tex_surfaces *tex_kept_spans_find(const tex_kept_spans *kept, const tex_frame *frame,
                                        uint32_t x, uint32_t y, size_t *place) {
    for (size_t offset = 0; offset < kept->size;) {
        const tex_patch *patch = (const tex_patch *)(kept->bytes + offset);
        offset += PATCH_BYTES;
        for (uint32_t i = 0; i < patch->span_count; i++) {
            const tex_surfaces *surfaces = (const tex_surfaces *)(kept->bytes + offset);
            if (find_hit(&surfaces->span, x - patch->left, y - patch->top, place))
                return surfaces;
            offset += bytes_of(frame, &surfaces->span);
        }
    }
    return NULL;
}
