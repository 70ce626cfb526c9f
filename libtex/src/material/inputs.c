#include "material/inputs.h"

#include "core/stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static tex_input *find(const tex_inputs *inputs, const char *path) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(inputs->files[i].path, path) == 0)
            return &inputs->files[i];
    }
    return NULL;
}

tex_status tex_inputs_add(void *inputs, const char *path, tex_error *error) {
    tex_inputs *known = inputs;
    if (find(known, path))
        return TEX_OK;
    if (known->by_content && strcmp(path, "-") == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "a build cannot follow a pipe; name a file");
    tex_input *files = realloc(known->files, (known->count + 1) * sizeof *files);
    if (files)
        known->files = files;
    char *copy = files ? tex_strdup(path) : NULL;
    if (!copy)
        return TEX_FAIL_MEMORY(error);
    files[known->count++] = (tex_input){.path = copy, .status = tex_path_status(path)};
    return TEX_OK;
}

void tex_inputs_free(tex_inputs *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        free(inputs->files[i].path);
    free(inputs->files);
    *inputs = (tex_inputs){0};
}

/* The formats of meshes and gradients that Git takes for text. */
static bool is_text(const char *path) {
    static const char *const extensions[] = {
        ".json", ".gltf", ".obj", ".mtl",  ".dae",  ".fbx",  ".ply",   ".stl",      ".ggr",
        ".gpl",  ".hex",  ".css", ".tres", ".tscn", ".meta", ".asset", ".gradients"};
    for (size_t i = 0; i < TEX_COUNT_OF(extensions); i++) {
        if (tex_same_word(tex_path_extension(path), extensions[i]))
            return true;
    }
    return false;
}

static tex_hash hash_status(const tex_input *input) {
    const tex_file_status *status = &input->status;
    char text[TEX_TEXT_SIZE + 100];
    tex_format_text(text, sizeof text, "%" PRIu64 " %" PRIu64 " %" PRId64 " %s", status->id.number,
                    status->size, status->changed, input->path);
    return tex_hash_bytes(text, strlen(text));
}

tex_status tex_inputs_hash(tex_inputs *inputs, const char *path, tex_hash *hash, tex_error *error) {
    TEX_TRY(tex_inputs_add(inputs, path, error));
    tex_input *input = find(inputs, path);
    if (!input->content.text[0]) {
        if (inputs->by_content && input->status.kind != TEX_FILE_MISSING)
            TEX_TRY(tex_hash_file(hash, path, is_text(path), error));
        else
            *hash = hash_status(input);
        input->content = *hash;
    }
    *hash = input->content;
    return TEX_OK;
}

const char *tex_inputs_known_hash(const tex_inputs *inputs, const char *path) {
    const tex_input *input = find(inputs, path);
    return input ? input->content.text : "";
}

static void release_buffer(void *bytes) {
    tex_buffer_free(bytes);
}

tex_status tex_stream_decode_buffer(tex_stream **stream, tex_buffer *bytes, const char *name,
                                    const tex_context *context, tex_error *error) {
    tex_buffer taken = *bytes;
    *bytes = (tex_buffer){0};
    tex_status status = tex_stream_decode(stream, taken.data, taken.size, name, context, error);
    if (status == TEX_OK)
        status = tex_stream_keep(*stream, &taken, sizeof taken, release_buffer, error);
    else
        tex_buffer_free(&taken);
    return tex_stream_unless_failed(stream, status);
}

tex_status tex_inputs_open(tex_inputs *inputs, tex_stream **stream, const char *path,
                           const tex_context *context, tex_error *error) {
    *stream = NULL;
    if (!inputs->by_content || is_text(path) || tex_path_status(path).size > TEX_LARGEST_HELD_INPUT)
        return tex_stream_open(stream, path, context, error);
    tex_hash expected;
    TEX_TRY(tex_inputs_hash(inputs, path, &expected, error));
    tex_buffer bytes = {0};
    const tex_status status = tex_read_file(&bytes, path, SIZE_MAX, error);
    if (status != TEX_OK) {
        tex_buffer_free(&bytes);
        return status;
    }
    inputs->misread |= !tex_same_hash(tex_hash_bytes(bytes.data, bytes.size), expected);
    return tex_stream_decode_buffer(stream, &bytes, path, context, error);
}

bool tex_inputs_are_steady(const tex_inputs *inputs) {
    bool steady = !inputs->misread;
    for (size_t i = 0; i < inputs->count && steady; i++)
        steady =
            tex_file_is_unchanged(inputs->files[i].status, tex_path_status(inputs->files[i].path));
    return steady;
}
