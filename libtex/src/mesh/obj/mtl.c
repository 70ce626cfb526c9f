/* MTL files. A material is read when a face first uses it. */
#include "core/path.h"
#include "mesh/obj/obj.h"

#include <tex/file.h>

#include <stdlib.h>

/* A normal map's mean blue exceeds its mean red by a fifth of the range even where it is very
 * steep, and a height map's by nothing. As a share of the blue. */
#define LEAST_BLUE_EXCESS 0.1

/* Blender writes Ns as this times the square of the smoothness. */
#define MOST_EXPONENT 1000

typedef struct mtl_entry {
    tex_obj_word name;
    const char *body; /* the end of its `newmtl` line, or NULL if it is only used */
    const char *path;
    bool from_blender;
    size_t order;
    tex_mesh_material *material; /* once a face has used it */
} mtl_entry;

typedef struct mtl_reader {
    tex_mesh_builder *builder;
    tex_error *error;
    const char *path;
    tex_obj_cursor cursor;
    tex_mesh_material *material;
    bool from_blender;
    bool lacks_glow; /* its emission map is missing */
    bool has_roughness;
    float exponent; /* Ns, or -1 */
} mtl_reader;

/* What a statement holds besides what it should. */
typedef enum mtl_habit {
    PLAIN,
    MAY_BE_HEIGHTS,
    GLOSS,     /* but Blender puts the roughness there */
    REFLECTION /* but Blender puts the metal there */
} mtl_habit;

static const struct {
    const char *keyword;
    tex_kind map;
    mtl_habit habit;
} map_statements[] = {
    {"map_Kd", TEX_KIND_ALBEDO, PLAIN},
    {"map_Ke", TEX_KIND_EMISSION, PLAIN},
    {"map_Pr", TEX_KIND_ROUGHNESS, PLAIN},
    {"map_Ns", TEX_KIND_ROUGHNESS, GLOSS},
    {"map_Pm", TEX_KIND_METALLIC, PLAIN},
    {"refl", TEX_KIND_METALLIC, REFLECTION},
    {"map_refl", TEX_KIND_METALLIC, REFLECTION},
    {"map_d", TEX_KIND_OPACITY, PLAIN},
    {"norm", TEX_KIND_NORMAL, PLAIN},
    {"map_Kn", TEX_KIND_NORMAL, PLAIN},
    {"map_Bump", TEX_KIND_NORMAL, MAY_BE_HEIGHTS},
    {"bump", TEX_KIND_NORMAL, MAY_BE_HEIGHTS},
    {"map_Ks", TEX_KIND_NONE, PLAIN},
    {"disp", TEX_KIND_NONE, PLAIN},
};

static void add_entry(tex_mtl_library *library, mtl_entry entry) {
    entry.order = library->entries.size;
    tex_buffer_append(&library->entries, &entry, sizeof entry);
}

/* Blender's habits are the commonest, so they hold unless a comment credits another exporter. */
static bool is_from_blender(tex_obj_cursor cursor) {
    char head[512];
    tex_format_text(head, sizeof head, "%.*s", (int)sizeof head, cursor.at);
    static const char *const others[] = {"3ds Max",      "Maya",     "Cinema", "ZBrush",
                                         "Modo",         "Houdini",  "Rhino",  "SketchUp",
                                         "Asset Import", "Substance"};
    for (size_t i = 0; head[0] == '#' && i < TEX_COUNT_OF(others); i++) {
        const char *found = tex_strcasestr(head, others[i]);
        const char *body = strstr(head, "newmtl");
        if (found && (!body || found < body))
            return tex_strcasestr(head, "Blender") != NULL;
    }
    return true;
}

void tex_mtl_add_name(tex_mtl_library *library, tex_obj_word name) {
    add_entry(library, (mtl_entry){.name = name});
}

void tex_mtl_add_text(tex_mtl_library *library, const char *text, const char *path) {
    tex_obj_cursor cursor = tex_obj_start(text);
    const bool from_blender = is_from_blender(cursor);
    do {
        if (tex_obj_word_is(tex_obj_next_word(&cursor), "newmtl")) {
            const tex_obj_word name = tex_obj_rest(&cursor);
            add_entry(library, (mtl_entry){name, cursor.at, path, .from_blender = from_blender});
        }
    } while (tex_obj_next_line(&cursor));
}

