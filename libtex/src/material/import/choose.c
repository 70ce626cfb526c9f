/* The best image for each of a set's maps. Names and headers choose; the pixels of the chosen are
 * then read, and where they contradict a name the choice is made again. */
#include "core/image.h"
#include "core/path.h"
#include "material/import/sets.h"

#include <tex/height.h>

#include <string.h>

/* Whether the name is used for other things too. */
static bool is_doubtful(const tex_set_image *image) {
    const tex_name_reading *name = &image->name;
    if (name->evidence == TEX_NAME_SUFFIX)
        return name->kind == TEX_KIND_METALLIC || name->kind == TEX_KIND_OPACITY ||
               name->kind == TEX_KIND_MASK || name->second_choice;
    if (name->has_resolution || !tex_kind_describe(name->kind)->grey)
        return image->unconfirmed;
    return name->second_choice || tex_strcasestr(tex_path_name(image->path), "mask");
}

/* HDRP's mask map is often just "_Mask". Its smoothness is in alpha and its blue is seldom used,
 * where a mask that chooses between layers fills blue before alpha. */
static bool is_hdrp_mask(const tex_set_image *image) {
    const tex_set_pixels *pixels = &image->pixels;
    return image->name.kind == TEX_KIND_MASK && image->name.second_choice &&
           !image->name.has_resolution && pixels->uses_alpha && !pixels->blue_varies &&
           !pixels->grey;
}

static void rename_as(tex_name_reading *name, tex_kind kind) {
    name->kind = kind;
    name->role = tex_kind_describe(kind)->role;
    name->packed = false;
    memset(name->channels, 0, sizeof name->channels);
}

/* Where the pixels show what else the image is. */
static void reconsider(tex_set_image *image) {
    tex_name_reading *name = &image->name;
    const tex_set_pixels *pixels = &image->pixels;
    if (name->role != TEX_ROLE_NORMAL && tex_holds_plain_normals(image)) {
        rename_as(name, TEX_KIND_NORMAL);
        name->second_choice = true;
    } else if (name->kind && name->channels[3] && pixels->grey && !tex_has_alpha(image->shape) &&
               pixels->meaning.role != name->role) {
        rename_as(name, name->channels[3]); /* only the second of its two words names the map */
    } else if (is_hdrp_mask(image)) {
        memcpy(name->channels, tex_name_read("MaskMap").channels, sizeof name->channels);
        name->kind = TEX_KIND_NONE;
        name->packed = true;
    } else if (name->channels[1] == TEX_KIND_OCCLUSION && name->channels[3] &&
               !tex_has_alpha(image->shape) && pixels->blue_varies &&
               tex_strcasestr(tex_path_name(image->path), "mos")) {
        name->channels[2] = name->channels[3]; /* the three letters are then the three channels */
        name->channels[3] = TEX_KIND_NONE;
    }
}

static bool holds_one_grey_map(const tex_set_image *image) {
    const tex_set_pixels *pixels = &image->pixels;
    const tex_kind kind = image->name.kind;
    if (pixels->grey || is_doubtful(image))
        return pixels->grey;
    /* Unity reads metal from red. Specular maps have a colour, and occlusion may have a tint. */
    return pixels->only != TEX_CHANNEL_LUMA || (kind == TEX_KIND_METALLIC && pixels->uses_alpha) ||
           kind == TEX_KIND_MASK || (kind == TEX_KIND_OCCLUSION && !pixels->packed) ||
           (kind == TEX_KIND_OPACITY && pixels->uses_alpha);
}

