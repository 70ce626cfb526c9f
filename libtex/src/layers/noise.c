/* Noise as an image: tiling, or solid on a mesh's surface. */
#include "layers/patterns.h"
#include "layers/texel_map.h"

#define FIELD(...) TEX_FIELD(tex_noise_params, __VA_ARGS__)

static const char *const kinds[] = {"clouds", "cells", "spots", "streaks", "scratches", NULL};

static const tex_param noise_params[] = {
    {FIELD("kind", kind, TEX_PARAM_KEYWORD), .initial = "clouds", .keywords = kinds,
     .help = "The pattern"},
    {FIELD("scale", scale, TEX_PARAM_NUMBER), .initial = "8", .min = 0.1, .max = 4096,
     .help = "How many features lie across the image, or the mesh"},
    {FIELD("seed", seed, TEX_PARAM_COUNT), .initial = "0", .max = UINT32_MAX,
     .help = "Another number gives another picture"},
    {FIELD("detail", detail, TEX_PARAM_NUMBER), .initial = "0.5", .max = 1,
     .help = "How strong each finer octave is: 0 is smooth, and 1 grainy"},
    {TEX_SIDES_FIELD(tex_noise_params, "size", size), .initial = "1024",
     .help = "The output's side, or WxH"},
    TEX_UV_CHOICE_PARAMS(tex_noise_params),
    TEX_BITS_PARAM(tex_noise_params, "8"),
};

static const tex_param_table *noise_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_noise_params, noise_params);
    return &table;
}

tex_noise_params tex_noise_defaults(void) {
    tex_noise_params params;
    tex_params_reset(noise_table(), &params);
    return params;
}

typedef struct noise_image {
    tex_shape shape;
    tex_texel_map texels;
    tex_noise_pattern pattern;
    const tex_noise_kernels *kernels;
} noise_image;

static void place_on_mesh(tex_noise_points *points, size_t i, const tex_texel_map *texels,
                          size_t index, bool needs_normal) {
    const tex_mesh *mesh = texels->mesh;
    const tex_barycentric at = tex_texel_point(texels, index);
    const tex_vec3 position = tex_interpolate(mesh->positions, 3, mesh->indices, at);
    points->position[0][i] = (float)(position.x + 1) / 2;
    points->position[1][i] = (float)(position.y + 1) / 2;
    points->position[2][i] = (float)(position.z + 1) / 2;
    if (!needs_normal)
        return;
    const tex_vec3 normal = tex_interpolate(mesh->normals, 3, mesh->indices, at);
    points->normal[0][i] = (float)normal.x;
    points->normal[1][i] = (float)normal.y;
    points->normal[2][i] = (float)normal.z;
}

static tex_status noise_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const noise_image *job = state;
    const tex_shape shape = job->shape;
    tex_noise_points *points = strip->scratch;
    const size_t start = (size_t)strip->first_row * shape.width;
    const size_t count = (size_t)strip->rows * shape.width;
    for (size_t first = 0; first < count; first += TEX_NOISE_BATCH) {
        points->count = TEX_MIN(count - first, TEX_NOISE_BATCH);
        for (size_t i = 0; i < points->count; i++) {
            const uint32_t index = (uint32_t)(start + first + i), row = index / shape.width;
            if (job->texels.mesh) {
                place_on_mesh(points, i, &job->texels, index,
                              job->pattern.kind == TEX_NOISE_SCRATCHES);
                continue;
            }
            points->position[0][i] = ((float)(index % shape.width) + 0.5F) / (float)shape.width;
            points->position[1][i] = 1 - ((float)row + 0.5F) / (float)shape.height;
        }
        float values[TEX_NOISE_BATCH];
        job->kernels->evaluate(values, &job->pattern, points);
        tex_store_samples((uint8_t *)strip->output + first * tex_sample_bytes(shape.sample), values,
                          points->count, shape.sample);
    }
    return TEX_OK;
}

static tex_status add_source(tex_stream *stream, const tex_mesh *mesh,
                             const tex_noise_params *params, tex_error *error) {
    TEX_TRY(tex_params_check(noise_table(), params, error));
    const tex_shape shape = {params->size[0], params->size[1], 1,
                             tex_sample_for(params->bits, TEX_SAMPLE_U8)};
    TEX_TRY(tex_check_shape(shape, error));
    noise_image *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_texel_map_for(&job->texels, stream, mesh, &params->faces, shape.width, shape.height,
                              error));
    job->shape = shape;
    job->kernels = tex_noise_kernels_for(&stream->context);
    job->pattern = (tex_noise_pattern){
        .kind = params->kind,
        .seed = params->seed,
        .detail = params->detail,
        .solid = mesh != NULL,
        .scale = params->scale,
        .aspect = mesh ? 1 : (float)shape.height / (float)shape.width,
        .texel = mesh ? job->texels.side / 2 : 1 / (float)shape.width,
    };
    tex_stream_becomes(stream, TEX_ROLE_DATA);
    const tex_stage stage = {noise_strip, job, shape, .scratch_bytes = sizeof(tex_noise_points)};
    return tex_stream_add(stream, stage, error);
}

tex_status tex_stream_noise(tex_stream **stream, const tex_mesh *mesh,
                            const tex_noise_params *params, const tex_context *context,
                            tex_error *error) {
    const tex_noise_params defaults = tex_noise_defaults();
    TEX_TRY(tex_stream_create(stream, "noise", context, error));
    return tex_stream_unless_failed(stream,
                                    add_source(*stream, mesh, params ? params : &defaults, error));
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_noise_params params = *(const tex_noise_params *)call->params;
    const tex_mesh *mesh = NULL;
    tex_stream *like = NULL;
    TEX_TRY(tex_port_mesh(&mesh, call, "mesh", 0, error));
    TEX_TRY(tex_port_image(&like, call, "like", 0, error));
    if (!tex_operation_states(call, "size") && (like || call->size)) {
        params.size[0] = like ? like->shape.width : call->size;
        params.size[1] = like ? like->shape.height : call->size;
    }
    return tex_stream_noise(stream, mesh, &params, &call->context, error);
}

const tex_operation tex_noise_operation = {
    .name = "noise",
    .suffix = "_noise",
    .table = noise_table,
    .ports = {{"mesh", TEX_PORT_MESH, .fallback = "mesh",
               .help = "Make solid noise on this mesh's surface, in its UVs"},
              {"like", TEX_PORT_IMAGE, .help = "Take the size of this image"}},
    .gives = TEX_ROLE_DATA,
    .apply = apply,
    .arguments = "[-o OUT]",
    .summary = "Make a grey image of clouds, cells, spots, streaks or scratches",
    .details = "The image tiles exactly, and is the same picture at any size. With --mesh the "
               "pattern runs on from one UV island to the next, and streaks run down the mesh.",
    .examples =
        {
            "texkit noise -o clouds.png",
            "texkit noise --kind scratches --scale 4 --seed 7 --size 512 -o scratches.png",
            "texkit noise --kind cells --mesh torus --size 256 -o cells.png",
        },
};
