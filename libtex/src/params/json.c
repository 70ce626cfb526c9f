#include "params/json.h"

#include "core/path.h"
#include "platform/threads.h"

#include <cjson/cJSON.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Deep enough for any gradient file, and it bounds the recursion below. */
enum { DEEPEST_NESTING = 64 };

/* cJSON's parser keeps its last error in a global. */
static tex_mutex parser_lock = TEX_MUTEX_INIT;

tex_json_type tex_json_type_of(const tex_json *value) {
    if (!value)
        return TEX_JSON_MISSING;
    if (cJSON_IsBool(value))
        return TEX_JSON_BOOL;
    if (cJSON_IsNumber(value))
        return TEX_JSON_NUMBER;
    if (cJSON_IsString(value))
        return TEX_JSON_STRING;
    if (cJSON_IsArray(value))
        return TEX_JSON_ARRAY;
    return cJSON_IsObject(value) ? TEX_JSON_OBJECT : TEX_JSON_NULL;
}

const char *tex_json_string(const tex_json *value) {
    return cJSON_IsString(value) ? value->valuestring : NULL;
}

const char *tex_json_key(const tex_json *member) {
    return member ? member->string : NULL;
}

const tex_json *tex_json_first(const tex_json *container) {
    return container ? container->child : NULL;
}

const tex_json *tex_json_next(const tex_json *item) {
    return item ? item->next : NULL;
}

const tex_json *tex_json_get(const tex_json *object, const char *key) {
    TEX_JSON_EACH(member, object) {
        if (member->string && tex_same_word(member->string, key))
            return member;
    }
    return NULL;
}

size_t tex_json_count(const tex_json *container) {
    return (size_t)cJSON_GetArraySize(container);
}

bool tex_json_number(const tex_json *value, double *number) {
    if (cJSON_IsNumber(value)) {
        *number = value->valuedouble + 0; /* which makes -0 plain 0 */
        return true;
    }
    const char *text = tex_json_string(value);
    return text && tex_scan_number(&text, number) && *tex_skip_space(text) == '\0';
}

bool tex_json_is_true(const tex_json *value) {
    return cJSON_IsTrue(value);
}

void tex_json_free(tex_json *root) {
    cJSON_Delete(root);
}

/* Extends `path` down to `target`, if it lies under `node`. */
static bool find_path(const tex_json *node, const tex_json *target, char path[TEX_MESSAGE_SIZE]) {
    if (node == target)
        return true;
    const size_t length = strlen(path);
    size_t index = 0;
    TEX_JSON_EACH(child, node) {
        if (child == target || child->child) {
            char *end = path + length;
            if (child->string)
                tex_format_text(end, TEX_MESSAGE_SIZE - length, "%s%.80s", length ? "." : "",
                                child->string);
            else
                tex_format_text(end, TEX_MESSAGE_SIZE - length, "[%zu]", index);
            if (find_path(child, target, path))
                return true;
            *end = '\0';
        }
        index++;
    }
    return false;
}

tex_status tex_json_at(const tex_json *root, const tex_json *value, tex_status status,
                       tex_error *error) {
    char path[TEX_MESSAGE_SIZE];
    path[0] = '\0';
    if (status != TEX_OK && find_path(root, value, path) && path[0])
        tex_error_prefix(error, "%s", path);
    return status;
}

