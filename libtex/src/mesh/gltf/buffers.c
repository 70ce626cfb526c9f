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
static tex_status seek_uri(tex_companion *file, const tex_gltf *gltf, const char *uri) {
    tex_mesh_builder *builder = gltf->builder;
    tex_buffer path = {0};
    if (strchr(uri, '%'))
        append_unescaped(&path, uri);
    tex_status status = tex_buffer_status(&path, gltf->error);
    if (status == TEX_OK && path.data)
        status = tex_seek_companion(file, builder, builder->path, path.data, gltf->error);
    tex_buffer_free(&path);
    return status == TEX_OK ? tex_seek_companion(file, builder, builder->path, uri, gltf->error)
                            : status;
}

static tex_gltf_bytes bytes_of(const tex_buffer *buffer) {
    return (tex_gltf_bytes){(const uint8_t *)buffer->data, buffer->size};
}

/* Buffers that name one file share its bytes. */
static tex_status load_file(tex_gltf *gltf, tex_gltf_object *buffer, const char *uri) {
    tex_companion file = {.reach = TEX_REACH_DATA};
    TEX_TRY(seek_uri(&file, gltf, uri));
    TEX_TRY(tex_settle_companion(&file, gltf->builder, "its buffer", uri, NULL, gltf->error));
    const char *path = tex_builder_add_file(gltf->builder, file.path);
    if (gltf->builder->failed)
        return TEX_FAIL_MEMORY(gltf->error);
    for (size_t i = 0; i < gltf->counts[TEX_GLTF_BUFFER]; i++) {
        if (gltf->objects[TEX_GLTF_BUFFER][i].file == path) {
            buffer->bytes = bytes_of(&gltf->objects[TEX_GLTF_BUFFER][i].data);
            return TEX_OK;
        }
    }
    gltf->input_size += tex_path_status(path).size;
    if (gltf->input_size > TEX_MAX_MESH_BYTES)
        return TEX_FAIL(gltf->error, TEX_ERROR_LIMIT,
                        "with %s, is larger than the limit of 4 GiB; decimate it", path);
    TEX_TRY(tex_read_file(&buffer->data, path, TEX_MAX_MESH_BYTES, gltf->error));
    buffer->file = path;
    buffer->bytes = bytes_of(&buffer->data);
    return TEX_OK;
}

tex_status tex_gltf_buffer(tex_gltf *gltf, tex_gltf_object *buffer) {
    if (buffer->read)
        return TEX_OK;
    const tex_json *uri = tex_json_get(buffer->json, "uri");
    const char *text = tex_json_string(uri);
    size_t length = SIZE_MAX;
    TEX_TRY(tex_gltf_size(gltf, buffer->json, "byteLength", &length));
    if (!text) {
        if (!gltf->binary.data || buffer != gltf->objects[TEX_GLTF_BUFFER])
            return TEX_GLTF_DAMAGED(gltf, buffer->json, "has neither a URI nor a binary chunk");
        buffer->bytes = gltf->binary;
    } else if (is_data_uri(text)) {
        TEX_TRY(decode_data_uri(gltf, uri, &buffer->data));
        buffer->bytes = bytes_of(&buffer->data);
    } else {
        TEX_TRY(load_file(gltf, buffer, text));
    }
    buffer->bytes.size = TEX_MIN(buffer->bytes.size, length);
    buffer->read = true;
    return TEX_OK;
}

