#include "engine/gltf/writer.h"
#include "render/params.h"

#include <string.h>

void tex_use_extension(tex_model_writer *writer, const char *name) {
    if (!writer->used.data || !strstr(writer->used.data, name))
        tex_glb_print(&writer->used, "\"%s\"", name);
}

const tex_model_material *tex_replacement_of(const tex_model_file *model,
                                             const tex_mesh_material *own) {
    const tex_model_material *rest = NULL;
    for (size_t i = 0; i < model->count; i++) {
        const tex_model_material *m = &model->materials[i];
        if (m->part && own && strcmp(m->part, own->name) == 0)
            return m;
        rest = m->part ? rest : m;
    }
    return rest;
}

bool tex_needs_tangents(const tex_model_file *model, const tex_model_material *material) {
    return model->smooth_normals ||
           (material && material->material && material->material->textures[TEX_KIND_NORMAL]);
}

static tex_status copy_scene(tex_gltf *gltf, void *user) {
    static const char *const kept[] = {"KHR_lights_punctual", "EXT_mesh_gpu_instancing",
                                       "KHR_node_visibility", "KHR_mesh_quantization", NULL};
    tex_model_writer *writer = user;
    writer->glb.source = gltf;
    writer->glb.extensions = kept;
    for (const char *const *name = kept; *name; name++) {
        if (tex_gltf_lists(gltf, "extensionsUsed", *name))
            tex_use_extension(writer, *name);
        if (tex_gltf_lists(gltf, "extensionsRequired", *name))
            tex_glb_print(&writer->required, "\"%s\"", *name);
    }
    const tex_json *asset = tex_json_get((gltf->original ? gltf->original : gltf)->root, "asset");
    TEX_TRY(tex_glb_copy(&writer->glb, &writer->glb.json, tex_json_get(asset, "copyright")));
    TEX_TRY(tex_glb_copy(&writer->glb, &writer->glb.json, tex_json_get(asset, "extras")));
    tex_buffer_add(&writer->glb.json, "}");
    return tex_print_copied_scene(writer);
}

static tex_status print_scene(tex_model_writer *writer) {
    const tex_model_file *model = writer->model;
    /* What there is to say of the mesh was said when it was first read. */
    tex_context silent = model->context ? *model->context : tex_context_defaults();
    silent.notice = NULL;
    tex_mesh_builder builder = {
        .path = model->source, .context = &silent, .inspect = copy_scene, .user = writer};
    tex_mesh *mesh = NULL;
    tex_glb_print(&writer->glb.json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"texkit\"");
    tex_status status = tex_builder_load(&mesh, &builder, writer->error);
    if (status == TEX_OK && !writer->glb.source) {
        tex_buffer_add(&writer->glb.json, "}");
        status = tex_print_flat_scene(writer, mesh);
    }
    tex_mesh_free(mesh);
    return status;
}

tex_status tex_write_model(tex_buffer *file, const tex_model_file *model, tex_error *error) {
    tex_model_writer writer = {.model = model, .error = error};
    tex_status status = print_scene(&writer);
    if (status == TEX_OK)
        status = tex_print_materials(&writer);
    tex_glb_print_array(&writer.glb.json, "extensionsUsed", &writer.used);
    tex_glb_print_array(&writer.glb.json, "extensionsRequired", &writer.required);
    if (status == TEX_OK)
        status = tex_glb_finish(file, &writer.glb, error);
    tex_glb_free(&writer.glb);
    return status;
}

static tex_status write_glb(tex_buffer *file, const tex_engine_material *material,
                            tex_error *error) {
    const char *shape =
        material->surface.shading.alpha == TEX_ALPHA_MODE_CUTOUT ? "plane" : TEX_SPHERE;
    const tex_model_material only = {.name = material->name, .material = material};
    const tex_model_file model = {material->view->mesh[0] ? material->view->mesh : shape, &only, 1,
                                  .context = material->context};
    return tex_write_model(file, &model, error);
}

const tex_engine_descriptor tex_gltf_engine = {
    .title = "glTF",
    .holds_all = true,
    .packing = TEX_PACKING_ORM,
    .green = TEX_GREEN_UP,
    .classic = {.refusal = "glTF holds no shaders, and has no toon or lit model; set \"model\": "
                           "\"pbr\" under \"preview\", or choose another engine"},
    .pbr = {.stock_shader = true, .files = {{".glb", .write = write_glb}}},
};
