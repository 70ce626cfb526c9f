#include "mesh/files.h"
#include "messages.h"
#include "report.h"

#include <stdio.h>

typedef struct description {
    tex_file_info file;
    tex_shape shape;
    tex_range ranges[TEX_MAX_CHANNELS];
} description;

static tex_status describe(description *found, const char *path, const tex_context *context,
                           tex_error *error) {
    tex_stream *stream = NULL;
    TRY(tex_stream_open(&stream, path, context, error));
    found->file = tex_stream_file_info(stream);
    found->shape = tex_stream_shape(stream);
    const tex_status status = tex_stream_ranges(stream, found->ranges, error);
    tex_stream_close(stream);
    return status;
}

static const char *channel_name(tex_shape shape, uint32_t channel) {
    static const char *const names[][TEX_MAX_CHANNELS] = {{"grey", "alpha"},
                                                          {"red", "green", "blue", "alpha"}};
    return names[shape.channels > 2][channel];
}

static uint32_t bits_of(tex_shape shape) {
    return 8U << shape.sample;
}

static void print_description(const cli_call *call, const char *path, const description *found) {
    const tex_shape shape = found->shape;
    const tex_file_info file = found->file;
    const bool is_float = shape.sample == TEX_SAMPLE_F32;
    char storage[32] = "";
    if (file.codec != TEX_CODEC_RAW)
        snprintf(storage, sizeof storage, " (stored as %s)", tex_codec_name(file.codec));
    else if (file.stored_bits != bits_of(shape))
        snprintf(storage, sizeof storage, " (stored as %u-bit)", file.stored_bits);
    cli_print(call, "%s: %s, %ux%u, %u channel%s, %u-bit%s%s, %u mip level%s", path,
              tex_format_name(file.format), shape.width, shape.height, shape.channels,
              shape.channels == 1 ? "" : "s", bits_of(shape), is_float ? " float" : "", storage,
              file.levels, file.levels == 1 ? "" : "s");
    for (uint32_t c = 0; c < shape.channels; c++) {
        const tex_range range = found->ranges[c];
        if (range.min == range.max)
            cli_print(call, "  %-5s  %g throughout", channel_name(shape, c), range.min);
        else
            cli_print(call, "  %-5s  %g..%g, mean %.*f", channel_name(shape, c), range.min,
                      range.max, is_float ? 4 : 1, range.mean);
    }
}

static void report_description(report_node *entry, const char *path, const description *found) {
    const tex_shape shape = found->shape;
    report_text(entry, "path", path);
    report_text(entry, "format", tex_format_name(found->file.format));
    report_number(entry, "width", shape.width);
    report_number(entry, "height", shape.height);
    report_number(entry, "channels", shape.channels);
    report_number(entry, "bits", bits_of(shape));
    report_bool(entry, "float", shape.sample == TEX_SAMPLE_F32);
    report_number(entry, "stored-bits", found->file.stored_bits);
    report_text(entry, "codec", tex_codec_name(found->file.codec));
    report_number(entry, "levels", found->file.levels);
    for (uint32_t c = 0; c < shape.channels; c++) {
        report_node *range = report_object(report_array(entry, "ranges"), NULL);
        report_text(range, "channel", channel_name(shape, c));
        report_number(range, "min", found->ranges[c].min);
        report_number(range, "max", found->ranges[c].max);
        report_number(range, "mean", found->ranges[c].mean);
    }
}

static tex_status show_image(cli_call *call, const char *path, tex_error *error) {
    description found;
    cli_show_progress(path);
    const tex_status status = describe(&found, path, &call->context, error);
    cli_show_progress(NULL);
    TRY(status);
    print_description(call, path, &found);
    report_description(report_object(report_array(call->report, "files"), NULL), path, &found);
    return TEX_OK;
}