tex_status tex_gltf_view(tex_gltf *gltf, const tex_json *owner, tex_gltf_bytes *bytes,
                         size_t *stride) {
    tex_gltf_object *view = NULL;
    tex_gltf_object *buffer = NULL;
    size_t offset = 0;
    size_t length = 0;
    *stride = 0;
    TEX_TRY(tex_gltf_require(gltf, TEX_GLTF_VIEW, owner, "bufferView", &view));
    TEX_TRY(tex_gltf_require(gltf, TEX_GLTF_BUFFER, view->json, "buffer", &buffer));
    TEX_TRY(tex_gltf_size(gltf, view->json, "byteOffset", &offset));
    TEX_TRY(tex_gltf_size(gltf, view->json, "byteLength", &length));
    TEX_TRY(tex_gltf_size(gltf, view->json, "byteStride", stride));
    TEX_TRY(tex_gltf_buffer(gltf, buffer));
    const tex_gltf_bytes whole = buffer->bytes;
    if (length == 0)
        return TEX_GLTF_DAMAGED(gltf, view->json, "is empty");
    if (offset > whole.size || length > whole.size - offset)
        return TEX_GLTF_DAMAGED(gltf, view->json, "runs past the end of its buffer, of %zu bytes",
                                whole.size);
    *bytes = (tex_gltf_bytes){whole.data + offset, length};
    return TEX_OK;
}

/* Images on the same bytes are one. Others that overlap would each be kept and decoded. */
static tex_status embed_image(tex_gltf *gltf, tex_gltf_object *image) {
    tex_gltf_object *const *earlier = (const void *)gltf->embedded.data;
    const size_t count = gltf->embedded.size / sizeof(tex_gltf_object *);
    for (size_t i = 0; i < count; i++) {
        if (earlier[i]->bytes.data == image->bytes.data &&
            earlier[i]->bytes.size == image->bytes.size) {
            image->image = earlier[i]->image;
            return TEX_OK;
        }
    }
    gltf->image_size += image->bytes.size;
    if (gltf->image_size > gltf->input_size)
        return TEX_GLTF_DAMAGED(gltf, image->json, "overlaps other images");
    TEX_TRY(tex_check_mesh_limit(count + 1, TEX_MAX_MESH_FILES, "images", gltf->error));
    char numbered[32];
    tex_format_text(numbered, sizeof numbered, "image %zu",
                    (size_t)(image - gltf->objects[TEX_GLTF_IMAGE]));
    const char *name = tex_gltf_name(image->json);
    image->image = tex_builder_embed_image(gltf->builder, name[0] ? name : numbered,
                                           image->bytes.data, image->bytes.size);
    tex_buffer_append(&gltf->embedded, &image, sizeof(tex_gltf_object *));
    return tex_buffer_status(&gltf->embedded, gltf->error);
}

tex_status tex_gltf_image(tex_gltf *gltf, tex_gltf_object *image) {
    if (image->read)
        return TEX_OK;
    image->read = true;
    const tex_json *uri = tex_json_get(image->json, "uri");
    const char *text = tex_json_string(uri);
    size_t stride = 0;
    if (!text) {
        TEX_TRY(tex_gltf_view(gltf, image->json, &image->bytes, &stride));
        return embed_image(gltf, image);
    }
    if (is_data_uri(text)) {
        TEX_TRY(decode_data_uri(gltf, uri, &image->data));
        image->bytes = bytes_of(&image->data);
        return embed_image(gltf, image);
    }
    tex_companion file = {.reach = TEX_REACH_IMAGE};
    TEX_TRY(seek_uri(&file, gltf, text));
    image->image = file.path[0] ? tex_builder_link_image(gltf->builder, file.path) : NULL;
    return tex_settle_companion(&file, gltf->builder, "the texture", text, "it is left out",
                                gltf->error);
}

tex_status tex_gltf_list_files(tex_gltf *gltf) {
    for (tex_reach reach = TEX_REACH_DATA; reach <= TEX_REACH_IMAGE; reach++) {
        TEX_JSON_EACH(item,
                      tex_json_get(gltf->root, reach == TEX_REACH_DATA ? "buffers" : "images")) {
            const char *uri = tex_json_string(tex_json_get(item, "uri"));
            tex_companion file = {.reach = reach};
            if (uri && !is_data_uri(uri))
                TEX_TRY(seek_uri(&file, gltf, uri));
            if (file.path[0])
                tex_builder_add_file(gltf->builder, file.path);
        }
    }
    return TEX_OK;
}
