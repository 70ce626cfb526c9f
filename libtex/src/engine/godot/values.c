/* Our values in a .tres that Godot has saved. It gives the file and its links uids, renames the
 * links, makes their paths absolute, and leaves out what equals the class's default. */
#include "engine/values.h"

#include "core/path.h"
#include "engine/lines.h"
#include "engine/project.h"

static const char OWNED[] =
    " shader transparency cull_mode diffuse_mode albedo_texture orm_texture emission_enabled "
    "emission_texture normal_enabled normal_texture ao_enabled texture_filter "
    "heightmap_enabled heightmap_texture vertex_color_use_as_albedo texture_repeat ";

static const struct {
    const char *key;
    const char *usual;
} defaults[] = {
    {" alpha_scissor_threshold ", "=0.5"},
    {" albedo_color ", "=Color(1,1,1,1)"},
    {" normal_scale ", "=1"},
    {" uv1_scale ", "=Vector3(1,1,1)"},
    {" heightmap_scale ", "=5"},
    {" uv1_offset ", "=Vector3(0,0,0)"},
};

/* The spelling of an owned key's default, or NULL for a key that is not ours. */
static const char *usual_of(const char *line) {
    const size_t length = strcspn(line, " =\r\n");
    for (size_t i = 0; i < TEX_COUNT_OF(defaults); i++) {
        if (tex_is_among(line, length, defaults[i].key))
            return defaults[i].usual;
    }
    return tex_is_among(line, length, OWNED) || tex_starts_with(line, "shader_parameter/") ? "=null"
                                                                                           : NULL;
}

typedef struct quoted {
    const char *text; /* after the opening quote, or NULL */
    int length;
} quoted;

/* The string that `opening`, which ends with a quote, starts on this line. */
static quoted find_quoted(const char *line, const char *opening) {
    while (*line && *line != '\n' && !tex_starts_with(line, opening))
        line++;
    if (!*line || *line == '\n')
        return (quoted){0};
    quoted found = {line + strlen(opening), 0};
    while (!strchr("\"\n", found.text[found.length]))
        found.length += found.text[found.length] == '\\' && found.text[found.length + 1] ? 2 : 1;
    return found;
}

static bool same(quoted a, quoted b) {
    return a.text && b.text && a.length == b.length &&
           memcmp(a.text, b.text, (size_t)a.length) == 0;
}

static quoted link_id(const char *line) {
    return tex_starts_with(line, "[ext_resource") ? find_quoted(line, " id=\"") : (quoted){0};
}

static const char *find_link(const tex_buffer *text, quoted id) {
    for (size_t at = 0; at < text->size; at = tex_next_line(text, at)) {
        if (same(link_id(text->data + at), id))
            return text->data + at;
    }
    return NULL;
}

/* Where the [resource] line starts, or 0. */
static size_t body_of(const tex_buffer *text) {
    const char *body = strstr(text->data, "\n[resource]");
    return body ? (size_t)(body + 1 - text->data) : 0;
}

/* As the way from the material's file, which is how we write it. */
static tex_status spell_link(tex_values *values, quoted link, const char *path, tex_error *error) {
    char target[TEX_TEXT_SIZE];
    size_t length = 0;
    for (int i = 0; i < link.length && length + 1 < sizeof target; i++) {
        i += link.text[i] == '\\';
        target[length++] = link.text[i];
    }
    target[length] = '\0';
    if (tex_starts_with(target, "res://")) {
        tex_project project;
        char file[TEX_TEXT_SIZE];
        TEX_TRY(tex_find_project(&project, path, error));
        TEX_TRY(tex_path_format(file, error, "%s%s", project.folder, target + strlen("res://")));
        if (project.engine == TEX_ENGINE_GODOT)
            TEX_TRY(tex_relative_path(target, path, file, error));
        else
            tex_format_text(target, sizeof target, "%s", tex_path_name(file));
    }
    tex_buffer_add(&values->value, target);
    return TEX_OK;
}

