#include "core/stream.h"

#include <stdlib.h>
#include <string.h>

typedef struct tex_allocation {
    struct tex_allocation *older;
    void (*release)(void *memory);
    max_align_t memory[];
} tex_allocation;

void *tex_stream_allocate(tex_stream *stream, size_t size, void (*release)(void *memory)) {
    tex_allocation *allocation = calloc(1, sizeof *allocation + size);
    if (!allocation)
        return NULL;
    allocation->older = stream->allocations;
    allocation->release = release;
    stream->allocations = allocation;
    return allocation->memory;
}

tex_status tex_stream_keep(tex_stream *stream, void *value, size_t size,
                           void (*release)(void *value), tex_error *error) {
    void *kept = tex_stream_allocate(stream, size, release);
    if (!kept) {
        release(value);
        return TEX_FAIL_MEMORY(error);
    }
    memcpy(kept, value, size);
    return TEX_OK;
}

static void release_stream(void *stream) {
    tex_stream_close(*(tex_stream **)stream);
}

tex_status tex_stream_adopt(tex_stream *stream, tex_stream *other, tex_error *error) {
    return tex_stream_keep(stream, (void *)&other, sizeof(tex_stream *), release_stream, error);
}

const char *tex_stream_keep_text(tex_stream *stream, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = tex_stream_allocate(stream, size, NULL);
    return copy ? memcpy(copy, text, size) : NULL;
}

static void release_image(void *image) {
    tex_image_free(image);
}

tex_image *tex_stream_keep_image(tex_stream *stream) {
    return tex_stream_allocate(stream, sizeof(tex_image), release_image);
}

tex_status tex_stream_create(tex_stream **stream, const char *name, const tex_context *context,
                             tex_error *error) {
    *stream = NULL;
    const size_t name_size = strlen(name) + 1;
    tex_stream *created = malloc(sizeof *created + name_size);
    if (!created)
        return TEX_FAIL_MEMORY(error);
    *created = (tex_stream){
        .context = context ? *context : tex_context_defaults(),
        .name = memcpy(created + 1, name, name_size),
        .file = {.codec = TEX_CODEC_RAW, .levels = 1},
    };
    *stream = created;
    return TEX_OK;
}

void tex_stream_close(tex_stream *stream) {
    if (!stream)
        return;
    while (stream->allocations) {
        tex_allocation *newest = stream->allocations;
        stream->allocations = newest->older;
        if (newest->release)
            newest->release(newest->memory);
        free(newest);
    }
    free(stream->stages);
    free(stream);
}

tex_shape tex_stream_shape(const tex_stream *stream) {
    return stream->shape;
}

tex_meaning tex_stream_meaning(const tex_stream *stream) {
    return stream->meaning;
}

void tex_stream_set_meaning(tex_stream *stream, tex_meaning meaning) {
    stream->meaning = meaning;
}

/* Records `evidence` for each part of `meaning` that `given` has. */
static void take_meaning(tex_meaning *meaning, tex_meaning given, tex_evidence evidence) {
    if (given.role)
        meaning->role = given.role, meaning->evidence.role = evidence;
    if (given.encoding)
        meaning->encoding = given.encoding, meaning->evidence.encoding = evidence;
    if (given.layout)
        meaning->layout = given.layout, meaning->evidence.layout = evidence;
    if (given.green)
        meaning->green = given.green, meaning->evidence.green = evidence;
    if (given.alpha)
        meaning->alpha = given.alpha, meaning->evidence.alpha = evidence;
}

void tex_stream_state(tex_stream *stream, tex_meaning stated) {
    if (stated.cutout > 0 && stream->meaning.alpha != TEX_ALPHA_PREMULTIPLIED)
        stated.alpha = TEX_ALPHA_COVERAGE;
    if (stated.cutout > 0 || stated.alpha)
        stream->meaning.cutout = stated.cutout;
    take_meaning(&stream->meaning, stated, TEX_EVIDENCE_STATED);
}

void tex_stream_credit_file(tex_stream *stream) {
    take_meaning(&stream->meaning, stream->meaning, TEX_EVIDENCE_FILE);
}

