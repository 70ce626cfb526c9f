#include "check/findings.h"
#include "params/table.h"

static const tex_param check_params[] = {
    {.key = "role",
     .help = "What the image is for; without it, guessed from the name and the pixels",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_check_params, role),
     .keywords = tex_role_keywords},
    {.key = "layout",
     .help = "The layout that a normal map should have; without it, any will do",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_check_params, layout),
     .keywords = tex_layout_keywords},
    {.key = "green",
     .help = "Where a normal map's green should point; auto accepts either",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_check_params, green),
     .initial = "auto",
     .keywords = tex_green_or_auto_keywords},
    {.key = "seams",
     .help = "With --fix, cross-fade borders that do not meet",
     .type = TEX_PARAM_SWITCH,
     .offset = offsetof(tex_check_params, seams)},
    {.key = "lean",
     .help = "With --fix, rotate a map upright even if its lean may be meant",
     .type = TEX_PARAM_SWITCH,
     .offset = offsetof(tex_check_params, lean)},
};

const tex_param_table *tex_check_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_check_params, check_params);
    return &table;
}

tex_check_params tex_check_defaults(void) {
    tex_check_params params;
    tex_params_reset(tex_check_table(), &params);
    return params;
}

static tex_status run_checks(tex_checkup *checkup, tex_error *error) {
    tex_meaning *meaning = &checkup->findings->meaning;
    TEX_TRY(tex_params_check(tex_check_table(), checkup->params, error));
    TEX_TRY(tex_stream_snapshot(checkup->stream, &checkup->image, error));
    *meaning = (tex_meaning){.role = checkup->params->role,
                             .encoding = checkup->stream->meaning.encoding,
                             .green = TEX_GREEN_AUTO};
    if (meaning->role == TEX_ROLE_AUTO)
        TEX_TRY(tex_find_role(&meaning->role, &checkup->role_is_sure, checkup->stream, error));
    if (meaning->role == TEX_ROLE_NORMAL)
        TEX_TRY(tex_check_normal_map(checkup, error));
    else if (meaning->role == TEX_ROLE_RAMP)
        TEX_TRY(tex_check_ramp(checkup, error));
    else if (meaning->role == TEX_ROLE_MASK)
        TEX_TRY(tex_check_mask(checkup, error));
    TEX_TRY(tex_check_import_settings(checkup, error));
    return checkup->failed ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_stream_check(tex_stream *stream, const tex_check_params *params,
                            tex_findings *findings, tex_error *error) {
    *findings = (tex_findings){0};
    tex_checkup checkup = {.stream = stream,
                           .params = params,
                           .findings = findings,
                           .role_is_sure = true,
                           .encoding_is_sure = true};
    const tex_status status = run_checks(&checkup, error);
    if (status != TEX_OK)
        tex_findings_free(findings);
    return status;
}
