/* The kinds of map that a material holds, and what a file's name says of its kind. */
#ifndef TEX_KINDS_H
#define TEX_KINDS_H

#include <tex/image.h>

typedef enum tex_kind {
    TEX_KIND_NONE,
    TEX_KIND_ALBEDO,
    TEX_KIND_NORMAL,
    TEX_KIND_MASK,
    TEX_KIND_RAMP,
    TEX_KIND_TINT,
    TEX_KIND_ROUGHNESS,
    TEX_KIND_METALLIC,
    TEX_KIND_OCCLUSION,
    TEX_KIND_OPACITY,
    TEX_KIND_EMISSION,
    TEX_KIND_RAMP_MAP,
    TEX_KIND_SMOOTHNESS,
    TEX_KIND_HEIGHT,
    TEX_KIND_SHADE,
    TEX_KIND_RAMP_SHIFT,
    TEX_KIND_MATCAP,
    TEX_KIND_RIM_MAP,
    TEX_KIND_OUTLINE_MAP,
    TEX_KIND_COUNT /* may grow in a later release */
} tex_kind;

typedef struct tex_kind_info {
    const char *key; /* in a material, in an output's name, and as a flag */
    const char *help;
    tex_role role;
    bool grey;             /* may be FILE[:r|g|b|a][:invert] or a number */
    float absent[3];       /* the stored value that stands in for a missing map */
    tex_kind inverse;      /* the kind that is 1 minus this one, if any */
    const char *operation; /* that a recipe runs unless its `make` names another */
    /* In file names, in lower case, without separators, and each with a space on both sides. */
    const char *words;
    const char *suffixes; /* a letter or two at the end, as in "T_Rock_N" */
} tex_kind_info;

/* NULL for TEX_KIND_NONE and past the last. */
TEX_API const tex_kind_info *tex_kind_describe(tex_kind kind);

static inline const char *tex_kind_key(tex_kind kind) {
    return tex_kind_describe(kind)->key;
}

/* By its key, in any letter case. */
TEX_API tex_kind tex_kind_find(const char *key);

#define TEX_SET_NAME_SIZE 256

/* How far a name can be believed. */
typedef enum tex_name_evidence {
    TEX_NAME_SILENT,
    TEX_NAME_SUFFIX,   /* a letter or two, which may as well tell variants apart */
    TEX_NAME_EVERYDAY, /* a word such as "metal" or "arm", which may be the subject of a picture */
    TEX_NAME_TELLING
} tex_name_evidence;

typedef struct tex_name_reading {
    tex_name_evidence evidence;
    tex_role role; /* TEX_ROLE_AUTO for "packed", which may be anything */
    /* TEX_KIND_NONE for packed maps, and for those that no material holds, such as cavity. */
    tex_kind kind;
    bool packed;
    tex_kind channels[TEX_MAX_CHANNELS]; /* of a packed map */
    tex_green green;                     /* TEX_GREEN_AUTO unless the name gives it */
    bool second_choice;                  /* serves where the set has no other map of its kind */
    bool has_resolution;                 /* such as "2K", as libraries' downloads do */
    bool is_variant;                     /* `set` leaves out a number, as in "cloth_col_02" */
    char set[TEX_SET_NAME_SIZE];         /* what is left of the name; may be empty */
} tex_name_reading;

/* The most likely reading of the last part of `path`. The word nearest to the end decides. */
TEX_API tex_name_reading tex_name_read(const char *path);

#endif
