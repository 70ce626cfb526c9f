/* Laying a tiling texture onto a material's own texels: by repeating it, or from three sides of a
 * mesh. Triplanar normals add their slopes as surface gradients (Mikkelsen, 2020). */
#include "layers/texel_map.h"

#include "pixel/between.h"
#include "pixel/meaning.h"
#include "pixel/quantities.h"
#include "pixel/resize.h"

#include <stdlib.h>
#include <string.h>

typedef struct project_params {
    float tile[2];
    tex_role role;
    tex_uv_choice faces;
} project_params;

static const tex_param project_rows[] = {
    {TEX_FIELD(project_params, "tile", tile, TEX_PARAM_PAIR), .initial = "1,1", .min = 1e-6,
     .max = 1e6},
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

static void sample(float values[TEX_MAX_CHANNELS], const projection *job, double u, double v) {
    const uint32_t width = job->from.width, height = job->from.height;
    const tex_between across = tex_between_at(u * job->tile[0] * width, width, TEX_EDGE_WRAP);
    const tex_between up = tex_between_at(v * job->tile[1] * height, height, TEX_EDGE_WRAP);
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
            if (job->texels.mesh)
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
    const double span = job->texels.mesh ? 2 / (double)job->texels.side : 0;
    const double across = (span > 0 ? span : job->to.width) / job->tile[0];
    const double up = (span > 0 ? span : job->to.height) / job->tile[1];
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
    projection *job = tex_stream_allocate(stream, sizeof *job, release_projection);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->to = (tex_shape){like->shape.width, like->shape.height, stream->shape.channels,
                          stream->shape.sample};
    job->tile[0] = (double)params->tile[0];
    job->tile[1] = (double)params->tile[1];
    if (mesh) /* so that a texel stays square */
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
              {"mesh", TEX_PORT_MESH, .help = "Project from three sides of it"}},
    .apply = apply,
};
