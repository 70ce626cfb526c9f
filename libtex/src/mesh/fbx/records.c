/* The binary form is as Blender's "FBX binary file format specification" describes it. */
#include "mesh/fbx/records.h"

#include "io/reader.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION_AT = 23, FIRST_RECORD_AT = 27, FIRST_WIDE_VERSION = 7500 };

typedef struct binary_walk {
    const uint8_t *bytes;
    size_t word; /* the bytes of a record's three counts */
    tex_fbx_visitor *visit;
    void *user;
} binary_walk;

/* Gives the bytes that it took, or 0 for an array or damage. */
static size_t read_binary_value(tex_fbx_value *value, const uint8_t *at, size_t room) {
    const int type = room > 0 ? *at++ : 0;
    const size_t size = type == 'L' || type == 'D' ? 8 : type == 'C' ? 1 : type == 'Y' ? 2 : 4;
    if (!type || !strchr("LDCYIFSR", type) || size >= room)
        return 0;
    if (type == 'S' || type == 'R') {
        if (tex_le32(at) >= room - size)
            return 0;
        *value = (tex_fbx_value){.bytes = (const char *)at + size, .size = tex_le32(at)};
    } else if (type == 'D') {
        const uint64_t bits = tex_le64(at);
        memcpy(&value->number, &bits, sizeof bits);
    } else if (type == 'L' || type == 'I') {
        value->integer = type == 'L' ? (int64_t)tex_le64(at) : (int32_t)tex_le32(at);
        value->number = (double)value->integer;
    }
    return 1 + size + value->size;
}

static uint64_t read_word(const binary_walk *walk, size_t at) {
    return walk->word == 8 ? tex_le64(walk->bytes + at) : tex_le32(walk->bytes + at);
}

/* A record has its end, the count and size of its values, its name, those values and its children.
 */
static void walk_binary(const binary_walk *walk, size_t at, size_t end, size_t depth) {
    while (end - at > 3 * walk->word) {
        const uint64_t next = read_word(walk, at);
        const uint64_t values_size = read_word(walk, at + 2 * walk->word);
        const uint8_t *name = walk->bytes + at + 3 * walk->word;
        at += 3 * walk->word + 1 + *name;
        if (next > end || next < at || values_size > next - at)
            return;
        tex_fbx_record record = {depth, true,
                                 .name = {.bytes = (const char *)name + 1, .size = *name}};
        size_t taken = 0;
        for (size_t i = 0, size = 1; i < TEX_FBX_VALUES && size > 0; i++, taken += size)
            size = read_binary_value(&record.values[i], walk->bytes + at + taken,
                                     (size_t)values_size - taken);
        walk->visit(walk->user, &record);
        if (depth + 1 < TEX_FBX_DEPTH)
            walk_binary(walk, at + (size_t)values_size, (size_t)next, depth + 1);
        at = (size_t)next;
    }
}

/* Reads the values on a line such as `Texture: 12, "Texture::wood", "" {`. */
static const char *read_text_values(tex_fbx_record *record, const char *at) {
    for (size_t i = 0; *(at += strspn(at, " \t,")) && !strchr("\r\n{};", *at); i++) {
        tex_fbx_value value = {0};
        if (*at == '"') {
            value.bytes = ++at;
            value.size = strcspn(at, "\"\r\n");
            at += value.size + (at[value.size] == '"');
        } else {
            const char *number = at;
            value.integer = i < TEX_FBX_VALUES ? strtoll(at, NULL, 10) : 0;
            if (i < TEX_FBX_VALUES)
                (void)tex_scan_number(&number, &value.number);
            at += strcspn(at, " \t,\r\n{};");
        }
        if (i < TEX_FBX_VALUES)
            record->values[i] = value;
    }
    return at;
}

static void walk_text(const char *at, tex_fbx_visitor *visit, void *user) {
    for (size_t depth = 0; *(at = tex_skip_space(at)); at += strcspn(at, "\r\n")) {
        tex_fbx_record record = {depth, .name = {.bytes = at, .size = strcspn(at, ":;\"\r\n}")}};
        at += record.name.size;
        if (*at == ':') {
            at = read_text_values(&record, at + 1);
            if (depth < TEX_FBX_DEPTH)
                visit(user, &record);
        }
        depth += *at == '{' && *tex_skip_space(at + 1) != '}';
        if (*at == '{' && *tex_skip_space(at + 1) == '}')
            at = tex_skip_space(at + 1);
        else if (*at == '}' && depth > 0)
            depth--;
    }
}

void tex_fbx_walk(const char *bytes, size_t size, tex_fbx_visitor *visit, void *user) {
    if (size < FIRST_RECORD_AT || strncmp(bytes, "Kaydara", strlen("Kaydara")) != 0) {
        walk_text(bytes, visit, user);
        return;
    }
    const uint8_t *start = (const uint8_t *)bytes;
    const binary_walk walk = {start, tex_le32(start + VERSION_AT) >= FIRST_WIDE_VERSION ? 8 : 4,
                              visit, user};
    walk_binary(&walk, FIRST_RECORD_AT, size, 0);
}
