/* Checking one image. */
#include "check/checks.h"
#include "params/table.h"

#include <string.h>

static tex_status parse_codes(void *field, const char *text, tex_error *error) {
    uint64_t *ignored = field;
    for (const char *rest = text; *rest; rest += *rest == ',') {
        char name[TEX_MESSAGE_SIZE];
        const size_t length = strcspn(rest, ",");
        tex_format_text(name, sizeof name, "%.*s", (int)TEX_MIN(length, sizeof name), rest);
        rest += length;
        const char *nearest = NULL;
        tex_code code = 0;
        for (; code < TEX_CODE_COUNT && !tex_same_word(name, tex_code_names[code]); code++)
            nearest = tex_nearer_word(name, nearest, tex_code_names[code]);
        if (code == TEX_CODE_COUNT)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "no finding has the code \"%s\"; %s%s%s",
                            name, nearest ? "did you mean " : "use one such as ",
                            nearest ? nearest : tex_code_names[TEX_NORMAL_SEAM],
                            nearest ? "?" : "");
        *ignored |= UINT64_C(1) << code;
    }
    return TEX_OK;
}

static void format_codes(const void *field, char text[TEX_TEXT_SIZE]) {
    text[0] = '\0';
    for (tex_code code = 0; code < TEX_CODE_COUNT; code++) {
        const size_t used = strlen(text);
        if (*(const uint64_t *)field >> code & 1)
            tex_format_text(text + used, TEX_TEXT_SIZE - used, "%s%s", used ? "," : "",
                            tex_code_names[code]);
    }
}

#define FIELD(...) TEX_FIELD(tex_check_params, __VA_ARGS__)

static const tex_param check_params[] = {
    {FIELD("role", role, TEX_PARAM_KEYWORD), .keywords = tex_role_keywords,
     .help = "What the image is for; without it, found from its settings, name and pixels"},
    {FIELD("layout", layout, TEX_PARAM_KEYWORD), .keywords = tex_layout_keywords,
     .help = "The layout that a normal map should have; without it, any will do"},
    {FIELD("green", green, TEX_PARAM_KEYWORD), .initial = "auto",
     .keywords = tex_green_or_auto_keywords,
     .help = "Where a normal map's green should point; auto is the engine's way, or else either"},
    {FIELD("ignore", ignored, TEX_PARAM_CUSTOM), .placeholder = "CODE", .repeatable = true,
     .parse = parse_codes, .format = format_codes, .help = "Leave out the findings with this code"},
    {FIELD("seams", seams, TEX_PARAM_SWITCH),
     .help = "With --fix, cross-fade borders that do not meet"},
    {FIELD("lean", lean, TEX_PARAM_SWITCH),
     .help = "With --fix, rotate a map upright even if its lean may be meant"},
};

TEX_DEFINE_PARAMS(check, check_params)

static tex_status run_checks(tex_check *check, tex_stream *stream, tex_error *error) {
    const tex_check_params *params = check->params;
    const tex_subject *subject = &check->subject;
    TEX_TRY(tex_params_check(tex_check_table(), params, error));
    TEX_TRY(tex_study_subject(&check->subject, stream, params->role,
                              tex_layout_or_rgb(params->layout), error));
    const bool packed = subject->role == TEX_ROLE_DATA && subject->appearance.packed;
    *check->findings =
        (tex_findings){.meaning = {.role = subject->role, .encoding = stream->meaning.encoding},
                       .evidence = subject->evidence,
                       .kind = packed ? TEX_KIND_NONE : subject->name.kind,
                       .packed = packed};
    if (subject->role == TEX_ROLE_NORMAL || subject->misnamed)
        TEX_TRY(tex_check_normal_map(check, error));
    else if (subject->role == TEX_ROLE_RAMP)
        TEX_TRY(tex_check_ramp(check, error));
    else if (subject->role == TEX_ROLE_MASK)
        TEX_TRY(tex_check_mask(check, error));
    tex_check_import_settings(check);
    return check->failed ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_stream_check(tex_stream *stream, const tex_check_params *params,
                            tex_findings *findings, tex_error *error) {
    const tex_check_params defaults = tex_check_defaults();
    *findings = (tex_findings){0};
    tex_check check = {.params = params ? params : &defaults, .findings = findings};
    const tex_status status = run_checks(&check, stream, error);
    if (status != TEX_OK)
        tex_findings_free(findings);
    return status;
}
