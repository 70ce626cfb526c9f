#include "mesh/fbx/fbx.h"

#include "mesh/fbx/records.h"

#include <stdlib.h>
#include <string.h>

enum { RIGHT, UP, FRONT, AXIS_COUNT };
enum { ALPHA = 3 };

/* A Material, a Texture, or a Video, which is a texture's image. */
typedef struct fbx_object {
    int64_t id;
    char type; /* its first letter */
    tex_fbx_value name;
    tex_fbx_value file;
    tex_fbx_value content;
    struct fbx_object *video;    /* of a texture */
    const tex_mesh_image *image; /* of a video, once it is embedded */
} fbx_object;

/* Between two of those: of a texture to a material's property, or of a video to a texture. */
typedef struct fbx_link {
    fbx_object *from;
    fbx_object *to;
    tex_fbx_value property;
} fbx_link;

typedef struct fbx_reader {
    tex_fbx *fbx;
    tex_fbx_value section;
    bool in_object; /* the last of `objects` */
    bool sorted;
    double axes[AXIS_COUNT];
    double signs[AXIS_COUNT];
    double centimetres; /* in its unit */
} fbx_reader;

/* A property is known by its last word, as in "Maya|TEX_ao_map". */
static const struct {
    const char *property;
    tex_kind kind;
    bool only_blender; /* to others it means what it says */
} properties[] = {
    {"DiffuseColor", TEX_KIND_ALBEDO, false},
    {"baseColor", TEX_KIND_ALBEDO, false},
    {"TEX_color_map", TEX_KIND_ALBEDO, false},
    {"base_color_map", TEX_KIND_ALBEDO, false},
    {"NormalMap", TEX_KIND_NORMAL, false},
    {"normalCamera", TEX_KIND_NORMAL, false},
    {"TEX_normal_map", TEX_KIND_NORMAL, false},
    {"norm_map", TEX_KIND_NORMAL, false},
    {"EmissiveColor", TEX_KIND_EMISSION, false},
    {"emissionColor", TEX_KIND_EMISSION, false},
    {"TEX_emissive_map", TEX_KIND_EMISSION, false},
    {"emit_color_map", TEX_KIND_EMISSION, false},
    {"ShininessExponent", TEX_KIND_ROUGHNESS, true},
    {"specularRoughness", TEX_KIND_ROUGHNESS, false},
    {"TEX_roughness_map", TEX_KIND_ROUGHNESS, false},
    {"roughness_map", TEX_KIND_ROUGHNESS, false},
    {"ReflectionFactor", TEX_KIND_METALLIC, true},
    {"metalness", TEX_KIND_METALLIC, false},
    {"TEX_metallic_map", TEX_KIND_METALLIC, false},
    {"metalness_map", TEX_KIND_METALLIC, false},
    {"TEX_ao_map", TEX_KIND_OCCLUSION, false},
    {"ao_map", TEX_KIND_OCCLUSION, false},
    {"TransparencyFactor", TEX_KIND_OPACITY, false},
    {"TransparentColor", TEX_KIND_OPACITY, false},
};

static bool is(tex_fbx_value value, const char *text) {
    return value.bytes && value.size == strlen(text) && memcmp(value.bytes, text, value.size) == 0;
}

static void copy_text(char text[TEX_TEXT_SIZE], tex_fbx_value value) {
    tex_format_text(text, TEX_TEXT_SIZE, "%.*s", (int)TEX_MIN(value.size, TEX_TEXT_SIZE),
                    value.bytes ? value.bytes : "");
}

