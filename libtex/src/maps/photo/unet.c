/* A U-Net (Ronneberger, Fischer and Brox, 2015) of four levels, whose skip connections add.
 * tools/learn/network.py is the same network, and writes weights.bin in the order of `layers`. */
#include "maps/photo/unet.h"

#include "core/embedded.h"
#include "core/parallel.h"
#include "maps/photo/convolve.h"

#include <stdlib.h>

enum { GROUP = TEX_CHANNEL_GROUP, MOST_CHANNELS = 64, BLOCK_PIXELS = 4 };

/* Two for each level, and the means of the deepest. */
typedef enum slot { A1, B1, A2, B2, A3, B3, A4, B4, MEAN, GLOBAL, SLOT_COUNT } slot;

typedef enum finish {
    LINEAR,
    RECTIFY,
    RESIDUAL, /* add the input, then rectify */
    SPREAD    /* add each cell to all the cells of the output that it covers */
} finish;

typedef struct layer {
    slot from, to;
    uint8_t inputs, outputs, side, stride;
    finish finish;
    slot mean_of; /* what fills MEAN, if that is the input */
} layer;

static const layer layers[] = {
    {B1, A1, 16, 16, 3, 1, .finish = RECTIFY},  {A1, B2, 16, 32, 3, 2, .finish = RECTIFY},
    {B2, A2, 32, 32, 3, 1, .finish = RESIDUAL}, {A2, B3, 32, 48, 3, 2, .finish = RECTIFY},
    {B3, A3, 48, 48, 3, 1, .finish = RESIDUAL}, {A3, B4, 48, 64, 3, 2, .finish = RECTIFY},
    {B4, A4, 64, 64, 3, 1, .finish = RESIDUAL}, {MEAN, A4, 64, 64, 1, 1, SPREAD, A4},
    {A4, B4, 64, 64, 3, 1, .finish = RESIDUAL}, {B4, A4, 64, 64, 3, 1, .finish = RESIDUAL},
    {MEAN, GLOBAL, 64, 1, 1, 1, LINEAR, A4},    {A4, A3, 64, 48, 1, 1, .finish = SPREAD},
    {A3, B3, 48, 48, 3, 1, .finish = RECTIFY},  {B3, A2, 48, 32, 1, 1, .finish = SPREAD},
    {A2, B2, 32, 32, 3, 1, .finish = RECTIFY},  {B2, A1, 32, 16, 1, 1, .finish = SPREAD},
    {A1, B1, 16, 16, 3, 1, .finish = RECTIFY},  {B1, A1, 16, 8, 3, 1, .finish = LINEAR},
};

enum { LAYER_COUNT = TEX_COUNT_OF(layers) };

/* Cells, with a border of one all round. */
typedef struct tensor {
    float *values;
    size_t width, height, channels;
} tensor;

struct tex_unet {
    tex_context context;
    const tex_convolve_kernels *kernels;
    float *parameters;
    tex_convolution convolutions[LAYER_COUNT];
    float *room; /* for the tensors, and a row for each worker */
    size_t room_floats;
    tensor tensors[SLOT_COUNT];
    size_t row_floats;
};

static float read_half(const uint8_t **bytes) {
    const uint32_t half = (uint32_t)(*bytes)[0] | (uint32_t)(*bytes)[1] << 8;
    *bytes += 2;
    const uint32_t bits = (half & 0x8000) << 16 | (half & 0x7fff) << 13;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112F;
}

static size_t padded_outputs(const layer *shape) {
    return TEX_MAX(shape->outputs, GROUP);
}

static size_t window_floats(const layer *shape) {
    return (size_t)shape->side * shape->side * shape->inputs;
}

static void unpack_weights(tex_unet *unet, const uint8_t *bytes) {
    float *biases = unet->parameters;
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        const layer *shape = &layers[i];
        const size_t outputs = padded_outputs(shape);
        const size_t window = window_floats(shape);
        float *weights = biases + outputs;
        for (size_t c = 0; c < shape->outputs; c++)
            biases[c] = read_half(&bytes);
        for (size_t place = 0; place < window; place++) {
            for (size_t c = 0; c < shape->outputs; c++)
                weights[(c / GROUP * window + place) * GROUP + c % GROUP] = read_half(&bytes);
        }
        unet->convolutions[i] =
            (tex_convolution){biases,
                              weights,
                              outputs,
                              shape->side,
                              window / shape->side,
                              .cell_step = (size_t)shape->stride * shape->inputs};
        biases = weights + outputs * window;
    }
}