static tex_status add_file(tex_mtl_library *library, tex_mesh_builder *builder, const char *found,
                           tex_error *error) {
    const size_t known_files = builder->files.size;
    const char *path = tex_builder_add_file(builder, found);
    if (builder->failed)
        return TEX_FAIL_MEMORY(error);
    if (builder->files.size == known_files)
        return TEX_OK;
    library->text_size += tex_path_status(path).size;
    if (library->text_size > TEX_MAX_TEXT_BYTES)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "with %s, its MTL files pass the limit of %u MiB; export a part of it",
                        path, TEX_MAX_TEXT_BYTES >> 20);
    tex_buffer *content = tex_buffer_extend(&library->texts, sizeof *content);
    if (!content)
        return TEX_FAIL_MEMORY(error);
    *content = (tex_buffer){0};
    const char *text = NULL;
    TEX_TRY(tex_read_file(content, path, TEX_MAX_TEXT_BYTES, error));
    TEX_TRY(tex_at(path, tex_as_text(&text, content->data, content->size, error), error));
    tex_mtl_add_text(library, text, path);
    return TEX_OK;
}

static void copy_word(char text[TEX_TEXT_SIZE], tex_obj_word word) {
    tex_format_text(text, TEX_TEXT_SIZE, "%.*s", (int)TEX_MIN(word.length, TEX_TEXT_SIZE),
                    word.text);
}

/* The statement may be one name with spaces or several without. Where it leads nowhere, the pair
 * of files was probably renamed. */
tex_status tex_mtl_add_files(tex_mtl_library *library, tex_mesh_builder *builder,
                             tex_obj_cursor names, tex_error *error) {
    tex_obj_cursor line = names;
    const tex_obj_word whole = tex_obj_rest(&line);
    /* Some exporters repeat it for every object. */
    if (whole.length == library->last_statement.length && whole.length > 0 &&
        memcmp(whole.text, library->last_statement.text, whole.length) == 0)
        return TEX_OK;
    library->last_statement = whole;
    tex_companion file = {.reach = TEX_REACH_DATA};
    char written[TEX_TEXT_SIZE];
    bool found = false;
    for (tex_obj_word name = whole; name.length > 0; name = tex_obj_next_word(&names)) {
        copy_word(written, name);
        file.path[0] = '\0';
        TEX_TRY(tex_seek_companion(&file, builder, builder->path, written, error));
        if (file.path[0])
            TEX_TRY(add_file(library, builder, file.path, error));
        found |= file.path[0] != '\0';
        if (name.length == whole.length && found)
            break;
    }
    if (found)
        return TEX_OK;
    const char *own_name = tex_path_name(builder->path);
    tex_format_text(written, sizeof written, "%.*s.mtl",
                    (int)(tex_path_extension(own_name) - own_name), own_name);
    TEX_TRY(tex_seek_companion(&file, builder, builder->path, written, error));
    if (file.path[0])
        return add_file(library, builder, file.path, error);
    copy_word(written, whole);
    return tex_settle_companion(&file, builder, "its MTL file", written, "its materials are plain",
                                error);
}

static int compare_names(const void *first, const void *second) {
    const tex_obj_word a = ((const mtl_entry *)first)->name;
    const tex_obj_word b = ((const mtl_entry *)second)->name;
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.text, b.text, a.length);
}

/* Of one name, the earliest definition comes first. */
static int compare_entries(const void *first, const void *second) {
    const mtl_entry *a = first;
    const mtl_entry *b = second;
    const int by_name = compare_names(a, b);
    if (by_name != 0)
        return by_name;
    if (!a->body != !b->body)
        return a->body ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

tex_status tex_mtl_sort(tex_mtl_library *library, tex_mesh_builder *builder, tex_error *error) {
    mtl_entry *entries = (void *)library->entries.data;
    const size_t count = library->entries.size / sizeof *entries;
    size_t kept = 0;
    if (count > 0)
        qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || compare_names(&entries[kept - 1], &entries[i]) != 0)
            entries[kept++] = entries[i];
    }
    library->entries.size = kept * sizeof *entries;
    builder->failed |= library->entries.failed;
    return tex_builder_reserve(builder, kept, kept ? TEX_MAX_MESH_FILES : 0, error);
}

/* Gives how many it read, and leaves the rest alone. */
static size_t read_floats(tex_obj_cursor *cursor, float *values, size_t most, double low,
                          double high) {
    size_t count = 0;
    for (double number = 0; count < most && tex_obj_number(cursor, &number); count++)
        values[count] = (float)tex_clamp(number, low, high);
    return count;
}

