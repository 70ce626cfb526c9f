/* The colours of the surface: one for each material or object, and its own. */
#include "bake/maps.h"
#include "color/spaces.h"
#include "core/stream.h"

#include <stdlib.h>
#include <string.h>

typedef struct named_part {
    const char *name;
    size_t shell;
    size_t place; /* among the parts of all the shells */
} named_part;

static int compare_names(const void *first, const void *second) {
    const named_part *a = first;
    const named_part *b = second;
    const int order = strcmp(a->name, b->name);
    return order ? order : (a->shell > b->shell) - (a->shell < b->shell);
}

/* Neighbours in this order lie a golden angle apart in hue, and differ in lightness too. */
static void id_color(float rgb[3], size_t id) {
    const double n = (double)id;
    const tex_color color = tex_color_convert(
        (tex_color){TEX_SPACE_HSV,
                    {fmod(n * 137.507764, 360), 0.95 - 0.5 * fmod(n * 0.7548777, 1),
                     1 - 0.45 * fmod(n * 0.5698403, 1)},
                    .alpha = 1},
        TEX_SPACE_SRGB);
    for (size_t i = 0; i < 3; i++)
        rgb[i] = (float)color.components[i];
}

static size_t parts_before(const tex_baker *baker, const tex_shell *end) {
    size_t count = 0;
    for (const tex_shell *shell = baker->shells; shell < end; shell++)
        count += shell->mesh->part_count;
    return count;
}

/* Returns how many differ. Materials of one name are one, but objects only within a file. */
static size_t color_parts(float (*colors)[3], named_part *parts, const tex_baker *baker,
                          bool by_object) {
    size_t count = 0;
    for (size_t shell = 0; shell < baker->shell_count; shell++) {
        const tex_mesh *mesh = baker->shells[shell].mesh;
        for (size_t i = 0; i < mesh->part_count; i++, count++)
            parts[count] = by_object
                               ? (named_part){mesh->parts[i].name, shell, count}
                               : (named_part){tex_bake_part_name(&mesh->parts[i]), .place = count};
    }
    qsort(parts, count, sizeof *parts, compare_names);
    size_t id = 0;
    for (size_t i = 0; i < count; i++) {
        id += i > 0 && compare_names(&parts[i - 1], &parts[i]) != 0;
        id_color(colors[parts[i].place], id);
    }
    return id + 1;
}

static tex_status prepare_id(tex_bake_target *target, tex_error *error) {
    const tex_baker *baker = target->pass->baker;
    const size_t count = parts_before(baker, baker->shells + baker->shell_count) + 1;
    float(*colors)[3] = target->state = calloc(count, sizeof *colors);
    named_part *parts = calloc(count, sizeof *parts);
    const bool allocated = colors && parts;
    if (allocated && color_parts(colors, parts, baker, false) == 1)
        color_parts(colors, parts, baker, true);
    free(parts);
    return allocated ? TEX_OK : TEX_FAIL_MEMORY(error);
}

/* A mixture would be no part's colour, so a texel takes that of one sample. */
static tex_status shade_id(const tex_bake_target *target, tex_shaded_tile *shaded,
                           tex_error *error) {
    (void)error;
    const float *colors = target->state;
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        const tex_texel *texel = &shaded->tile->texels[i];
        const tex_bake_sample *samples = &shaded->samples[texel->first_sample];
        const tex_bake_sample *sample = samples + texel->sample_count / 2;
        for (size_t j = 0; j < texel->sample_count && sample->missed; j++)
            sample = &samples[j];
        memset(shaded->values[i], 0, sizeof shaded->values[i]);
        if (sample->missed)
            continue;
        const size_t place = parts_before(target->pass->baker, sample->shell) +
                             tex_part_of(sample->shell->mesh, sample->at.triangle);
        memcpy(shaded->values[i], colors + 3 * place, sizeof shaded->values[i]);
    }
    tex_store_tile(target->image, shaded);
    return TEX_OK;
}

const tex_map_recipe tex_id_recipe = {
    .channels = 3, .prepare = prepare_id, .shade = shade_id, .release = free};

typedef struct albedo_textures {
    size_t count;
    size_t *firsts;    /* of each shell, in `images` */
    tex_image *images; /* one for each of every shell's, and empty unless it is an albedo */
    float linear[UINT16_MAX + 1];
} albedo_textures;

static void release_albedo(void *state) {
    albedo_textures *textures = state;
    for (size_t i = 0; textures->images && i < textures->count; i++)
        tex_image_free(&textures->images[i]);
    free(textures->images);
    free(textures->firsts);
    free(textures);
}

static tex_status load_albedos(tex_image *images, const tex_mesh *mesh, const tex_context *context,
                               tex_error *error) {
    for (size_t i = 0; i < mesh->material_count; i++) {
        const tex_mesh_image *source = mesh->materials[i].textures[TEX_KIND_ALBEDO].image;
        if (!source || images[source - mesh->images].pixels)
            continue;
        tex_stream *stream = NULL;
        const tex_status status = tex_mesh_open_image(&stream, source, context, error);
        TEX_TRY(tex_stream_finish(stream, status, &images[source - mesh->images], error));
    }
    return TEX_OK;
}