tex_status tex_unet_create(tex_unet **created, const tex_context *context, tex_error *error) {
    size_t stored = 0;
    size_t unpacked = 0;
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        stored += layers[i].outputs * (window_floats(&layers[i]) + 1);
        unpacked += padded_outputs(&layers[i]) * (window_floats(&layers[i]) + 1);
    }
    tex_unet *unet = *created = calloc(1, sizeof *unet);
    if (!unet)
        return TEX_FAIL_MEMORY(error);
    const tex_embedded *file = tex_embedded_find("maps/photo/weights.bin");
    if (!file || file->size != 2 * stored)
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "libtex was built with another network's weights");
    unet->context = tex_settle_workers(context, SIZE_MAX);
    unet->kernels = tex_convolve_kernels_for(context);
    unet->parameters = calloc(unpacked, sizeof(float));
    if (!unet->parameters)
        return TEX_FAIL_MEMORY(error);
    unpack_weights(unet, (const uint8_t *)file->bytes);
    return TEX_OK;
}

void tex_unet_free(tex_unet *unet) {
    if (!unet)
        return;
    free(unet->parameters);
    free(unet->room);
    free(unet);
}

static size_t row_step(const tensor *cells) {
    return (cells->width + 2) * cells->channels;
}

static float *cell_at(const tensor *cells, size_t x, size_t y) {
    return cells->values + (y + 1) * row_step(cells) + (x + 1) * cells->channels;
}

static tex_status lay_out(tex_unet *unet, size_t width, size_t height, tex_error *error) {
    tensor *tensors = unet->tensors;
    for (size_t i = 0; i < MEAN; i++)
        tensors[i] =
            (tensor){NULL, width >> (i / 2 + 1), height >> (i / 2 + 1), (i / 2 + 1) * GROUP};
    tensors[MEAN] = (tensor){NULL, 1, 1, MOST_CHANNELS};
    tensors[GLOBAL] = (tensor){NULL, 1, 1, GROUP};
    unet->row_floats = row_step(&tensors[A1]);
    size_t starts[SLOT_COUNT + 1] = {unet->context.threads * unet->row_floats};
    for (size_t i = 0; i < SLOT_COUNT; i++)
        starts[i + 1] = starts[i] + (tensors[i].height + 2) * row_step(&tensors[i]);
    if (starts[SLOT_COUNT] > unet->room_floats) {
        free(unet->room);
        unet->room = malloc(starts[SLOT_COUNT] * sizeof(float));
        unet->room_floats = unet->room ? starts[SLOT_COUNT] : 0;
    }
    if (!unet->room)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        tensors[i].values = unet->room + starts[i];
    return TEX_OK;
}

static void fill(float *border, const float *opposite, size_t count, tex_edge edge) {
    if (edge == TEX_EDGE_WRAP)
        memcpy(border, opposite, count * sizeof *border);
    else
        memset(border, 0, count * sizeof *border);
}

/* The network was trained on crops, with zeros beyond them. */
static void fill_border(const tensor *cells, tex_edge edge) {
    const size_t channels = cells->channels;
    for (size_t y = 0; y < cells->height; y++) {
        float *first = cell_at(cells, 0, y);
        float *last = cell_at(cells, cells->width - 1, y);
        fill(first - channels, last, channels, edge);
        fill(last + channels, first, channels, edge);
    }
    const size_t step = row_step(cells);
    fill(cells->values, cells->values + cells->height * step, step, edge);
    fill(cells->values + (cells->height + 1) * step, cells->values + step, step, edge);
}

static void take_mean(const tensor *mean, const tensor *cells) {
    double sums[MOST_CHANNELS] = {0};
    for (size_t y = 0; y < cells->height; y++) {
        const float *row = cell_at(cells, 0, y);
        for (size_t i = 0; i < cells->width * MOST_CHANNELS; i++)
            sums[i % MOST_CHANNELS] += (double)row[i];
    }
    for (size_t c = 0; c < MOST_CHANNELS; c++)
        cell_at(mean, 0, 0)[c] = (float)(sums[c] / (double)(cells->width * cells->height));
}

typedef struct layer_job {
    const tex_unet *unet;
    const tensor *from, *to;
    const layer *shape;
    tex_convolution convolution;
} layer_job;

static void spread_row(const layer_job *job, const float *restrict sums, size_t y) {
    const tensor *to = job->to;
    const size_t down = to->height / job->from->height;
    const size_t across = to->width / job->from->width;
    for (size_t row = y * down; row < (y + 1) * down; row++) {
        float *cell = cell_at(to, 0, row);
        for (size_t x = 0; x < job->from->width; x++) {
            for (size_t i = 0; i < across; i++, cell += to->channels) {
                for (size_t c = 0; c < to->channels; c++)
                    cell[c] += sums[x * to->channels + c];
            }
        }
    }
}

