/* Laying a tiling texture onto a material's own texels: by repeating it, from three sides of a
 * mesh, or as a mesh's material places it. Triplanar normals add their slopes as surface gradients
 * (Mikkelsen, 2020). */
#include "layers/texel_map.h"

#include "io/evidence.h"
#include "pixel/between.h"
#include "pixel/meaning.h"
#include "pixel/quantities.h"
#include "pixel/resize.h"

#include <stdlib.h>
#include <string.h>

typedef enum project_from { FROM_SIDES, FROM_FIRST_UVS, FROM_SECOND_UVS } project_from;

static const char *const sources[] = {"sides", "first-uvs", "second-uvs", NULL};

typedef struct project_params {
    float tile[2];
    project_from from; /* with a mesh. The next five say how UVs are placed, after `tile` */
    float u_axis[2], v_axis[2], offset[2];
    float wrap[2]; /* tex_mesh_wrap */
    bool nearest;
    tex_role role;
    tex_uv_choice faces;
} project_params;

#define PAIR(key, field)                                                                           \
    TEX_FIELD(project_params, key, field, TEX_PARAM_PAIR), .min = -1e6, .max = 1e6

static const tex_param project_rows[] = {
    {TEX_FIELD(project_params, "tile", tile, TEX_PARAM_PAIR), .initial = "1,1", .min = 1e-6,
     .max = 1e6},
    {TEX_FIELD(project_params, "from", from, TEX_PARAM_KEYWORD), .keywords = sources},
    {PAIR("u-axis", u_axis), .initial = "1,0"},
    {PAIR("v-axis", v_axis), .initial = "0,1"},
    {PAIR("offset", offset)},
    {PAIR("wrap", wrap)},
    {TEX_FIELD(project_params, "nearest", nearest, TEX_PARAM_SWITCH)},
    {TEX_FIELD(project_params, "role", role, TEX_PARAM_KEYWORD), .keywords = tex_role_keywords},
    TEX_UV_CHOICE_PARAMS(project_params),
};

static const tex_param_table *project_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(project_params, project_rows);
    return &table;
}

typedef struct projection {
    tex_shape from, to;
    tex_quantities quantities;
    float *rows; /* the whole texture, as quantities */
    tex_texel_map texels;
    project_params params;
    double tile[2];
} projection;

static void release_projection(void *state) {
    projection *job = state;
    tex_quantities_free(&job->quantities);
    free(job->rows);
}

static float *row_of(const projection *job, uint32_t y) {
    return job->rows + (size_t)y * job->quantities.planes * job->from.width;
}

static tex_status hold_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const projection *job = state;
    for (uint32_t y = 0; y < strip->rows; y++)
        tex_load_quantities(&job->quantities, row_of(job, strip->first_row + y),
                            (const uint8_t *)strip->input + y * tex_row_bytes(job->from),
                            job->from.width);
    return TEX_OK;
}

/* `place` is 0 to 1 across the texture. */
static tex_between find_texels(const projection *job, size_t axis, double place, uint32_t count) {
    const tex_mesh_wrap wrap = (tex_mesh_wrap)job->params.wrap[axis];
    if (wrap == TEX_MESH_WRAP_MIRROR)
        place = fabs(remainder(place, 2));
    const double texel = tex_clamp(place, -1e9, 1e9) * count;
    return tex_between_at(job->params.nearest ? floor(texel) + 0.5 : texel, count,
                          wrap == TEX_MESH_WRAP_REPEAT ? TEX_EDGE_WRAP : TEX_EDGE_CLAMP);
}

static void sample(float values[TEX_MAX_CHANNELS], const projection *job, double u, double v) {
    const uint32_t width = job->from.width, height = job->from.height;
    const project_params *how = &job->params;
    double places[2];
    for (size_t i = 0; i < 2; i++)
        places[i] = u * job->tile[0] * (double)how->u_axis[i] +
                    v * job->tile[1] * (double)how->v_axis[i] + (double)how->offset[i];
    const tex_between across = find_texels(job, 0, places[0], width);
    const tex_between up = find_texels(job, 1, places[1], height);
    const float *lower = row_of(job, height - 1 - up.before);
    const float *upper = row_of(job, height - 1 - up.after);
    for (size_t c = 0; c < job->quantities.planes; c++, lower += width, upper += width) {
        const float low = lower[across.before] +
                          (lower[across.after] - lower[across.before]) * (float)across.share;
        const float high = upper[across.before] +
                           (upper[across.after] - upper[across.before]) * (float)across.share;
        values[c] = low + (high - low) * (float)up.share;
    }
}