void tex_stream_becomes(tex_stream *stream, tex_role role) {
    const bool is_color = role == TEX_ROLE_COLOR;
    stream->meaning =
        (tex_meaning){role, .encoding = is_color ? TEX_ENCODING_SRGB : TEX_ENCODING_LINEAR};
    stream->preset = NULL;
    stream->profile = NULL;
}

tex_status tex_stream_add(tex_stream *stream, tex_stage stage, tex_error *error) {
    if (stream->spent)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: the stream has already run; open a new one",
                        stream->name);
    TEX_TRY(tex_at(stream->name, tex_check_shape(stage.shape, error), error));
    tex_stage *stages = realloc(stream->stages, (stream->stage_count + 1) * sizeof *stages);
    if (!stages)
        return TEX_FAIL_MEMORY(error);
    stages[stream->stage_count++] = stage;
    stream->stages = stages;
    stream->shape = stage.shape;
    stream->image = NULL;
    stream->constant = NULL;
    stream->can_reopen = false;
    return TEX_OK;
}

/* The rows wait in `joined` while the other stream's stages use the buffers. */
static tex_status set_aside(void *place, tex_strip *strip, tex_error *error) {
    (void)error;
    strip->joined[*(const size_t *)place] = strip->scratch;
    /* A stream that has no source of its own has no rows to keep. */
    if (strip->input)
        memcpy(strip->scratch, strip->input, strip->input_size);
    return TEX_OK;
}

static tex_status swap_back(void *place, tex_strip *strip, tex_error *error) {
    strip->result = strip->joined[*(const size_t *)place];
    return set_aside(place, strip, error);
}

static size_t strip_bytes(tex_shape shape) {
    return TEX_MIN(tex_strip_rows(shape.width), shape.height) * tex_row_bytes(shape);
}

tex_status tex_stream_join(tex_stream *stream, tex_stream *other, tex_error *error) {
    const tex_shape own = stream->shape;
    if (stream->joined_count == TEX_MOST_JOINED)
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "%s: too many images are joined", stream->name);
    if (other->joined_count || other->top) {
        const tex_image *whole = NULL;
        TEX_TRY(tex_stream_snapshot(other, &whole, error));
    }
    size_t *place = tex_stream_allocate(stream, sizeof *place, NULL);
    if (!place)
        return TEX_FAIL_MEMORY(error);
    *place = stream->joined_count++;
    tex_stage stage = {set_aside, place, own, .scratch_bytes = strip_bytes(own)};
    TEX_TRY(tex_stream_add(stream, stage, error));
    for (size_t i = 0; i < other->stage_count; i++)
        TEX_TRY(tex_stream_add(stream, other->stages[i], error));
    stage = (tex_stage){swap_back, place, own, .scratch_bytes = strip_bytes(other->shape)};
    return tex_stream_add(stream, stage, error);
}

static tex_status lend_rows(void *image, tex_strip *strip, tex_error *error) {
    (void)error;
    strip->result = tex_image_row(image, strip->first_row);
    return TEX_OK;
}

tex_status tex_stream_restart(tex_stream *stream, const tex_image *image, tex_error *error) {
    stream->stage_count = stream->joined_count = 0;
    stream->spent = false;
    stream->image = stream->top = NULL;
    if (!image)
        return TEX_OK;
    tex_image *borrowed = tex_stream_allocate(stream, sizeof *borrowed, NULL);
    if (!borrowed)
        return TEX_FAIL_MEMORY(error);
    *borrowed = *image;
    const tex_stage source = {.run = lend_rows, .state = borrowed, .shape = image->shape};
    TEX_TRY(tex_stream_add(stream, source, error));
    stream->image = borrowed;
    return TEX_OK;
}

tex_status tex_stream_from_image(tex_stream **stream, const tex_image *image,
                                 const tex_context *context, tex_error *error) {
    *stream = NULL;
    TEX_TRY(tex_check_image(image, error));
    TEX_TRY(tex_stream_create(stream, "image", context, error));
    (*stream)->meaning = image->meaning;
    return tex_stream_unless_failed(stream, tex_stream_restart(*stream, image, error));
}

typedef struct sample_change {
    tex_shape from;
    tex_sample to;
} sample_change;

