/* Typed arrays within buffers: strided, normalised or sparse. */
#include "io/reader.h"
#include "mesh/gltf/gltf.h"

#include <string.h>

size_t tex_gltf_component_size(size_t type) {
    return type == TEX_GLTF_INT8 || type == TEX_GLTF_UINT8     ? 1
           : type == TEX_GLTF_INT16 || type == TEX_GLTF_UINT16 ? 2
           : type == TEX_GLTF_UINT32 || type == TEX_GLTF_FLOAT ? 4
                                                               : 0;
}

static bool is_unsigned(size_t type) {
    return type == TEX_GLTF_UINT8 || type == TEX_GLTF_UINT16 || type == TEX_GLTF_UINT32;
}

static inline double component(const uint8_t *bytes, size_t type, bool normalized) {
    const size_t size = tex_gltf_component_size(type);
    const uint32_t bits = size == 4 ? tex_le32(bytes) : size == 2 ? tex_le16(bytes) : bytes[0];
    if (type == TEX_GLTF_FLOAT) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        return (double)value;
    }
    const double range = (double)((uint64_t)1 << 8 * size);
    if (is_unsigned(type))
        return normalized ? bits / (range - 1) : bits;
    const double value = bits < range / 2 ? bits : bits - range;
    return normalized ? fmax(value / (range / 2 - 1), -1) : value;
}

static double sparse_index(const tex_gltf_accessor *accessor, size_t at) {
    const size_t type = accessor->sparse_type;
    return component(accessor->sparse_indices + at * tex_gltf_component_size(type), type, false);
}

/* Sparse indices rise, so a binary search finds the element that replaces `index`. */
const uint8_t *tex_gltf_stored_element(const tex_gltf_accessor *accessor, size_t index) {
    size_t low = 0;
    size_t high = accessor->sparse_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const double found = sparse_index(accessor, middle);
        if (found == (double)index)
            return accessor->sparse_values +
                   middle * accessor->width * tex_gltf_component_size(accessor->type);
        if (found < (double)index)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->data ? accessor->data + index * accessor->stride : NULL;
}

void tex_gltf_element(const tex_gltf_accessor *accessor, size_t index, double *values) {
    if (accessor->count == 0)
        return;
    const uint8_t *element = tex_gltf_stored_element(accessor, index);
    const size_t size = tex_gltf_component_size(accessor->type);
    for (size_t i = 0; i < accessor->width; i++)
        values[i] =
            element ? component(element + i * size, accessor->type, accessor->normalized) : 0;
}

/* Finds `count` elements of `size` bytes at the view and offset that `owner` names. They are
 * packed unless `stride` is there to be filled in. */
static tex_status locate(tex_gltf *gltf, const tex_json *owner, size_t count, size_t size,
                         const uint8_t **data, size_t *stride) {
    tex_gltf_bytes view = {0};
    size_t step = 0;
    size_t offset = 0;
    TEX_TRY(tex_gltf_view(gltf, owner, &view, &step));
    TEX_TRY(tex_gltf_size(gltf, owner, "byteOffset", &offset));
    if (step == 0 || !stride)
        step = size;
    if (step < size)
        return TEX_GLTF_DAMAGED(gltf, owner, "has elements of %zu bytes at a stride of %zu", size,
                                step);
    if (offset > view.size || (uint64_t)(count - 1) * step + size > view.size - offset)
        return TEX_GLTF_DAMAGED(gltf, owner, "has %zu elements, more than its buffer view holds",
                                count);
    *data = view.data + offset;
    if (stride)
        *stride = step;
    return TEX_OK;
}

static tex_status open_sparse(tex_gltf *gltf, tex_gltf_object *object,
                              tex_gltf_accessor *accessor) {
    const tex_json *sparse = tex_json_get(object->json, "sparse");
    const tex_json *indices = tex_json_get(sparse, "indices");
    const tex_json *values = tex_json_get(sparse, "values");
    TEX_TRY(tex_gltf_size(gltf, sparse, "count", &accessor->sparse_count));
    TEX_TRY(tex_gltf_size(gltf, indices, "componentType", &accessor->sparse_type));
    const size_t count = accessor->sparse_count;
    if (count == 0)
        return TEX_OK;
    if (!values || !is_unsigned(accessor->sparse_type))
        return TEX_GLTF_DAMAGED(gltf, sparse, "lacks values, or unsigned indices");
    TEX_TRY(locate(gltf, indices, count, tex_gltf_component_size(accessor->sparse_type),
                   &accessor->sparse_indices, NULL));
    TEX_TRY(locate(gltf, values, count, accessor->width * tex_gltf_component_size(accessor->type),
                   &accessor->sparse_values, NULL));
    for (size_t i = 0; i < count && !object->read; i++) {
        const double next = i + 1 < count ? sparse_index(accessor, i + 1) : (double)accessor->count;
        if (sparse_index(accessor, i) >= next)
            return TEX_GLTF_DAMAGED(gltf, indices, "do not rise within the accessor's count");
    }
    object->read = true;
    return TEX_OK;
}

const char *tex_gltf_type_name(size_t width) {
    static const char *const names[] = {"vector", "SCALAR", "VEC2", "VEC3", "VEC4"};
    return width < TEX_COUNT_OF(names) ? names[width] : "MAT4";
}

tex_status tex_gltf_open_accessor(tex_gltf *gltf, const tex_json *index, size_t width,
                                  tex_gltf_accessor *accessor) {
    tex_gltf_object *object = NULL;
    *accessor = (tex_gltf_accessor){.width = width};
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_ACCESSOR, index, &object));
    if (!object)
        return TEX_OK;
    const tex_json *json = object->json;
    const char *type = tex_json_string(tex_json_get(json, "type"));
    for (size_t i = 1; width == 0 && type && i <= 4; i++)
        accessor->width = strcmp(type, tex_gltf_type_name(i)) == 0 ? i : accessor->width;
    if (!type || !accessor->width || strcmp(type, tex_gltf_type_name(accessor->width)) != 0)
        return TEX_GLTF_DAMAGED(gltf, index, "is not an accessor of type %s",
                                tex_gltf_type_name(width));
    TEX_TRY(tex_gltf_size(gltf, json, "componentType", &accessor->type));
    TEX_TRY(tex_gltf_size(gltf, json, "count", &accessor->count));
    accessor->normalized = tex_json_is_true(tex_json_get(json, "normalized"));
    const size_t size = tex_gltf_component_size(accessor->type);
    if (size == 0 || (width == 1 && (!is_unsigned(accessor->type) || accessor->normalized)))
        return TEX_GLTF_DAMAGED(gltf, json, "cannot have the component type %zu", accessor->type);
    if (accessor->count == 0)
        return TEX_OK;
    if (tex_json_get(json, "bufferView"))
        TEX_TRY(locate(gltf, json, accessor->count, accessor->width * size, &accessor->data,
                       &accessor->stride));
    return open_sparse(gltf, object, accessor);
}