/* A texture that cannot be read is an error, but the rest of the mesh is still described. */
static void show_texture(cli_call *call, report_node *entry, const tex_mesh_texture *texture,
                         tex_kind map) {
    const tex_mesh_image *image = texture->image;
    tex_stream *stream = NULL;
    tex_error error;
    if (tex_mesh_open_image(&stream, image, &call->context, &error) != TEX_OK) {
        cli_print_error(call, &error);
        return;
    }
    const tex_shape shape = tex_stream_shape(stream);
    const char *format = tex_format_name(tex_stream_file_info(stream).format);
    tex_stream_close(stream);
    const bool is_grey =
        map != TEX_KIND_ALBEDO && map != TEX_KIND_NORMAL && map != TEX_KIND_EMISSION;
    const char channel[] = {':', "rgba"[texture->channel], '\0'};
    cli_print(call, "    %-9s  %s%s, %s%s, %ux%u", tex_kind_key(map), image->name,
              is_grey ? channel : "", image->path ? "" : "embedded ", format, shape.width,
              shape.height);
    report_node *node = report_object(report_array(entry, "textures"), NULL);
    report_text(node, "map", tex_kind_key(map));
    report_text(node, "image", image->name);
    report_bool(node, "embedded", !image->path);
    if (is_grey)
        report_text(node, "channel", channel + 1);
    report_text(node, "format", format);
    report_number(node, "width", shape.width);
    report_number(node, "height", shape.height);
}

static void show_material(cli_call *call, report_node *entry, const tex_mesh_material *material) {
    static const char *const alpha_names[] = {"opaque", "mask", "blend"};
    const uint32_t triangle_count = material->triangle_count;
    char factors[80] = "";
    if (material->pbr) {
        snprintf(factors, sizeof factors, ", roughness %.3g, metallic %.3g",
                 (double)material->roughness, (double)material->metallic);
        report_number(entry, "roughness", (double)material->roughness);
        report_number(entry, "metallic", (double)material->metallic);
    }
    cli_print(call, "  material \"%s\": %u triangle%s, %s%s", material->name, triangle_count,
              plural(triangle_count), alpha_names[material->alpha], factors);
    report_text(entry, "name", material->name);
    report_number(entry, "triangles", triangle_count);
    report_text(entry, "alpha", alpha_names[material->alpha]);
    report_array(entry, "textures");
    for (tex_kind map = TEX_KIND_ALBEDO; map < TEX_KIND_COUNT; map++) {
        if (material->textures[map].image)
            show_texture(call, entry, &material->textures[map], map);
    }
}

static tex_status show_mesh(cli_call *call, const char *path, tex_error *error) {
    tex_mesh *mesh = NULL;
    TRY(tex_mesh_load(&mesh, path, &call->context, error));
    cli_print(call, "%s: %s, %u triangle%s, %u vertices, %zu part%s, %zu material%s", path,
              tex_mesh_format_name(mesh->format), mesh->triangle_count,
              plural(mesh->triangle_count), mesh->vertex_count, mesh->part_count,
              plural(mesh->part_count), mesh->material_count, plural(mesh->material_count));
    report_node *entry = report_object(report_array(call->report, "files"), NULL);
    report_text(entry, "path", path);
    report_text(entry, "format", tex_mesh_format_name(mesh->format));
    report_number(entry, "triangles", mesh->triangle_count);
    report_number(entry, "vertices", mesh->vertex_count);
    report_number(entry, "parts", (double)mesh->part_count);
    report_node *materials = report_array(entry, "materials");
    for (size_t i = 0; i < mesh->material_count; i++)
        show_material(call, report_object(materials, NULL), &mesh->materials[i]);
    tex_mesh_free(mesh);
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    report_array(call->report, "files");
    for (size_t i = 0; i < call->input_count; i++) {
        const char *path = call->inputs[i];
        if ((tex_is_mesh(path) ? show_mesh : show_image)(call, path, error) != TEX_OK)
            cli_print_error(call, error);
    }
    return TEX_OK;
}

const cli_command info_command = {
    .name = "info",
    .arguments = "FILE...",
    .summary = "Describe images (size, channels, depth, values) and meshes (materials)",
    .details = "Values are as stored: 0..255, 0..65535 or floats. Every pixel is read, so a "
               "damaged file is an error here too. For a mesh it lists the triangles, and each "
               "material with its textures.",
    .traits = CLI_READS_IMAGES,
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .examples = {"texkit info albedo.png height.png", "texkit info normal.png --json",
                 "texkit info torus"},
    .run = run,
};
