/* Finding the Unity or Godot project around a file, and its colour space. */
#include "core/path.h"
#include "engine/lines.h"
#include "engine/settings.h"

#include <string.h>

/* A project that keeps its settings in binary is taken as linear, as Unity's templates are. */
static tex_status read_color_space(tex_project *project, const char *path, tex_error *error) {
    tex_buffer text = {0};
    const tex_status status = tex_read_settings_file(&text, path, NULL);
    if (status == TEX_OK) {
        const tex_lines all = {0, text.size};
        project->gamma_space =
            *tex_value_at(&text, tex_find_value(&text, all, 2, "m_ActiveColorSpace", ':')) == '0';
    }
    tex_buffer_free(&text);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

static bool holds(char path[TEX_TEXT_SIZE], const char *folder, size_t length, const char *name) {
    return tex_format_text(path, TEX_TEXT_SIZE, "%.*s%s", (int)length, folder, name) &&
           tex_file_exists(path);
}

/* Unity imports nothing else, so source art beside these is not the project's. */
static bool is_imported_by_unity(const char *inside) {
    return strncmp(inside, "Assets/", strlen("Assets/")) == 0 ||
           strncmp(inside, "Packages/", strlen("Packages/")) == 0;
}

tex_status tex_find_project(tex_project *project, const char *path, tex_error *error) {
    *project = (tex_project){0};
    char place[TEX_TEXT_SIZE];
    char marker[TEX_TEXT_SIZE];
    tex_path_absolute(place, path);
    for (size_t length = strlen(place); length > 0; length--) {
        if (place[length - 1] != '/')
            continue;
        if (holds(marker, place, length, ".gdignore"))
            break;
        if (holds(marker, place, length, "project.godot")) {
            project->engine = TEX_ENGINE_GODOT;
            break;
        }
        if (is_imported_by_unity(place + length) &&
            holds(marker, place, length, "ProjectSettings/ProjectSettings.asset")) {
            project->engine = TEX_ENGINE_UNITY;
            return read_color_space(project, marker, error);
        }
    }
    return TEX_OK;
}