static int compare_keys(const void *a, const void *b) {
    return tex_strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorts the keys, so that a huge object does not cost the square of its size. */
static tex_status check_keys_differ(const tex_json *object, tex_error *error) {
    const char **keys = malloc((tex_json_count(object) + 1) * sizeof *keys);
    if (!keys)
        return TEX_FAIL_MEMORY(error);
    size_t count = 0;
    TEX_JSON_EACH(member, object)
        keys[count++] = member->string;
    qsort(keys, count, sizeof *keys, compare_keys);
    tex_status status = TEX_OK;
    for (size_t i = 1; i < count && status == TEX_OK; i++) {
        if (compare_keys(&keys[i - 1], &keys[i]) == 0)
            status = TEX_FAIL(error, TEX_ERROR_FORMAT, "duplicate key \"%.80s\"; keep one of them",
                              keys[i]);
    }
    free(keys);
    return status;
}

/* Refuses what cJSON lets through. */
static tex_status check_tree(const tex_json *root, const tex_json *node, size_t depth, bool strict,
                             tex_error *error) {
    if (depth > DEEPEST_NESTING)
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "is nested more than %d deep; flatten it",
                        DEEPEST_NESTING);
    TEX_JSON_EACH(child, node)
        TEX_TRY(check_tree(root, child, depth + 1, strict, error));
    tex_status status = TEX_OK;
    if (cJSON_IsNumber(node) && !isfinite(node->valuedouble))
        status = TEX_FAIL(error, TEX_ERROR_FORMAT, "the number is too large; use a smaller one");
    else if (strict && cJSON_IsObject(node))
        status = check_keys_differ(node, error);
    return status == TEX_OK ? TEX_OK : tex_json_at(root, node, status, error);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *previous_mark(const char *text, const char *place) {
    while (place > text && (uint8_t)place[-1] <= ' ')
        place--;
    return place > text ? place - 1 : "";
}

static bool is_in_object(const char *text, const char *place) {
    uint64_t levels = 0; /* a bit for each open bracket, set for an object */
    bool quoted = false;
    for (const char *c = text; c < place; c++) {
        if (quoted && *c == '\\')
            c++;
        else if (*c == '"')
            quoted = !quoted;
        else if (!quoted && (*c == '{' || *c == '['))
            levels = levels << 1 | (*c == '{');
        else if (!quoted && (*c == '}' || *c == ']'))
            levels >>= 1;
    }
    return !quoted && levels & 1;
}

/* cJSON stops at the offending character, or one past it where it wanted a key. */
static const char *offending_place(const char *text, const char *stop) {
    const char *before = stop > text ? stop - 1 : text;
    const char mark = *previous_mark(text, before);
    const bool wanted_key = (mark == ',' || mark == '{') && is_in_object(text, before);
    return wanted_key && (uint8_t)*before > ' ' ? before : stop;
}

/* What input methods and word processors put in the place of JSON's marks. */
static const struct {
    const char *character;
    const char *cause;
} lookalikes[] = {
#define LOOKALIKE(character, name, plain)                                                          \
    { character, name " " character "; type " plain " instead" }
#define QUOTE(character)                                                                           \
    { character, "single or curly quotes, as " character "; JSON needs straight double quotes" }
    LOOKALIKE("\uFF0C", "a full-width comma", "a plain comma"),
    LOOKALIKE("\u3001", "an ideographic comma", "a plain comma"),
    LOOKALIKE("\uFF1B", "a full-width semicolon", "a plain comma"),
    LOOKALIKE("\uFF1A", "a full-width colon", "a plain colon"),
    LOOKALIKE("\uFF02", "a full-width quote", "a straight double quote"),
    LOOKALIKE("\uFF07", "a full-width apostrophe", "a straight double quote"),
    LOOKALIKE("\u300C", "a corner quote", "a straight double quote"),
    LOOKALIKE("\u300D", "a corner quote", "a straight double quote"),
    LOOKALIKE("\uFF5B", "a full-width brace", "{"),
    LOOKALIKE("\uFF5D", "a full-width brace", "}"),
    LOOKALIKE("\uFF3B", "a full-width bracket", "["),
    LOOKALIKE("\uFF3D", "a full-width bracket", "]"),
    LOOKALIKE("\u3010", "a full-width bracket", "["),
    LOOKALIKE("\u3011", "a full-width bracket", "]"),
    LOOKALIKE("\uFF0E", "a full-width full stop", "a plain one"),
    LOOKALIKE("\u3002", "an ideographic full stop", "a plain one"),
    LOOKALIKE("\uFF0D", "a full-width minus", "a hyphen"),
    LOOKALIKE("\u2212", "a typographic minus", "a hyphen"),
    LOOKALIKE("\u2013", "an en dash", "a hyphen"),
    QUOTE("\u201C"),
    QUOTE("\u201D"),
    QUOTE("\u201E"),
    QUOTE("\u2018"),
    QUOTE("\u2019"),
    {"\u00A0", "a no-break space; replace it with an ordinary one"},
    {"\u3000", "a full-width space; replace it with an ordinary one"},
    {"\u200B", "a zero-width space; remove it"},
};

static const char *explain_lookalike(const char *place) {
    for (size_t i = 0; i < TEX_COUNT_OF(lookalikes); i++) {
        if (starts_with(place, lookalikes[i].character))
            return lookalikes[i].cause;
    }
    const uint32_t code = tex_next_character(&place);
    return code >= 0xFF10 && code <= 0xFF19 ? "a full-width digit; type a plain one instead" : NULL;
}

/* A string that is closed by the wrong quote runs on past it, and the parser fails only later.
 * Returns the first quote before `stop` that looks meant to close a string, or NULL. */
static const char *wrong_closing_quote(const char *text, const char *stop) {
    static const char *const quotes[] = {"\u201C", "\u201D", "\uFF02"};
    const char *suspect = NULL;
    bool quoted = false;
    for (const char *c = text; *c && (c < stop || quoted); c++) {
        if (quoted && *c == '\\' && c[1]) {
            c++;
        } else if (*c == '"') {
            /* If JSON goes on after the straight quote, the suspect was only a part of the text. */
            if (suspect && !strchr(",:]}", *tex_skip_space(c + 1)))
                return suspect;
            suspect = NULL;
            quoted = !quoted;
        }
        for (size_t i = 0; quoted && !suspect && i < TEX_COUNT_OF(quotes); i++) {
            if (starts_with(c, quotes[i]) && strchr(",:]}\r\n", c[strlen(quotes[i])]))
                suspect = c;
        }
    }
    return suspect;
}

static const char *explain_syntax(const char *text, const char *place) {
    const char mark = *previous_mark(text, place);
    if (starts_with(place, "//") || starts_with(place, "/*") ||
        (*place == '#' && mark != ':' && mark != '['))
        return "JSON has no comments; remove it, or use a \"description\" key";
    if (mark == ',' && (*place == '}' || *place == ']'))
        return "JSON allows no trailing comma; remove the comma before this bracket";
    if (*place == '\'')
        return "single or curly quotes; JSON needs straight double quotes";
    if (explain_lookalike(place))
        return explain_lookalike(place);
    if (*place == '\\')
        return "a lone backslash; write \\\\ or, in a path, /";
    if (*tex_skip_space(place) == '\0')
        return "the JSON ends early; close every quote and bracket";
    if (mark == ',' && *place >= '0' && *place <= '9')
        return "a decimal comma, or a key without quotes; write numbers as 0.5";
    if (mark == ',' || mark == '{' || mark == ':' || mark == '[')
        return "expected a value or key; put text in double quotes, and write numbers as 0.5";
    return "not valid JSON; look for a missing comma, colon, quote or bracket";
}

static tex_status fail_syntax(const char *text, const char *place, const char *cause,
                              tex_error *error) {
    size_t line = 1;
    size_t column = 1;
    for (const char *c = text; c < place; c++) {
        const bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*c & 0xc0) != 0x80);
    }
    return TEX_FAIL(error, TEX_ERROR_FORMAT, "line %zu, column %zu: %s", line, column, cause);
}