/* A next pass of the artist's own is theirs. */
static bool is_ours(const tex_buffer *text, const char *line) {
    static const char ending[] = ".outline.tres";
    if (!tex_starts_with(line, "next_pass"))
        return usual_of(line);
    const char *link = find_link(text, find_quoted(line, "ExtResource(\""));
    const quoted path = link ? find_quoted(link, " path=\"") : (quoted){0};
    return path.length > (int)strlen(ending) &&
           tex_starts_with(path.text + path.length - strlen(ending), ending);
}

static tex_status read_values(tex_values *values, const tex_buffer *text, const char *path,
                              tex_error *error) {
    /* Far more than a material has, and few enough to look each one's link up. */
    enum { MOST_VALUES = 256 };
    size_t count = 0;
    for (size_t at = body_of(text); at && at < text->size; at = tex_next_line(text, at)) {
        const char *line = text->data + at;
        if (!is_ours(text, line) || ++count > MOST_VALUES)
            continue;
        const quoted id = find_quoted(line, "ExtResource(\"");
        const char *link = id.text ? find_link(text, id) : NULL;
        tex_values_spell(values, line, strcspn(line, link ? "(" : "\n"));
        if (link)
            TEX_TRY(spell_link(values, find_quoted(link, " path=\""), path, error));
        tex_values_end(values, usual_of(line));
    }
    values->whole =
        count > 0 && count <= MOST_VALUES && tex_starts_with(text->data, "[gd_resource");
    return TEX_OK;
}

static bool keeps(const tex_buffer *theirs, size_t at, size_t body) {
    const char *line = theirs->data + at;
    return at < body || !(is_ours(theirs, line) || tex_starts_with(line, "resource_name") ||
                          tex_starts_with(line, "render_priority = 0"));
}

/* Whether a line that stays refers to the link. */
static bool is_needed(const tex_buffer *theirs, quoted id, size_t body) {
    for (size_t at = 0; at < theirs->size; at = tex_next_line(theirs, at)) {
        for (quoted use = {theirs->data + at, 0};
             (use = find_quoted(use.text, "ExtResource(\"")).text;) {
            if (same(use, id) && keeps(theirs, at, body))
                return true;
        }
    }
    return false;
}

/* Our links and values, then their links, sub-resources and values, under their uid. */
static void merge(tex_buffer *merged, const tex_buffer *theirs, const tex_buffer *ours) {
    const size_t body = body_of(theirs);
    const quoted uid = find_quoted(theirs->data, " uid=\"");
    const size_t head = strcspn(ours->data, "]");
    tex_buffer_append(merged, ours->data, head);
    if (uid.text)
        tex_buffer_print(merged, " uid=\"%.*s\"", uid.length, uid.text);
    tex_buffer_append(merged, ours->data + head, body_of(ours) - head);
    for (size_t at = tex_next_line(theirs, 0); at < theirs->size; at = tex_next_line(theirs, at)) {
        const quoted id = link_id(theirs->data + at);
        const bool is_gap = at < body && strchr("\r\n", theirs->data[at]);
        if (at == body)
            tex_copy_lines(merged, ours, (tex_lines){body_of(ours), ours->size});
        else if (id.text  ? !find_link(ours, id) && is_needed(theirs, id, body)
                 : is_gap ? !merged->failed && merged->data[merged->size - 2] != '\n'
                          : keeps(theirs, at, body))
            tex_copy_lines(merged, theirs, (tex_lines){at, tex_next_line(theirs, at)});
    }
}

static void quote(tex_buffer *file, const char *text) {
    tex_buffer_add(file, "\"");
    for (const char *c = text ? text : ""; *c; c++) {
        if ((unsigned char)*c < ' ')
            tex_buffer_print(file, "\\u%04x", (unsigned)*c);
        else
            tex_buffer_print(file, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    tex_buffer_add(file, "\"");
}

const tex_material_format tex_godot_material_format = {".tres", quote, quote, read_values, merge};
