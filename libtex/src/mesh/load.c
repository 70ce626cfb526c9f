/* Tells what kind of mesh a source is, and hands it to its reader. */
#include "core/path.h"
#include "mesh/readers.h"

#include <tex/file.h>

#include <string.h>

/* Enough to get past the comments at the head of an OBJ file. */
enum { HEAD_SIZE = 8192 };

/* A file with one of these that is not known by content is damaged, not a job for Assimp. */
static const char *const own_extensions[] = {".gltf", ".glb", ".vrm", ".obj", ".ply", ".stl"};
/* Assimp reads more, but these name no file that it would open. Its scene formats do. */
static const char *const assimp_extensions[] = {
    ".3ds", ".3mf",  ".ac",  ".amf", ".ase", ".b3d", ".blend", ".cob",     ".dae", ".dxf",
    ".fbx", ".ifc",  ".iqm", ".lwo", ".lxo", ".md2", ".md3",   ".md5mesh", ".mdl", ".ms3d",
    ".off", ".ogex", ".pmx", ".sib", ".smd", ".x",   ".x3d",   ".xgl",     ".zae"};

const char *tex_mesh_format_name(tex_mesh_format format) {
    static const char *const names[] = {"shape", "gltf",   "glb", "vrm",
                                        "obj",   "assimp", "ply", "stl"};
    return (size_t)format < TEX_COUNT_OF(names) ? names[format] : "";
}

static bool find_shape(const char *source, size_t *index) {
    for (*index = 0; tex_mesh_shape_name(*index); ++*index) {
        if (tex_same_word(source, tex_mesh_shape_name(*index)))
            return !tex_file_exists(source);
    }
    return false;
}

bool tex_mesh_is_shape(const char *source) {
    size_t index = 0;
    return find_shape(source, &index);
}

static const char *find_extension(const char *path, const char *const *extensions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (tex_same_word(tex_path_extension(path), extensions[i]))
            return extensions[i];
    }
    return NULL;
}

static bool has_own_extension(const char *path) {
    return find_extension(path, own_extensions, TEX_COUNT_OF(own_extensions));
}

/* The extension of its format, or NULL if it is no job for Assimp. */
static const char *assimp_format(const char *path, const char *head) {
    if (tex_scan_word(&head, "Kaydara FBX") || tex_scan_word(&head, "; FBX"))
        return ".fbx";
    return find_extension(path, assimp_extensions, TEX_COUNT_OF(assimp_extensions));
}

bool tex_is_mesh(const char *source) {
    if (tex_mesh_is_shape(source) || has_own_extension(source) || assimp_format(source, ""))
        return true;
    FILE *file = tex_path_status(source).kind == TEX_FILE_REGULAR ? tex_fopen(source, "r") : NULL;
    if (!file)
        return false;
    char head[HEAD_SIZE + 1] = "";
    const size_t size = fread(head, 1, HEAD_SIZE, file);
    tex_input_close(file);
    if (tex_looks_like_gltf(head, size))
        return head[0] == 'g' || strstr(head, "\"asset\"") || strstr(head, "\"accessors\"");
    return tex_looks_like_obj(head) || tex_looks_like_ply(head) || assimp_format(source, head);
}

static bool is_image(const char *bytes, size_t size) {
    tex_stream *stream = NULL;
    const bool opens = tex_stream_decode(&stream, bytes, size, "", NULL, NULL) == TEX_OK;
    tex_stream_close(stream);
    return opens;
}

static tex_status read_by_content(tex_mesh_builder *builder, const char *bytes, size_t size,
                                  tex_error *error) {
    const char *text = bytes;
    if (size == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "is empty; export it again");
    if (tex_scan_word(&text, "version https://git-lfs"))
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is a Git LFS pointer, not the mesh; run \"git lfs pull\"");
    if (tex_looks_like_stl(bytes, size))
        return tex_read_stl(builder, bytes, size, error);
    if (tex_looks_like_ply(bytes))
        return tex_read_ply(builder, bytes, size, error);
    if (tex_looks_like_gltf(bytes, size))
        return tex_read_gltf(builder, bytes, size, error);
    if (tex_looks_like_obj(bytes))
        return tex_read_obj(builder, bytes, size, error);
    const char *extension = assimp_format(builder->path, bytes);
    if (extension)
        return tex_read_with_assimp(builder, bytes, size, extension, error);
    if (is_image(bytes, size))
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "is an image, not a mesh; check the path");
    if (tex_same_word(tex_path_extension(builder->path), ".obj"))
        return tex_read_obj(builder, bytes, size, error);
    if (tex_same_word(tex_path_extension(builder->path), ".stl"))
        return tex_read_stl(builder, bytes, size, error);
    if (tex_same_word(tex_path_extension(builder->path), ".ply"))
        return tex_read_ply(builder, bytes, size, error);
    if (has_own_extension(builder->path)) {
        TEX_TRY(memcmp(bytes, "\xff\xfe", 2) == 0 ? tex_as_text(&text, bytes, size, error)
                                                  : TEX_OK);
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is damaged: it starts as neither glTF nor GLB; export it again");
    }
    return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                    "is not a kind of mesh that texkit reads; export it as glTF, OBJ or FBX");
}

static tex_status read_source(tex_mesh_builder *builder, tex_error *error) {
    const char *source = builder->path;
    size_t shape = 0;
    if (find_shape(source, &shape)) {
        tex_make_shape(builder, shape);
        return TEX_OK;
    }
    if (tex_path_status(source).kind == TEX_FILE_MISSING && !tex_path_extension(source)[0] &&
        strcmp(source, "-") != 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: is neither a file nor a shape; the shapes are sphere, plane, cube, "
                        "cylinder and torus",
                        source);
    tex_buffer content = {0};
    tex_builder_add_file(builder, source);
    tex_status status = tex_read_file(&content, source, TEX_MAX_MESH_BYTES, error);
    if (status == TEX_OK)
        status = tex_at(tex_input_name(source),
                        read_by_content(builder, content.data, content.size, error), error);
    tex_buffer_free(&content);
    return status;
}

tex_status tex_builder_load(tex_mesh **mesh, tex_mesh_builder *builder, tex_error *error) {
    const char *name = tex_input_name(builder->path);
    *mesh = NULL;
    tex_status status = read_source(builder, error);
    if (status == TEX_OK)
        status = tex_at(name, tex_builder_finish(mesh, builder, error), error);
    tex_builder_free(builder);
    return status;
}

tex_status tex_mesh_load(tex_mesh **mesh, const char *source, const tex_context *context,
                         tex_error *error) {
    return tex_builder_load(mesh, &(tex_mesh_builder){.path = source, .context = context}, error);
}

tex_status tex_mesh_files(const char *source, tex_path_visitor *each, void *user,
                          tex_error *error) {
    if (!source[0] || tex_mesh_is_shape(source))
        return TEX_OK;
    tex_mesh_builder builder = {.path = source, .files_only = true};
    tex_status status = each(user, source, error);
    if (status == TEX_OK && tex_path_status(source).kind == TEX_FILE_REGULAR &&
        (read_source(&builder, NULL) == TEX_ERROR_MEMORY || builder.failed))
        status = TEX_FAIL_MEMORY(error);
    const char *const *files = (const void *)builder.files.data;
    for (size_t i = 1; status == TEX_OK && i < builder.files.size / sizeof *files; i++)
        status = each(user, files[i], error);
    tex_builder_free(&builder);
    return status;
}