/* Why the pixels are not what the name says; NULL if they may be. */
static const char *contradiction(const tex_set_image *image) {
    const tex_name_reading *name = &image->name;
    const tex_set_pixels *pixels = &image->pixels;
    if (name->kind == TEX_KIND_NORMAL && !pixels->are_normals)
        return pixels->grey ? "it is grey, so it is no normal map; `texkit normal` makes one of it"
                            : "its pixels are not tangent-space normals";
    if (name->kind == TEX_KIND_RAMP && pixels->meaning.role != TEX_ROLE_RAMP)
        return "it is a picture, and no ramp";
    if (name->packed && pixels->meaning.role == TEX_ROLE_COLOR &&
        name->channels[1] != TEX_KIND_MASK)
        return "it is a picture, and its channels are no separate maps";
    if (name->kind == TEX_KIND_NONE)
        return NULL;
    if (tex_kind_describe(name->kind)->grey)
        return holds_one_grey_map(image)
                   ? NULL
                   : "it is not grey, and its name does not say what each channel holds";
    return name->role == TEX_ROLE_COLOR && pixels->grey && is_doubtful(image)
               ? "its name may mean a colour or a bump map, and it is grey"
               : NULL;
}

/* One channel is grey, and of a map that should be, that says all. */
static bool header_suffices(const tex_set_image *image) {
    const tex_kind kind = image->name.kind;
    return image->shape.channels == 1 && kind != TEX_KIND_OPACITY &&
           (kind == TEX_KIND_NONE || tex_kind_describe(kind)->grey);
}

/* Sets `*changed` if the choice has to be made again. */
static tex_status examine(tex_set_image *image, bool *changed, const tex_context *context,
                          tex_error *error) {
    TEX_TRY(tex_read_set_header(image, context, error));
    if (image->reason[0] || image->examined || header_suffices(image))
        return TEX_OK;
    TEX_TRY(tex_read_set_pixels(image, context, error));
    image->examined = *changed = true;
    if (image->has_pixels)
        reconsider(image);
    if (image->has_pixels && contradiction(image))
        tex_leave_out(image, contradiction(image));
    return TEX_OK;
}

static int64_t fidelity(const tex_set_image *image) {
    if (image->file.codec != TEX_CODEC_RAW)
        return 0;
    if (image->file.format == TEX_FORMAT_JPEG || image->file.format == TEX_FORMAT_WEBP)
        return 1;
    /* Downloaded floats are often lossy, and engines want no float colour. */
    if (image->shape.sample == TEX_SAMPLE_F32)
        return image->name.role == TEX_ROLE_COLOR ? 2 : 4;
    return image->shape.sample == TEX_SAMPLE_U16 ? 5 : 3;
}

static bool is_better(const tex_set_image *image, const tex_set_image *best) {
    const tex_name_reading *name = &image->name;
    const int64_t advantages[] = {
        best->name.second_choice - name->second_choice,
        (int64_t)tex_pixel_count(image->shape) - (int64_t)tex_pixel_count(best->shape),
        best->name.packed - name->packed,
        fidelity(image) - fidelity(best),
        (best->name.kind == TEX_KIND_SMOOTHNESS) - (name->kind == TEX_KIND_SMOOTHNESS),
        (name->green == TEX_GREEN_UP) - (best->name.green == TEX_GREEN_UP),
        (best->name.green == TEX_GREEN_DOWN) - (name->green == TEX_GREEN_DOWN),
    };
    for (size_t i = 0; i < TEX_COUNT_OF(advantages); i++) {
        if (advantages[i] != 0)
            return advantages[i] > 0;
    }
    return false;
}

static void offer(tex_texture_set *set, tex_set_image *image, tex_kind kind, tex_channel channel) {
    tex_set_map *maps = set->maps;
    tex_set_map *rival = maps[kind].image ? &maps[kind] : &maps[tex_kind_describe(kind)->inverse];
    const bool has_alpha =
        image->has_pixels ? image->pixels.uses_alpha : tex_has_alpha(image->shape);
    if (image->reason[0] || (rival->image && !is_better(image, rival->image)) ||
        (channel == TEX_CHANNEL_A && !has_alpha))
        return;
    rival->image = NULL;
    maps[kind] = (tex_set_map){image, channel};
}

