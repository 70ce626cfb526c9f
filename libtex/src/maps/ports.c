/* Opening what a call's ports were given, and applying its operation to that. */
#include "core/cache.h"
#include "core/path.h"
#include "maps/extract.h"
#include "maps/operation.h"
#include "mesh/files.h"
#include "params/settings.h"
#include "render/params.h"

#include <inttypes.h>

/* One compression block, which every GPU format accepts. */
enum { CONSTANT_SIDE = 4 };

static void release_image(void *image) {
    tex_image_free(image);
}

tex_status tex_stream_take_image(tex_stream **stream, tex_image *image, const char *name,
                                 const tex_context *context, tex_error *error) {
    tex_image taken = *image;
    *image = (tex_image){0};
    tex_status status = tex_stream_create(stream, name, context, error);
    if (status != TEX_OK)
        tex_image_free(&taken);
    else
        status = tex_stream_keep(*stream, &taken, sizeof taken, release_image, error);
    if (status == TEX_OK) {
        (*stream)->meaning = taken.meaning;
        status = tex_stream_restart(*stream, &taken, error);
    }
    return tex_stream_unless_failed(stream, status);
}

static tex_status start_constant(tex_stream **stream, const double rgba[4], uint32_t channels,
                                 const tex_context *context, tex_error *error) {
    const tex_shape shape = {CONSTANT_SIDE, CONSTANT_SIDE, channels, TEX_SAMPLE_U8};
    tex_image image;
    TEX_TRY(tex_image_create(&image, shape, error));
    for (size_t i = 0; i < tex_pixel_count(shape) * channels; i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)(tex_clamp(rgba[i % channels], 0, 1) * 255 + 0.5);
    image.meaning.role = channels > 1 ? TEX_ROLE_COLOR : TEX_ROLE_AUTO;
    TEX_TRY(tex_stream_take_image(stream, &image, "a constant", context, error));
    float *exact = tex_stream_allocate(*stream, 4 * sizeof *exact, NULL);
    for (size_t c = 0; exact && c < 4; c++)
        exact[c] = (float)tex_clamp(rgba[c], 0, 1);
    (*stream)->constant = exact;
    return tex_stream_unless_failed(stream, exact ? TEX_OK : TEX_FAIL_MEMORY(error));
}

tex_status tex_stream_constant(tex_stream **stream, double value, const tex_context *context,
                               tex_error *error) {
    if (!(value >= 0 && value <= 1))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%g is outside 0..1; divide 8-bit values by 255",
                        value);
    return start_constant(stream, (const double[]){value, value, value, 1}, 1, context, error);
}

tex_status tex_stream_color(tex_stream **stream, const char *text, const tex_context *context,
                            tex_error *error) {
    double value = 0;
    if (tex_parse_numbers(&value, 1, text) == 1)
        return tex_stream_constant(stream, value, context, error);
    tex_color color;
    TEX_TRY(tex_color_parse(&color, text, error));
    color = tex_color_convert(color, TEX_SPACE_SRGB);
    const double *rgb = color.components;
    return start_constant(stream, (const double[]){rgb[0], rgb[1], rgb[2], color.alpha},
                          color.alpha < 1 ? 4 : 3, context, error);
}

static tex_status open_named(tex_stream **stream, const tex_operation_call *call, const char *name,
                             tex_error *error) {
    return tex_stream_unless_failed(
        stream, call->open_image ? call->open_image(call->user, name, stream, error)
                                 : tex_stream_open(stream, name, &call->context, error));
}

tex_status tex_operation_open(tex_stream **stream, const tex_operation_call *call, const char *name,
                              tex_error *error) {
    *stream = NULL;
    return name[0] ? open_named(stream, call, name, error) : TEX_OK;
}

static tex_status open_argument(tex_stream **stream, const tex_operation_call *call,
                                const tex_argument *argument, tex_error *error) {
    double value = 0;
    if (argument->built_in && argument->invert && tex_parse_numbers(&value, 1, argument->name))
        return tex_stream_constant(stream, 1 - value, &call->context, error);
    if (argument->built_in)
        return tex_stream_color(stream, argument->name, &call->context, error);
    TEX_TRY(open_named(stream, call, argument->name, error));
    if (argument->port->needs)
        tex_stream_state(*stream, (tex_meaning){.role = argument->port->needs});
    if (argument->port->type != TEX_PORT_GREY)
        return TEX_OK;
    (*stream)->profile = NULL;
    return tex_stream_unless_failed(
        stream, tex_stream_take_grey(*stream, argument->channel, argument->invert, error));
}

tex_status tex_operation_open_ports(tex_stream **stream, tex_operation_call *call,
                                    tex_error *error) {
    const tex_operation *operation = call->operation;
    if (call->keeper)
        return TEX_OK;
    if (*stream && !tex_starts_from_image(operation))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s starts from no image", operation->name);
    TEX_EACH_PORT(port, operation) {
        if (!port->help && !tex_argument_at(call, port, 0) &&
            !(*stream && port == operation->ports))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s lacks its \"%s\"; give one",
                            operation->name, port->key);
    }
    TEX_TRY(tex_stream_create(&call->keeper, operation->name, &call->context, error));
    for (size_t i = 0; i < call->argument_count; i++) {
        tex_argument *argument = &call->arguments[i];
        const bool is_first = i == 0 && argument->port == operation->ports;
        argument->stream = NULL;
        if (argument->port->type == TEX_PORT_MESH || (is_first && *stream))
            continue;
        TEX_TRY(open_argument(is_first ? stream : &argument->stream, call, argument, error));
        if (!is_first)
            TEX_TRY(tex_stream_adopt(call->keeper, argument->stream, error));
    }
    return TEX_OK;
}

