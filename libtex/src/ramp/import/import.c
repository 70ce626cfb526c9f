#include "ramp/import/import.h"

#include "ramp/pick.h"

#include <string.h>

typedef struct offer {
    size_t name_offset;
    const void *place;
} offer;

static const offer *offer_at(const tex_import *import, size_t index) {
    return (const offer *)(const void *)import->offers.data + index;
}

void tex_import_offer(tex_import *import, const void *place, const char *name, size_t length) {
    if (import->count++ >= TEX_MAX_SIDE)
        return;
    char text[TEX_IMPORT_NAME_LENGTH + 1] = "";
    while (length > 0 && strchr(" \t", name[length - 1]))
        length--;
    memcpy(text, name, TEX_MIN(length, TEX_IMPORT_NAME_LENGTH));
    tex_make_printable(text);
    tex_buffer_append(&import->offers, &(offer){import->names.size, place}, sizeof(offer));
    tex_buffer_append(&import->names, text, strlen(text) + 1);
}

void tex_import_offer_entry(tex_import *import, const tex_json *entry) {
    const char *name = tex_json_string(tex_json_get(entry, "name"));
    tex_import_offer(import, entry, name ? name : "", name ? strlen(name) : 0);
}

const char *tex_import_name_at(const void *import, size_t index) {
    const tex_import *surveyed = import;
    return surveyed->names.data + offer_at(surveyed, index)->name_offset;
}

tex_status tex_import_survey(tex_import *import, const tex_importer *importer, tex_error *error) {
    if (importer->survey)
        TEX_TRY(importer->survey(import, error));
    else
        tex_import_offer(import, tex_skip_space(import->text), "", 0);
    TEX_TRY(tex_buffer_status(&import->names, error));
    TEX_TRY(tex_buffer_status(&import->offers, error));
    if (import->count > TEX_MAX_SIDE)
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "has more gradients than the limit of %d; split it",
                        TEX_MAX_SIDE);
    if (import->count == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "holds no gradient of its own; give the file that defines one");
    return TEX_OK;
}

static void warn_of_namesakes(const tex_import *import, const char *name) {
    size_t namesakes = 0;
    for (size_t i = 0; i < import->count; i++)
        namesakes += strcmp(tex_import_name_at(import, i), name) == 0;
    if (namesakes > 1)
        tex_notify(
            import->context, TEX_WARNING,
            "%s: %zu gradients are named \"%.80s\", of which this is the first; --list gives "
            "their indices, and --pick takes one",
            import->name, namesakes, name);
}

tex_status tex_import_build(tex_ramp **ramp, tex_import *import, const tex_importer *importer,
                            const char *pick, tex_error *error) {
    const size_t total = import->count;
    size_t wanted = 0;
    if (pick[0])
        TEX_TRY(tex_pick(&wanted, pick, tex_import_name_at, import, total, "gradient", error));
    else if (total > 1)
        tex_notify(import->context, TEX_WARNING,
                   "%s: holds %zu gradients, of which this is the first; --list names them, "
                   "--pick takes one, and --all makes an atlas",
                   import->name, total);
    const char *name = tex_import_name_at(import, wanted);
    if (pick[0] && tex_same_word(pick, name))
        warn_of_namesakes(import, name);
    return tex_import_build_at(ramp, import, importer, wanted, error);
}

tex_status tex_import_build_at(tex_ramp **ramp, tex_import *import, const tex_importer *importer,
                               size_t index, tex_error *error) {
    const char *name = tex_import_name_at(import, index);
    tex_status status = importer->build(import, offer_at(import, index)->place, error);
    if (status != TEX_OK && import->count > 1)
        tex_error_prefix(error, name[0] ? "gradient %zu (%.80s)" : "gradient %zu%s", index, name);
    if (status == TEX_OK && name[0])
        status = tex_ramp_set_text(&import->ramp->name, name, error);
    *ramp = import->ramp;
    import->ramp = NULL;
    return tex_ramp_keep_if_ok(ramp, status);
}

void tex_import_free(tex_import *import) {
    tex_buffer_free(&import->names);
    tex_buffer_free(&import->offers);
}

tex_status tex_import_at(const tex_import *import, const char *place, tex_status status,
                         tex_error *error) {
    if (status == TEX_OK)
        return TEX_OK;
    size_t line = 1;
    for (const char *c = import->text; c < place; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    tex_error_prefix(error, "line %zu", line);
    return status;
}

void tex_import_note_toolbox(const tex_import *import) {
    tex_notify(import->context, TEX_NOTE,
               "%s: black and white stand in for the foreground and background colours",
               import->name);
}

size_t tex_line_length(const char *text) {
    return strcspn(text, "\r\n");
}

const char *tex_line_after(const char *text) {
    return tex_skip_space(text + tex_line_length(text));
}

size_t tex_scan_line_numbers(const char **cursor, double *numbers, size_t most) {
    const char *end = *cursor + tex_line_length(*cursor);
    size_t count = 0;
    while (count < most && tex_skip_space(*cursor) < end &&
           tex_scan_number(cursor, &numbers[count]))
        count++;
    return count;
}
