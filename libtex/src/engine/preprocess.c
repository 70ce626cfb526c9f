#include "engine/preprocess.h"

#include "core/embedded.h"
#include "engine/lines.h"

#include <string.h>

enum { MOST_RENAMES = 96, DEEPEST_CONDITION = 8 };

static const char OURS[] = "TK_";

typedef struct span {
    const char *text;
    size_t length;
} span;

typedef struct renaming {
    span from;
    span to;
    const char *item; /* whose TK_ names `to` may use */
} renaming;

typedef struct condition {
    bool ours;
    bool holds;       /* in this branch */
    bool held;        /* in this branch or an earlier one */
    const char *loop; /* the #each line, for a loop */
} condition;

typedef struct preprocessor {
    tex_buffer *shader;
    const tex_buffer *macros;
    const char *item; /* the first macro of the #each's item, or NULL */
    tex_error *error;
    renaming renamings[MOST_RENAMES];
    size_t renaming_count;
    condition conditions[DEEPEST_CONDITION];
    size_t depth;
} preprocessor;

static bool same(span a, span b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static bool is(span word, const char *text) {
    return same(word, (span){text, strlen(text)});
}

static size_t word_length(const char *text) {
    const char *c = text;
    while (((*c | ' ') >= 'a' && (*c | ' ') <= 'z') || (*c >= '0' && *c <= '9') || *c == '_')
        c++;
    return (size_t)(c - text);
}

static span word_at(const char *text) {
    text += strspn(text, " ");
    return (span){text, word_length(text)};
}

static span rest_of_line(const char *text) {
    return (span){text, strcspn(text, "\r\n")};
}

static tex_status fault(const preprocessor *state, const char *what, span where) {
    return TEX_FAIL(state->error, TEX_ERROR_FORMAT, "a built-in shader has %s: %.*s", what,
                    (int)where.length, where.text);
}

void tex_add_macro(tex_buffer *macros, const char *name, const char *value) {
    tex_buffer_append(macros, name, strlen(name) + 1);
    tex_buffer_append(macros, value, strlen(value) + 1);
}

void tex_start_item(tex_buffer *macros) {
    tex_add_macro(macros, "", "");
}

static const char *after(const char *text) {
    return text + strlen(text) + 1;
}

/* The macro of that name from `macro` on, or else the empty one that ends them. */
static const char *find_macro(const char *macro, span name) {
    while (*macro && !is(name, macro))
        macro = after(after(macro));
    return macro;
}

static const char *next_item(const preprocessor *state) {
    const char *end = find_macro(state->item ? state->item : state->macros->data, (span){"", 0});
    return end < state->macros->data + state->macros->size ? after(after(end)) : NULL;
}

static tex_status look_up(const preprocessor *state, const char *item, span name,
                          const char **value) {
    const char *macro = find_macro(state->macros->data, name);
    macro = *macro || !item ? macro : find_macro(item, name);
    *value = *macro ? after(macro) : "";
    return *macro ? TEX_OK : fault(state, "an unknown name", name);
}

/* As in C, && binds more tightly than ||. */
static tex_status evaluate(const preprocessor *state, const char *text, bool *holds) {
    bool all = true;
    *holds = false;
    for (;; text += strlen("&&")) {
        text += strspn(text, " ");
        const bool negated = *text == '!';
        const span name = word_at(text + negated);
        const char *value = "";
        TEX_TRY(look_up(state, state->item, name, &value));
        all &= (strcmp(value, "0") != 0) != negated;
        text = word_at(name.text + name.length).text;
        if (tex_starts_with(text, "&&"))
            continue;
        *holds |= all;
        all = true;
        if (!tex_starts_with(text, "||"))
            return rest_of_line(text).length ? fault(state, "a stray", rest_of_line(text)) : TEX_OK;
    }
}

static const renaming *find_renaming(const preprocessor *state, span word, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (same(word, state->renamings[i].from))
            return &state->renamings[i];
    }
    return NULL;
}

/* Only the first `renamings` apply, which keeps one from applying to its own result. */
static tex_status print_code(const preprocessor *state, const char *item, span code,
                             size_t renamings) {
    for (const char *at = code.text; at < code.text + code.length;) {
        const span word = {at, TEX_MAX(word_length(at), 1)};
        renamings = tex_starts_with(at, "//") ? 0 : renamings;
        const renaming *found = find_renaming(state, word, renamings);
        if (found) {
            TEX_TRY(print_code(state, found->item, found->to, (size_t)(found - state->renamings)));
        } else if (tex_starts_with(at, OURS)) {
            const char *value = "";
            TEX_TRY(look_up(state, item, word, &value));
            tex_buffer_add(state->shader, value);
        } else {
            tex_buffer_append(state->shader, word.text, word.length);
        }
        at += word.length;
    }
    return TEX_OK;
}