static tex_channel own_channel(const tex_set_image *image) {
    const tex_kind kind = image->name.kind;
    const tex_set_pixels *pixels = &image->pixels;
    if (!tex_kind_describe(kind)->grey)
        return TEX_CHANNEL_LUMA;
    if (kind == TEX_KIND_METALLIC && pixels->uses_alpha)
        return TEX_CHANNEL_R;
    if (kind == TEX_KIND_OPACITY && pixels->uses_alpha && !pixels->grey)
        return TEX_CHANNEL_A;
    return kind == TEX_KIND_MASK && pixels->only == TEX_CHANNEL_A ? TEX_CHANNEL_LUMA : pixels->only;
}

static void offer_image(tex_texture_set *set, tex_set_image *image) {
    if (image->name.kind != TEX_KIND_NONE)
        offer(set, image, image->name.kind, own_channel(image));
    else if (image->photograph)
        offer(set, image, TEX_KIND_ALBEDO, TEX_CHANNEL_LUMA);
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++) {
        if (image->name.channels[c] != TEX_KIND_NONE)
            offer(set, image, image->name.channels[c], (tex_channel)(TEX_CHANNEL_R + c));
    }
}

/* "wall.png" beside "wall_normal.png" is the albedo, but a library's picture of the set is not. */
static void offer_namesake(tex_texture_set *set, tex_set_image *image) {
    const tex_set_image *leading = tex_leading_image(set);
    const tex_set_image *albedo = set->maps[TEX_KIND_ALBEDO].image;
    if (image->name.evidence == TEX_NAME_SILENT && leading && !leading->name.has_resolution &&
        (!albedo || albedo->name.evidence == TEX_NAME_SILENT) &&
        tex_pixel_count(image->shape) >= tex_pixel_count(leading->shape))
        offer(set, image, TEX_KIND_ALBEDO, TEX_CHANNEL_LUMA);
}

static void offer_all(tex_texture_set *set) {
    memset(set->maps, 0, sizeof set->maps);
    for (size_t i = 0; i < set->image_count; i++)
        offer_image(set, &set->images[i]);
    for (size_t i = 0; i < set->image_count; i++)
        offer_namesake(set, &set->images[i]);
    /* Unity's Standard shader keeps smoothness in the alpha of the metallic map. */
    tex_set_image *metallic = set->maps[TEX_KIND_METALLIC].image;
    if (metallic && !metallic->name.packed && metallic->name.kind == TEX_KIND_METALLIC &&
        !set->maps[TEX_KIND_ROUGHNESS].image && !set->maps[TEX_KIND_SMOOTHNESS].image)
        offer(set, metallic, TEX_KIND_SMOOTHNESS, TEX_CHANNEL_A);
}

static tex_status choose(tex_texture_set *set, const tex_context *context, tex_error *error) {
    for (size_t i = 0; i < set->image_count; i++)
        TEX_TRY(tex_read_set_header(&set->images[i], context, error));
    for (bool changed = true; changed;) {
        changed = false;
        offer_all(set);
        for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
            if (set->maps[kind].image)
                TEX_TRY(examine(set->maps[kind].image, &changed, context, error));
        }
        /* The normal map may lie under any other name, and a grey map under two words. */
        for (tex_set_image *image = set->images; !changed && image < set->images + set->image_count;
             image++) {
            const tex_name_reading *name = &image->name;
            const bool may_be_normals = !set->maps[TEX_KIND_NORMAL].image &&
                                        name->role != TEX_ROLE_NORMAL && image->shape.channels >= 3;
            if (may_be_normals || (name->kind && name->channels[3] && !tex_has_alpha(image->shape)))
                TEX_TRY(examine(image, &changed, context, error));
        }
    }
    return TEX_OK;
}

static void settle_green(tex_texture_set *set, const tex_set_image *image,
                         const tex_context *context) {
    const tex_meaning found = image->pixels.meaning;
    const tex_green named = image->name.green;
    set->green = found.evidence.green > TEX_EVIDENCE_GUESS ? found.green : named;
    if (named != TEX_GREEN_AUTO && named != set->green)
        tex_notify(context, TEX_NOTE,
                   "%s: its name says green %s, but its pixels say the opposite, and are followed",
                   image->path, named == TEX_GREEN_UP ? "up" : "down");
}

