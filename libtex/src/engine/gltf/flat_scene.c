/* A shape, or a mesh that never was glTF: a node for each object, in the file's own units. */
#include "engine/gltf/writer.h"
#include "mesh/normals.h"
#include "render/params.h"

#include <stdlib.h>
#include <string.h>

typedef struct flattening {
    tex_model_writer *writer;
    const tex_mesh *mesh;
    float *smooth;
    uint32_t *rows;    /* the current part's vertices */
    uint32_t *row_of;  /* each vertex's place among them, if it is there */
    uint32_t *indices; /* the part's, into `rows` */
} flattening;

static size_t write_positions(tex_glb *glb, const tex_mesh *mesh, const tex_vertex_rows *vertices) {
    double low[3] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    double high[3] = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < vertices->count; i++) {
        float position[3];
        for (size_t axis = 0; axis < 3; axis++) {
            position[axis] = mesh->center[axis] +
                             mesh->radius * mesh->positions[3 * (size_t)vertices->rows[i] + axis];
            low[axis] = fmin(low[axis], (double)position[axis]);
            high[axis] = fmax(high[axis], (double)position[axis]);
        }
        tex_buffer_append(&glb->binary, position, sizeof position);
    }
    /* A validator holds these to the stored floats exactly. */
    char bounds[256];
    tex_format_text(bounds, sizeof bounds,
                    "\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]", low[0], low[1],
                    low[2], high[0], high[1], high[2]);
    const tex_gltf_accessor layout = {.count = vertices->count, .width = 3, .type = TEX_GLTF_FLOAT};
    return tex_glb_end_accessor(glb, &layout, TEX_GLTF_VERTICES, bounds);
}

/* The sphere's own two repeats go into its UVs, which leaves the material fit for other meshes. */
static float stretch_of(const tex_model_file *model, const tex_model_material *replacement) {
    const tex_engine_material *material = replacement ? replacement->material : NULL;
    if (!material || !material->surface.usual_tile ||
        !tex_names_built_in(model->source, TEX_SPHERE))
        return 1;
    return tex_usual_tile(material->view)[0];
}

static void print_part(const flattening *job, const tex_mesh_part *part) {
    const tex_model_file *model = job->writer->model;
    const tex_mesh *mesh = job->mesh;
    tex_vertex_rows vertices = {mesh->normals, mesh->tangents, job->smooth, job->rows, 0};
    const size_t corner_count = 3 * (size_t)part->triangle_count;
    for (size_t i = 0; i < corner_count; i++) {
        const uint32_t vertex = mesh->indices[3 * (size_t)part->first_triangle + i];
        if (job->row_of[vertex] >= vertices.count || job->rows[job->row_of[vertex]] != vertex) {
            job->row_of[vertex] = (uint32_t)vertices.count;
            job->rows[vertices.count++] = vertex;
        }
        job->indices[i] = job->row_of[vertex];
    }
    const tex_model_material *material = tex_replacement_of(model, part->material);
    tex_glb *glb = &job->writer->glb;
    tex_buffer *json = &glb->json;
    tex_glb_print(json, "{\"attributes\":{\"POSITION\":%zu", write_positions(glb, mesh, &vertices));
    tex_glb_print(json, "\"NORMAL\":%zu", tex_write_floats(glb, &vertices, mesh->normals, 3));
    if (mesh->has_uvs || tex_needs_tangents(model, material))
        tex_glb_print(json, "\"TANGENT\":%zu", tex_write_tangents(glb, &vertices));
    const size_t uvs = tex_write_uvs(glb, &vertices, mesh->uvs, stretch_of(model, material));
    tex_glb_print(json, "\"TEXCOORD_0\":%zu", uvs);
    if (job->smooth)
        tex_glb_print(json, "\"TEXCOORD_1\":%zu,\"TEXCOORD_2\":%zu", uvs,
                      tex_write_smooth_normals(glb, &vertices));
    if (mesh->colors)
        tex_glb_print(json, "\"COLOR_0\":%zu", tex_write_floats(glb, &vertices, mesh->colors, 4));
    tex_buffer_print(json, "},\"indices\":%zu", tex_write_indices(glb, job->indices, corner_count));
    if (material)
        tex_glb_print(json, "\"material\":%zu", (size_t)(material - model->materials));
    tex_buffer_add(json, "}");
}

static void print_objects(const flattening *job) {
    const tex_mesh *mesh = job->mesh;
    const tex_model_file *model = job->writer->model;
    tex_buffer *json = &job->writer->glb.json;
    tex_buffer nodes = {0};
    tex_buffer roots = {0};
    tex_glb_print(json, "\"meshes\":[");
    for (size_t i = 0, count = 0; i < mesh->part_count; count++) {
        const char *name = mesh->parts[i].name;
        tex_glb_print(json, "{\"primitives\":[");
        for (; i < mesh->part_count && strcmp(mesh->parts[i].name, name) == 0; i++)
            print_part(job, &mesh->parts[i]);
        tex_buffer_add(json, "]}");
        tex_glb_print(&roots, "%zu", count);
        tex_glb_print(&nodes, "{\"mesh\":%zu,\"name\":", count);
        tex_json_quote(&nodes, (name[0] && mesh->format != TEX_MESH_SHAPE) || !model->count
                                   ? name
                                   : model->materials->name);
        tex_buffer_add(&nodes, "}");
    }
    tex_buffer_add(json, "]");
    tex_glb_print_array(json, "nodes", &nodes);
    tex_glb_print(json, "\"scene\":0,\"scenes\":[{");
    tex_glb_print_array(json, "nodes", &roots);
    tex_buffer_add(json, "}]");
}

tex_status tex_print_flat_scene(tex_model_writer *writer, const tex_mesh *mesh) {
    const bool smooth = writer->model->smooth_normals;
    const flattening job = {writer,
                            mesh,
                            smooth ? calloc(mesh->vertex_count, sizeof(float[3])) : NULL,
                            calloc(mesh->vertex_count, sizeof(uint32_t)),
                            calloc(mesh->vertex_count, sizeof(uint32_t)),
                            calloc(mesh->triangle_count, sizeof(uint32_t[3]))};
    tex_status status = (job.smooth || !smooth) && job.rows && job.row_of && job.indices
                            ? TEX_OK
                            : TEX_FAIL_MEMORY(writer->error);
    if (status == TEX_OK && smooth)
        status = tex_smooth_normals(job.smooth, mesh->positions, mesh->vertex_count, mesh->indices,
                                    mesh->triangle_count, writer->error);
    if (status == TEX_OK)
        print_objects(&job);
    free(job.smooth);
    free(job.rows);
    free(job.row_of);
    free(job.indices);
    return status;
}
