/* The best image for each of a set's maps. Pixels are read only where a name is not enough. */
#include "core/image.h"
#include "core/path.h"
#include "material/import/sets.h"
#include "platform/libc.h"

#include <tex/check.h>
#include <tex/height.h>

#include <math.h>
#include <string.h>

static const struct {
    float chroma;     /* JPEG leaves less than this between the channels of a grey texel */
    float share;      /* of coloured texels that a grey map may have, from stray paint */
    uint32_t samples; /* along each side */
} grey_test = {16.0F / 255, 0.02F, 256};

typedef struct chooser {
    tex_texture_set *set;
    const tex_context *context;
    tex_status status; /* a failure that is not an image's own */
    tex_error error;
} chooser;

static void leave_out(tex_set_image *image, const char *reason) {
    if (!image->reason[0])
        tex_format_text(image->reason, sizeof image->reason, "%s", reason);
}

/* Whether a step on the image went well. */
static bool went_well(chooser *work, tex_set_image *image, tex_status status) {
    if (status == TEX_ERROR_MEMORY || status == TEX_ERROR_CANCELLED)
        work->status = status;
    if (status == TEX_OK)
        return true;
    const char *message = work->error.message;
    const size_t length = strlen(image->path);
    if (strncmp(message, image->path, length) == 0 && message[length] == ':')
        message += length + 2;
    leave_out(image, message);
    return false;
}

/* NULL for an image that cannot be read. */
static tex_stream *open_image(chooser *work, tex_set_image *image) {
    tex_stream *stream = NULL;
    if (image->reason[0] || work->status != TEX_OK ||
        !went_well(work, image, tex_stream_open(&stream, image->path, work->context, &work->error)))
        return NULL;
    image->shape = tex_stream_shape(stream);
    image->file = tex_stream_file_info(stream);
    image->has_header = true;
    return stream;
}

static bool read_header(chooser *work, tex_set_image *image) {
    if (!image->has_header)
        tex_stream_close(open_image(work, image));
    return image->has_header;
}

static bool is_grey(chooser *work, tex_set_image *image) {
    if (!read_header(work, image) || image->shape.channels < 3)
        return true;
    tex_stream *stream = open_image(work, image);
    const tex_image *pixels = NULL;
    size_t coloured = 0;
    size_t samples = 0;
    if (stream && went_well(work, image, tex_stream_snapshot(stream, &pixels, &work->error))) {
        const tex_shape shape = pixels->shape;
        for (uint32_t y = 0; y < shape.height; y += shape.height / grey_test.samples + 1) {
            for (uint32_t x = 0; x < shape.width; x += shape.width / grey_test.samples + 1) {
                float rgba[4];
                tex_image_pixel(pixels, x, y, rgba);
                coloured +=
                    fmaxf(fabsf(rgba[0] - rgba[1]), fabsf(rgba[2] - rgba[1])) > grey_test.chroma;
                samples++;
            }
        }
    }
    tex_stream_close(stream);
    return (float)coloured <= grey_test.share * (float)samples;
}

/* If it does, `ranges` are those of its channels. */
static bool uses_alpha(chooser *work, tex_set_image *image, tex_range ranges[TEX_MAX_CHANNELS]) {
    if (!read_header(work, image) || !tex_has_alpha(image->shape))
        return false;
    tex_stream *stream = open_image(work, image);
    const bool used =
        stream && went_well(work, image, tex_stream_ranges(stream, ranges, &work->error)) &&
        ranges[image->shape.channels - 1].min < (double)tex_sample_max(image->shape.sample);
    tex_stream_close(stream);
    return used;
}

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

static bool suits(chooser *work, tex_set_image *image, tex_kind kind) {
    const tex_name_reading *name = &image->name;
    const bool grey = tex_kind_describe(kind)->grey;
    if (kind != name->kind || !is_doubtful(image) || is_grey(work, image) == grey)
        return read_header(work, image) && !image->reason[0];
    leave_out(image, grey ? "it is not grey, and its name does not say what each channel holds"
                          : "its name may mean a colour or a bump map, and it is grey");
    return false;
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

static void offer(chooser *work, tex_set_image *image, tex_kind kind, tex_channel channel) {
    tex_set_map *maps = work->set->maps;
    tex_range ranges[TEX_MAX_CHANNELS];
    tex_set_map *rival = maps[kind].image ? &maps[kind] : &maps[tex_kind_describe(kind)->inverse];
    if (rival->image && image->name.second_choice && !rival->image->name.second_choice)
        return;
    if (!suits(work, image, kind) || (rival->image && !is_better(image, rival->image)) ||
        (channel == TEX_CHANNEL_A && !uses_alpha(work, image, ranges)))
        return;
    rival->image = NULL;
    maps[kind] = (tex_set_map){image, channel};
}

/* Unity's shaders call their normal map "_BumpMap". */
static bool is_bump_of_normals(chooser *work, tex_set_image *image) {
    if (image->name.kind != TEX_KIND_HEIGHT || work->set->maps[TEX_KIND_NORMAL].image ||
        is_grey(work, image))
        return false;
    tex_stream *stream = open_image(work, image);
    const bool found =
        stream &&
        went_well(work, image,
                  tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE, &work->error)) &&
        tex_stream_meaning(stream).role == TEX_ROLE_NORMAL;
    tex_stream_close(stream);
    return found;
}

/* HDRP's mask map is often just "_Mask". Its smoothness is in alpha and its blue is seldom used,
 * where a mask that chooses between layers fills blue before alpha. */