static void read_color(tex_obj_cursor *cursor, float rgb[3], double high) {
    if (read_floats(cursor, rgb, 3, 0, high) == 1)
        rgb[1] = rgb[2] = rgb[0];
}

/* Reads one option of a map, such as "-s 2 2". False at the file's name. */
static bool read_option(mtl_reader *reader, tex_mesh_texture *texture, float *strength) {
    static const char *const worded[] = {"-blendu", "-blendv", "-cc", "-type", "-colorspace"};
    static const char *const numeric[] = {"-t", "-mm", "-boost", "-texres"};
    const double largest = 1e9;
    tex_obj_cursor cursor = reader->cursor;
    const tex_obj_word option = tex_obj_next_word(&cursor);
    const bool scales = tex_obj_word_is(option, "-s");
    float values[3] = {scales, scales, scales};
    if (scales || tex_obj_word_is(option, "-o")) {
        read_floats(&cursor, values, 3, -largest, largest);
        texture->transform[0][scales ? 0 : 2] = values[0];
        texture->transform[1][scales ? 1 : 2] = values[1];
    } else if (tex_obj_word_is(option, "-bm")) {
        read_floats(&cursor, strength, 1, -largest, largest);
    } else if (tex_obj_word_is(option, "-clamp")) {
        if (tex_obj_word_is(tex_obj_next_word(&cursor), "on"))
            texture->wrap[0] = texture->wrap[1] = TEX_MESH_WRAP_CLAMP;
    } else if (tex_obj_word_is(option, "-imfchan")) {
        const char letter = tex_obj_next_word(&cursor).text[0];
        texture->channel = letter == 'g' ? 1 : letter == 'b' ? 2 : letter == 'm' ? 3 : 0;
    } else {
        bool known = false;
        for (size_t i = 0; i < TEX_COUNT_OF(worded); i++)
            known |= tex_obj_word_is(option, worded[i]) && tex_obj_next_word(&cursor).length > 0;
        for (size_t i = 0; i < TEX_COUNT_OF(numeric); i++)
            known |= tex_obj_word_is(option, numeric[i]) && read_floats(&cursor, values, 3, 0, 0);
        if (!known)
            return false;
    }
    reader->cursor = cursor;
    return true;
}

/* A bump map should hold heights, but Blender and others put the normal map there. A file that
 * cannot be read passes, so that its own error is heard later. */
static bool holds_heights(const char *path) {
    tex_stream *stream = NULL;
    tex_range ranges[TEX_MAX_CHANNELS];
    const bool heights =
        tex_stream_open(&stream, path, NULL, NULL) == TEX_OK &&
        (tex_stream_shape(stream).channels < 3 ||
         (tex_stream_ranges(stream, ranges, NULL) == TEX_OK &&
          fabs(ranges[2].mean - ranges[0].mean) <= LEAST_BLUE_EXCESS * ranges[2].mean));
    tex_stream_close(stream);
    return heights;
}

static tex_status read_map(mtl_reader *reader, tex_kind map, mtl_habit habit) {
    tex_mesh_texture texture = {.channel = TEX_NO_INDEX,
                                .invert = habit == GLOSS && !reader->from_blender,
                                .transform = {{1, 0, 0}, {0, 1, 0}}};
    tex_obj_cursor first = reader->cursor;
    const bool is_environment =
        habit == REFLECTION &&
        (!reader->from_blender || tex_obj_word_is(tex_obj_next_word(&first), "-type"));
    float strength = 1;
    while (read_option(reader, &texture, &strength))
        continue;
    char written[TEX_TEXT_SIZE];
    copy_word(written, tex_obj_rest(&reader->cursor));
    if (!written[0] || (habit != PLAIN && reader->material->textures[map].image))
        return TEX_OK;
    if (map == TEX_KIND_NONE || is_environment) {
        tex_notify(reader->builder->context, TEX_NOTE,
                   "%s: \"%.300s\" is a specular, reflection or displacement map, and is left out",
                   reader->path, written);
        return TEX_OK;
    }
    tex_companion file = {.reach = TEX_REACH_IMAGE};
    TEX_TRY(tex_seek_companion(&file, reader->builder, reader->path, written, reader->error));
    reader->lacks_glow |= map == TEX_KIND_EMISSION && !file.path[0];
    if (!file.path[0])
        return tex_settle_companion(&file, reader->builder, "the texture", written,
                                    "it is left out", reader->error);
    if (habit == MAY_BE_HEIGHTS && !reader->builder->files_only && holds_heights(file.path)) {
        tex_notify(reader->builder->context, TEX_NOTE,
                   "%s: the bump map \"%.300s\" holds heights, and is left out; make a normal map "
                   "from it",
                   reader->path, written);
        return TEX_OK;
    }
    texture.image = tex_builder_link_image(reader->builder, file.path);
    if (texture.channel == TEX_NO_INDEX)
        texture.channel =
            map == TEX_KIND_OPACITY && tex_mesh_image_has_alpha(texture.image) ? 3 : 0;
    if (map == TEX_KIND_NORMAL)
        reader->material->normal_scale = strength;
    reader->material->textures[map] = texture;
    return TEX_OK;
}

