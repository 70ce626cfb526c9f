/* A model's material. What it leaves unsaid, such as a texture's factor, stays the mesh's own. */
#include "bake/texels.h"
#include "color/spaces.h"
#include "core/path.h"
#include "core/stream.h"
#include "engine/project.h"
#include "material/import/model.h"
#include "params/json.h"

#include <tex/file.h>
#include <tex/ramp.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TOP = 1, PART, PART_KEY, SETTING };

/* Starts a member, on a line of its own. */
static void print_key(tex_buffer *json, int depth, const char *key) {
    const bool first = json->size > 0 && json->data[json->size - 1] == '{';
    tex_buffer_print(json, "%s\n%*s", first ? "" : ",", 2 * depth, "");
    tex_json_quote(json, key);
    tex_buffer_add(json, ": ");
}

static void end_object(tex_buffer *json, int depth) {
    if (json->size > 0 && json->data[json->size - 1] != '{')
        tex_buffer_print(json, "\n%*s", 2 * depth, "");
    tex_buffer_add(json, "}");
}

static tex_status print_path(tex_buffer *json, const tex_model_import *model, const char *path,
                             const char *suffix, tex_error *error) {
    char relative[TEX_TEXT_SIZE];
    char source[TEX_TEXT_SIZE];
    TEX_TRY(tex_relative_path(relative, model->material, path, error));
    TEX_TRY(tex_path_format(source, error, "%s%s", relative, suffix));
    tex_make_printable(relative);
    if (strncmp(relative, source, strlen(relative)) != 0 || strchr(relative, '\\'))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: its path is not plain UTF-8 text; rename it", path);
    tex_json_quote(json, source);
    return TEX_OK;
}

static void print_color(tex_buffer *json, tex_kind kind, const float linear[3]) {
    print_key(json, PART_KEY, tex_kind_key(kind));
    tex_buffer_add(json, "\"#");
    for (size_t c = 0; c < 3; c++)
        tex_buffer_print(json, "%02x",
                         (unsigned)lrint(UINT8_MAX * tex_srgb_from_linear((double)linear[c])));
    tex_buffer_add(json, "\"");
}

static void print_number(tex_buffer *json, tex_kind kind, float value) {
    print_key(json, PART_KEY, tex_kind_key(kind));
    tex_buffer_print(json, "%.4g", (double)value);
}

/* What stands in for a texture. */
static void print_constant(tex_buffer *json, const tex_mesh_material *material, tex_kind kind) {
    const float *glow = material->emission;
    const float peak = fmaxf(glow[0], fmaxf(glow[1], glow[2]));
    const bool clear = material->alpha != TEX_MESH_ALPHA_OPAQUE && material->base_color[3] < 1;
    if (kind == TEX_KIND_ALBEDO)
        print_color(json, kind, material->base_color);
    else if (kind == TEX_KIND_EMISSION && peak > 0 && peak <= 1)
        print_color(json, kind, glow);
    else if (kind == TEX_KIND_ROUGHNESS && material->pbr)
        print_number(json, kind, material->roughness);
    else if (kind == TEX_KIND_METALLIC && material->pbr)
        print_number(json, kind, material->metallic);
    else if (kind == TEX_KIND_OPACITY && clear && !material->textures[TEX_KIND_ALBEDO].image)
        print_number(json, kind, material->base_color[3]);
}

/* As a preset, so that it can be given more stops. */
static tex_status print_ramp(tex_buffer *json, const char *gradient, tex_error *error) {
    tex_ramp *ramp = NULL;
    char *preset = NULL;
    TEX_TRY(tex_ramp_load(&ramp, gradient, NULL, NULL, error));
    const tex_status status = tex_ramp_to_json(&preset, ramp, error);
    tex_ramp_free(ramp);
    TEX_TRY(status);
    print_key(json, PART_KEY, tex_kind_key(TEX_KIND_RAMP));
    tex_buffer_add(json, "{");
    for (const char *line = strchr(preset, '\n'); line && line[1]; line = strchr(line + 1, '\n')) {
        const char *text = line;
        if (!tex_scan_word(&text, "\"version\""))
            tex_buffer_print(json, "\n%*s%.*s", 2 * PART_KEY, "", (int)strcspn(line + 1, "\n"),
                             line + 1);
    }
    free(preset);
    return TEX_OK;
}

static void print_settings(tex_buffer *json, const tex_mesh_material *material) {
    const tex_mesh_image *normals = material->textures[TEX_KIND_NORMAL].image;
    const bool states_green = normals && !normals->path;
    if (material->setting_count == 0 && !states_green)
        return;
    print_key(json, PART_KEY, "preview");
    tex_buffer_add(json, "{");
    if (states_green) {
        print_key(json, SETTING, "green");
        tex_json_quote(json, "up");
    }
    for (size_t i = 0; i < material->setting_count; i++) {
        const tex_mesh_setting *row = &material->settings[i];
        const char *rest = row->value;
        double number = 0;
        print_key(json, SETTING, row->key);
        if (tex_scan_number(&rest, &number) && !*rest)
            tex_buffer_add(json, row->value);
        else
            tex_json_quote(json, row->value);
    }
    end_object(json, PART_KEY);
}

