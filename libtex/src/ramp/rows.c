#include "ramp/rows.h"

#include "core/path.h"
#include "ramp/preset.h"
#include "ramp/source.h"

#include <string.h>

enum { DEEPEST_NESTING = 8, MOST_LOADS = 4096, MOST_STACKED_STOPS = 1 << 18 };

typedef struct row_source {
    char input[TEX_TEXT_SIZE];
} row_source;

const tex_param_table *tex_ramp_row_source_table(void) {
    static const tex_param params[] = {{TEX_FIELD(row_source, "input", input, TEX_PARAM_SOURCE),
                                        .help = "Any source of a ramp, in place of stops"}};
    static const tex_param_table table = TEX_PARAM_TABLE(row_source, params);
    return &table;
}

static tex_status read_source(row_source *source, const tex_document *document,
                              const tex_json *item, tex_error *error) {
    const tex_json *input = tex_json_string(item) ? item : tex_json_get(item, "input");
    return tex_setting_read(document, input, tex_ramp_row_source_table()->params, source, error);
}

static tex_status check_total(size_t stops, tex_error *error) {
    if (stops > MOST_STACKED_STOPS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "needs more than %d stops in all, so it is no atlas of ramps",
                        MOST_STACKED_STOPS);
    return TEX_OK;
}

static tex_status load(tex_ramp **ramp, const char *input, const tex_ramp_load_params *params,
                       tex_row_loader *loader, tex_error *error) {
    if (strcmp(input, "-") == 0 || tex_path_status(input).kind == TEX_FILE_SPECIAL)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "a row cannot read a pipe; name a file");
    if (loader->depth == DEEPEST_NESTING || ++loader->loads > MOST_LOADS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "rows name sources more than %d deep or %d times, as they would in a "
                        "circle; give some of them stops",
                        DEEPEST_NESTING, MOST_LOADS);
    if (loader->text_bytes > TEX_MAX_ROW_TEXT_BYTES)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "rows read more than the limit of %u MiB; give some of them stops",
                        TEX_MAX_ROW_TEXT_BYTES >> 20);
    loader->depth++;
    const tex_status status = tex_ramp_load_with(ramp, input, params, loader, error);
    loader->depth--;
    TEX_TRY(status);
    if ((*ramp)->row_count > 1)
        return tex_ramp_keep_if_ok(
            ramp, TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                           "%s is an atlas; write { \"input\": ..., \"pick\": ROW } to take a row",
                           input));
    tex_ramp_keep_row(*ramp, 0);
    loader->stops += (*ramp)->rows->stop_count;
    TEX_TRY(tex_ramp_keep_if_ok(ramp, check_total(loader->stops, error)));
    if ((*ramp)->name || !tex_file_exists(input))
        return TEX_OK;
    char stem[TEX_TEXT_SIZE];
    const char *name = tex_path_name(input);
    tex_format_text(stem, sizeof stem, "%.*s", (int)(tex_path_extension(name) - name), name);
    return tex_ramp_keep_if_ok(
        ramp, tex_ramp_set_text(&(*ramp)->name, *tex_path_extension(name) ? stem : name, error));
}

tex_status tex_load_row_source(tex_ramp **source, tex_mixing *own, const tex_document *document,
                               const tex_json *item, tex_row_loader *loader, tex_error *error) {
    row_source named = {""};
    tex_ramp_load_params params = tex_ramp_load_defaults();
    const tex_binding bindings[] = {{tex_ramp_row_source_table(), &named},
                                    {tex_ramp_load_table(), &params},
                                    {tex_ramp_row_table(), own}};
    static const char *const own_keys[] = {"stops", NULL};
    if (tex_json_string(item))
        TEX_TRY(read_source(&named, document, item, error));
    else
        TEX_TRY(
            tex_settings_read(document, item, bindings, TEX_COUNT_OF(bindings), own_keys, error));
    const tex_status status =
        loader ? load(source, named.input, &params, loader, error)
               : TEX_FAIL(error, TEX_ERROR_FORMAT, "a preset in an image cannot name a source");
    return tex_json_at(document->root, item, status, error);
}

void tex_row_adopt(tex_ramp_row *row, tex_ramp *source, const tex_mixing *outer) {
    const tex_param_table *table = tex_ramp_row_table();
    for (size_t i = 0; i < table->count; i++) {
        char text[TEX_TEXT_SIZE];
        char inherited[TEX_TEXT_SIZE];
        tex_param_format(&table->params[i], &source->params.mixing, text);
        tex_param_format(&table->params[i], outer, inherited);
        if (!(row->own_keys >> i & 1) && strcmp(text, inherited) != 0) {
            (void)tex_param_parse(&table->params[i], &row->own, text, NULL);
            row->own_keys |= 1U << i;
        }
    }
    row->stops = source->rows->stops;
    row->stop_count = source->rows->stop_count;
    source->rows->stops = NULL;
    tex_ramp_free(source);
}

