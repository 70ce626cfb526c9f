#include "engine/project.h"

#include "core/path.h"
#include "engine/editor.h"

#include <string.h>

bool tex_project_holds(const tex_project *project, const char *name, char path[TEX_TEXT_SIZE]) {
    return tex_format_text(path, TEX_TEXT_SIZE, "%s%s", project->folder, name) &&
           tex_file_exists(path);
}

tex_status tex_find_project(tex_project *project, const char *path, tex_error *error) {
    *project = (tex_project){0};
    char place[TEX_TEXT_SIZE];
    tex_path_absolute(place, path);
    bool ignored = false;
    for (size_t length = strlen(place); length > 0 && !ignored; length--) {
        if (place[length - 1] != '/')
            continue;
        tex_format_text(project->folder, sizeof project->folder, "%.*s", (int)length, place);
        project->hidden = strstr(place + length - 1, "/.") != NULL;
        for (const tex_engine_editor *const *editor = tex_engine_editors; *editor; editor++) {
            bool ends = false;
            TEX_TRY((*editor)->claim(project, place + length, &ends, error));
            ignored |= ends;
            if (project->engine)
                return TEX_OK;
        }
    }
    *project = (tex_project){0};
    return TEX_OK;
}

tex_status tex_find_project_of_folder(tex_project *project, const char *folder, tex_error *error) {
    char inside[TEX_TEXT_SIZE];
    *project = (tex_project){0};
    TEX_TRY(tex_path_format(inside, error, "%s/", folder[0] ? folder : "."));
    return tex_find_project(project, inside, error);
}

tex_status tex_relative_path(char relative[TEX_TEXT_SIZE], const char *from, const char *to,
                             tex_error *error) {
    char start[TEX_TEXT_SIZE];
    char end[TEX_TEXT_SIZE];
    tex_path_absolute(start, from);
    tex_path_absolute(end, to);
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == end[i]; i++)
        shared = start[i] == '/' ? i + 1 : shared;
    if (shared < tex_path_root_length(end))
        return tex_path_format(relative, error, "%s", end);
    size_t length = 0;
    for (const char *c = strchr(start + shared, '/'); c; c = strchr(c + 1, '/')) {
        if (tex_format_text(relative + length, TEX_TEXT_SIZE - length, "../"))
            length += strlen("../");
    }
    if (!tex_format_text(relative + length, TEX_TEXT_SIZE - length, "%s", end + shared))
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "%s: the path to it is too long", to);
    return TEX_OK;
}

bool tex_has_extension_among(const char *path, const char *const *extensions) {
    while (*extensions && !tex_same_word(tex_path_extension(path), *extensions))
        extensions++;
    return *extensions != NULL;
}
