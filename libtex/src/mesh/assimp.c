/* FBX and other formats, converted to GLB by the `assimp` program. It runs as a child because it
 * crashes on damaged files. */
#include "core/path.h"
#include "io/replace.h"
#include "mesh/gltf/gltf.h"
#include "platform/system.h"

#include <tex/file.h>

#include <string.h>

/* Several times what a real file takes, beside a fixed share for the smallest. */
#define LEAST_SECONDS 60
#define SECONDS_A_BYTE 2e-6
#define LEAST_MEMORY ((uint64_t)768 << 20)
#define MEMORY_A_BYTE 256

#define OR_EXPORT "or export the mesh as plain glTF or OBJ"

/* Assimp ends with a line such as "ERROR: Failed to load file: CAUSE". */
static const char *last_complaint(char *output) {
    char *cause = strstr(output, "ERROR");
    if (!cause)
        return "it gives no cause";
    cause[strcspn(cause, "\r\n")] = '\0';
    const char *text = cause;
    tex_scan_word(&text, "ERROR:");
    tex_scan_word(&text, "Failed to load file:");
    return tex_skip_space(text);
}

static tex_status convert(const char *input, const char *output, tex_error *error) {
    const char *const arguments[] = {"assimp", "export", input, output, "-fglb2", NULL};
    tex_child child;
    const uint64_t size = tex_path_status(input).size;
    tex_run_child(&child, arguments, LEAST_SECONDS + SECONDS_A_BYTE * (double)size,
                  LEAST_MEMORY + MEMORY_A_BYTE * size);
    switch (child.outcome) {
    case TEX_CHILD_NOT_INSTALLED:
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "needs the assimp program on the PATH; install "
                        "it (apt install assimp-utils, brew install assimp, or on Windows vcpkg "
                        "install assimp[tools]), " OR_EXPORT);
    case TEX_CHILD_NOT_STARTED:
        return tex_fail_system(error, "assimp", "cannot start", child.code);
    case TEX_CHILD_CRASHED:
    case TEX_CHILD_TIMED_OUT:
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "made assimp %s, so it is probably damaged; save it again, " OR_EXPORT,
                        child.outcome == TEX_CHILD_CRASHED ? "crash" : "hang");
    case TEX_CHILD_EXITED:
        break;
    }
    if (child.code != 0 || !tex_file_exists(output))
        return TEX_FAIL(
            error, TEX_ERROR_FORMAT,
            "is damaged, or not a mesh that assimp reads (%.300s); save it again, " OR_EXPORT,
            last_complaint(child.output));
    return TEX_OK;
}

/* Assimp gets a copy that lies alone, so that it finds no other file to read. Its extension then
 * decides how it is read. */
static tex_status convert_in(tex_buffer *glb, const char *folder, const char *bytes, size_t size,
                             const char *extension, tex_error *error) {
    char input[TEX_TEXT_SIZE];
    char output[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(input, error, "%s/mesh%s", folder, extension));
    TEX_TRY(tex_path_format(output, error, "%s/converted.glb", folder));
    TEX_TRY(tex_file_save(input, bytes, size, error));
    TEX_TRY(convert(input, output, error));
    return tex_read_file(glb, output, TEX_MAX_MESH_BYTES, error);
}

tex_status tex_convert_with_assimp(tex_buffer *glb, const char *bytes, size_t size,
                                   const char *extension, tex_error *error) {
    char folder[TEX_PATH_SIZE];
    const int code = tex_make_temporary_folder(folder);
    if (code != 0)
        return tex_fail_system(error, "a temporary folder", "cannot create", code);
    const tex_status status = convert_in(glb, folder, bytes, size, extension, error);
    (void)tex_remove_tree(folder);
    return status;
}

tex_status tex_read_with_assimp(tex_mesh_builder *builder, const char *bytes, size_t size,
                                const char *extension, tex_error *error) {
    if (strcmp(extension, ".x3d") == 0 &&
        (memchr(bytes, '\0', size) || tex_strcasestr(bytes, "<Inline")))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "may include other files, which are not read; save it whole, " OR_EXPORT);
    const bool is_fbx = strcmp(extension, ".fbx") == 0;
    tex_fbx fbx = {0};
    tex_buffer glb = {0};
    tex_gltf gltf = {
        .builder = builder, .error = error, .converted = true, .fbx = is_fbx ? &fbx : NULL};
    builder->format = TEX_MESH_ASSIMP;
    tex_status status = is_fbx ? tex_fbx_read(&fbx, bytes, size, error) : TEX_OK;
    if (status == TEX_OK && is_fbx && builder->files_only) {
        status = tex_fbx_list_files(&fbx, builder, error);
    } else if (status == TEX_OK) {
        status = tex_convert_with_assimp(&glb, bytes, size, extension, error);
        if (status == TEX_OK)
            status = tex_gltf_read(&gltf, glb.data, glb.size);
    }
    tex_fbx_free(&fbx);
    tex_buffer_free(&glb);
    return status;
}