static tex_status run_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)error;
    const layer_job *job = state;
    const layer *shape = job->shape;
    const tensor *from = job->from;
    const float *corner =
        cell_at(from, 0, y * shape->stride) - shape->side / 2 * (row_step(from) + from->channels);
    float *restrict sums = shape->finish == SPREAD
                               ? job->unet->room + worker * job->unet->row_floats
                               : cell_at(job->to, 0, y);
    const size_t cells = from->width / shape->stride;
    const size_t count = cells * job->to->channels;
    job->unet->kernels->row(sums, corner, cells, &job->convolution);
    if (shape->finish == SPREAD) {
        spread_row(job, sums, y);
    } else if (shape->finish == RESIDUAL) {
        const float *input = cell_at(from, 0, y);
        for (size_t i = 0; i < count; i++)
            sums[i] = TEX_MAX(sums[i] + input[i], 0);
    } else if (shape->finish == RECTIFY) {
        for (size_t i = 0; i < count; i++)
            sums[i] = TEX_MAX(sums[i], 0);
    }
    return TEX_OK;
}

static tex_status run_layers(const tex_unet *unet, tex_edge edge, tex_error *error) {
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        const layer *shape = &layers[i];
        layer_job job = {unet, &unet->tensors[shape->from], &unet->tensors[shape->to], shape,
                         unet->convolutions[i]};
        job.convolution.row_step = row_step(job.from);
        if (shape->from == MEAN)
            take_mean(job.from, &unet->tensors[shape->mean_of]);
        if (shape->side > 1)
            fill_border(job.from, edge);
        TEX_TRY(tex_parallel_for(&unet->context, job.from->height / shape->stride, run_row, &job,
                                 error));
    }
    return TEX_OK;
}

/* Moves pixels between the planes and the first level, where a cell holds 2 by 2 of them. */
typedef struct exchange_job {
    const tensor *cells;
    tex_view view;
    const tex_plane *features; /* to load, or NULL to add to `sum` */
    tex_prediction *sum;
    float weight;
} exchange_job;

static size_t viewed(size_t place, size_t length, bool reversed, size_t shift) {
    const size_t shifted = place + shift < length ? place + shift : place + shift - length;
    return reversed ? length - 1 - shifted : shifted;
}

static tex_status exchange_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)worker, (void)error;
    const exchange_job *job = state;
    const tex_view view = job->view;
    const tex_prediction sum = *job->sum;
    const size_t width = sum.relief.width;
    const size_t down = viewed(y, sum.relief.height, view.reversed_y, view.shift);
    for (size_t x = 0, pixel = y * width; x < width; x++, pixel++) {
        const size_t across = viewed(x, width, view.reversed_x, view.shift);
        const size_t u = view.transposed ? down : across;
        const size_t v = view.transposed ? across : down;
        float *values = cell_at(job->cells, u / 2, v / 2) + v % 2 * 2 + u % 2;
        if (job->features) {
            for (size_t f = 0; f < TEX_UNET_FEATURES; f++)
                values[f * BLOCK_PIXELS] = job->features[f].values[pixel];
        } else {
            sum.relief.values[pixel] += job->weight * values[0];
            sum.faces.values[pixel] += job->weight * values[BLOCK_PIXELS];
        }
    }
    return TEX_OK;
}

tex_status tex_unet_predict(tex_prediction *sum, float weight, tex_unet *unet,
                            const tex_plane features[TEX_UNET_FEATURES], tex_view view,
                            tex_edge edge, tex_error *error) {
    const size_t sides[] = {features->width, features->height};
    TEX_TRY(lay_out(unet, sides[view.transposed], sides[!view.transposed], error));
    if (edge != TEX_EDGE_WRAP)
        view.shift = 0;
    exchange_job job = {&unet->tensors[layers[0].from], view, features, sum, weight};
    TEX_TRY(tex_parallel_for(&unet->context, features->height, exchange_row, &job, error));
    TEX_TRY(run_layers(unet, edge, error));
    sum->jointed += weight * *cell_at(&unet->tensors[GLOBAL], 0, 0);
    job = (exchange_job){&unet->tensors[layers[LAYER_COUNT - 1].to], view, NULL, sum, weight};
    return tex_parallel_for(&unet->context, features->height, exchange_row, &job, error);
}