static tex_status parse_value(tex_json **root, const char **cursor, bool strict, tex_error *error) {
    const char *text = *cursor;
    tex_mutex_lock(&parser_lock);
    tex_locale previous = tex_enter_c_locale();
    errno = 0;
    /* The NUL is within the length, so that an early end is reported at the end. */
    *root = cJSON_ParseWithLengthOpts(text, strlen(text) + 1, cursor, false);
    const bool out_of_memory = errno == ENOMEM;
    tex_leave_c_locale(previous);
    tex_mutex_unlock(&parser_lock);
    if (!*root && out_of_memory)
        return TEX_FAIL_MEMORY(error);
    if (!*root) {
        const char *quote = wrong_closing_quote(text, *cursor);
        const char *place = quote ? quote : offending_place(text, *cursor);
        return fail_syntax(text, place, explain_syntax(text, place), error);
    }
    const tex_status status = check_tree(*root, *root, 0, strict, error);
    if (status != TEX_OK) {
        cJSON_Delete(*root);
        *root = NULL;
    }
    return status;
}

tex_status tex_json_parse_prefix(tex_json **root, const char **cursor, tex_error *error) {
    return parse_value(root, cursor, true, error);
}

tex_status tex_json_parse_foreign(tex_json **root, const char *bytes, size_t size,
                                  tex_error *error) {
    const char *text = size >= 3 && starts_with(bytes, "\xef\xbb\xbf") ? bytes + 3 : bytes;
    return parse_value(root, &text, false, error);
}

