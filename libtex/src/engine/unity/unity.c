/* Unity, with its built-in pipeline and with URP. */
#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"

#include <string.h>

/* From the manual's page on IHVImageFormatImporter. */
static const tex_container_rules dds = {
    .bottom_up = TEX_CODEC_BIT(TEX_CODEC_BC7), .top_down = true, .eight_bits = true};

static const tex_container_rules ktx2 = {
    .remark = "Unity reads KTX2 only through a package, so the .meta holds just a guid",
    .bottom_up = UINT32_MAX};

/* An image that has a guid is some project's, and is taken for this one's unless they are known to
 * differ. One without must lie in this project, which has yet to import it. */
static tex_status finds_image(bool *found, const char *folder, const char *image,
                              tex_error *error) {
    static const char *const imported[] = {".png", ".jpg",  ".jpeg", ".tga", ".bmp", ".psd",
                                           ".tif", ".tiff", ".exr",  ".hdr", ".dds", NULL};
    tex_project here;
    tex_project there;
    tex_guid guid;
    TEX_TRY(tex_find_project_of_folder(&here, folder, error));
    TEX_TRY(tex_find_project(&there, image, error));
    TEX_TRY(tex_unity_read_guid(&guid, image, error));
    const bool both_known = here.engine == TEX_ENGINE_UNITY && there.engine == TEX_ENGINE_UNITY;
    const bool same = both_known && strcmp(here.folder, there.folder) == 0;
    *found = guid.text[0] ? same || !both_known
                          : same && !there.hidden && tex_has_extension_among(image, imported);
    return TEX_OK;
}

/* The lock file lists the packages that others bring along, too. */
static tex_status has_package(bool *found, const tex_project *project, const char *package,
                              tex_error *error) {
    static const char *const lists[] = {"manifest.json", "packages-lock.json"};
    char quoted[TEX_MESSAGE_SIZE];
    tex_format_text(quoted, sizeof quoted, "\"com.unity.render-pipelines.%s\"", package);
    *found = false;
    for (size_t i = 0; i < TEX_COUNT_OF(lists) && !*found; i++) {
        char path[TEX_TEXT_SIZE];
        TEX_TRY(tex_path_format(path, error, "%sPackages/%s", project->folder, lists[i]));
        tex_buffer text = {0};
        const tex_status status = tex_read_settings_file(&text, path, NULL);
        *found = status == TEX_OK && strstr(text.data, quoted);
        tex_buffer_free(&text);
        if (status == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
    }
    return TEX_OK;
}

static tex_status review_pipeline(const tex_engine_material *material, const tex_project *project,
                                  const char *path, tex_error *error) {
    char manifest[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(manifest, error, "%sPackages/manifest.json", project->folder));
    bool urp = false;
    bool hdrp = false;
    TEX_TRY(has_package(&urp, project, "universal", error));
    TEX_TRY(has_package(&hdrp, project, "high-definition", error));
    const bool for_urp = material->engine == TEX_ENGINE_URP;
    const char *fault = NULL;
    if (urp && !for_urp)
        fault = "has URP, which draws the built-in pipeline's shaders magenta; build with --engine "
                "urp";
    else if (!urp && hdrp)
        fault = "has HDRP, which draws this material magenta; texkit writes none for HDRP";
    else if (!urp && for_urp && tex_file_exists(manifest))
        fault = "has no URP, so this material will be magenta; build with --engine unity";
    if (fault)
        tex_notify(material->context, TEX_WARNING, "%s: its project %s", path, fault);
    return TEX_OK;
}

static tex_status review(const tex_engine_material *material, const char *path, tex_error *error) {
    tex_project project;
    TEX_TRY(tex_find_project(&project, path, error));
    if (project.engine != TEX_ENGINE_UNITY)
        return TEX_OK;
    const bool classic = material->surface.shading.model != TEX_MODEL_PBR;
    if (project.gamma_space &&
        (!classic || material->surface.shading.workflow == TEX_WORKFLOW_LINEAR))
        tex_notify(material->context, TEX_NOTE,
                   "%s: its project's colour space is Gamma, and the preview is lit in linear "
                   "light%s",
                   path, classic ? "; set \"workflow\": \"gamma\" under \"preview\"" : "");
    return review_pipeline(material, &project, path, error);
}

const tex_engine_descriptor tex_unity_engine = {
    .title = "Unity",
    .editor = &tex_unity_editor,
    .packing = TEX_PACKING_URP,
    .green = TEX_GREEN_UP,
    .dds = &dds,
    .ktx2 = &ktx2,
    .classic = {.files = {{".shader", "unity.shader"}, {".mat", "unity.mat"}}},
    .pbr = {.stock_shader = true, .files = {{".mat", "unity_stock.mat"}}},
    .finds_image = finds_image,
    .review = review,
};

const tex_engine_descriptor tex_urp_engine = {
    .title = "Unity",
    .editor = &tex_unity_editor,
    .packing = TEX_PACKING_URP,
    .green = TEX_GREEN_UP,
    .dds = &dds,
    .ktx2 = &ktx2,
    .classic = {.files = {{".shader", "urp.shader"}, {".mat", "unity.mat"}}},
    .pbr = {.stock_shader = true, .files = {{".mat", "unity_stock.mat"}}},
    .finds_image = finds_image,
    .review = review,
};
