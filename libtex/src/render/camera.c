#include "render/camera.h"

#include "core/path.h"
#include "mesh/vector.h"

#include <math.h>
#include <string.h>

static const double MOST_ZOOM = 400; /* with a focus */
/* A shadow map spans a little more than the mesh, for the filter's reach. */
static const float SHADOW_SPAN = 2.1F;
enum { SMALLEST_SHADOW_MAP = 512, LARGEST_SHADOW_MAP = 4096 };

static void turn_axes(const float degrees[2], float axes[3][3]) {
    const double yaw = (double)degrees[0] * TEX_PI / 180;
    const double pitch = (double)degrees[1] * TEX_PI / 180;
    const double spun[3][3] = {{cos(yaw), 0, -sin(yaw)}, {0, 1, 0}, {sin(yaw), 0, cos(yaw)}};
    for (size_t i = 0; i < 3; i++) {
        axes[i][0] = (float)spun[i][0];
        axes[i][1] = (float)(spun[i][1] * cos(pitch) - spun[i][2] * sin(pitch));
        axes[i][2] = (float)(spun[i][1] * sin(pitch) + spun[i][2] * cos(pitch));
    }
}

typedef enum name_owner { MATERIAL, OBJECT, NODE, OWNERS } name_owner;

static bool is_called(const tex_mesh_part *part, name_owner owner, const char *name) {
    if (owner == MATERIAL)
        return part->material && tex_same_word(part->material->name, name);
    if (owner == OBJECT)
        return tex_same_word(part->name, name);
    const size_t length = strlen(name);
    for (const char *line = part->ancestors; line && *line; line += strcspn(line, "\n") + 1) {
        if (strcspn(line, "\n") == length && tex_strncasecmp(line, name, length) == 0)
            return true;
    }
    return false;
}

typedef struct extent {
    float low[3], high[3], middle[3];
    double squared_radius; /* around `middle` */
} extent;

static void extend(extent *box, const tex_mesh *mesh, name_owner owner, const char *name) {
    for (const tex_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        const uint32_t *indices = mesh->indices + 3 * (size_t)part->first_triangle;
        const size_t count = is_called(part, owner, name) ? 3 * (size_t)part->triangle_count : 0;
        for (size_t i = 0; i < count; i++) {
            const float *point = &mesh->positions[3 * (size_t)indices[i]];
            float squared = 0;
            for (size_t c = 0; c < 3; c++) {
                box->low[c] = TEX_MIN(box->low[c], point[c]);
                box->high[c] = TEX_MAX(box->high[c], point[c]);
                squared += (point[c] - box->middle[c]) * (point[c] - box->middle[c]);
            }
            box->squared_radius = TEX_MAX(box->squared_radius, (double)squared);
        }
    }
}

static void list_name(char *names, size_t size, const char *name) {
    char quoted[TEX_MESSAGE_SIZE];
    tex_format_text(quoted, sizeof quoted, "\"%s\"", name);
    const size_t length = strlen(names);
    if (name[0] && !strstr(names, quoted))
        tex_format_text(names + length, size - length, "%s%s", length ? ", " : "", quoted);
}

static tex_status fail_unknown_focus(const tex_mesh *mesh, const char *name, tex_error *error) {
    char names[TEX_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; mesh && i < mesh->material_count; i++)
        list_name(names, sizeof names, mesh->materials[i].name);
    for (size_t i = 0; mesh && mesh->format != TEX_MESH_SHAPE && i < mesh->part_count; i++)
        list_name(names, sizeof names, mesh->parts[i].name);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "focus: the mesh has nothing called \"%.80s\"; %s%s",
                    name, names[0] ? "use one of " : "use --zoom and --pan", names);
}

/* A material's name wins over an object's, and that over a node's. */
static tex_status find_focus(extent *box, const tex_mesh *mesh, const char *name,
                             tex_error *error) {
    for (name_owner owner = MATERIAL; mesh && owner < OWNERS; owner++) {
        *box = (extent){.low = {2, 2, 2}, .high = {-2, -2, -2}};
        extend(box, mesh, owner, name);
        if (box->low[0] > box->high[0])
            continue;
        for (size_t c = 0; c < 3; c++)
            box->middle[c] = (box->low[c] + box->high[c]) / 2;
        box->squared_radius = 0;
        extend(box, mesh, owner, name);
        return TEX_OK;
    }
    return fail_unknown_focus(mesh, name, error);
}

/* The eye keeps its distance and narrows its view, so nothing ever lies behind it. */
tex_status tex_camera_of(tex_camera *camera, const tex_preview_params *params, const tex_mesh *mesh,
                         tex_error *error) {
    const tex_view_params *view = &params->view;
    extent focus = {.squared_radius = 1};
    if (view->focus[0])
        TEX_TRY(find_focus(&focus, mesh, view->focus, error));
    const double zoom = fmin((double)view->zoom / sqrt(focus.squared_radius), MOST_ZOOM);
    memset(camera, 0, sizeof *camera); /* since cameras are compared as bytes */
    camera->half_view = TEX_HALF_VIEW / zoom;
    camera->size = params->output.size ? params->output.size : TEX_PREVIEW_SIZE;
    camera->samples = params->output.samples;
    camera->pixel = (float)camera->half_view / ((float)camera->size / 2);
    camera->aim = hypotf(hypotf(focus.middle[0], focus.middle[1]), focus.middle[2]);
    camera->stretch[0] = camera->stretch[1] = 1;
    turn_axes(view->turn, camera->axes);
    tex_turn_point(camera, focus.middle, camera->centre);
    for (size_t c = 0; c < 3; c++)
        camera->centre[c] = -camera->centre[c] - (c < 2 ? view->pan[c] : 0);
    return TEX_OK;
}

/* Two texels to a sample, up to four to a pixel, leave no steps to see. */
static uint32_t shadow_side(const tex_camera *eye) {
    const double wanted =
        2.0 * eye->size * TEX_MIN(eye->samples, 2U) * TEX_HALF_VIEW / eye->half_view;
    return (uint32_t)lrint(tex_clamp(wanted, SMALLEST_SHADOW_MAP, LARGEST_SHADOW_MAP));
}

float tex_shadow_texel(const tex_camera *eye) {
    return SHADOW_SPAN / (float)shadow_side(eye);
}

tex_camera tex_shadow_camera(const tex_camera *eye, const float light[3], float basis[3][3]) {
    const tex_vec3 toward = {(double)light[0], (double)light[1], (double)light[2]};
    const tex_vec3 up = fabs(toward.y) < 0.9 ? (tex_vec3){0, 1, 0} : (tex_vec3){0, 0, 1};
    const tex_vec3 right = tex_vec3_unit(tex_vec3_cross(up, toward));
    tex_vec3_store(basis[0], right);
    tex_vec3_store(basis[1], tex_vec3_cross(toward, right));
    tex_vec3_store(basis[2], toward);
    tex_camera camera = {.size = shadow_side(eye),
                         .samples = 1,
                         .pixel = tex_shadow_texel(eye),
                         .stretch = {eye->stretch[0], eye->stretch[1]}};
    for (size_t i = 0; i < 3; i++) {
        for (size_t c = 0; c < 3; c++)
            camera.axes[i][c] = eye->axes[i][0] * basis[c][0] + eye->axes[i][1] * basis[c][1] +
                                eye->axes[i][2] * basis[c][2];
    }
    return camera;
}