static tex_status read_statement(mtl_reader *reader, tex_obj_word keyword) {
    const double brightest = 1e6;
    tex_mesh_material *material = reader->material;
    tex_obj_cursor *cursor = &reader->cursor;
    if (tex_obj_word_is(keyword, "Kd"))
        read_color(cursor, material->base_color, 1);
    else if (tex_obj_word_is(keyword, "Ke"))
        read_color(cursor, material->emission, brightest);
    else if (tex_obj_word_is(keyword, "d"))
        read_floats(cursor, &material->base_color[3], 1, 0, 1);
    else if (tex_obj_word_is(keyword, "Ns"))
        read_floats(cursor, &reader->exponent, 1, 0, MOST_EXPONENT);
    else if (tex_obj_word_is(keyword, "Pr"))
        material->pbr |= reader->has_roughness =
            read_floats(cursor, &material->roughness, 1, 0, 1) > 0;
    else if (tex_obj_word_is(keyword, "Pm"))
        material->pbr |= read_floats(cursor, &material->metallic, 1, 0, 1) > 0;
    for (size_t i = 0; i < TEX_COUNT_OF(map_statements); i++) {
        if (tex_obj_word_is(keyword, map_statements[i].keyword))
            return read_map(reader, map_statements[i].map, map_statements[i].habit);
    }
    return TEX_OK;
}

static void settle_factors(const mtl_reader *reader) {
    tex_mesh_material *material = reader->material;
    const bool has_metal = material->pbr || material->textures[TEX_KIND_METALLIC].image;
    if (has_metal && !reader->has_roughness && reader->exponent >= 0)
        material->roughness = 1 - sqrtf(reader->exponent / MOST_EXPONENT);
    if (reader->lacks_glow)
        memset(material->emission, 0, sizeof material->emission);
    if (material->base_color[3] < 1)
        material->alpha = TEX_MESH_ALPHA_BLEND;
    tex_let_maps_replace_factors(material);
}

tex_status tex_mtl_use(tex_mtl_library *library, tex_mesh_builder *builder, tex_obj_word name,
                       tex_mesh_material **material, tex_error *error) {
    const mtl_entry key = {.name = name};
    const size_t count = library->entries.size / sizeof key;
    mtl_entry *entry = name.length && count
                           ? bsearch(&key, library->entries.data, count, sizeof key, compare_names)
                           : NULL;
    *material = entry ? entry->material : NULL;
    if (!entry || *material)
        return TEX_OK;
    TEX_TRY(tex_builder_add_material(builder, name.text, name.length, material, error));
    entry->material = *material;
    mtl_reader reader = {builder,       error,
                         entry->path,   {entry->body ? entry->body : "", 0},
                         *material,     entry->from_blender,
                         .exponent = -1};
    while (tex_obj_next_line(&reader.cursor)) {
        const tex_obj_word keyword = tex_obj_next_word(&reader.cursor);
        if (tex_obj_word_is(keyword, "newmtl"))
            break;
        TEX_TRY(read_statement(&reader, keyword));
    }
    settle_factors(&reader);
    return TEX_OK;
}

tex_status tex_mtl_use_all(tex_mtl_library *library, tex_mesh_builder *builder, tex_error *error) {
    const mtl_entry *entries = (const void *)library->entries.data;
    tex_mesh_material *material = NULL;
    for (size_t i = 0; i < library->entries.size / sizeof *entries; i++)
        TEX_TRY(tex_mtl_use(library, builder, entries[i].name, &material, error));
    return TEX_OK;
}

void tex_mtl_free(tex_mtl_library *library) {
    tex_buffer *texts = (void *)library->texts.data;
    for (size_t i = 0; i < library->texts.size / sizeof *texts; i++)
        tex_buffer_free(&texts[i]);
    tex_buffer_free(&library->texts);
    tex_buffer_free(&library->entries);
}