static bool is_hdrp_mask(chooser *work, tex_set_image *image) {
    tex_range ranges[TEX_MAX_CHANNELS];
    return image->name.kind == TEX_KIND_MASK && uses_alpha(work, image, ranges) &&
           image->shape.channels == 4 && ranges[2].min == ranges[2].max && ranges[3].max > 0 &&
           !is_grey(work, image);
}

/* Two words have a second meaning in Unity projects, which only the pixels can tell. */
static void reconsider(chooser *work, tex_set_image *image) {
    tex_name_reading *name = &image->name;
    if (!name->second_choice || name->has_resolution)
        return;
    if (is_bump_of_normals(work, image)) {
        name->kind = TEX_KIND_NORMAL;
    } else if (is_hdrp_mask(work, image)) {
        memcpy(name->channels, tex_name_read("MaskMap").channels, sizeof name->channels);
        name->kind = TEX_KIND_NONE;
        name->packed = true;
    }
}

static void offer_image(chooser *work, tex_set_image *image) {
    reconsider(work, image);
    if (image->photograph || image->name.kind != TEX_KIND_NONE)
        offer(work, image, image->photograph ? TEX_KIND_ALBEDO : image->name.kind,
              TEX_CHANNEL_LUMA);
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++) {
        if (image->name.channels[c] != TEX_KIND_NONE)
            offer(work, image, image->name.channels[c], (tex_channel)(TEX_CHANNEL_R + c));
    }
}

/* "wall.png" beside "wall_normal.png" is the albedo, but a library's picture of the set is not. */
static void offer_namesake(chooser *work, tex_set_image *image) {
    const tex_set_image *leading = tex_leading_image(work->set);
    const tex_set_image *albedo = work->set->maps[TEX_KIND_ALBEDO].image;
    if (image->name.evidence == TEX_NAME_SILENT && leading && !leading->name.has_resolution &&
        (!albedo || albedo->name.evidence == TEX_NAME_SILENT) && read_header(work, image) &&
        tex_pixel_count(image->shape) >= tex_pixel_count(leading->shape))
        offer(work, image, TEX_KIND_ALBEDO, TEX_CHANNEL_LUMA);
}

static void find_green(chooser *work, tex_set_image *image) {
    tex_texture_set *set = work->set;
    tex_stream *stream = open_image(work, image);
    const tex_meaning stated = {.role = TEX_ROLE_NORMAL};
    const bool read =
        stream && went_well(work, image,
                            tex_stream_settle(stream, stated, TEX_ASPECT_LAYOUT | TEX_ASPECT_GREEN,
                                              &work->error));
    const tex_meaning meaning = read ? tex_stream_meaning(stream) : stated;
    tex_stream_close(stream);
    if (!read)
        return;
    const tex_green named = image->name.green;
    set->layout = meaning.layout;
    set->green = meaning.evidence.green == TEX_EVIDENCE_GUESS ? named : meaning.green;
    if (named != TEX_GREEN_AUTO && named != set->green)
        tex_notify(work->context, TEX_WARNING,
                   "%s: its name says green %s, but its pixels say the opposite, and are followed",
                   image->path, named == TEX_GREEN_UP ? "up" : "down");
}

static void find_depth(chooser *work, tex_set_image *image) {
    tex_height_findings findings = {0};
    tex_height_params params = tex_height_defaults();
    params.source = TEX_HEIGHT_NORMAL;
    params.layout = work->set->layout;
    params.green = work->set->green == TEX_GREEN_DOWN ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    params.findings = &findings;
    tex_stream *stream = open_image(work, image);
    if (stream && went_well(work, image, tex_stream_height(stream, &params, &work->error)))
        work->set->depth = findings.depth;
    tex_stream_close(stream);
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
        leave_out(image, "other files hold its maps");
    else if (image->name.evidence != TEX_NAME_SILENT)
        leave_out(image, "a material has no such map");
    else
        leave_out(image, "its name does not say what kind of map it is");
}

static void offer_all(chooser *work) {
    tex_texture_set *set = work->set;
    memset(set->maps, 0, sizeof set->maps);
    /* Second choices come last, so that their pixels are read only if they are needed. */
    for (int second = 0; second < 2; second++) {
        for (size_t i = 0; i < set->image_count; i++) {
            if (set->images[i].name.second_choice == second)
                offer_image(work, &set->images[i]);
        }
    }
    for (size_t i = 0; i < set->image_count; i++)
        offer_namesake(work, &set->images[i]);
}

tex_status tex_choose_maps(tex_texture_set *set, bool derive, const tex_context *context,
                           tex_error *error) {
    chooser work = {.set = set, .context = context};
    tex_set_image *normal = NULL;
    do {
        offer_all(&work);
        normal = set->maps[TEX_KIND_NORMAL].image;
        if (normal)
            find_green(&work, normal);
    } while (normal && normal->reason[0] && work.status == TEX_OK);
    if (derive && normal && !set->maps[TEX_KIND_HEIGHT].image &&
        !set->maps[TEX_KIND_OCCLUSION].image)
        find_depth(&work, normal);

    /* Unity's Standard shader keeps smoothness in the alpha of the metallic map. */
    tex_set_map *metallic = &set->maps[TEX_KIND_METALLIC];
    tex_range ranges[TEX_MAX_CHANNELS];
    if (metallic->image && !metallic->image->name.packed && !set->maps[TEX_KIND_ROUGHNESS].image &&
        !set->maps[TEX_KIND_SMOOTHNESS].image && uses_alpha(&work, metallic->image, ranges)) {
        metallic->channel = TEX_CHANNEL_R;
        set->maps[TEX_KIND_SMOOTHNESS] = (tex_set_map){metallic->image, TEX_CHANNEL_A};
    }
    if (work.status != TEX_OK)
        return TEX_FAIL(error, work.status, "%s", work.error.message);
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