/* `unbaked` has a bit for each kind whose bake at the top level is not for this part. */
static tex_status print_part(tex_buffer *json, const tex_model_import *model,
                             const tex_mesh_material *material, uint32_t unbaked,
                             tex_error *error) {
    print_key(json, PART, material->name);
    tex_buffer_add(json, "{");
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_mesh_texture *texture = &material->textures[kind];
        if (!texture->image && unbaked >> kind & 1) {
            print_key(json, PART_KEY, tex_kind_key(kind));
            tex_json_quote(json, "none");
        }
        if (!texture->image) {
            print_constant(json, material, kind);
            continue;
        }
        char suffix[16] = "";
        if (tex_kind_describe(kind)->grey)
            tex_format_text(suffix, sizeof suffix, ":%c%s", "rgba"[texture->channel],
                            texture -> invert ? ":invert" : "");
        print_key(json, PART_KEY, tex_kind_key(kind));
        TEX_TRY(print_path(json, model, model->images[texture->image - model->mesh->images].path,
                           suffix, error));
    }
    if (material->ramp)
        TEX_TRY(print_ramp(json, material->ramp, error));
    print_settings(json, material);
    end_object(json, PART);
    return TEX_OK;
}

/* At the top level, where it serves each part that has no such map. */
static tex_status print_bake(tex_buffer *json, uint32_t *baked, tex_model_import *model,
                             const bool *fit, tex_kind kind, tex_error *error) {
    const tex_mesh *mesh = model->mesh;
    bool lacking = false;
    for (const tex_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (!part->material && !fit[mesh->material_count])
            return TEX_OK; /* it has no keys of its own to say "none" with */
        lacking |= !part->material ||
                   (fit[part->material - mesh->materials] && !part->material->textures[kind].image);
    }
    if (!lacking)
        return TEX_OK;
    *baked |= 1U << kind;
    const size_t length = strlen(model->derived);
    tex_format_text(model->derived + length, sizeof model->derived - length, "%s%s",
                    length ? ", " : "", tex_kind_key(kind));
    print_key(json, TOP, tex_kind_key(kind));
    tex_buffer_print(json, "{ \"make\": \"bake\"%s", model->high[0] ? ", \"high\": " : "");
    if (model->high[0])
        TEX_TRY(print_path(json, model, model->high, "", error));
    tex_buffer_add(json, " }");
    return TEX_OK;
}

/* A mesh's textures are taken as stored, and must be once they are the material's files too. */
static tex_status print_reading(tex_buffer *json, const tex_mesh *mesh, tex_error *error) {
    bool has_tags = false;
    for (size_t i = 0; !has_tags && i < mesh->image_count; i++) {
        const tex_mesh_image *image = &mesh->images[i];
        tex_stream *stream = NULL;
        const tex_status status =
            image->path ? tex_stream_open(&stream, image->path, NULL, NULL)
                        : tex_stream_decode(&stream, image->bytes, image->size, NULL, NULL, NULL);
        if (status == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
        has_tags = stream && (stream->file.has_profile || stream->file.orientation);
        tex_stream_close(stream);
    }
    if (has_tags)
        tex_buffer_add(json, ",\n  \"profile\": \"ignore\",\n  \"orientation\": \"ignore\"");
    return TEX_OK;
}

/* `fit` is room for whether each material can hold a bake, and last the faces that have none. */
static tex_status print_parts(tex_buffer *json, tex_model_import *model, bool derive, bool *fit,
                              tex_error *error) {
    const tex_mesh *mesh = model->mesh;
    for (size_t i = 0; derive && i <= mesh->material_count; i++)
        TEX_TRY(tex_part_has_own_texels(
            &fit[i], mesh, i < mesh->material_count ? mesh->materials[i].name : "default", error));
    for (size_t i = 0; derive && i < mesh->part_count; i++) {
        const tex_mesh_material *own = mesh->parts[i].material;
        if (!fit[own ? (size_t)(own - mesh->materials) : mesh->material_count])
            model->unfit = own ? own->name : "default";
    }
    uint32_t baked = 0;
    if (derive && model->high[0])
        TEX_TRY(print_bake(json, &baked, model, fit, TEX_KIND_NORMAL, error));
    if (derive)
        TEX_TRY(print_bake(json, &baked, model, fit, TEX_KIND_OCCLUSION, error));
    if (mesh->material_count == 0)
        return TEX_OK;
    print_key(json, TOP, "parts");
    tex_buffer_add(json, "{");
    for (size_t i = 0; i < mesh->material_count; i++)
        TEX_TRY(print_part(json, model, &mesh->materials[i], fit[i] ? 0 : baked, error));
    end_object(json, TOP);
    return TEX_OK;
}

tex_status tex_print_model_material(tex_buffer *json, tex_model_import *model, bool derive,
                                    tex_error *error) {
    tex_buffer_add(json, "{\n  \"version\": 1");
    print_key(json, TOP, "mesh");
    TEX_TRY(print_path(json, model, model->source, "", error));
    TEX_TRY(print_reading(json, model->mesh, error));
    bool *fit = calloc(model->mesh->material_count + 1, sizeof *fit);
    const tex_status status =
        fit ? print_parts(json, model, derive, fit, error) : TEX_FAIL_MEMORY(error);
    free(fit);
    TEX_TRY(status);
    tex_buffer_add(json, "\n}\n");
    return tex_buffer_status(json, error);
}
