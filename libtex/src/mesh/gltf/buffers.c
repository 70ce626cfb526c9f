/* Where the bytes of buffers and images come from: the GLB, a data URI or a file. */
#include "core/path.h"
#include "mesh/gltf/gltf.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_data_uri(const char *uri) {
    return tex_scan_word(&uri, "data:");
}

static void append_unescaped(tex_buffer *bytes, const char *text) {
    for (const char *c = text; *c; c++) {
        char byte = *c;
        if (byte == '%' && isxdigit((uint8_t)c[1]) && isxdigit((uint8_t)c[2])) {
            const char digits[3] = {c[1], c[2], '\0'};
            byte = (char)strtol(digits, NULL, 16);
            c += 2;
        }
        tex_buffer_append(bytes, &byte, 1);
    }
}

static bool append_base64(tex_buffer *bytes, const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values_after[256] = {0};
    for (uint8_t value = 0; digits[value]; value++)
        values_after[(uint8_t)digits[value]] = value + 1;
    uint8_t *out = tex_buffer_extend(bytes, strlen(text) / 4 * 3 + 3);
    if (!out)
        return true; /* the buffer remembers */
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (const char *c = text; *c && *c != '='; c++) {
        const uint32_t value_after = values_after[(uint8_t)*c];
        if (!value_after && (uint8_t)*c > ' ')
            return false;
        if (!value_after)
            continue;
        bits = bits << 6 | (value_after - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *out++ = (uint8_t)(bits >> bit_count);
        }
    }
    bytes->size = (size_t)(out - (uint8_t *)bytes->data);
    return true;
}

static tex_status decode_data_uri(tex_gltf *gltf, const tex_json *uri, tex_buffer *bytes) {
    static const char mark[] = ";base64";
    const size_t mark_length = sizeof mark - 1;
    const char *text = tex_json_string(uri);
    const char *comma = strchr(text, ',');
    if (!comma)
        return TEX_GLTF_DAMAGED(gltf, uri, "is a data URI without data");
    if ((size_t)(comma - text) < mark_length || memcmp(comma - mark_length, mark, mark_length) != 0)
        append_unescaped(bytes, comma + 1);
    else if (!append_base64(bytes, comma + 1))
        return TEX_GLTF_DAMAGED(gltf, uri, "is not valid base64");
    return tex_buffer_status(bytes, gltf->error);
}

/* Exporters should escape a file's name, and not all do. */
static bool find_unescaped(char found[TEX_TEXT_SIZE], const tex_gltf *gltf, const char *uri) {
    tex_buffer path = {0};
    append_unescaped(&path, uri);
    gltf->draft->failed |= path.failed;
    const bool exists = path.data && tex_find_companion(found, gltf->draft->path, path.data);
    tex_buffer_free(&path);
    return exists;
}

static tex_status load_buffer(tex_gltf *gltf, tex_gltf_object *buffer, const tex_json *uri) {
    const char *text = tex_json_string(uri);
    if (is_data_uri(text))
        return decode_data_uri(gltf, uri, &buffer->data);
    char path[TEX_TEXT_SIZE];
    if (!find_unescaped(path, gltf, text) && !tex_find_companion(path, gltf->draft->path, text))
        return TEX_FAIL(gltf->error, TEX_ERROR_IO,
                        "cannot find its buffer \"%.200s\"; put that file beside it", text);
    tex_draft_add_file(gltf->draft, path);
    return tex_read_file(&buffer->data, path, TEX_MAX_MESH_BYTES, gltf->error);
}

static tex_status buffer_bytes(tex_gltf *gltf, tex_gltf_object *buffer, tex_gltf_bytes *bytes) {
    const tex_json *uri = tex_json_get(buffer->json, "uri");
    if (!tex_json_string(uri)) {
        *bytes = gltf->binary;
        return bytes->data && buffer == gltf->objects[TEX_GLTF_BUFFER]
                   ? TEX_OK
                   : TEX_GLTF_DAMAGED(gltf, buffer->json, "has neither a URI nor a binary chunk");
    }
    if (!buffer->read)
        TEX_TRY(load_buffer(gltf, buffer, uri));
    buffer->read = true;
    *bytes = (tex_gltf_bytes){(const uint8_t *)buffer->data.data, buffer->data.size};
    return TEX_OK;
}

tex_status tex_gltf_view(tex_gltf *gltf, const tex_json *owner, tex_gltf_bytes *bytes,
                         size_t *stride) {
    tex_gltf_object *view = NULL;
    tex_gltf_object *buffer = NULL;
    tex_gltf_bytes whole = {0};
    size_t offset = 0;
    size_t length = 0;
    *stride = 0;
    TEX_TRY(tex_gltf_require(gltf, TEX_GLTF_VIEW, owner, "bufferView", &view));
    TEX_TRY(tex_gltf_require(gltf, TEX_GLTF_BUFFER, view->json, "buffer", &buffer));
    TEX_TRY(tex_gltf_size(gltf, view->json, "byteOffset", &offset));
    TEX_TRY(tex_gltf_size(gltf, view->json, "byteLength", &length));
    TEX_TRY(tex_gltf_size(gltf, view->json, "byteStride", stride));
    TEX_TRY(buffer_bytes(gltf, buffer, &whole));
    if (length == 0)
        return TEX_GLTF_DAMAGED(gltf, view->json, "is empty");
    if (offset > whole.size || length > whole.size - offset)
        return TEX_GLTF_DAMAGED(gltf, view->json, "runs past the end of its buffer, of %zu bytes",
                                whole.size);
    *bytes = (tex_gltf_bytes){whole.data + offset, length};
    return TEX_OK;
}

static tex_status add_image(tex_gltf *gltf, tex_gltf_object *image) {
    const tex_json *uri = tex_json_get(image->json, "uri");
    const char *text = tex_json_string(uri);
    char name[TEX_TEXT_SIZE];
    if (text && !is_data_uri(text)) {
        const bool found = find_unescaped(name, gltf, text) ||
                           tex_find_texture(name, gltf->draft, gltf->draft->path, text);
        image->drafted = found ? tex_draft_link_image(gltf->draft, name) : TEX_NO_INDEX;
        return TEX_OK;
    }
    tex_gltf_bytes bytes = {0};
    size_t stride = 0;
    TEX_TRY(text ? decode_data_uri(gltf, uri, &image->data)
                 : tex_gltf_view(gltf, image->json, &bytes, &stride));
    if (text)
        bytes = (tex_gltf_bytes){(const uint8_t *)image->data.data, image->data.size};
    const char *own_name = tex_gltf_name(image->json);
    if (own_name[0])
        tex_format_text(name, sizeof name, "%s", own_name);
    else
        tex_format_text(name, sizeof name, "image %zu",
                        (size_t)(image - gltf->objects[TEX_GLTF_IMAGE]));
    image->drafted = tex_draft_embed_image(gltf->draft, name, bytes.data, bytes.size);
    tex_buffer_free(&image->data);
    return TEX_OK;
}

tex_status tex_gltf_image(tex_gltf *gltf, tex_gltf_object *image, uint32_t *index) {
    if (!image->read)
        TEX_TRY(add_image(gltf, image));
    image->read = true;
    *index = image->drafted;
    return TEX_OK;
}