static tex_status find_depth(tex_texture_set *set, const tex_set_image *image,
                             const tex_context *context, tex_error *error) {
    tex_height_findings findings = {0};
    tex_height_params params = tex_height_defaults();
    params.source = TEX_HEIGHT_NORMAL;
    params.layout = image->pixels.meaning.layout;
    params.green = set->green == TEX_GREEN_DOWN ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    params.findings = &findings;
    tex_stream *stream = NULL;
    tex_status status = tex_stream_open(&stream, image->path, context, error);
    if (status == TEX_OK)
        status = tex_stream_height(stream, &params, error);
    set->depth = findings.depth;
    tex_stream_close(stream);
    return status == TEX_ERROR_MEMORY || status == TEX_ERROR_CANCELLED ? status : TEX_OK;
}

static void describe_map(const tex_texture_set *set, tex_kind kind) {
    static const char *const channels[] = {"", " in red", " in green", " in blue", " in alpha"};
    static const char *const greens[] = {[TEX_GREEN_UP] = ", green up",
                                         [TEX_GREEN_DOWN] = ", green down",
                                         [TEX_GREEN_AUTO] = ", green assumed up"};
    char *text = set->maps[kind].image->taken_for;
    const size_t length = strlen(text);
    tex_format_text(text + length, sizeof set->images->taken_for - length, "%s%s%s",
                    length ? ", " : "", tex_kind_describe(kind)->key,
                    kind == TEX_KIND_NORMAL ? greens[set->green]
                                            : channels[set->maps[kind].channel]);
}

static void explain_absence(const tex_texture_set *set, tex_set_image *image) {
    const tex_kind kind = image->name.kind;
    const tex_set_image *rival = NULL;
    if (kind != TEX_KIND_NONE)
        rival = set->maps[set->maps[kind].image ? kind : tex_kind_describe(kind)->inverse].image;
    if (rival && !image->reason[0])
        tex_format_text(image->reason, sizeof image->reason, "%s serves instead",
                        tex_path_name(rival->path));
    else if (image->name.packed)
        tex_leave_out(image, "other files hold its maps");
    else if (image->name.evidence != TEX_NAME_SILENT)
        tex_leave_out(image, "a material has no such map");
    else
        tex_leave_out(image, "its name does not say what kind of map it is");
}

tex_status tex_choose_maps(tex_texture_set *set, bool derive, const tex_context *context,
                           tex_error *error) {
    set->reading = context->reading;
    TEX_TRY(choose(set, context, error));
    const tex_set_image *normal = set->maps[TEX_KIND_NORMAL].image;
    if (normal)
        settle_green(set, normal, context);
    else if (!derive && set->maps[TEX_KIND_HEIGHT].image)
        tex_notify(context, TEX_NOTE,
                   "%s: heights are not shaded, and the set has no normal map; --derive makes one",
                   set->maps[TEX_KIND_HEIGHT].image->path);
    if (derive && normal && !set->maps[TEX_KIND_HEIGHT].image &&
        !set->maps[TEX_KIND_OCCLUSION].image)
        TEX_TRY(find_depth(set, normal, context, error));
    tex_set_image *albedo = set->maps[TEX_KIND_ALBEDO].image;
    if (albedo && albedo->pixels.cut_out && !albedo->name.channels[3] &&
        !set->maps[TEX_KIND_OPACITY].image)
        set->maps[TEX_KIND_OPACITY] = (tex_set_map){albedo, TEX_CHANNEL_A};
    if (derive)
        TEX_TRY(tex_plan_tiling(set, context, error));
    for (tex_channel channel = TEX_CHANNEL_LUMA; channel <= TEX_CHANNEL_A; channel++) {
        for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
            if (set->maps[kind].image && set->maps[kind].channel == channel)
                describe_map(set, kind);
        }
    }
    for (size_t i = 0; i < set->image_count; i++) {
        if (!set->images[i].taken_for[0])
            explain_absence(set, &set->images[i]);
    }
    return TEX_OK;
}

const tex_set_image *tex_leading_image(const tex_texture_set *set) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (set->maps[kind].image)
            return set->maps[kind].image;
    }
    return NULL;
}
