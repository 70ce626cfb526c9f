/* How squarely each texel faces up or down: a layer's `top` and `bottom`. */
#include "layers/texel_map.h"

#include "maps/normal_stream.h"
#include "pixel/resize.h"

typedef struct facing_params {
    bool down;
    bool ranks; /* of texels that face alike, the higher is to come first */
    tex_uv_choice faces;
} facing_params;

static const tex_param facing_rows[] = {
    {TEX_FIELD(facing_params, "down", down, TEX_PARAM_SWITCH)},
    {TEX_FIELD(facing_params, "ranks", ranks, TEX_PARAM_SWITCH)},
    TEX_UV_CHOICE_PARAMS(facing_params),
};

static const tex_param_table *facing_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(facing_params, facing_rows);
    return &table;
}

/* On a flat picture, a ledge that leans this far counts as level. */
static const double ledge_sine = 0.5;

typedef struct facing {
    tex_shape from;
    tex_normal_form form;
    tex_texel_map texels;
    double sign;
    double height_share;
} facing;

static float facing_at(const facing *job, size_t index, tex_vec3 bump) {
    const tex_mesh *mesh = job->texels.mesh;
    if (!mesh)
        return (float)(job->sign * bump.y / ledge_sine);
    const tex_barycentric at = tex_texel_point(&job->texels, index);
    const tex_tangent_frame frame = tex_tangent_frame_at(mesh, at);
    const double lean = fmax(job->sign * tex_from_tangent_space(&frame, bump).y, 0);
    const double height = job->sign * tex_interpolate(mesh->positions, 3, mesh->indices, at).y;
    return (float)(lean + ((height + 1) / 2 - lean) * job->height_share);
}

static tex_status facing_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const facing *job = state;
    const size_t start = (size_t)strip->first_row * job->from.width;
    const size_t count = (size_t)strip->rows * job->from.width;
    for (size_t first = 0; first < count; first += TEX_NORMAL_BATCH) {
        tex_normal_batch bumps;
        float values[TEX_NORMAL_BATCH];
        tex_load_batch(&bumps, (const uint8_t *)strip->input + first * tex_normal_bytes(job->form),
                       TEX_MIN(count - first, TEX_NORMAL_BATCH), job->form, TEX_READ_CENTERED);
        for (size_t i = 0; i < bumps.count; i++)
            values[i] =
                facing_at(job, start + first + i, (tex_vec3){bumps.x[i], bumps.y[i], bumps.z[i]});
        tex_store_samples((uint16_t *)strip->output + first, values, bumps.count, TEX_SAMPLE_U16);
    }
    return TEX_OK;
}

static tex_status apply(tex_stream **normals, tex_operation_call *call, tex_error *error) {
    tex_stream *stream = *normals, *like = NULL;
    const facing_params *params = call->params;
    const tex_mesh *mesh = NULL;
    TEX_TRY(tex_port_mesh(&mesh, call, "mesh", 0, error));
    TEX_TRY(tex_port_image(&like, call, "like", 0, error));
    facing *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_take_normals(&job->form, stream, (tex_meaning){0}, !stream->constant,
                                    TEX_GREEN_AUTO, error));
    TEX_TRY(tex_stream_resize(stream, like->shape.width, like->shape.height, error));
    const tex_shape shape = {like->shape.width, like->shape.height, 1, TEX_SAMPLE_U16};
    job->from = stream->shape;
    job->height_share = params->ranks ? 0.25 : 0;
    job->sign = params->down ? -1 : 1;
    TEX_TRY(tex_texel_map_for(&job->texels, stream, mesh, &params->faces, shape.width, shape.height,
                              error));
    tex_stream_becomes(stream, TEX_ROLE_DATA);
    return tex_stream_add(stream, (tex_stage){facing_strip, job, .shape = shape}, error);
}

const tex_operation tex_facing_operation = {
    .name = "facing",
    .table = facing_table,
    .ports = {{"input", TEX_PORT_COLOR, .needs = TEX_ROLE_NORMAL},
              {"like", .type = TEX_PORT_IMAGE},
              {"mesh", TEX_PORT_MESH, .help = "Without it, up is the top of the image"}},
    .gives = TEX_ROLE_DATA,
    .apply = apply,
};
