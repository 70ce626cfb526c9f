#include "check/names.h"

#include "core/path.h"

#include <string.h>
#include <strings.h>

enum { ROLES = TEX_ROLE_RAMP + 1 };

/* Each word has a space on both sides. Those for TEX_ROLE_AUTO cancel the words before them: a
 * packed file may be a normal map or several masks, whatever it was made from. */
static const char *const words_of_role[ROLES] = {
    [TEX_ROLE_AUTO] = " packed ",
    [TEX_ROLE_COLOR] = " albedo basecolor basecolour color colour col diffuse diff emissive "
                       "emission preview ",
    [TEX_ROLE_DATA] = " height depth displacement disp roughness smoothness glossiness metallic "
                      "metalness occlusion ao orm arm rma mra mrao urp hdrp opacity curvature ",
    [TEX_ROLE_MASK] = " mask specmask ",
    [TEX_ROLE_NORMAL] = " normal normals normalgl normaldx nor norm nrm nml ",
    [TEX_ROLE_RAMP] = " ramp ramps ",
};

static const char *const suffixes_of_role[ROLES] = {
    [TEX_ROLE_COLOR] = " d bc c ",
    [TEX_ROLE_DATA] = " r h m mt ",
    [TEX_ROLE_NORMAL] = " n nm ",
};

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool look_up(tex_role *role, const char *const lists[ROLES], const char *word,
                    size_t length) {
    char key[24] = " ";
    if (length == 0 || length > sizeof key - 3)
        return false;
    for (size_t i = 0; i < length; i++)
        key[i + 1] = (char)(word[i] | 0x20);
    key[length + 1] = ' ';
    for (size_t i = 0; i < ROLES; i++) {
        if (lists[i] && strstr(lists[i], key)) {
            *role = (tex_role)i;
            return true;
        }
    }
    return false;
}

/* Words also part at "camelCase". */
tex_name_hints tex_read_name(const char *path) {
    const char *name = tex_path_name(path);
    const size_t size = strlen(name) - strlen(tex_path_extension(name));
    tex_name_hints hints = {TEX_ROLE_AUTO, TEX_ROLE_AUTO};
    for (size_t start = 0; start < size;) {
        size_t length = 0;
        while (is_upper(name[start + length]))
            length++;
        while (is_lower(name[start + length]))
            length++;
        const char *word = name + start;
        const bool ends_in_map = length > 3 && strncasecmp(word + length - 3, "map", 3) == 0;
        if (!look_up(&hints.word, words_of_role, word, length) && ends_in_map)
            look_up(&hints.word, words_of_role, word, length - 3);
        /* Unity's "MaskMap" is four masks packed together. */
        if (strncasecmp(word, "maskmap", strlen("maskmap")) == 0)
            hints.word = TEX_ROLE_DATA;
        if (length > 0)
            hints.suffix = TEX_ROLE_AUTO;
        if (start > 0 && strchr("_-", word[-1]))
            look_up(&hints.suffix, suffixes_of_role, word, length);
        start += TEX_MAX(length, 1);
    }
    return hints;
}