/* A collection may hold two gradients of one name, and an atlas may not. */
static tex_status name_row(tex_ramp *atlas, const char *name, tex_error *error) {
    char unique[TEX_TEXT_SIZE];
    tex_format_text(unique, sizeof unique, "%s", name);
    const size_t length = strlen(name);
    bool is_taken = false;
    double highest = 1;
    for (size_t i = 0; i < atlas->row_count && name[0]; i++) {
        const char *rest = tex_ramp_row_name(atlas, i);
        double number = 0;
        if (strncmp(rest, name, length) != 0)
            continue;
        rest += length;
        is_taken |= !*rest;
        if (*rest == ' ' && tex_scan_number(&rest, &number) && !*rest && number < 1e9)
            highest = TEX_MAX(highest, number);
    }
    if (is_taken)
        tex_format_text(unique, sizeof unique, "%.4000s %ld", name, (long)highest + 1);
    return tex_ramp_set_text(&atlas->rows[atlas->row_count++].name, name[0] ? unique : NULL, error);
}

static tex_status stack(tex_ramp *atlas, size_t count, tex_row_maker *make, void *state,
                        tex_error *error) {
    tex_ramp_params params = tex_ramp_defaults();
    const tex_mixing outer = params.mixing;
    size_t stops = 0;
    for (size_t i = 0; i < count; i++) {
        tex_ramp *ramp = NULL;
        TEX_TRY(make(&ramp, state, i, error));
        if (!ramp)
            continue;
        if (atlas->row_count == 0)
            params = ramp->params;
        atlas->fit_error = TEX_MAX(atlas->fit_error, ramp->fit_error);
        stops += ramp->rows->stop_count;
        const tex_status status = name_row(atlas, tex_ramp_name(ramp), error);
        tex_row_adopt(&atlas->rows[atlas->row_count - 1], ramp, &outer);
        TEX_TRY(status);
        TEX_TRY(check_total(stops, error));
    }
    if (atlas->row_count == 0)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "none of its gradients can be read");
    params.mixing = outer;
    return tex_ramp_set_params(atlas, &params, error);
}

tex_status tex_stack_rows(tex_ramp **atlas, size_t count, tex_row_maker *make, void *state,
                          tex_error *error) {
    *atlas = NULL;
    TEX_TRY(tex_ramp_allocate(atlas, count, error));
    (*atlas)->atlas = true;
    (*atlas)->row_count = 0;
    return tex_ramp_keep_if_ok(atlas, stack(*atlas, count, make, state, error));
}

typedef struct input_walk {
    tex_path_visitor *each;
    void *user;
    uint32_t depth;
    uint32_t visits;
    uint64_t bytes;
} input_walk;

static tex_status visit_source(input_walk *walk, const char *source, tex_error *error);

static tex_status visit_rows(input_walk *walk, const tex_document *document, const tex_json *object,
                             tex_error *error) {
    TEX_JSON_EACH(item, tex_json_get(object, "rows")) {
        row_source named = {""};
        if (tex_row_names_source(item) && walk->visits++ <= MOST_LOADS &&
            read_source(&named, document, item, NULL) == TEX_OK)
            TEX_TRY(visit_source(walk, named.input, error));
    }
    return TEX_OK;
}

static tex_status visit_source(input_walk *walk, const char *source, tex_error *error) {
    if (!tex_source_is_path(source) || walk->depth > DEEPEST_NESTING)
        return TEX_OK;
    TEX_TRY(walk->each(walk->user, source, error));
    tex_json *root = NULL;
    tex_status status = TEX_OK;
    const tex_file_status file = tex_path_status(source);
    const bool may_name_more = file.kind == TEX_FILE_REGULAR && file.size <= TEX_MAX_TEXT_BYTES &&
                               walk->bytes <= TEX_MAX_ROW_TEXT_BYTES;
    if (may_name_more && tex_json_load(&root, source, NULL) == TEX_ERROR_MEMORY)
        status = TEX_FAIL_MEMORY(error);
    walk->bytes += root ? file.size : 0;
    walk->depth++;
    if (root)
        status = visit_rows(walk, &(tex_document){root, source}, root, error);
    walk->depth--;
    tex_json_free(root);
    return status;
}

tex_status tex_ramp_inputs(const char *source, tex_path_visitor *each, void *user,
                           tex_error *error) {
    return visit_source(&(input_walk){.each = each, .user = user}, source, error);
}

tex_status tex_ramp_row_inputs(const tex_document *document, const tex_json *object,
                               tex_path_visitor *each, void *user, tex_error *error) {
    return visit_rows(&(input_walk){.each = each, .user = user}, document, object, error);
}