static tex_status change_samples(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const sample_change *change = state;
    const size_t count = (size_t)change->from.width * change->from.channels;
    const uint8_t *input = strip->input;
    uint8_t *output = strip->output;
    for (uint32_t y = 0; y < strip->rows; y++) {
        tex_load_samples(strip->scratch, input, count, change->from.sample);
        tex_store_samples(output, strip->scratch, count, change->to);
        input += count * tex_sample_bytes(change->from.sample);
        output += count * tex_sample_bytes(change->to);
    }
    return TEX_OK;
}

tex_status tex_stream_to_sample(tex_stream *stream, tex_sample sample, tex_error *error) {
    if (stream->shape.sample == sample)
        return TEX_OK;
    sample_change *change = tex_stream_allocate(stream, sizeof *change, NULL);
    if (!change)
        return TEX_FAIL_MEMORY(error);
    *change = (sample_change){stream->shape, sample};
    tex_stage stage = {.run = change_samples, .state = change, .shape = stream->shape};
    stage.shape.sample = sample;
    stage.scratch_bytes = (size_t)stage.shape.width * stage.shape.channels * sizeof(float);
    return tex_stream_add(stream, stage, error);
}

static tex_status keep_rows(void *image, tex_strip *strip, tex_error *error) {
    (void)error;
    memcpy(tex_image_row(image, strip->first_row), strip->input, strip->input_size);
    return TEX_OK;
}

tex_status tex_stream_collect(tex_stream *stream, tex_image *image, tex_error *error) {
    TEX_TRY(tex_image_create(image, stream->shape, error));
    image->meaning = stream->meaning;
    const tex_stage sink = {.run = keep_rows, .state = image, .shape = stream->shape};
    tex_status status = tex_stream_add(stream, sink, error);
    if (status == TEX_OK)
        status = tex_stream_run(stream, error);
    if (status != TEX_OK)
        tex_image_free(image);
    return status;
}

tex_status tex_stream_peek(tex_stream *stream, size_t pixels, const tex_image **top,
                           tex_error *error) {
    *top = stream->image;
    if (!*top && stream->top_stages == stream->stage_count)
        *top = stream->top;
    if (*top)
        return TEX_OK;
    tex_shape shape = stream->shape;
    const size_t strip_rows = tex_strip_rows(shape.width);
    const size_t rows = TEX_MAX(pixels / shape.width, stream->top ? stream->top->shape.height : 1);
    const size_t strips = (rows - 1) / strip_rows + 1;
    shape.height = (uint32_t)TEX_MIN(strips * strip_rows, shape.height);
    tex_image *kept = tex_stream_keep_image(stream);
    TEX_TRY(kept ? tex_image_create(kept, shape, error) : TEX_FAIL_MEMORY(error));
    const bool can_reopen = stream->can_reopen;
    TEX_TRY(tex_stream_add(stream, (tex_stage){keep_rows, kept, .shape = stream->shape}, error));
    const tex_status status = tex_run_strips(stream, strips, error);
    stream->spent = status != TEX_OK;
    stream->can_reopen = can_reopen;
    stream->top_stages = --stream->stage_count;
    *top = stream->top = kept;
    return status;
}

tex_status tex_stream_snapshot(tex_stream *stream, const tex_image **image, tex_error *error) {
    *image = NULL;
    if (!stream->image) {
        tex_image *kept = tex_stream_keep_image(stream);
        if (!kept)
            return TEX_FAIL_MEMORY(error);
        TEX_TRY(tex_stream_collect(stream, kept, error));
        TEX_TRY(tex_stream_restart(stream, kept, error));
    }
    *image = stream->image;
    return TEX_OK;
}

tex_status tex_stream_unless_failed(tex_stream **stream, tex_status status) {
    if (status != TEX_OK) {
        tex_stream_close(*stream);
        *stream = NULL;
    }
    return status;
}

tex_status tex_stream_finish(tex_stream *stream, tex_status status, tex_image *image,
                             tex_error *error) {
    /* Set last, so that the output may be the struct that held the input. */
    tex_image result = {0};
    if (status == TEX_OK)
        status = tex_stream_collect(stream, &result, error);
    tex_stream_close(stream);
    *image = result;
    return status;
}