static void sample_at_uvs(float values[TEX_MAX_CHANNELS], const projection *job, size_t index) {
    const tex_mesh *mesh = job->texels.mesh;
    const tex_barycentric at = tex_texel_point(&job->texels, index);
    const uint32_t *corners = mesh->indices + 3 * (size_t)at.triangle;
    const float *uvs =
        job->params.from == FROM_SECOND_UVS && mesh->second_uvs ? mesh->second_uvs : mesh->uvs;
    const double weights[] = {(double)(1 - at.u - at.v), (double)at.u, (double)at.v};
    double uv[2] = {0, 0};
    for (size_t i = 0; i < 6; i++)
        uv[i % 2] += weights[i / 2] * (double)uvs[2 * (size_t)corners[i / 2] + i % 2];
    sample(values, job, uv[0], uv[1]);
}

/* Steep, so that only a narrow band shows two sides at once. 0 where a side adds too little. */
static double side_weight(double component) {
    const double beyond = fmax(fabs(component) - 0.4, 0);
    return beyond * beyond * beyond;
}

static void sample_triplanar(float values[TEX_MAX_CHANNELS], const projection *job, size_t index) {
    const tex_mesh *mesh = job->texels.mesh;
    const tex_barycentric at = tex_texel_point(&job->texels, index);
    const tex_vec3 position = tex_interpolate(mesh->positions, 3, mesh->indices, at);
    const tex_tangent_frame frame = tex_tangent_frame_at(mesh, at);
    const tex_vec3 n = tex_from_tangent_space(&frame, (tex_vec3){0, 0, 1});
    /* Seen from outside, no side is mirrored, and the four upright ones stand upright. */
    const tex_vec3 rights[] = {{0, 0, -copysign(1, n.x)}, {1, 0, 0}, {copysign(1, n.z), 0, 0}};
    const tex_vec3 ups[] = {{0, 1, 0}, {0, 0, -copysign(1, n.y)}, {0, 1, 0}};
    const double weights[] = {side_weight(n.x), side_weight(n.y), side_weight(n.z)};
    tex_vec3 lean = {0};
    memset(values, 0, TEX_MAX_CHANNELS * sizeof *values);
    for (size_t side = 0; side < 3; side++) {
        if (!(weights[side] > 0))
            continue;
        const float share = (float)(weights[side] / (weights[0] + weights[1] + weights[2]));
        float seen[TEX_MAX_CHANNELS] = {0};
        sample(seen, job, (tex_vec3_dot(position, rights[side]) + 1) / 2,
               (tex_vec3_dot(position, ups[side]) + 1) / 2);
        for (size_t c = 0; c < TEX_MAX_CHANNELS; c++)
            values[c] += share * seen[c];
        const double run = (double)(share / TEX_MAX(seen[2], 0.05F));
        lean = tex_vec3_add(lean, tex_vec3_add(tex_vec3_scale(rights[side], run * (double)seen[0]),
                                               tex_vec3_scale(ups[side], run * (double)seen[1])));
    }
    if (!job->quantities.vectors)
        return;
    const tex_vec3 bumped = tex_vec3_add(lean, tex_vec3_scale(n, 1 - tex_vec3_dot(lean, n)));
    const tex_vec3 local = tex_to_tangent_space(&frame, bumped);
    memcpy(values, (float[]){(float)local.x, (float)local.y, (float)local.z}, 3 * sizeof *values);
}