static tex_status prepare_albedo(tex_bake_target *target, tex_error *error) {
    const tex_baker *baker = target->pass->baker;
    const tex_context quiet = tex_without_progress(&baker->context);
    albedo_textures *textures = target->state = calloc(1, sizeof *textures);
    if (!textures)
        return TEX_FAIL_MEMORY(error);
    tex_fill_linear_table(textures->linear, TEX_COUNT_OF(textures->linear));
    textures->firsts = calloc(baker->shell_count, sizeof *textures->firsts);
    for (size_t i = 0; textures->firsts && i < baker->shell_count; i++) {
        textures->firsts[i] = textures->count;
        textures->count += baker->shells[i].mesh->image_count;
    }
    textures->images = calloc(textures->count + 1, sizeof *textures->images);
    if (!textures->firsts || !textures->images)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < baker->shell_count; i++)
        TEX_TRY(load_albedos(textures->images + textures->firsts[i], baker->shells[i].mesh, &quiet,
                             error));
    return TEX_OK;
}

static uint32_t wrap_index(double index, uint32_t size, tex_mesh_wrap wrap) {
    const int64_t whole = (int64_t)tex_clamp(index, -1e15, 1e15);
    if (wrap != TEX_MESH_WRAP_MIRROR)
        return tex_edge_index(whole, size,
                              wrap == TEX_MESH_WRAP_CLAMP ? TEX_EDGE_CLAMP : TEX_EDGE_WRAP);
    const uint32_t twice = tex_edge_index(whole, 2 * size, TEX_EDGE_WRAP);
    return twice < size ? twice : 2 * size - 1 - twice;
}

static tex_vec3 read_texture(const albedo_textures *textures, const tex_image *image,
                             const tex_mesh_texture *texture, const tex_bake_sample *sample) {
    const tex_mesh *mesh = sample->shell->mesh;
    const float *uvs = texture->second_uvs && mesh->second_uvs ? mesh->second_uvs : mesh->uvs;
    const float weights[3] = {1 - sample->at.u - sample->at.v, sample->at.u, sample->at.v};
    double at[2] = {0, 0};
    for (size_t i = 0; i < 6; i++) {
        const float *uv = uvs + 2 * (size_t)mesh->indices[3 * (size_t)sample->at.triangle + i / 2];
        const float *row = texture->transform[i % 2];
        at[i % 2] += (double)(weights[i / 2] * (row[0] * uv[0] + row[1] * uv[1] + row[2]));
    }
    double x = at[0] * image->shape.width - 0.5;
    double y = (1 - at[1]) * image->shape.height - 0.5;
    x = texture->nearest ? floor(x + 0.5) : x;
    y = texture->nearest ? floor(y + 0.5) : y;
    tex_vec3 sum = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        const double column = floor(x) + (corner & 1);
        const double row = floor(y) + (corner >> 1);
        float rgba[4];
        tex_image_pixel(image, wrap_index(column, image->shape.width, texture->wrap[0]),
                        wrap_index(row, image->shape.height, texture->wrap[1]), rgba);
        for (size_t i = 0; i < 3 && image->shape.sample != TEX_SAMPLE_F32; i++)
            rgba[i] = textures->linear[lrintf(rgba[i] * UINT16_MAX)];
        sum = tex_vec3_step(sum, tex_vec3_load(rgba), (1 - fabs(x - column)) * (1 - fabs(y - row)));
    }
    return sum;
}

static tex_vec3 product(tex_vec3 a, tex_vec3 b) {
    return (tex_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* In linear light. */
static tex_vec3 albedo_of(const tex_bake_target *target, const tex_bake_sample *sample) {
    const albedo_textures *textures = target->state;
    const tex_mesh *mesh = sample->shell->mesh;
    const tex_mesh_material *material =
        mesh->parts[tex_part_of(mesh, sample->at.triangle)].material;
    tex_vec3 color = material ? tex_vec3_load(material->base_color) : (tex_vec3){1, 1, 1};
    if (mesh->colors)
        color = product(color, tex_interpolate(mesh->colors, 4, mesh->indices, sample->at));
    const tex_mesh_texture *texture = material ? &material->textures[TEX_KIND_ALBEDO] : NULL;
    if (!texture || !texture->image)
        return color;
    const tex_image *images =
        textures->images + textures->firsts[sample->shell - target->pass->baker->shells];
    return product(color,
                   read_texture(textures, &images[texture->image - mesh->images], texture, sample));
}

static tex_status shade_albedo(const tex_bake_target *target, tex_shaded_tile *shaded,
                               tex_error *error) {
    (void)error;
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        const tex_texel *texel = &shaded->tile->texels[i];
        tex_vec3 sum = {0, 0, 0};
        double found = 0;
        for (size_t j = 0; j < texel->sample_count; j++) {
            const tex_bake_sample *sample = &shaded->samples[texel->first_sample + j];
            sum = sample->missed ? sum : tex_vec3_add(sum, albedo_of(target, sample));
            found += !sample->missed;
        }
        sum = tex_vec3_scale(sum, 1 / fmax(found, 1));
        tex_vec3_store(shaded->values[i],
                       (tex_vec3){tex_srgb_from_linear(sum.x), tex_srgb_from_linear(sum.y),
                                  tex_srgb_from_linear(sum.z)});
    }
    tex_store_tile(target->image, shaded);
    return TEX_OK;
}

const tex_map_recipe tex_albedo_recipe = {
    .channels = 3, .prepare = prepare_albedo, .shade = shade_albedo, .release = release_albedo};
