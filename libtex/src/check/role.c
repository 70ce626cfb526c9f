/* Guessing what an image is for. */
#include "check/diagnosis.h"
#include "check/findings.h"
#include "check/samples.h"
#include "core/path.h"
#include "ramp/images.h"

#include <tex/ramp.h>

#include <string.h>
#include <strings.h>

/* Each word has a space on both sides. Those for TEX_ROLE_AUTO cancel the words before them: a
 * packed file may be a normal map or several masks, whatever it was made from. */
static const char *const words_of_role[] = {
    [TEX_ROLE_AUTO] = " packed ",
    [TEX_ROLE_COLOR] = " albedo basecolor basecolour color colour col diffuse diff emissive "
                       "emission preview ",
    [TEX_ROLE_DATA] = " height depth displacement disp roughness smoothness glossiness metallic "
                      "metalness occlusion ao orm arm rma mra urp hdrp maskmap opacity curvature ",
    [TEX_ROLE_MASK] = " mask specmask ",
    [TEX_ROLE_NORMAL] = " normal normals normalgl normaldx nor norm nrm nml ",
    [TEX_ROLE_RAMP] = " ramp ramps ",
};

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool look_up(tex_role *role, const char *word, size_t length) {
    char key[24] = " ";
    if (length == 0 || length > sizeof key - 3)
        return false;
    for (size_t i = 0; i < length; i++)
        key[i + 1] = (char)(word[i] | 0x20);
    key[length + 1] = ' ';
    for (size_t i = 0; i < TEX_COUNT_OF(words_of_role); i++) {
        if (strstr(words_of_role[i], key)) {
            *role = (tex_role)i;
            return true;
        }
    }
    return false;
}

/* The last telling word wins, as in "height_normal". Words also part at "camelCase". */
static tex_role role_by_name(const char *path) {
    const char *name = tex_path_name(path);
    const size_t size = strlen(name) - strlen(tex_path_extension(name));
    tex_role role = TEX_ROLE_AUTO;
    for (size_t start = 0; start < size;) {
        size_t length = 0;
        while (is_upper(name[start + length]))
            length++;
        while (is_lower(name[start + length]))
            length++;
        const char *word = name + start;
        const bool ends_in_map = length > 3 && strncasecmp(word + length - 3, "map", 3) == 0;
        if (!look_up(&role, word, length) && ends_in_map)
            look_up(&role, word, length - 3);
        start += TEX_MAX(length, 1);
    }
    return role;
}

static bool looks_like_ramp(const tex_image *image, tex_file_info file, bool colored) {
    const tex_shape shape = image->shape;
    /* Every row of a photographed trim strip differs from the last. */
    if (shape.width >= 16 * shape.height)
        return shape.height <= 16 || tex_find_row_bands(image, file).count <= shape.height / 2;
    /* Ramps are RGB; a grey image whose rows are alike is more likely stripes. */
    if (shape.channels < 3 || (!colored && shape.width < 2 * shape.height))
        return false;
    float ends[2][4];
    tex_image_pixel(image, 0, 0, ends[0]);
    tex_image_pixel(image, shape.width - 1, 0, ends[1]);
    if (tex_pixel_distance(ends[0], ends[1], 3) < 0.1F)
        return false;
    const tex_row_bands bands = tex_find_row_bands(image, file);
    return bands.count == 1 || (bands.even && shape.width >= 4 * shape.height);
}

static tex_status role_by_pixels(tex_role *role, bool *sure, tex_stream *stream, tex_error *error) {
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    tex_diagnosis diagnosis;
    TEX_TRY(tex_diagnose_values(&diagnosis, image, stream->file, error));
    const bool grey = diagnosis.content == TEX_CONTENT_GREY;
    const bool ramp_like = looks_like_ramp(image, stream->file, !grey);
    *sure = diagnosis.likeness >= (ramp_like ? TEX_LIKENESS_STRONG : TEX_LIKENESS_FAIR);
    if (*sure)
        *role = TEX_ROLE_NORMAL;
    else if (ramp_like)
        *role = TEX_ROLE_RAMP;
    else if (stream->meaning.role != TEX_ROLE_AUTO)
        *role = stream->meaning.role;
    else if (image->shape.sample == TEX_SAMPLE_F32 ||
             stream->meaning.encoding == TEX_ENCODING_LINEAR)
        *role = TEX_ROLE_DATA;
    else if (grey && !tex_has_alpha(image->shape))
        *role = image->shape.sample == TEX_SAMPLE_U8 ? TEX_ROLE_MASK : TEX_ROLE_DATA;
    else
        *role = TEX_ROLE_COLOR;
    return TEX_OK;
}

tex_status tex_find_role(tex_role *role, bool *sure, tex_stream *stream, tex_error *error) {
    *role = stream->preset ? TEX_ROLE_RAMP : role_by_name(stream->name);
    *sure = true;
    return *role == TEX_ROLE_AUTO ? role_by_pixels(role, sure, stream, error) : TEX_OK;
}

tex_status tex_guess_role(tex_stream *stream, tex_meaning *meaning, tex_error *error) {
    bool sure = false;
    if (meaning->role == TEX_ROLE_AUTO)
        TEX_TRY(tex_find_role(&meaning->role, &sure, stream, error));
    if (meaning->role == TEX_ROLE_NORMAL) {
        tex_diagnosis diagnosis;
        TEX_TRY(tex_diagnose_layout(&diagnosis, stream, meaning->layout, error));
        meaning->layout = diagnosis.layout;
    } else if (meaning->role == TEX_ROLE_RAMP) {
        tex_ramp *ramp = NULL;
        TEX_TRY(tex_ramp_carried(&ramp, stream, error));
        meaning->encoding = ramp ? tex_ramp_get_params(ramp).encoding : stream->meaning.encoding;
        tex_ramp_free(ramp);
    }
    return TEX_OK;
}