static void read_setting(fbx_reader *reader, const tex_fbx_value *values) {
    static const char *const keys[AXIS_COUNT][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const double number = values[TEX_FBX_VALUES - 1].number;
    for (size_t i = 0; i < AXIS_COUNT; i++) {
        reader->axes[i] = is(values[0], keys[i][0]) ? number : reader->axes[i];
        reader->signs[i] = is(values[0], keys[i][1]) ? copysign(1, number) : reader->signs[i];
    }
    if (is(values[0], "UnitScaleFactor") && number > 1e-9 && number < 1e9)
        reader->centimetres = number;
}

static void read_object(fbx_reader *reader, const tex_fbx_record *record) {
    tex_buffer *objects = &reader->fbx->objects;
    if (record->depth == 1) {
        reader->in_object = is(record->name, "Material") || is(record->name, "Texture") ||
                            is(record->name, "Video");
        if (reader->in_object)
            tex_buffer_append(objects,
                              &(fbx_object){record->values[0].integer, record->name.bytes[0],
                                            .name = record->values[1]},
                              sizeof(fbx_object));
    } else if (reader->in_object && !objects->failed) {
        fbx_object *object = (fbx_object *)(void *)(objects->data + objects->size) - 1;
        if (record->values[0].size > 0 && (is(record->name, "RelativeFilename") ||
                                           (is(record->name, "FileName") && !object->file.size)))
            object->file = record->values[0];
        else if (is(record->name, "Content") && record->is_binary)
            object->content = record->values[0];
    }
}

static int compare_objects(const void *first, const void *second) {
    const int64_t a = ((const fbx_object *)first)->id;
    const int64_t b = ((const fbx_object *)second)->id;
    return (a > b) - (a < b);
}

static void read_link(fbx_reader *reader, const tex_fbx_value *values) {
    tex_fbx *fbx = reader->fbx;
    const size_t count = fbx->objects.size / sizeof(fbx_object);
    if (count == 0)
        return;
    if (!reader->sorted)
        qsort(fbx->objects.data, count, sizeof(fbx_object), compare_objects);
    reader->sorted = true;
    fbx_object *ends[2];
    for (size_t i = 0; i < 2; i++)
        ends[i] = bsearch(&(fbx_object){.id = values[1 + i].integer}, fbx->objects.data, count,
                          sizeof(fbx_object), compare_objects);
    if (!ends[0] || !ends[1])
        return;
    if (ends[0]->type == 'V')
        ends[1]->video = ends[0];
    else if (ends[0]->type == 'T' && ends[1]->type == 'M')
        tex_buffer_append(&fbx->links, &(fbx_link){ends[0], ends[1], values[3]}, sizeof(fbx_link));
}

static void read_record(void *user, const tex_fbx_record *record) {
    fbx_reader *reader = user;
    const tex_fbx_value *values = record->values;
    if (record->depth == 0)
        reader->section = record->name;
    if (is(record->name, "Creator") && values[0].bytes)
        reader->fbx->from_blender |=
            tex_memmem(values[0].bytes, values[0].size, "Blender", strlen("Blender")) != NULL;
    else if (record->depth == 2 && is(reader->section, "GlobalSettings"))
        read_setting(reader, values);
    else if (record->depth > 0 && is(reader->section, "Objects") && !reader->sorted)
        read_object(reader, record);
    else if (record->depth == 1 && is(reader->section, "Connections"))
        read_link(reader, values);
}

tex_status tex_fbx_read(tex_fbx *fbx, const char *bytes, size_t size, tex_error *error) {
    fbx_reader reader = {.fbx = fbx, .axes = {0, 1, 2}, .signs = {1, 1, 1}, .centimetres = 1};
    tex_fbx_walk(bytes, size, read_record, &reader);
    uint32_t seen = 0;
    for (size_t i = 0; i < AXIS_COUNT; i++)
        seen |= 1U << (uint32_t)tex_clamp(reader.axes[i], 0, AXIS_COUNT - 1);
    const bool sound = seen == (1U << AXIS_COUNT) - 1;
    for (size_t row = 0; row < AXIS_COUNT; row++) {
        const size_t column = sound ? (size_t)tex_clamp(reader.axes[row], 0, AXIS_COUNT - 1) : row;
        fbx->root[4 * column + row] = (sound ? reader.signs[row] : 1) * reader.centimetres / 100;
    }
    fbx->root[15] = 1;
    fbx->map_count = fbx->links.size / sizeof(fbx_link);
    if (fbx->objects.failed || fbx->links.failed)
        return TEX_FAIL_MEMORY(error);
    return tex_check_mesh_limit(fbx->map_count, TEX_MAX_MESH_FILES, "textures", error);
}

/* An object is "Material::NAME" in text, and "NAME", a NUL and more in binary. */
static bool has_name(const fbx_object *material, const char *name) {
    static const char prefix[] = "Material::";
    tex_fbx_value own = material->name;
    if (own.size >= strlen(prefix) && memcmp(own.bytes, prefix, strlen(prefix)) == 0)
        own =
            (tex_fbx_value){.bytes = own.bytes + strlen(prefix), .size = own.size - strlen(prefix)};
    own.size = own.bytes ? tex_strnlen(own.bytes, own.size) : 0;
    return is(own, name);
}

static tex_kind kind_of(const tex_fbx *fbx, const char *property) {
    const char *bar = strrchr(property, '|');
    for (size_t i = 0; i < TEX_COUNT_OF(properties); i++) {
        if (strcmp(bar ? bar + 1 : property, properties[i].property) == 0 &&
            (fbx->from_blender || !properties[i].only_blender))
            return properties[i].kind;
    }
    return TEX_KIND_NONE;
}

static tex_status find_image(const tex_mesh_image **image, tex_mesh_builder *builder,
                             const fbx_object *texture, tex_error *error) {
    char written[TEX_TEXT_SIZE];
    copy_text(written, texture->file);
    fbx_object *video = texture->video;
    if (video && video->content.size > 0) {
        if (!video->image)
            video->image = tex_builder_embed_image(builder, written, video->content.bytes,
                                                   video->content.size);
        *image = video->image;
        return TEX_OK;
    }
    tex_companion file = {.reach = TEX_REACH_IMAGE};
    TEX_TRY(tex_seek_companion(&file, builder, builder->path, written, error));
    *image = file.path[0] ? tex_builder_link_image(builder, file.path) : NULL;
    return tex_settle_companion(&file, builder, "the texture", written, "it is left out", error);
}

/* Exporters disagree on whether a map of its own holds opacity or transparency. */
static bool is_alpha_of_albedo(const tex_fbx *fbx, const fbx_link *opacity,
                               const tex_mesh_material *material) {
    const fbx_link *links = (const void *)fbx->links.data;
    const tex_mesh_image *albedo = material->textures[TEX_KIND_ALBEDO].image;
    char file[TEX_TEXT_SIZE];
    copy_text(file, opacity->from->file);
    for (const fbx_link *link = links; albedo && link < links + fbx->map_count; link++) {
        if (link->to == opacity->to && is(link->property, "DiffuseColor") &&
            is(link->from->file, file))
            return true;
    }
    return false;
}

tex_status tex_fbx_add_maps(const tex_fbx *fbx, tex_mesh_builder *builder, const char *name,
                            tex_mesh_material *material, tex_error *error) {
    const fbx_link *links = (const void *)fbx->links.data;
    for (size_t i = 0; i < fbx->map_count; i++) {
        if (!has_name(links[i].to, name))
            continue;
        char property[TEX_TEXT_SIZE];
        char file[TEX_TEXT_SIZE];
        copy_text(property, links[i].property);
        copy_text(file, links[i].from->file);
        const tex_kind kind = kind_of(fbx, property);
        tex_mesh_texture *texture = &material->textures[kind];
        if (kind == TEX_KIND_OPACITY && is_alpha_of_albedo(fbx, &links[i], material)) {
            if (tex_mesh_image_has_alpha(material->textures[TEX_KIND_ALBEDO].image))
                *texture =
                    (tex_mesh_texture){material->textures[TEX_KIND_ALBEDO].image, .channel = ALPHA};
        } else if (kind == TEX_KIND_NONE || kind == TEX_KIND_OPACITY) {
            tex_notify(builder->context, TEX_NOTE,
                       "%s: material \"%s\": left out the %s map \"%.300s\"", builder->path,
                       material->name, kind ? "transparency" : property, file);
        } else if (!texture->image && kind != TEX_KIND_ALBEDO && kind != TEX_KIND_NORMAL &&
                   kind != TEX_KIND_EMISSION) {
            *texture = material->textures[TEX_KIND_ALBEDO]; /* for its placement */
            TEX_TRY(find_image(&texture->image, builder, links[i].from, error));
        } else if (!texture->image && strchr(property, '|')) { /* Assimp has tried the others */
            TEX_TRY(find_image(&texture->image, builder, links[i].from, error));
        }
    }
    return TEX_OK;
}

tex_status tex_fbx_list_files(const tex_fbx *fbx, tex_mesh_builder *builder, tex_error *error) {
    const fbx_object *objects = (const void *)fbx->objects.data;
    for (size_t i = 0; i < fbx->objects.size / sizeof *objects; i++) {
        char written[TEX_TEXT_SIZE];
        tex_companion file = {.reach = TEX_REACH_IMAGE};
        copy_text(written, objects[i].file);
        if (objects[i].type == 'T')
            TEX_TRY(tex_seek_companion(&file, builder, builder->path, written, error));
        if (file.path[0])
            tex_builder_add_file(builder, file.path);
    }
    return TEX_OK;
}

void tex_fbx_free(tex_fbx *fbx) {
    tex_buffer_free(&fbx->objects);
    tex_buffer_free(&fbx->links);
}