tex_status tex_port_image(tex_stream **stream, tex_operation_call *call, const char *key,
                          size_t index, tex_error *error) {
    const tex_port *port = tex_port_find(call->operation, key);
    const tex_argument *argument = tex_argument_at(call, port, index);
    *stream = argument ? argument->stream : NULL;
    return port ? TEX_OK : tex_fail_unknown_key(key, NULL, error);
}

typedef struct loaded_mesh {
    tex_mesh *mesh;
    tex_hash stamp; /* of its files, when it was read */
} loaded_mesh;

static void release_mesh(void *loaded) {
    tex_mesh_free(((loaded_mesh *)loaded)->mesh);
}

static tex_hash stamp_of(const tex_mesh *mesh) {
    tex_hash stamp = {""};
    for (size_t i = 0; i < mesh->file_count; i++) {
        const tex_file_status file = tex_path_status(mesh->files[i]);
        char text[sizeof stamp + 64];
        tex_format_text(text, sizeof text, "%s %" PRIu64 " %" PRIu64 " %" PRId64, stamp.text,
                        file.id.number, file.size, file.changed);
        stamp = tex_hash_bytes(text, strlen(text));
    }
    return stamp;
}

/* Reads it once for all who share the context's cache. */
static tex_status share_mesh(const tex_mesh **mesh, const char *name, const tex_context *context,
                             tex_error *error) {
    const tex_hash key = tex_hash_bytes(name, strlen(name));
    const loaded_mesh *known = tex_cache_find(context->cache, key);
    if (!known || !tex_same_hash(known->stamp, stamp_of(known->mesh))) {
        loaded_mesh loaded = {0};
        tex_cache_drop(context->cache, key);
        TEX_TRY(tex_mesh_load(&loaded.mesh, name, context, error));
        loaded.stamp = stamp_of(loaded.mesh);
        known = tex_cache_keep(context->cache, key, &loaded, sizeof loaded, release_mesh);
    }
    *mesh = known ? known->mesh : NULL;
    return known ? TEX_OK : TEX_FAIL_MEMORY(error);
}

tex_status tex_port_mesh(const tex_mesh **mesh, tex_operation_call *call, const char *key,
                         size_t index, tex_error *error) {
    const tex_argument *argument =
        tex_argument_at(call, tex_port_find(call->operation, key), index);
    *mesh = NULL;
    if (!argument)
        return TEX_OK;
    if (call->context.cache)
        return share_mesh(mesh, argument->name, &call->context, error);
    loaded_mesh loaded = {0};
    TEX_TRY(tex_mesh_load(&loaded.mesh, argument->name, &call->context, error));
    *mesh = loaded.mesh;
    return tex_stream_keep(call->keeper, &loaded, sizeof loaded, release_mesh, error);
}

static tex_status use_profile(tex_stream *stream, const tex_operation_call *call,
                              tex_error *error) {
    const tex_role *role = tex_operation_field(call, "role");
    if (!stream || !stream->profile)
        return TEX_OK;
    return tex_stream_settle(stream, (tex_meaning){.role = role ? *role : TEX_ROLE_AUTO}, 0, error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    TEX_TRY(tex_operation_open_ports(stream, call, error));
    TEX_TRY(use_profile(*stream, call, error));
    for (size_t i = 0; i < call->argument_count; i++)
        TEX_TRY(use_profile(call->arguments[i].stream, call, error));
    if (!call->operation->make)
        return call->operation->apply(stream, call, error);
    tex_image image = {0};
    const tex_status status = call->operation->make(&image, call, 1, error);
    if (status == TEX_OK)
        return tex_stream_take_image(stream, &image, call->operation->name, &call->context, error);
    tex_image_free(&image);
    return status;
}

tex_status tex_operation_apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    call->measure_count = 0;
    const tex_status status = apply(stream, call, error);
    tex_stream *keeper = call->keeper;
    call->keeper = NULL;
    if (status == TEX_OK)
        return tex_stream_adopt(*stream, keeper, error);
    tex_stream_close(keeper);
    return status;
}

/* A cache that lasts is asked many times, and holds the mesh anyway. */
static tex_status visit_mesh(const char *name, const tex_context *context, tex_path_visitor *each,
                             void *user, tex_error *error) {
    const tex_mesh *mesh = NULL;
    if (!context->cache || !context->cache->lasts || share_mesh(&mesh, name, context, NULL))
        return tex_mesh_files(name, each, user, error);
    for (size_t i = 0; i < mesh->file_count; i++)
        TEX_TRY(each(user, mesh->files[i], error));
    return TEX_OK;
}

tex_status tex_operation_visit(const tex_operation_call *call, const tex_context *context,
                               tex_path_visitor *each, void *user, tex_error *error) {
    for (size_t i = 0; i < call->argument_count; i++) {
        const tex_argument *argument = &call->arguments[i];
        if (!argument->built_in)
            TEX_TRY(context && argument->port->type == TEX_PORT_MESH
                        ? visit_mesh(argument->name, context, each, user, error)
                        : each(user, argument->name, error));
    }
    const tex_param_table *table = call->operation->table();
    /* Only the renderer knows all the files that a picture reads. */
    const bool is_picture = table == tex_preview_table();
    for (const tex_param *row = table->params; row < table->params + table->count; row++) {
        const char *text = (const char *)call->params + row->offset;
        const char *name = tex_param_file(row, call->params);
        if (row->type == TEX_PARAM_SOURCE && tex_names_map(text))
            TEX_TRY(each(user, text, error));
        else if (name && (tex_names_map(name) || !is_picture))
            TEX_TRY(each(user, name, error));
    }
    return is_picture ? tex_preview_inputs(call->params, each, user, error) : TEX_OK;
}
