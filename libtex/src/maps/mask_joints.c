#include "maps/mask_joints.h"

#include "core/cache.h"
#include "io/evidence.h"
#include "maps/joints.h"
#include "maps/relief.h"
#include "params/table.h"
#include "pixel/layout.h"

/* Leaves both outputs NULL if there is neither an image nor a name. */
static tex_status open_evidence(tex_stream **opened, const tex_image **image, const char *name,
                                const tex_operation_call *call, tex_error *error) {
    TEX_TRY(*image ? tex_stream_from_image(opened, *image, &call->context, error)
                   : tex_operation_open(opened, call, name, error));
    return *opened ? tex_stream_snapshot(*opened, image, error) : TEX_OK;
}

/* A green that is only guessed is left to the joints. */
static tex_status describe_normals(tex_joints_input *input, tex_stream *normal,
                                   const tex_mask_params *params, tex_error *error) {
    const tex_meaning before = normal->meaning;
    const tex_meaning stated = {TEX_ROLE_NORMAL, .layout = params->layout, .green = params->green};
    TEX_TRY(tex_stream_settle(normal, stated, TEX_ASPECT_LAYOUT | TEX_ASPECT_GREEN, error));
    input->layout = normal->meaning.layout;
    input->green = normal->meaning.evidence.green == TEX_EVIDENCE_GUESS ? TEX_GREEN_AUTO
                                                                        : normal->meaning.green;
    tex_tell_decisions(
        normal, before,
        (tex_input_flags){.layout = "--layout",
                          .green = input->green == TEX_GREEN_DOWN ? "--green" : NULL});
    return tex_at(normal->name, tex_check_layout(normal->shape, input->layout, error), error);
}

static tex_status find(tex_joints *joints, tex_stream *stream, const tex_mask_params *params,
                       const tex_operation_call *call, tex_error *error) {
    const tex_context *context = &stream->context;
    tex_joints_input input = {
        .height = params->height_image,
        .normal = params->normal_image,

        .width = tex_length_in_pixels(params->joint_width, stream->shape.width),
        .edge = params->edge,
    };
    tex_stream *height = NULL;
    tex_stream *normal = NULL;
    tex_status status = open_evidence(&height, &input.height, params->height_map, call, error);
    if (status == TEX_OK)
        status = open_evidence(&normal, &input.normal, params->normal, call, error);
    tex_role role = TEX_ROLE_DATA;
    if (status == TEX_OK && height)
        status = tex_role_of_heights(&role, height, error);
    if (role == TEX_ROLE_NORMAL) {
        tex_note_once(context, "%s: looks like a normal map, so it is taken as --normal",
                      height->name);
        input.normal = normal ? input.normal : input.height;
        input.height = NULL;
    }
    if (status == TEX_OK && input.normal)
        status = describe_normals(&input, normal ? normal : height, params, error);
    if (status == TEX_OK)
        status = tex_stream_snapshot(stream, &input.albedo, error);
    if (status == TEX_OK)
        status = tex_find_joints(joints, &input, context, error);
    tex_stream_close(normal);
    tex_stream_close(height);
    return status;
}

bool tex_has_joint_evidence(const tex_mask_params *params) {
    return params->normal[0] || params->height_map[0] || params->normal_image ||
           params->height_image;
}

static void announce(const tex_joints *joints, const tex_stream *stream,
                     const tex_mask_params *params) {
    const double percent = 100 * (double)joints->confidence;
    if (joints->found)
        tex_note_once(&stream->context,
                      "%s: found joints by %s, about %.1f pixels wide (confidence %.0f%%)",
                      stream->name, joints->cue, (double)joints->width, percent);
    else
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: found no joints (confidence %.0f%%), so the mask is luma; if there are "
                   "some, give %s",
                   stream->name, percent,
                   tex_has_joint_evidence(params) ? "--joint-width"
                                                  : "--height-map, --normal or --joint-width");
    if (joints->guessed_green != TEX_GREEN_AUTO)
        tex_note_once(
            &stream->context,
            "%s: the normal map does not show which way green points, so it is taken as %s, "
            "going by the joints; if you know, give --green up or down",
            stream->name, tex_green_keywords[joints->guessed_green]);
    if (params->findings)
        *params->findings = (tex_joint_findings){
            joints->found, joints->found ? joints->cue : "luma", joints->confidence, joints->width};
}

tex_status tex_mask_joints(const float **faces, tex_stream *stream, const tex_mask_params *params,
                           const tex_operation_call *call, tex_error *error) {
    *faces = NULL;
    if (params->source != TEX_MASK_JOINTS) {
        if (tex_has_joint_evidence(params) || params->joint_width.value > 0)
            tex_notify(&stream->context, TEX_WARNING,
                       "%s: --normal, --height-map and --joint-width do nothing without --source "
                       "joints",
                       stream->name);
        return TEX_OK;
    }
    tex_image *kept = tex_stream_keep_image(stream);
    if (!kept)
        return TEX_FAIL_MEMORY(error);
    tex_joints joints = {0};
    TEX_TRY(find(&joints, stream, params, call, error));
    *kept = tex_plane_as_image(&joints.faces);
    *faces = joints.found ? joints.faces.values : NULL;
    announce(&joints, stream, params);
    return TEX_OK;
}