static tex_status print_line(const preprocessor *state, span line, size_t indent) {
    const tex_buffer *shader = state->shader;
    const bool after_gap = shader->size < 2 || shader->data[shader->size - 2] == '\n';
    if (line.length == 0 && after_gap)
        return TEX_OK;
    tex_buffer_print(state->shader, "%*s", line.length ? (int)indent : 0, "");
    TEX_TRY(print_code(state, state->item, line, state->renaming_count));
    tex_buffer_print(state->shader, "\n");
    return TEX_OK;
}

static bool is_active(const preprocessor *state) {
    for (size_t i = 0; i < state->depth; i++) {
        if (state->conditions[i].ours && !state->conditions[i].holds)
            return false;
    }
    return true;
}

/* Conditions are evaluated in dead branches too, so that any one shader finds a mistyped name. At
 * the end of a loop with more items, `next` goes back to its start. */
static tex_status follow_condition(preprocessor *state, span directive, const char **next,
                                   bool *taken) {
    const char *rest = directive.text + directive.length;
    const bool loops = is(directive, "each");
    const bool opens = loops || tex_starts_with(directive.text, "if");
    if (!opens && !is(directive, "elif") && !is(directive, "else") && !is(directive, "endif"))
        return TEX_OK;
    state->item = loops ? next_item(state) : state->item;
    if (state->depth == (opens ? DEEPEST_CONDITION : 0) || (loops && !state->item))
        return fault(state, "a misplaced", rest_of_line(directive.text));
    if (opens)
        state->conditions[state->depth++] =
            (condition){.ours = tex_starts_with(rest + strspn(rest, " !"), OURS),
                        .loop = loops ? directive.text - 1 : NULL};
    condition *innermost = &state->conditions[state->depth - 1];
    *taken = innermost->ours;
    if (is(directive, "endif")) {
        state->depth--;
        if (innermost->loop && next_item(state))
            *next = innermost->loop;
        else if (innermost->loop)
            state->item = NULL;
    } else if (innermost->ours) {
        bool holds = true;
        if (!is(directive, "else"))
            TEX_TRY(evaluate(state, rest, &holds));
        innermost->holds = holds && !innermost->held;
        innermost->held |= holds;
    }
    return TEX_OK;
}

static tex_status define(preprocessor *state, const char *text, bool *taken) {
    span name = word_at(text);
    const char *rest = name.text + name.length;
    *taken = *rest == ' ';
    if (!*taken)
        return TEX_OK;
    if (tex_starts_with(name.text, OURS)) {
        TEX_TRY(look_up(state, state->item, name, &name.text));
        name.length = strlen(name.text);
    }
    if (state->renaming_count == MOST_RENAMES)
        return fault(state, "too many names", name);
    state->renamings[state->renaming_count++] =
        (renaming){name, rest_of_line(rest + 1), state->item};
    return TEX_OK;
}

static const tex_embedded *find_file(span name) {
    char path[TEX_MESSAGE_SIZE];
    tex_format_text(path, sizeof path, "engine/shaders/%.*s", (int)name.length, name.text);
    return tex_embedded_find(path);
}

static const tex_embedded *included_by(span directive) {
    const char *name = directive.text + directive.length + strlen(" \"");
    return is(directive, "include") ? find_file((span){name, strcspn(name, "\"")}) : NULL;
}

static tex_status read_file(preprocessor *state, const tex_embedded *file, size_t indent) {
    for (const char *next = file->bytes; *next;) {
        const span line = rest_of_line(next);
        const size_t margin = strspn(next, " ");
        const char *start = next + margin;
        next += strcspn(next, "\n");
        next += *next == '\n';

        const span directive = *start == '#' ? word_at(start + 1) : (span){"", 0};
        bool taken = tex_starts_with(start, "///");
        TEX_TRY(follow_condition(state, directive, &next, &taken));
        if (taken || !is_active(state))
            continue;
        const tex_embedded *included = *start == '#' ? included_by(directive) : NULL;
        if (included)
            TEX_TRY(read_file(state, included, indent + margin));
        else if (is(directive, "define"))
            TEX_TRY(define(state, directive.text + directive.length, &taken));
        if (!taken && !included)
            TEX_TRY(print_line(state, line, indent));
    }
    return TEX_OK;
}

tex_status tex_preprocess(tex_buffer *shader, const char *file, const tex_buffer *macros,
                          tex_error *error) {
    TEX_TRY(tex_buffer_status(macros, error));
    preprocessor state = {.shader = shader, .macros = macros, .error = error};
    const span name = {file, strlen(file)};
    const tex_embedded *embedded = find_file(name);
    if (!embedded)
        return fault(&state, "no file", name);
    TEX_TRY(read_file(&state, embedded, 0));
    return state.depth ? fault(&state, "an open condition", name)
                       : tex_buffer_status(shader, error);
}
