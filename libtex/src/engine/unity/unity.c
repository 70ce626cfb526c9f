/* Unity, with its built-in pipeline and with URP. */
#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"

#include <string.h>

/* From the manual's page on IHVImageFormatImporter. */
static const tex_container_rules dds = {
    .bottom_up = TEX_CODEC_BIT(TEX_CODEC_BC7), .top_down = true, .eight_bits = true};

/* KtxUnity adds its texture as a scripted importer's object, whose id and colour space only the
 * editor can settle. On phones, UnpackNormal reads X from red or from alpha, by a player setting.
 */
static const tex_container_rules ktx2 = {
    .remark = "Unity reads KTX2 only through a package, so the .meta holds just a guid",
    .bottom_up = UINT32_MAX,
    .astc_x_in_alpha = true,
    .unlinkable = "a Unity material cannot link KTX2 files, which only a package imports; use png "
                  "or dds"};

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

/* Whether any of two files of the project holds `text`. */
static tex_status mentions(bool *found, const tex_project *project, const char *const names[2],
                           const char *text, tex_error *error) {
    *found = false;
    for (size_t i = 0; i < 2 && !*found; i++) {
        char path[TEX_TEXT_SIZE];
        tex_buffer file = {0};
        const tex_status status = tex_project_holds(project, names[i], path)
                                      ? tex_read_settings_file(&file, path, NULL)
                                      : TEX_ERROR_IO;
        *found = status == TEX_OK && strstr(file.data, text);
        tex_buffer_free(&file);
        if (status == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
    }
    return TEX_OK;
}

/* The lock file lists the packages that others bring along, too. A pipeline that is installed is
 * still not in use while no setting names its asset. */
static tex_status admit(tex_engine engine, const char *folder, const char *name, tex_error *error) {
    (void)name;
    static const char *const lists[] = {"Packages/manifest.json", "Packages/packages-lock.json"};
    static const char *const settings[] = {"ProjectSettings/GraphicsSettings.asset",
                                           "ProjectSettings/QualitySettings.asset"};
    tex_project project;
    TEX_TRY(tex_find_project_of_folder(&project, folder, error));
    char manifest[TEX_TEXT_SIZE];
    if (project.engine != TEX_ENGINE_UNITY || !tex_project_holds(&project, lists[0], manifest))
        return TEX_OK;
    bool urp = false;
    bool hdrp = false;
    bool unset = false;
    bool set = false;
    TEX_TRY(mentions(&urp, &project, lists, "\"com.unity.render-pipelines.universal\"", error));
    TEX_TRY(
        mentions(&hdrp, &project, lists, "\"com.unity.render-pipelines.high-definition\"", error));
    TEX_TRY(mentions(&unset, &project, settings, "m_CustomRenderPipeline: {fileID: 0}", error));
    TEX_TRY(mentions(&set, &project, settings, "ustomRenderPipeline: {fileID: 11400000", error));
    const bool built_in = (!urp && !hdrp) || (unset && !set);
    if (engine == TEX_ENGINE_URP ? urp : built_in)
        return TEX_OK;
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "the project %s would draw this magenta, since it %s", project.folder,
                    built_in ? "has no URP; build with --engine unity"
                    : urp    ? "uses URP; build with --engine urp"
                             : "uses HDRP, which texkit writes nothing for");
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
    return TEX_OK;
}

const tex_engine_descriptor tex_unity_engine = {
    .title = "Unity",
    .editor = &tex_unity_editor,
    .packing = TEX_PACKING_URP,
    .green = TEX_GREEN_UP,
    .dds = &dds,
    .ktx2 = &ktx2,
    .classic = {.files = {{".shader", .source = "unity.shader", .is_shader = true},
                          {".mat", .source = "unity.mat"}}},
    .pbr = {.stock_shader = true,
            .one_sided = true,
            .files = {{".mat", .source = "unity_stock.mat"}}},
    .finds_image = finds_image,
    .admit = admit,
    .review = review,
};

const tex_engine_descriptor tex_urp_engine = {
    .title = "Unity",
    .editor = &tex_unity_editor,
    .packing = TEX_PACKING_URP,
    .green = TEX_GREEN_UP,
    .dds = &dds,
    .ktx2 = &ktx2,
    .classic = {.files = {{".shader", .source = "urp.shader", .is_shader = true},
                          {".mat", .source = "unity.mat"}}},
    .pbr = {.stock_shader = true, .files = {{".mat", .source = "unity_stock.mat"}}},
    .finds_image = finds_image,
    .admit = admit,
    .review = review,
};
