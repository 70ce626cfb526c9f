#include "mesh/gltf/glb.h"

#include <string.h>

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, ALIGNMENT = 4 };
/* Views may overlap a little in a sound file. Each is copied on its own. */
enum { MOST_COPIES = 4 };

static void separate(tex_buffer *json) {
    if (json->size > 0 && !strchr("{[:", json->data[json->size - 1]))
        tex_buffer_add(json, ",");
}

void tex_glb_print(tex_buffer *json, const char *format, ...) {
    char text[TEX_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tex_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    separate(json);
    tex_buffer_add(json, text);
}

void tex_glb_print_array(tex_buffer *json, const char *key, tex_buffer *items) {
    if (items->size > 0) {
        tex_glb_print(json, "\"%s\":[", key);
        tex_buffer_append(json, items->data, items->size);
        tex_buffer_add(json, "]");
    }
    json->failed |= items->failed;
    tex_buffer_free(items);
}

static void pad(tex_buffer *buffer, char filler) {
    while (buffer->size % ALIGNMENT && !buffer->failed)
        tex_buffer_add_byte(buffer, filler);
}

size_t tex_glb_end_view(tex_glb *glb, size_t target, size_t stride) {
    tex_glb_print(&glb->views, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu",
                  glb->view_start, glb->binary.size - glb->view_start);
    if (target)
        tex_glb_print(&glb->views, "\"target\":%zu", target);
    if (stride)
        tex_glb_print(&glb->views, "\"byteStride\":%zu", stride);
    tex_buffer_add(&glb->views, "}");
    pad(&glb->binary, 0);
    glb->view_start = glb->binary.size;
    return glb->view_count++;
}

size_t tex_glb_end_accessor(tex_glb *glb, const tex_gltf_accessor *layout, size_t target,
                            const char *bounds) {
    const size_t size = layout->width * tex_gltf_component_size(layout->type);
    const bool padded = target == TEX_GLTF_VERTICES && size % ALIGNMENT;
    const size_t view =
        tex_glb_end_view(glb, target, padded ? size + ALIGNMENT - size % ALIGNMENT : 0);
    tex_glb_print(&glb->accessors,
                  "{\"bufferView\":%zu,\"componentType\":%zu,\"count\":%zu,\"type\":\"%s\"%s%s%s}",
                  view, layout->type, layout->count, tex_gltf_type_name(layout->width),
                  layout->normalized ? ",\"normalized\":true" : "", bounds ? "," : "",
                  bounds ? bounds : "");
    return glb->accessor_count++;
}

static tex_status copy_view(tex_glb *glb, tex_buffer *json, const tex_json *owner) {
    tex_gltf *source = glb->source;
    tex_gltf_object *view = NULL;
    TEX_TRY(tex_gltf_require(source, TEX_GLTF_VIEW, owner, "bufferView", &view));
    if (!view->copy_after) {
        tex_gltf_bytes bytes = {0};
        size_t stride = 0;
        size_t target = 0;
        TEX_TRY(tex_gltf_view(source, owner, &bytes, &stride));
        TEX_TRY(tex_gltf_size(source, view->json, "target", &target));
        glb->copied_size += bytes.size;
        if (glb->copied_size > MOST_COPIES * source->input_size)
            return TEX_GLTF_DAMAGED(source, view->json, "overlaps other views");
        tex_buffer_append(&glb->binary, bytes.data, bytes.size);
        view->copy_after = tex_glb_end_view(glb, target, stride) + 1;
    }
    tex_glb_print(json, "\"bufferView\":%zu", view->copy_after - 1);
    return TEX_OK;
}

static bool is_listed(const char *const *list, const char *key) {
    while (key && list && *list && tex_strcasecmp(*list, key) != 0)
        list++;
    return key && list && *list;
}

tex_status tex_glb_copy_extensions(tex_glb *glb, tex_buffer *json, const tex_json *extensions) {
    bool any = false;
    TEX_JSON_EACH(extension, extensions) {
        if (!is_listed(glb->extensions, tex_json_key(extension)))
            continue;
        if (!any)
            tex_glb_print(json, "\"extensions\":{");
        any = true;
        TEX_TRY(tex_glb_copy(glb, json, extension));
    }
    tex_buffer_add(json, any ? "}" : "");
    return TEX_OK;
}

tex_status tex_glb_copy_members(tex_glb *glb, tex_buffer *json, const tex_json *object,
                                const char *const *skipped) {
    TEX_JSON_EACH(member, object) {
        const char *key = tex_json_key(member);
        if (is_listed(skipped, key))
            continue;
        if (key && strcmp(key, "bufferView") == 0)
            TEX_TRY(copy_view(glb, json, object));
        else if (key && strcmp(key, "extensions") == 0)
            TEX_TRY(tex_glb_copy_extensions(glb, json, member));
        else
            TEX_TRY(tex_glb_copy(glb, json, member));
    }
    return TEX_OK;
}

tex_status tex_glb_copy(tex_glb *glb, tex_buffer *json, const tex_json *value) {
    const tex_json_type type = tex_json_type_of(value);
    const char *key = tex_json_key(value);
    if (!value)
        return TEX_OK;
    separate(json);
    if (key) {
        tex_json_quote(json, key);
        tex_buffer_add(json, ":");
    }
    double number = 0;
    if (type == TEX_JSON_NUMBER && tex_json_number(value, &number) && isfinite(number) &&
        number != floor(number)) {
        tex_buffer_add(json, tex_decimal_of(number).text); /* cJSON may round the last digit */
    } else if (type == TEX_JSON_STRING) {
        tex_json_quote(json, tex_json_string(value));
    } else if ((type != TEX_JSON_OBJECT && type != TEX_JSON_ARRAY) ||
               (key && strcmp(key, "extras") == 0)) {
        tex_json_print(json, value);
    } else {
        tex_buffer_add(json, type == TEX_JSON_OBJECT ? "{" : "[");
        TEX_TRY(tex_glb_copy_members(glb, json, value, NULL));
        tex_buffer_add(json, type == TEX_JSON_OBJECT ? "}" : "]");
    }
    return TEX_OK;
}

tex_status tex_glb_copy_accessors(tex_glb *glb) {
    glb->accessor_count = glb->source->counts[TEX_GLTF_ACCESSOR];
    return tex_glb_copy_members(glb, &glb->accessors, tex_json_get(glb->source->root, "accessors"),
                                NULL);
}

static void append_word(tex_buffer *file, size_t value) {
    for (size_t shift = 0; shift < 32; shift += 8)
        tex_buffer_add_byte(file, (int)(value >> shift & UINT8_MAX));
}

static void append_chunk(tex_buffer *file, const char type[4], const tex_buffer *content) {
    append_word(file, content->size);
    tex_buffer_append(file, type, 4);
    tex_buffer_append(file, content->data, content->size);
}

tex_status tex_glb_finish(tex_buffer *file, tex_glb *glb, tex_error *error) {
    tex_buffer *json = &glb->json;
    tex_glb_print_array(json, "accessors", &glb->accessors);
    tex_glb_print_array(json, "bufferViews", &glb->views);
    tex_glb_print(json, "\"buffers\":[{\"byteLength\":%zu}]}", glb->binary.size);
    pad(json, ' ');
    if (json->failed || glb->binary.failed)
        return TEX_FAIL_MEMORY(error);
    const size_t size = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json->size + glb->binary.size;
    if (size > UINT32_MAX)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "a .glb holds at most 4 GiB; use a smaller mesh, or set \"size\"");
    tex_buffer_add(file, "glTF");
    append_word(file, 2);
    append_word(file, size);
    append_chunk(file, "JSON", json);
    append_chunk(file, "BIN", &glb->binary);
    return tex_buffer_status(file, error);
}

void tex_glb_free(tex_glb *glb) {
    tex_buffer_free(&glb->json);
    tex_buffer_free(&glb->views);
    tex_buffer_free(&glb->accessors);
    tex_buffer_free(&glb->binary);
}
