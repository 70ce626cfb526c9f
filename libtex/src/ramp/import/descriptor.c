/* Follows the descriptor structure of the Adobe Photoshop File Formats Specification. */
#include "ramp/import/descriptor.h"

#include "io/reader.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_NESTING = 16 };

/* `at` becomes NULL, and stays so, once something is missing. */
typedef struct cursor {
    const uint8_t *at;
    const uint8_t *end;
} cursor;

static const uint8_t *take(cursor *bytes, uint64_t size) {
    const uint8_t *taken = bytes->at;
    bytes->at = taken && size <= (uint64_t)(bytes->end - taken) ? taken + size : NULL;
    return bytes->at ? taken : NULL;
}

static uint32_t take_count(cursor *bytes) {
    const uint8_t *count = take(bytes, 4);
    return count ? tex_be32(count) : 0;
}

static void skip_text(cursor *bytes) {
    (void)take(bytes, 2 * (uint64_t)take_count(bytes));
}

/* Reads an ID, whose length is 4 where it says 0, and compares it with `id`. */
static bool take_id(cursor *bytes, const char *id) {
    const uint32_t stated = take_count(bytes);
    const size_t length = stated ? stated : 4;
    const uint8_t *text = take(bytes, length);
    return text && length == strlen(id) && memcmp(text, id, length) == 0;
}

static tex_value take_type(cursor *bytes) {
    const char *type = (const char *)take(bytes, 4);
    return (tex_value){type, bytes->at, bytes->end};
}

static bool has_type(tex_value value, const char *type) {
    return value.type && memcmp(value.type, type, 4) == 0;
}

static bool is_descriptor(tex_value value) {
    return has_type(value, "Objc") || has_type(value, "GlbO");
}

/* Reads a descriptor's name and class, and compares the class with `id`. */
static bool take_class(cursor *bytes, const char *id) {
    skip_text(bytes);
    return take_id(bytes, id);
}

/* Returns a cursor just past the value. */
static cursor skip_value(tex_value value, int depth) {
    static const struct {
        char type[5];
        uint8_t size;
    } scalars[] = {{"bool", 1}, {"long", 4}, {"comp", 8}, {"doub", 8}, {"UntF", 12}};
    cursor bytes = {value.start, value.end};
    for (size_t i = 0; i < TEX_COUNT_OF(scalars); i++) {
        if (has_type(value, scalars[i].type)) {
            (void)take(&bytes, scalars[i].size);
            return bytes;
        }
    }
    if (has_type(value, "TEXT")) {
        skip_text(&bytes);
    } else if (has_type(value, "tdta") || has_type(value, "alis")) {
        (void)take(&bytes, take_count(&bytes));
    } else if (has_type(value, "enum")) {
        (void)take_id(&bytes, "");
        (void)take_id(&bytes, "");
    } else if (depth < DEEPEST_NESTING && (is_descriptor(value) || has_type(value, "VlLs"))) {
        if (is_descriptor(value))
            (void)take_class(&bytes, "");
        for (uint32_t left = take_count(&bytes); bytes.at && left > 0; left--) {
            if (is_descriptor(value))
                (void)take_id(&bytes, "");
            bytes = skip_value(take_type(&bytes), depth + 1);
        }
    } else {
        bytes.at = NULL;
    }
    return bytes;
}

tex_value tex_descriptor_open(const uint8_t *bytes, size_t size) {
    const tex_value root = {"Objc", bytes, bytes + size};
    return skip_value(root, 0).at ? root : (tex_value){0};
}

tex_value tex_descriptor_get(tex_value descriptor, const char *key) {
    cursor bytes = {is_descriptor(descriptor) ? descriptor.start : NULL, descriptor.end};
    (void)take_class(&bytes, "");
    for (uint32_t left = take_count(&bytes); bytes.at && left > 0; left--) {
        const bool found = take_id(&bytes, key);
        const tex_value value = take_type(&bytes);
        if (found)
            return value;
        bytes = skip_value(value, 0);
    }
    return (tex_value){0};
}

bool tex_descriptor_is(tex_value value, const char *id) {
    cursor bytes = {value.start, value.end};
    if (!has_type(value, "enum"))
        return is_descriptor(value) && take_class(&bytes, id);
    (void)take_id(&bytes, "");
    return take_id(&bytes, id);
}

bool tex_descriptor_number(tex_value value, double *number) {
    double read = (double)NAN;
    if (has_type(value, "long")) {
        read = (int32_t)tex_be32(value.start);
    } else if (has_type(value, "doub") || has_type(value, "UntF")) {
        const uint8_t *bytes = value.start + (has_type(value, "UntF") ? 4 : 0);
        const uint64_t bits = (uint64_t)tex_be32(bytes) << 32 | tex_be32(bytes + 4);
        memcpy(&read, &bits, sizeof read);
    }
    if (isfinite(read))
        *number = read;
    return isfinite(read);
}

static size_t encode_utf8(char *text, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    const size_t trailing = 0U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text[0] = (char)(leads[trailing] | code >> 6 * trailing);
    for (size_t i = 1; i <= trailing; i++)
        text[i] = (char)(0x80 | (code >> 6 * (trailing - i) & 0x3f));
    return trailing + 1;
}

void tex_descriptor_text(tex_value value, char *text, size_t size) {
    const size_t units = has_type(value, "TEXT") ? tex_be32(value.start) : 0;
    size_t length = 0;
    for (size_t i = 0; i < units && length + 4 < size; i++) {
        uint32_t code = tex_be16(value.start + 4 + 2 * i);
        if ((code & 0xfc00) == 0xd800 && i + 1 < units)
            code =
                0x10000 + ((code & 0x3ff) << 10 | (tex_be16(value.start + 4 + 2 * ++i) & 0x3ffU));
        length += encode_utf8(text + length, code);
    }
    text[length] = '\0';
}

size_t tex_descriptor_items(tex_value list, tex_value *item) {
    cursor bytes = {has_type(list, "VlLs") ? list.start : NULL, list.end};
    const size_t count = take_count(&bytes);
    *item = take_type(&bytes);
    return count;
}

tex_value tex_descriptor_next(tex_value item) {
    cursor bytes = skip_value(item, 0);
    return take_type(&bytes);
}