tex_status tex_json_parse(tex_json **root, const char *bytes, size_t size, tex_error *error) {
    *root = NULL;
    const char *text = NULL;
    TEX_TRY(tex_as_text(&text, bytes, size, error));
    if (*tex_skip_space(text) == '\0')
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "is empty; it should hold JSON");
    /* Each value takes about 100 bytes of memory, however short it is. */
    enum { MOST_VALUES = 1500000 };
    size_t values = 0;
    for (const char *c = text, *next = text; *c; c = next) {
        if ((*c == ',' || *c == '[' || *c == '{') && ++values > MOST_VALUES)
            return TEX_FAIL(error, TEX_ERROR_LIMIT,
                            "has more values than the limit of %d; split it", MOST_VALUES);
        if (tex_next_character(&next) == TEX_BROKEN_CHARACTER)
            return fail_syntax(text, c,
                               "text in another encoding, such as GBK or Latin-1; save it as UTF-8",
                               error);
    }
    /* cJSON would end the string there. */
    for (const char *c = strchr(text, '\\'); c && c[1]; c = strchr(c + 2, '\\')) {
        if (starts_with(c, "\\u0000"))
            return fail_syntax(text, c, "a NUL character; remove it", error);
    }
    const char *rest = text;
    TEX_TRY(tex_json_parse_prefix(root, &rest, error));
    rest = tex_skip_space(rest);
    if (*rest == '\0')
        return TEX_OK;
    cJSON_Delete(*root);
    *root = NULL;
    const char *cause = *rest == '/' || explain_lookalike(rest)
                            ? explain_syntax(text, rest)
                            : "text after the end of the JSON; remove it";
    return fail_syntax(text, rest, cause, error);
}

tex_status tex_json_load(tex_json **root, const char *path, tex_error *error) {
    *root = NULL;
    tex_buffer content = {0};
    tex_status status = tex_read_file(&content, path, TEX_MAX_TEXT_BYTES, error);
    if (status == TEX_OK)
        status = tex_at(tex_input_name(path),
                        tex_json_parse(root, content.data, content.size, error), error);
    tex_buffer_free(&content);
    return status;
}

/* cJSON leaves two fields unused: an object's text, which holds the root's list of files, and the
 * integer of all but a number, which is one past the offset of its file in that list. */
static void mark_origin(tex_json *value, int mark) {
    if (!cJSON_IsNumber(value) && !cJSON_IsBool(value))
        value->valueint = mark;
    for (tex_json *inner = value->child; inner; inner = inner->next)
        mark_origin(inner, mark);
}

tex_status tex_json_set_origin(tex_json *root, tex_json *value, const char *path,
                               tex_error *error) {
    const size_t used = root->valuestring ? (size_t)root->valueint : 0;
    const size_t size = strlen(path) + 1;
    char *files = realloc(root->valuestring, used + size);
    if (!files)
        return TEX_FAIL_MEMORY(error);
    memcpy(files + used, path, size);
    root->valuestring = files;
    root->valueint = (int)(used + size);
    mark_origin(value, (int)used + 1);
    return TEX_OK;
}

const char *tex_json_origin(const tex_json *root, const tex_json *value, const char *usual) {
    const bool is_marked = cJSON_IsObject(root) && root->valuestring && value != root &&
                           !cJSON_IsNumber(value) && !cJSON_IsBool(value) && value &&
                           value->valueint;
    return is_marked ? root->valuestring + value->valueint - 1 : usual;
}

void tex_json_print(tex_buffer *json, const tex_json *value) {
    tex_locale previous = tex_enter_c_locale();
    char *text = cJSON_PrintUnformatted(value);
    tex_leave_c_locale(previous);
    if (text)
        tex_buffer_append(json, text, strlen(text));
    else
        json->failed = true;
    cJSON_free(text);
}

void tex_json_quote(tex_buffer *json, const char *text) {
    /* Names from other programs' files may be in any encoding, and JSON has only one. */
    tex_buffer mended = {0};
    tex_buffer_append(&mended, "", 0);
    for (const char *c = text, *next = text; *c; c = next) {
        if (tex_next_character(&next) == TEX_BROKEN_CHARACTER)
            tex_buffer_append(&mended, "\uFFFD", strlen("\uFFFD"));
        else
            tex_buffer_append(&mended, c, (size_t)(next - c));
    }
    cJSON *string = mended.failed ? NULL : cJSON_CreateStringReference(mended.data);
    tex_json_print(json, string);
    cJSON_Delete(string);
    tex_buffer_free(&mended);
}