static tex_status project_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const projection *job = state;
    const tex_shape to = job->to;
    float *row = strip->scratch;
    memset(strip->output, UINT8_MAX, strip->result_size); /* a normal map's alpha is not stored */
    for (uint32_t y = strip->first_row; y < strip->first_row + strip->rows; y++) {
        for (size_t x = 0; x < to.width; x++) {
            float values[TEX_MAX_CHANNELS] = {0};
            if (job->texels.mesh && job->params.from != FROM_SIDES)
                sample_at_uvs(values, job, (size_t)y * to.width + x);
            else if (job->texels.mesh)
                sample_triplanar(values, job, (size_t)y * to.width + x);
            else
                sample(values, job, ((double)x + 0.5) / to.width, 1 - (y + 0.5) / to.height);
            for (size_t c = 0; c < job->quantities.planes; c++)
                row[c * to.width + x] = values[c];
        }
        tex_store_quantities(&job->quantities,
                             (uint8_t *)strip->output + (y - strip->first_row) * tex_row_bytes(to),
                             row, to.width);
    }
    return TEX_OK;
}

/* Sampling enlarges well, but a texture that is shown smaller must be averaged first. */
static tex_status hold_texture(projection *job, tex_stream *stream, tex_error *error) {
    const project_params *how = &job->params;
    double spans[2] = {job->to.width, job->to.height}; /* texels to a unit of what it is read at */
    for (size_t i = 0; job->texels.mesh && i < 2; i++)
        spans[i] = how->from == FROM_SIDES ? 2 / (double)job->texels.side
                   : how->from == FROM_FIRST_UVS
                       ? spans[i] * (double)how->faces.tile[i]
                       : TEX_MAX(stream->shape.width, stream->shape.height);
    const double rates[2] = {job->tile[0] / spans[0], job->tile[1] / spans[1]};
    const double across =
        1 / hypot(rates[0] * (double)how->u_axis[0], rates[1] * (double)how->v_axis[0]);
    const double up =
        1 / hypot(rates[0] * (double)how->u_axis[1], rates[1] * (double)how->v_axis[1]);
    TEX_TRY(tex_stream_resize(stream, (uint32_t)tex_clamp(round(across), 1, stream->shape.width),
                              (uint32_t)tex_clamp(round(up), 1, stream->shape.height), error));
    job->from = stream->shape;
    TEX_TRY(tex_quantities_init_plain(&job->quantities, job->from, stream->meaning,
                                      &stream->context, error));
    job->rows = malloc(tex_pixel_count(job->from) * job->quantities.planes * sizeof(float));
    if (!job->rows)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_add(stream, (tex_stage){hold_strip, job, .shape = job->from}, error));
    return tex_stream_run(stream, error);
}

static tex_status apply(tex_stream **texture, tex_operation_call *call, tex_error *error) {
    tex_stream *stream = *texture, *like = NULL;
    const project_params *params = call->params;
    const tex_mesh *mesh = NULL;
    TEX_TRY(tex_port_mesh(&mesh, call, "mesh", 0, error));
    TEX_TRY(tex_port_image(&like, call, "like", 0, error));
    const bool has_vectors = params->role == TEX_ROLE_NORMAL;
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){.role = params->role},
                              has_vectors ? TEX_ASPECT_LAYOUT | TEX_ASPECT_GREEN : 0, error));
    TEX_TRY(tex_stream_encode_light(stream, error));
    TEX_TRY(tex_stream_pad_if_color(stream, TEX_EDGE_WRAP, error));
    projection *job = tex_stream_allocate(stream, sizeof *job, release_projection);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->to = (tex_shape){like->shape.width, like->shape.height, stream->shape.channels,
                          stream->shape.sample};
    job->params = *params;
    job->tile[0] = (double)params->tile[0];
    job->tile[1] = (double)params->tile[1];
    if (mesh && params->from == FROM_SIDES) /* so that a texel stays square */
        job->tile[1] *= (double)stream->shape.width / stream->shape.height;
    TEX_TRY(tex_texel_map_for(&job->texels, stream, mesh, &params->faces, job->to.width,
                              job->to.height, error));
    TEX_TRY(hold_texture(job, stream, error));
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    stream->preset = NULL;
    const size_t scratch = sizeof(float) * TEX_MAX_CHANNELS * job->to.width;
    return tex_stream_add(
        stream, (tex_stage){project_strip, job, job->to, .scratch_bytes = scratch}, error);
}

const tex_operation tex_project_operation = {
    .name = "project",
    .table = project_table,
    .ports = {{"input", .type = TEX_PORT_IMAGE},
              {"like", .type = TEX_PORT_IMAGE},
              {"mesh", TEX_PORT_MESH, .help = "Project onto its surface"}},
    .apply = apply,
};
